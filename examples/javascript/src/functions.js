// JavaScript functions that Python calls, and the answers of those that return a promise.
import { MpyError } from "./error.js";
import { ERR_IO, OK, OUT, statusCode } from "./runtime.js";

const [LATER_CALL, LATER_AWAITABLE] = [0, 1];
const HANDLE_SIZE = 8;
const PYTHON_KINDS = { TypeError: "TypeError", RangeError: "ValueError" };

const blockers = new WeakSet();

export function blocking(func) {
  const blocker = (...values) => func(...values);
  blockers.add(Object.defineProperty(blocker, "name", { value: func.name }));
  return blocker;
}

export class HostFunctions {
  #machine;
  #functions = new Map();
  #lastNumber = 0;

  constructor(machine) {
    this.#machine = machine;
  }

  wrap(func, name) {
    const number = ++this.#lastNumber;
    const handle = this.#machine.make("new_function", name || func.name || "<function>", number);
    this.#functions.set(number, func);
    return handle;
  }

  forget(number) {
    this.#functions.delete(number);
  }

  /** The bridge's mpy_function_fn. A host's exception must not unwind through the C. */
  call(number, _vm, first, count, keywords, result) {
    const machine = this.#machine;
    try {
      return machine.enter(() => {
        const func = this.#functions.get(number);
        const answer = func(...this.#arguments(first, count, keywords));
        if (typeof answer?.then === "function") return this.#answerLater(func, answer);
        machine.toPython(answer);
        machine.runtime.view.setBigUint64(result, machine.keepNewest(), true);
        return OK;
      });
    } catch (error) {
      if (machine.runtime.hasCrashed) throw error; // No more of the C may run.
      return this.#raise(error);
    }
  }

  #arguments(first, count, keywords) {
    const { view } = this.#machine.runtime;
    const at = (_, index) => view.getBigUint64(first + index * HANDLE_SIZE, true);
    const handles = Array.from({ length: count }, at);
    if (keywords !== 0n) handles.push(keywords);
    return handles.map((handle) => this.#machine.toHost(handle));
  }

  #raise(error) {
    const machine = this.#machine;
    // The failure of a call back into the VM goes on as the same exception.
    if (error instanceof MpyError && error === machine.latestError) return statusCode(error);
    try {
      return machine.enter(() => machine.ask("mpy_vm_raise_value", this.#exceptionFor(error)));
    } catch (failure) {
      return failure instanceof MpyError ? statusCode(failure) : ERR_IO;
    }
  }

  #exceptionFor(error) {
    const kind = error instanceof MpyError ? error.kind : PYTHON_KINDS[error?.name];
    const message = String(error?.message ?? error).replaceAll("\0", "");
    try {
      return this.#machine.make("mpy_value_new_exception", String(kind ?? "RuntimeError"), message);
    } catch (failure) {
      if (failure.status !== "invalid") throw failure;
      return this.#machine.make("mpy_value_new_exception", "RuntimeError", message);
    }
  }

  #answerLater(func, answer) {
    const settled = Promise.resolve(answer);
    settled.catch(() => {}); // If the script cannot wait, nobody else will handle it.
    const how = blockers.has(func) ? LATER_CALL : LATER_AWAITABLE;
    const [promise] = this.#machine.call("mpy_vm_answer_later", how, OUT);
    this.#deliver(promise, settled);
    return OK;
  }

  async #deliver(promise, answer) {
    const machine = this.#machine;
    const settle = (name, make) => {
      if (machine.isOpen) machine.enter(() => machine.call(name, promise, make()));
    };
    try {
      const value = await answer;
      settle("mpy_promise_resolve", () => machine.toPython(value));
    } catch (error) {
      try {
        settle("mpy_promise_reject", () => this.#exceptionFor(error));
      } catch (failure) {
        // The heap has no room even for an exception, and its task must not wait for ever.
        machine.tasks.failAll(failure);
      }
    }
    machine.release(promise);
  }
}
