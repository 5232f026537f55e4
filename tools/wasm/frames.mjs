// Gives the functions of a linked module frames on the C stack, which is in linear memory:
//
//     node frames.mjs [--no-roots] INPUT.wasm OUTPUT.wasm
//
// WebAssembly keeps locals, operands and return addresses where the program cannot read them. That
// hides references from the collector, and the depth of recursion from the checks of the stack. So
// each function that may reach the collector or recurse gets a frame about as large as its hidden
// one. Before a call that may collect, it stores there every integer that it needs afterwards, as
// native code does with registers. With --no-roots, for a module with no heap, it stores nothing.
import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

import {
  addMark,
  hasMark,
  I32,
  I64,
  readModule,
  signed,
  unsigned,
  writeModule,
} from "./binary.mjs";
import * as flow from "./flow.mjs";
import { decode, NO_RESULT, OP } from "./instructions.mjs";

const MARK = "libmpy.frames";
const SIZES = { [I32]: 4, [I64]: 8 }; // The types that can hold a reference.
const STACK_ALIGNMENT = 16;
// An estimate of an engine's own frame, in bytes.
const HIDDEN_FRAME = 48;
const HIDDEN_LOCAL = 8;

const roundUp = (size, unit) => Math.ceil(size / unit) * unit;

/**
 * A function is bounded if it calls only bounded functions, and those directly. So it neither
 * recurses nor reaches the collector, which calls its hooks through pointers, nor calls the host.
 */
function findBounded(module) {
  const callees = new Map();
  for (const func of module.functions.filter(({ code }) => code)) {
    const calls = decode(module, func).filter(({ op }) => op === OP.call || op === OP.callIndirect);
    callees.set(func, [...new Set(calls.map(({ callee }) => callee))]);
  }
  const bounded = new Set();
  for (let size = -1; size !== bounded.size;) {
    size = bounded.size;
    for (const [func, called] of callees) {
      if (called.every((callee) => bounded.has(callee))) bounded.add(func);
    }
  }
  return bounded;
}

function findStackPointer(module) {
  const reader = module.functions[module.exports.get("emscripten_stack_get_current")];
  if (!reader) throw new Error("the module does not export emscripten_stack_get_current");
  return decode(module, reader).find(({ op }) => op === OP.globalGet).global;
}

/** The frame of one function, and the code that uses it. */
class Frame {
  #slots = new Map();
  #spares = {};
  #used = 0;

  constructor(func, stackPointer) {
    this.locals = func.locals;
    this.hiddenSize = HIDDEN_FRAME + HIDDEN_LOCAL * func.locals.length;
    this.stackPointer = unsigned(stackPointer);
    this.pointer = this.#newLocal(I32);
  }

  #newLocal(type) {
    return unsigned(this.locals.push(type) - 1);
  }

  #store(slot, type, local) {
    if (!this.#slots.has(slot)) {
      this.#slots.set(slot, roundUp(this.#used, SIZES[type]));
      this.#used = this.#slots.get(slot) + SIZES[type];
    }
    const store = [type === I32 ? OP.i32Store : OP.i64Store, Math.log2(SIZES[type])];
    const offset = unsigned(this.#slots.get(slot));
    return [OP.localGet, ...this.pointer, OP.localGet, ...local, ...store, ...offset];
  }

  storeLocals(locals) {
    const code = [];
    for (let local = 0; locals !== 0n; local++, locals >>= 1n) {
      if (locals & 1n) code.push(...this.#store(local, this.locals[local], unsigned(local)));
    }
    return code;
  }

  /** Stores the operand that has just been made, and leaves it on the stack. */
  storeOperand({ type, height }) {
    const spare = (this.#spares[type] ??= this.#newLocal(type));
    return [OP.localTee, ...spare, ...this.#store(`${type} at ${height}`, type, spare)];
  }

  get #size() {
    return [
      OP.i32Const,
      ...signed(roundUp(Math.max(this.#used, this.hiddenSize), STACK_ALIGNMENT)),
    ];
  }

  get prologue() {
    const lowered = [OP.globalGet, ...this.stackPointer, ...this.#size, OP.i32Sub];
    return [...lowered, OP.localTee, ...this.pointer, OP.globalSet, ...this.stackPointer];
  }

  /** An exception skips this, but the function that catches it puts back its own stack pointer. */
  get epilogue() {
    const raised = [OP.localGet, ...this.pointer, ...this.#size, OP.i32Add];
    return [...raised, OP.globalSet, ...this.stackPointer];
  }
}

function setOf(locals, isMember) {
  return locals.reduce(
    (set, type, local) => (isMember(type, local) ? set | flow.bit(local) : set),
    0n,
  );
}

/** The locals to store `atEntry` and `before` each instruction. */
function planStores(func, instructions, blocks, mayCollect) {
  const successors = flow.findSuccessors(instructions, blocks);
  const live = flow.findLiveLocals(instructions, successors);
  const integers = setOf(func.locals, (type) => type in SIZES);
  const wanted = instructions.map((each, index) =>
    mayCollect(each) ? live[index] & integers : 0n,
  );
  const plan = (unstoredAtEntry) =>
    flow
      .findUnstoredLocals(instructions, successors, wanted, unstoredAtEntry)
      .map((unstored, index) => unstored & wanted[index]);

  // Other locals start as zero. A parameter that never changes is best stored once, if not seldom.
  const parameters = setOf(func.type.params, () => true);
  const late = plan(parameters);
  const stores = late.filter((locals) => locals !== 0n);
  const written = new Set(instructions.map(({ writes }) => writes));
  const isOften = (local) => stores.filter((locals) => locals & flow.bit(local)).length > 2;
  const atEntry = setOf(func.type.params, (_, local) => !written.has(local) && isOften(local));
  return { atEntry, before: late.map((locals) => locals & ~atEntry) };
}

/** The old body becomes a block, so that every way out of it leads to the epilogue. */
function addFrame(module, func, stackPointer, mayCollect) {
  const instructions = decode(module, func);
  const blocks = flow.findBlocks(instructions);
  const { atEntry, before } = planStores(func, instructions, blocks, mayCollect);
  const operands = flow.findWaitingOperands(instructions, blocks, mayCollect);
  const after = new Map(operands.filter(({ type }) => type in SIZES).map((o) => [o.producer, o]));
  if (func.type.results.length > 1) throw new Error("a function has several results");

  const frame = new Frame(func, stackPointer);
  const body = [...frame.storeLocals(atEntry), OP.block, func.type.results[0] ?? NO_RESULT];
  instructions.forEach(({ op, start, end }, index) => {
    if (before[index] !== 0n) body.push(...frame.storeLocals(before[index]));
    if (op === OP.return) body.push(OP.br, ...unsigned(blocks[index].depth));
    else for (let at = start; at < end; at++) body.push(func.code[at]);
    if (after.has(index)) body.push(...frame.storeOperand(after.get(index)));
  });
  func.code = Buffer.from(frame.prologue.concat(body, frame.epilogue, OP.end));
}

/** Returns the new module. One that already has its frames is left as it is. */
export function addFrames(bytes, { hasRoots = true } = {}) {
  const module = readModule(bytes);
  if (hasMark(module, MARK)) return bytes;
  const stackPointer = findStackPointer(module);
  const bounded = findBounded(module);
  const mayCollect = ({ op, callee }) =>
    hasRoots && (op === OP.callIndirect || (op === OP.call && !bounded.has(callee)));
  for (const func of module.functions) {
    if (func.code && !bounded.has(func)) addFrame(module, func, stackPointer, mayCollect);
  }
  addMark(module, MARK);
  return writeModule(module);
}

if (realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const options = { "no-roots": { type: "boolean" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [input, output] = positionals;
  writeFileSync(output, addFrames(readFileSync(input), { hasRoots: !values["no-roots"] }));
}
