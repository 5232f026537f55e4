// An mpy_vm in its own instance: its budget of steps, its handles, and values both ways.
import * as cbor from "./cbor.js";
import { HostFunctions } from "./functions.js";
import { OUT, Runtime } from "./runtime.js";
import { clock, inputFrom, textChannel } from "./services.js";
import { Tasks } from "./tasks.js";

const GRANT_ENTROPY = 4;
const VM_GC_STRESS = 1;

/** The `machine` and `handle` of each PyObject that has not been released. */
const holds = new WeakMap();
const forgotten = new FinalizationRegistry(({ machine, handle }) =>
  machine.deref()?.release(handle),
);

/** A Python object that has no copy in JavaScript. */
export class PyObject {
  #hold() {
    if (!holds.has(this)) throw new TypeError("the Python object has been released");
    return holds.get(this);
  }

  #enter(body) {
    const { machine, handle } = this.#hold();
    return machine.enter(() => body(machine, handle));
  }

  get(name) {
    return this.#enter((m, self) => m.toHost(m.make("mpy_value_get_attr", self, String(name))));
  }

  set(name, value) {
    this.#enter((m, self) => m.call("mpy_value_set_attr", self, String(name), m.toPython(value)));
  }

  call(...values) {
    return this.#enter((machine, self) => machine.apply(self, values));
  }

  async callAsync(...values) {
    const { machine, handle } = this.#hold();
    return machine.tasks.run(() => handle, values);
  }

  toString() {
    return this.#enter((machine, self) => machine.toHost(machine.make("mpy_value_str", self)));
  }

  release() {
    const hold = holds.get(this);
    holds.delete(this);
    forgotten.unregister(this);
    hold?.machine.release(hold.handle);
  }
}

export class Machine {
  runtime = new Runtime();
  tasks = new Tasks(this);
  functions = new HostFunctions(this);
  /** What the latest call threw, which the VM still has as its exception. */
  latestError;
  #vm = 0;
  #scopes = []; // For each call in progress, the handles that it will release.

  /** `options` are those of createVM(), checked. */
  async start(module, options) {
    const { runtime, functions } = this;
    this.options = options;
    await runtime.start(module, {
      ...clock,
      read: inputFrom(runtime, options.stdin),
      call: (...parameters) => functions.call(...parameters),
      forget: (number) => functions.forget(number),
    });
    const [seed] = crypto.getRandomValues(new BigUint64Array(1));
    const channels = [options.stdout, options.stderr].map((to) =>
      runtime.openChannel(textChannel(to)),
    );
    const bits = [options.entropy ? GRANT_ENTROPY : 0, options.gcStress ? VM_GC_STRESS : 0];
    const settings = [options.heapLimit, ...bits, options.dialect, seed, ...channels];
    this.#vm = Number(runtime.call("new_vm", ...settings, OUT)[0]);
    if (options.clock) this.call("give_clock");
  }

  get isOpen() {
    return this.#vm !== 0 && !this.runtime.hasCrashed;
  }

  /** Everything is in the instance, so dropping that frees it all. */
  close() {
    if (this.#scopes.length !== 0) throw new Error("a VM cannot be closed by its own script");
    this.#vm = 0;
    this.runtime = this.functions = undefined;
    this.tasks.failAll(new Error("the VM is closed"));
  }

  get #openVm() {
    if (this.#vm === 0) throw new Error("the VM is closed");
    return this.#vm;
  }

  /** Calls a C function that takes the VM and has no error. */
  ask(name, ...parameters) {
    const vm = this.#openVm;
    return this.runtime.exports[name](vm, ...parameters);
  }

  /** Calls one that has an error, as Runtime.call() does. */
  call(name, ...parameters) {
    const vm = this.#openVm;
    try {
      return this.runtime.call(name, vm, ...parameters);
    } catch (error) {
      throw (this.latestError = error);
    }
  }

  /** Calls one that outputs a handle, which lasts until the end of the scope. */
  make(name, ...parameters) {
    return this.own(this.call(name, ...parameters, OUT)[0]);
  }

  own(handle) {
    this.#scopes.at(-1).push(handle);
    return handle;
  }

  /** Lets the newest handle of the scope outlive it. */
  keepNewest() {
    return this.#scopes.at(-1).pop();
  }

  release(handle) {
    if (this.isOpen) this.ask("mpy_value_release", handle);
  }

  get stepsUsed() {
    return Number(this.ask("mpy_vm_steps_used"));
  }

  /** Runs `body` in a scope of handles. It gets `steps`, unless a script's call is in progress. */
  enter(body, steps = this.options.stepLimit) {
    const isOutermost = this.#scopes.length === 0;
    if (isOutermost) this.call("mpy_vm_set_steps", Number.isFinite(steps) ? BigInt(steps) : 0n);
    this.#scopes.push([]);
    try {
      return body();
    } finally {
      for (const handle of this.#scopes.pop()) this.release(handle);
      if (isOutermost && this.isOpen) this.tasks.wakeReady();
    }
  }

  apply(callable, values) {
    return this.toHost(this.make("mpy_value_call", callable, this.allToPython(values), 0n));
  }

  allToPython(values) {
    return BigUint64Array.from(values, (value) => this.toPython(value));
  }

  /** `name` is for a function, in place of its own. */
  toPython(value, name) {
    const handleOf = (object) => {
      if (typeof object === "function")
        return this.functions.wrap(object, object === value && name);
      if (holds.get(object)?.machine === this) return holds.get(object).handle;
      if (object instanceof PyObject)
        throw new TypeError("the object is released, or another VM's");
      throw new TypeError(`Python has no value for ${Object.prototype.toString.call(object)}`);
    };
    return this.make("decode", cbor.encode(value, handleOf));
  }

  toHost(handle) {
    const limits = [this.options.copyLimit, cbor.DEPTH_LIMIT];
    const bytes = this.runtime.collect("encode", this.#openVm, handle, ...limits);
    return cbor.decode(bytes, (held) => this.#objectFor(held));
  }

  #objectFor(handle) {
    const object = new PyObject();
    holds.set(object, { machine: this, handle });
    forgotten.register(object, { machine: new WeakRef(this), handle }, object);
    return object;
  }
}
