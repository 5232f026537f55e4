// Values to and from the CBOR of libmpy/transfer.h. It reads only what the VM writes.
import { decodeText, toBytes } from "./runtime.js";

export const DEPTH_LIMIT = 200;

const [UNSIGNED, NEGATIVE, BYTES, TEXT, ARRAY, MAP, TAG, SIMPLE] = [0, 1, 2, 3, 4, 5, 6, 7];
const [FALSE, TRUE, NULL] = [20, 21, 22];
const [ONE_BYTE, TWO_BYTES, FOUR_BYTES, EIGHT_BYTES] = [24, 25, 26, 27];
const TAGS = { big: 2, negativeBig: 3, set: 258, frozenSet: 0x6d707966, handle: 0x6d707968 };
const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

const isPlainObject = (value) => [Object.prototype, null].includes(Object.getPrototypeOf(value));

class Writer {
  #bytes = new Uint8Array(64);
  #view = new DataView(this.#bytes.buffer);
  #size = 0;

  constructor(handleOf) {
    this.handleOf = handleOf;
  }

  get bytes() {
    return this.#bytes.subarray(0, this.#size);
  }

  /** Returns the offset of `size` new bytes. It may replace the buffer. */
  #extend(size) {
    if (this.#size + size > this.#bytes.length) {
      const written = this.bytes;
      this.#bytes = new Uint8Array(2 * this.#size + size);
      this.#bytes.set(written);
      this.#view = new DataView(this.#bytes.buffer);
    }
    return (this.#size += size) - size;
  }

  #head(major, argument) {
    const [detail, size] =
      argument < ONE_BYTE
        ? [Number(argument), 0]
        : argument < 2 ** 32
          ? [FOUR_BYTES, 4]
          : [EIGHT_BYTES, 8];
    const at = this.#extend(1 + size);
    this.#bytes[at] = (major << 5) | detail;
    if (size === 4) this.#view.setUint32(at + 1, Number(argument));
    if (size === 8) this.#view.setBigUint64(at + 1, BigInt(argument));
  }

  #string(major, bytes) {
    this.#head(major, bytes.length);
    const at = this.#extend(bytes.length);
    this.#bytes.set(bytes, at);
  }

  #number(number) {
    if (Number.isSafeInteger(number) && !Object.is(number, -0)) {
      return number < 0 ? this.#head(NEGATIVE, -1 - number) : this.#head(UNSIGNED, number);
    }
    const at = this.#extend(9);
    this.#bytes[at] = (SIMPLE << 5) | EIGHT_BYTES;
    this.#view.setFloat64(at + 1, number);
  }

  #bigInt(number) {
    const digits = (number < 0n ? -1n - number : number).toString(16);
    const pairs = digits.padStart(digits.length + (digits.length % 2), "0").match(/../g);
    this.#head(TAG, number < 0n ? TAGS.negativeBig : TAGS.big);
    this.#string(
      BYTES,
      Uint8Array.from(pairs, (pair) => parseInt(pair, 16)),
    );
  }

  #container(major, items, depth) {
    if (depth >= DEPTH_LIMIT) throw new RangeError("the value is too deep, or contains itself");
    this.#head(major, items.length);
    for (const item of major === MAP ? items.flat() : items) this.value(item, depth + 1);
  }

  #object(value, depth) {
    if (Array.isArray(value)) return this.#container(ARRAY, value, depth);
    if (value instanceof Uint8Array || value instanceof ArrayBuffer) {
      return this.#string(BYTES, toBytes(value));
    }
    if (value instanceof Map) return this.#container(MAP, [...value], depth);
    if (isPlainObject(value)) return this.#container(MAP, Object.entries(value), depth);
    if (value instanceof Set) {
      this.#head(TAG, TAGS.set);
      return this.#container(ARRAY, [...value], depth);
    }
    const handle = this.handleOf(value);
    this.#head(TAG, TAGS.handle);
    this.#head(UNSIGNED, handle);
  }

  value(value, depth = 0) {
    if (value === null || value === undefined) return this.#head(SIMPLE, NULL);
    if (typeof value === "number") return this.#number(value);
    if (typeof value === "string") return this.#string(TEXT, toBytes(value));
    if (typeof value === "boolean") return this.#head(SIMPLE, value ? TRUE : FALSE);
    if (typeof value === "bigint") return this.#bigInt(value);
    return this.#object(value, depth);
  }
}

/** `handleOf` gives the mpy_value for anything that has no encoding, or throws. */
export function encode(value, handleOf) {
  const writer = new Writer(handleOf);
  writer.value(value);
  return writer.bytes;
}

const narrowed = (big) => (Number.isSafeInteger(Number(big)) ? Number(big) : big);

class Reader {
  #offset = 0;

  constructor(bytes, objectOf) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.objectOf = objectOf;
  }

  #skip(size) {
    return (this.#offset += size) - size;
  }

  #take(size) {
    return this.bytes.subarray(this.#skip(size), this.#offset);
  }

  #argument(detail) {
    if (detail < ONE_BYTE) return detail;
    if (detail === ONE_BYTE) return this.view.getUint8(this.#skip(1));
    if (detail === TWO_BYTES) return this.view.getUint16(this.#skip(2));
    if (detail === FOUR_BYTES) return this.view.getUint32(this.#skip(4));
    return narrowed(this.view.getBigUint64(this.#skip(8)));
  }

  #simple(detail) {
    if (detail === EIGHT_BYTES) return this.view.getFloat64(this.#skip(8));
    return detail === NULL ? null : detail === TRUE;
  }

  #items(count, readItem) {
    const items = [];
    while (items.length < count) items.push(readItem());
    return items;
  }

  /** Object.fromEntries() makes even "__proto__" an ordinary property. */
  #dict(count) {
    const pairs = this.#items(count, () => [this.value(), this.value()]);
    return pairs.every(([key]) => typeof key === "string")
      ? Object.fromEntries(pairs)
      : new Map(pairs);
  }

  /** The tags of a tuple, a complex number and a bytearray change nothing. */
  #tagged(tag, value) {
    if (tag === TAGS.handle) return this.objectOf(BigInt(value));
    if (tag === TAGS.set || tag === TAGS.frozenSet) return new Set(value);
    if (tag !== TAGS.big && tag !== TAGS.negativeBig) return value;
    const magnitude = BigInt(`0x0${Array.from(value, (byte) => HEX[byte]).join("")}`);
    return narrowed(tag === TAGS.big ? magnitude : -1n - magnitude);
  }

  value() {
    const first = this.bytes[this.#offset++];
    const [major, detail] = [first >> 5, first & 0x1f];
    if (major === SIMPLE) return this.#simple(detail);
    const argument = this.#argument(detail);
    switch (major) {
      case UNSIGNED:
        return argument;
      case NEGATIVE:
        return argument < 2 ** 32 ? -1 - argument : narrowed(-1n - BigInt(argument));
      case BYTES:
        return this.#take(argument).slice();
      case TEXT:
        return decodeText(this.#take(argument));
      case ARRAY:
        return this.#items(argument, () => this.value());
      case MAP:
        return this.#dict(argument);
      default:
        return this.#tagged(argument, this.value());
    }
  }
}

/** `objectOf` takes over each mpy_value in the bytes. */
export function decode(bytes, objectOf) {
  return new Reader(bytes, objectOf).value();
}
