// What a script takes for its system: standard streams and a clock.
import { ERR_IO, OK, toBytes } from "./runtime.js";

const MILLISECOND = 1_000_000n; // In nanoseconds.

/** Passes whole lines to `log`, which ends each itself. The empty string flushes the rest. */
export function byLines(log) {
  let unfinished = "";
  return (text) => {
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = text === "" ? "" : lines.pop();
    if (text !== "" || lines[0] !== "") lines.forEach((line) => log(line));
  };
}

/** A channel for Runtime. A character may be split between two writes. */
export function textChannel(write) {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return (bytes) => {
    try {
      const text = decoder.decode(bytes, { stream: true });
      if (text !== "") write(text);
      return OK;
    } catch {
      return ERR_IO;
    }
  };
}

/** The bridge's `read`, over all of standard input. */
export function inputFrom(runtime, input) {
  let left = toBytes(input).slice();
  return (_userdata, address, capacity, size) => {
    const piece = left.subarray(0, capacity);
    runtime.bytesAt(address, piece.length).set(piece);
    runtime.view.setUint32(size, piece.length, true);
    left = left.subarray(piece.length);
    return OK;
  };
}

/** The bridge's clock. Only a task sleeps where the thread may not block, as in a web page. */
export const clock = {
  wall: () => BigInt(Date.now()) * MILLISECOND,
  monotonic: () => BigInt(Math.round(performance.now() * Number(MILLISECOND))),
  sleep(_userdata, nanoseconds) {
    try {
      const never = new Int32Array(new SharedArrayBuffer(4));
      Atomics.wait(never, 0, 0, Number(nanoseconds) / Number(MILLISECOND));
      return OK;
    } catch {
      return ERR_IO;
    }
  },
};
