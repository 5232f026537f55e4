// Decodes a function. An instruction that is not known here is an error, never a guess.
import { F32, F64, I32, I64, Reader } from "./binary.mjs";

export const OP = {
  unreachable: 0x00,
  nop: 0x01,
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  else: 0x05,
  try: 0x06,
  catch: 0x07,
  throw: 0x08,
  rethrow: 0x09,
  end: 0x0b,
  br: 0x0c,
  brIf: 0x0d,
  brTable: 0x0e,
  return: 0x0f,
  call: 0x10,
  callIndirect: 0x11,
  delegate: 0x18,
  catchAll: 0x19,
  drop: 0x1a,
  select: 0x1b,
  localGet: 0x20,
  localSet: 0x21,
  localTee: 0x22,
  globalGet: 0x23,
  globalSet: 0x24,
  i32Store: 0x36,
  i64Store: 0x37,
  i32Const: 0x41,
  i64Const: 0x42,
  f32Const: 0x43,
  f64Const: 0x44,
  i32Add: 0x6a,
  i32Sub: 0x6b,
  prefix: 0xfc,
};
export const NO_RESULT = 0x40;

// Runs of opcodes that act alike: the last of each run, its immediates, its operands, its result.
const PLAIN = [
  [0x28, 2, 1, I32], [0x29, 2, 1, I64], [0x2a, 2, 1, F32], [0x2b, 2, 1, F64], // Loads
  [0x2f, 2, 1, I32], [0x35, 2, 1, I64],
  [0x3e, 2, 2], // Stores
  [0x3f, 1, 0, I32], [0x40, 1, 1, I32], // The size of memory
  [0x41, 1, 0, I32], [0x42, 1, 0, I64], [0x43, 0, 0, F32], [0x44, 0, 0, F64], // Constants
  [0x45, 0, 1, I32], [0x4f, 0, 2, I32], [0x50, 0, 1, I32], [0x66, 0, 2, I32], // Comparisons
  [0x69, 0, 1, I32], [0x78, 0, 2, I32], [0x7b, 0, 1, I64], [0x8a, 0, 2, I64], // Arithmetic
  [0x91, 0, 1, F32], [0x98, 0, 2, F32], [0x9f, 0, 1, F64], [0xa6, 0, 2, F64],
  [0xab, 0, 1, I32], [0xb1, 0, 1, I64], [0xb6, 0, 1, F32], [0xbb, 0, 1, F64], // Conversions
  [0xbc, 0, 1, I32], [0xbd, 0, 1, I64], [0xbe, 0, 1, F32], [0xbf, 0, 1, F64],
  [0xc1, 0, 1, I32], [0xc4, 0, 1, I64],
];
// The same after OP.prefix: saturating conversions, and then bulk memory.
const PREFIXED = [[3, 0, 1, I32], [7, 0, 1, I64], [8, 2, 3], [9, 1, 0], [10, 2, 3], [11, 1, 3]];

function readPlain(reader, runs, opcode) {
  const run = runs.find(([last]) => opcode <= last);
  if (!run) throw new Error(`unknown opcode 0x${opcode.toString(16)}`);
  const [, immediates, pops, result] = run;
  for (let i = 0; i < immediates; i++) reader.number();
  return { pops, pushes: result ? [result] : [] };
}

function readBlockType(reader) {
  const type = reader.byte();
  if (type === NO_RESULT) return [];
  if (type < F64 || type > I32) throw new Error("a block has parameters or several results");
  return [type];
}

function calling(type, extraOperands = 0) {
  return { pops: type.params.length + extraOperands, pushes: type.results };
}

function readWithIndex(op, index, module, func) {
  switch (op) {
    case OP.br:
      return { labels: [index] };
    case OP.brIf:
      return { labels: [index], pops: 1 };
    case OP.call:
      return { callee: module.functions[index], ...calling(module.functions[index].type) };
    case OP.catch:
      return { pushes: module.tags[index].params };
    case OP.localGet:
      return { reads: index, pushes: [func.locals[index]] };
    case OP.localSet:
      return { writes: index, pops: 1 };
    case OP.localTee:
      return { writes: index, pops: 1, pushes: [func.locals[index]] };
    case OP.globalGet:
      return { global: index, pushes: [module.globals[index]] };
    case OP.globalSet:
      return { pops: 1 };
    default:
      return {};
  }
}

const WITH_INDEX = new Set([
  OP.br, OP.brIf, OP.call, OP.catch, OP.throw, OP.rethrow, OP.delegate,
  OP.localGet, OP.localSet, OP.localTee, OP.globalGet, OP.globalSet,
]);
const BARE = new Set([OP.unreachable, OP.nop, OP.else, OP.end, OP.return, OP.catchAll]);
const FIRST_PLAIN = 0x28;

function readDetails(reader, op, module, func) {
  if (WITH_INDEX.has(op)) return readWithIndex(op, reader.number(), module, func);
  if (BARE.has(op)) return {};
  switch (op) {
    case OP.block:
    case OP.loop:
    case OP.try:
    case OP.if:
      return { results: readBlockType(reader), pops: op === OP.if ? 1 : 0 };
    case OP.brTable:
      return { labels: [...reader.vector(() => reader.number()), reader.number()], pops: 1 };
    case OP.callIndirect: {
      const [type] = [reader.number(), reader.number()];
      return calling(module.types[type], 1);
    }
    case OP.drop:
      return { pops: 1 };
    case OP.select:
      return { pops: 3 };
    case OP.f32Const:
    case OP.f64Const:
      reader.take(op === OP.f32Const ? 4 : 8);
      return readPlain(reader, PLAIN, op);
    case OP.prefix:
      return readPlain(reader, PREFIXED, reader.number());
    default:
      return readPlain(reader, op < FIRST_PLAIN ? [] : PLAIN, op);
  }
}

const NOTHING = [];

/**
 * Each instruction has its `op`, its `start` and `end` in the code, the number of operands that it
 * `pops` and the types that it `pushes`. Where they apply it has the local that it `reads` or
 * `writes`, the `labels` that it branches to, its `callee`, and the `results` of its block.
 */
export function decode(module, func) {
  const reader = new Reader(func.code);
  const instructions = [];
  while (!reader.isDone) {
    const start = reader.offset;
    const op = reader.byte();
    const details = readDetails(reader, op, module, func);
    const { pops = 0, pushes = NOTHING, reads, writes, labels, callee, results, global } = details;
    const end = reader.offset;
    instructions.push({
      op,
      start,
      end,
      pops,
      pushes,
      reads,
      writes,
      labels,
      callee,
      results,
      global,
    });
  }
  return instructions;
}
