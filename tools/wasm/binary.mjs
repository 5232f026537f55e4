// Reads and writes as much of WebAssembly's binary format as frames.mjs needs.

export const I32 = 0x7f;
export const I64 = 0x7e;
export const F32 = 0x7d;
export const F64 = 0x7c;

const SECTION = { type: 1, import: 2, function: 3, global: 6, export: 7, code: 10, tag: 13 };
const KIND = { function: 0, table: 1, memory: 2, global: 3, tag: 4 };
const HEADER_SIZE = 8;
const END = 0x0b;

export class Reader {
  constructor(bytes) {
    this.bytes = bytes;
    this.offset = 0;
  }

  get isDone() {
    return this.offset >= this.bytes.length;
  }

  byte() {
    if (this.isDone) throw new Error("the module is cut short");
    return this.bytes[this.offset++];
  }

  /** An unsigned LEB128 number. It also passes over a signed one. */
  number() {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  }

  take(size) {
    return this.bytes.subarray(this.offset, (this.offset += size));
  }

  sized() {
    return this.take(this.number());
  }

  name() {
    return new TextDecoder().decode(this.sized());
  }

  vector(readItem) {
    return Array.from({ length: this.number() }, () => readItem(this));
  }
}

export function unsigned(value) {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >>> 7)];
}

/** The signed LEB128 form of a number that is not negative. */
export function signed(value) {
  return value < 0x40 ? [value] : [(value & 0x7f) | 0x80, ...signed(value >>> 7)];
}

function withSize(bytes) {
  return Buffer.concat([Buffer.from(unsigned(bytes.length)), bytes]);
}

function readType(reader) {
  reader.byte();
  const [params, results] = [0, 1].map(() => reader.vector(() => reader.byte()));
  return { params, results };
}

function readImport(reader, module) {
  const name = `${reader.name()}.${reader.name()}`;
  if (reader.byte() !== KIND.function) throw new Error(`${name} is not an imported function`);
  module.functions.push({ type: module.types[reader.number()] });
}

function readGlobal(reader) {
  const type = reader.byte();
  const [, opcode] = reader.take(2);
  reader.number();
  if (reader.byte() !== END) throw new Error(`a global starts with opcode ${opcode}`);
  return type;
}

function readBody(reader, func) {
  const body = new Reader(reader.sized());
  const groups = body.vector(() => Array(body.number()).fill(body.byte()));
  func.locals = [...func.type.params, ...groups.flat()];
  func.code = body.take(body.bytes.length);
}

function readSections(bytes) {
  const reader = new Reader(bytes.subarray(HEADER_SIZE));
  const sections = [];
  while (!reader.isDone) sections.push({ id: reader.byte(), bytes: reader.sized() });
  return sections;
}

/** A function has a `type`. Unless it is imported it has `locals`, parameters first, and `code`. */
export function readModule(bytes) {
  const sections = readSections(bytes);
  const read = (id, readItem) => {
    const section = sections.find((each) => each.id === id);
    return section ? new Reader(section.bytes).vector(readItem) : [];
  };
  const types = read(SECTION.type, readType);
  const module = { header: bytes.subarray(0, HEADER_SIZE), sections, types, functions: [] };
  read(SECTION.import, (reader) => readImport(reader, module));
  let next = module.functions.length;
  read(SECTION.function, (reader) => module.functions.push({ type: types[reader.number()] }));
  read(SECTION.code, (reader) => readBody(reader, module.functions[next++]));
  module.globals = read(SECTION.global, readGlobal);
  module.tags = read(SECTION.tag, (reader) => (reader.byte(), types[reader.number()]));
  module.exports = new Map(
    read(SECTION.export, (reader) => [reader.name(), (reader.byte(), reader.number())]),
  );
  return module;
}

function writeBody({ type, locals, code }) {
  const groups = [];
  for (const local of locals.slice(type.params.length)) {
    if (groups.at(-1)?.type === local) groups.at(-1).count++;
    else groups.push({ type: local, count: 1 });
  }
  const declared = groups.flatMap((group) => [...unsigned(group.count), group.type]);
  return withSize(Buffer.concat([Buffer.from([...unsigned(groups.length), ...declared]), code]));
}

export function writeModule(module) {
  const bodies = module.functions.filter((func) => func.code).map(writeBody);
  const code = Buffer.concat([Buffer.from(unsigned(bodies.length)), ...bodies]);
  const sections = module.sections.flatMap(({ id, bytes }) => [
    Buffer.of(id),
    withSize(id === SECTION.code ? code : bytes),
  ]);
  return Buffer.concat([module.header, ...sections]);
}

export function hasMark(module, name) {
  return module.sections.some(({ id, bytes }) => id === 0 && new Reader(bytes).name() === name);
}

/** Adds an empty custom section. */
export function addMark(module, name) {
  module.sections.push({ id: 0, bytes: withSize(Buffer.from(name)) });
}
