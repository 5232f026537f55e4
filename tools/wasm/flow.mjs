// Finds the values that a function still needs after a call. A set of locals is a BigInt of bits.
import { OP } from "./instructions.mjs";

const OPENS = new Set([OP.block, OP.loop, OP.if, OP.try]);
const DIVIDES = new Set([OP.else, OP.catch, OP.catchAll]);
const CLOSES = new Set([OP.end, OP.delegate]);
const THROWS = new Set([OP.call, OP.callIndirect, OP.throw, OP.rethrow]);
const LEAVES = new Set([OP.unreachable, OP.br, OP.brTable, OP.return, OP.throw, OP.rethrow]);
const CONSTANTS = new Set([OP.i32Const, OP.i64Const]);

export const bit = (local) => 1n << BigInt(local);

/** The block around each instruction, with the indices of its `start`, its `arms` and its `end`. */
export function findBlocks(instructions) {
  let block = { arms: [], depth: 0 };
  return instructions.map(({ op }, index) => {
    if (OPENS.has(op)) block = { op, start: index, arms: [], outer: block, depth: block.depth + 1 };
    const around = block;
    if (DIVIDES.has(op)) block.arms.push(index + 1);
    if (CLOSES.has(op)) [block.end, block] = [index, block.outer];
    return around;
  });
}

function branchTarget(block, label) {
  for (; label > 0; label--) block = block.outer;
  return block.op === OP.loop ? block.start : block.end;
}

/** Which of them catches an exception depends on its tag, so all of them count. */
function handlers(block) {
  const found = [];
  for (; block; block = block.outer) if (block.op === OP.try) found.push(...block.arms);
  return found;
}

/** For each instruction, the indices of those that may run next. */
export function findSuccessors(instructions, blocks) {
  const canCatch = instructions.some(({ op }) => op === OP.try);
  return instructions.map(({ op, labels }, index) => {
    const block = blocks[index];
    if (DIVIDES.has(op)) return [block.end];
    const next = labels ? [...new Set(labels)].map((label) => branchTarget(block, label)) : [];
    if (op === OP.if) next.push(block.arms[0] ?? block.end);
    if (canCatch && THROWS.has(op)) next.push(...handlers(block));
    if (!LEAVES.has(op) && index + 1 < instructions.length) next.push(index + 1);
    return next;
  });
}

/** For each instruction, the locals whose values on reaching it may still be read. */
export function findLiveLocals(instructions, successors) {
  const live = instructions.map(() => 0n);
  for (let hasChanged = true; hasChanged;) {
    hasChanged = false;
    for (let index = instructions.length - 1; index >= 0; index--) {
      const { reads, writes } = instructions[index];
      let locals = 0n;
      for (const next of successors[index]) locals |= live[next];
      if (writes !== undefined) locals &= ~bit(writes);
      if (reads !== undefined) locals |= bit(reads);
      hasChanged ||= locals !== live[index];
      live[index] = locals;
    }
  }
  return live;
}

/**
 * For each instruction, the locals that the frame may not hold, as they have changed since they
 * were last stored. Each instruction stores its `wanted` locals, and `atEntry` is the first set.
 */
export function findUnstoredLocals(instructions, successors, wanted, atEntry) {
  const unstored = instructions.map((_, index) => (index === 0 ? atEntry : 0n));
  for (let hasChanged = true; hasChanged;) {
    hasChanged = false;
    instructions.forEach(({ writes }, index) => {
      let locals = unstored[index] & ~wanted[index];
      if (writes !== undefined) locals |= bit(writes);
      for (const next of successors[index]) {
        const merged = unstored[next] | locals;
        hasChanged ||= next <= index && merged !== unstored[next];
        unstored[next] = merged;
      }
    });
  }
  return unstored;
}

/**
 * The operands that wait on the stack during a call for which `mayCollect` holds, as `a` does in
 * `a + f()`. Each has its `type`, its `height` on the stack and the index of its `producer`.
 */
export function findWaitingOperands(instructions, blocks, mayCollect) {
  const waiting = new Set();
  const stack = [];
  const floors = [0];
  instructions.forEach((instruction, producer) => {
    const { op, pops } = instruction;
    const operands = stack.splice(Math.max(stack.length - pops, floors.at(-1)));
    if (mayCollect(instruction)) stack.forEach((operand) => waiting.add(operand));
    let types = op === OP.select ? [operands[0]?.type] : instruction.pushes;
    if (OPENS.has(op)) floors.push(stack.length);
    if (LEAVES.has(op) || DIVIDES.has(op)) stack.length = floors.at(-1);
    if (CLOSES.has(op)) {
      stack.length = floors.pop();
      types = instructions[blocks[producer].start]?.results ?? [];
    }
    if (types.length > 1) throw new Error("an instruction has several results");
    for (const type of types) stack.push({ type, height: stack.length, producer });
  });
  return [...waiting].filter(({ producer }) => !CONSTANTS.has(instructions[producer].op));
}
