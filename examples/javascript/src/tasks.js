// Runs calls as tasks, in slices, so that the event loop goes on turning.
import { MpyError } from "./error.js";
import { OUT } from "./runtime.js";

const [WAITING, FINISHED] = [4, 6];
const SLICE_STEPS = 20_000n;
const CLEANUP_STEPS = 100_000; // For the `finally` clauses of a task that is aborted.
const TURN_MILLISECONDS = 8;
const LONGEST_TIMER = 2 ** 31 - 1;
const TAG = 1; // Of the user data of tasks, which is their number.

/** Lets timers, input and painting happen. A browser would delay a chain of setTimeout(). */
function nextTurn() {
  return new Promise((resolve) => {
    if (globalThis.setImmediate) return globalThis.setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

export class Tasks {
  #machine;
  #running = new Map(); // By number: { handle, steps, wake, failure }.
  #lastNumber = 0;

  constructor(machine) {
    this.#machine = machine;
  }

  /** Calls what `findCallable` gives, and resolves to the result. */
  async run(findCallable, values, signal) {
    signal?.throwIfAborted();
    const number = ++this.#lastNumber;
    const task = { steps: this.#machine.options.stepLimit };
    this.#spend(task, () => this.#create(task, number, findCallable(), values));
    const abort = () => this.#fail(task, signal.reason);
    signal?.addEventListener("abort", abort);
    this.#running.set(number, task);
    try {
      return await this.#drive(task);
    } finally {
      this.#running.delete(number);
      signal?.removeEventListener("abort", abort);
      this.#end(task);
    }
  }

  #create(task, number, callable, values) {
    const machine = this.#machine;
    const handle = machine.make("mpy_task_new", callable, machine.allToPython(values), 0n);
    machine.call("mpy_value_set_userdata", handle, TAG, number, 0);
    task.handle = machine.keepNewest();
  }

  /** All the slices of a task share one budget. */
  #spend(task, body) {
    const before = this.#machine.stepsUsed;
    if (task.steps <= 0) throw new MpyError("", "the step budget ran out", { status: "steps" });
    const result = this.#machine.enter(body, task.steps);
    task.steps -= this.#machine.stepsUsed - before;
    return result;
  }

  #resume(task) {
    const machine = this.#machine;
    const [state, value] = machine.call("mpy_task_resume", task.handle, 0n, SLICE_STEPS, OUT, OUT);
    machine.own(value);
    return Number(state) === FINISHED ? { value: machine.toHost(value) } : undefined;
  }

  async #drive(task) {
    await undefined; // A host function may have started it, and must return first.
    for (let turnStart = performance.now(); ;) {
      if (task.failure) throw task.failure.reason;
      const result = this.#spend(task, () => this.#resume(task));
      if (result) return result.value;
      if (!task.failure && this.#isWaiting(task)) await this.#wait(task);
      if (performance.now() - turnStart > TURN_MILLISECONDS) {
        await nextTurn();
        turnStart = performance.now();
      }
    }
  }

  #isWaiting(task) {
    return this.#machine.ask("mpy_task_get_state", task.handle) === WAITING;
  }

  async #wait(task) {
    const nanoseconds = Number(this.#machine.ask("mpy_task_timeout", task.handle));
    let timer;
    await new Promise((wake) => {
      task.wake = wake;
      const delay = Math.min(Math.ceil(nanoseconds / 1e6), LONGEST_TIMER);
      if (nanoseconds === 0) wake();
      if (nanoseconds > 0) timer = setTimeout(wake, delay);
    });
    clearTimeout(timer);
  }

  #end(task) {
    const machine = this.#machine;
    const steps = Math.min(CLEANUP_STEPS, machine.options.stepLimit);
    try {
      machine.enter(() => machine.call("mpy_task_cancel", task.handle, BigInt(steps)));
    } catch {
      // The caller is told why the task was ended, and not how its clean-up failed.
    }
    machine.release(task.handle);
  }

  #fail(task, reason) {
    task.failure ??= { reason };
    task.wake?.();
  }

  failAll(reason) {
    for (const task of this.#running.values()) this.#fail(task, reason);
  }

  /** Wakes the tasks that have got the answers that they waited for. */
  wakeReady() {
    const machine = this.#machine;
    if (this.#running.size === 0) return;
    try {
      machine.call("mpy_vm_set_steps", 0n);
      for (let handle; (handle = machine.call("mpy_vm_next_ready_task", OUT)[0]) !== 0n;) {
        const [number] = machine.call("mpy_value_get_userdata", handle, TAG, OUT);
        machine.release(handle);
        this.#running.get(Number(number))?.wake?.();
      }
    } catch {
      // There is no room for a handle, so ask each task instead.
      for (const task of this.#running.values()) if (!this.#isWaiting(task)) task.wake?.();
    }
  }
}
