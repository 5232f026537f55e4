import type { Bytes, Dialect, WasmSource } from "./compiler.js";

export { MpyError, type Frame, type Status } from "./error.js";

/** A copy of a Python value, or a PyObject. A dict is a Map unless all its keys are strings. */
export type Value =
  | null
  | boolean
  | number
  | bigint
  | string
  | Uint8Array
  | Value[]
  | Set<Value>
  | Map<Value, Value>
  | { [key: string]: Value }
  | PyObject;

/** What can be passed to Python. */
export type Argument =
  | undefined
  | Value
  | ArrayBuffer
  | readonly Argument[]
  | ReadonlySet<Argument>
  | ReadonlyMap<Argument, Argument>
  | { readonly [key: string]: Argument }
  | HostFunction;

/**
 * It gets a Value for each argument, and keyword arguments as one more object. If it returns a
 * promise, the script gets an awaitable. The script's types are its own choice, so check them.
 */
export type HostFunction = (...values: any[]) => Argument | void | PromiseLike<Argument | void>;

/** Makes a function that returns a promise look like a plain one. Its task waits in the call. */
export function blocking(func: HostFunction): HostFunction;

/** A hold on a Python object that has no copy, such as a function or an instance. */
export class PyObject {
  private constructor();
  get(attribute: string): Value;
  set(attribute: string, value: Argument): void;
  call(...values: Argument[]): Value;
  callAsync(...values: Argument[]): Promise<Value>;
  /** Its str(). */
  toString(): string;
  /** Lets Python free the object now. Otherwise that waits until this one is collected. */
  release(): void;
}

/** By default a script can reach nothing but the console. */
export interface VMOptions {
  /** In bytes. Beyond it a script gets MemoryError. The default is 256 MiB. */
  heapLimit?: number;
  /**
   * For each call of a method, all its slices together. A step is about one turn of a loop or one
   * call. A script cannot catch running out. The default is Infinity.
   */
  stepLimit?: number;
  /** The largest value to copy out of Python, in bytes. The default is 64 MiB. */
  copyLimit?: number;
  dialect?: Dialect;
  /** All of standard input. */
  stdin?: string | Bytes;
  /** Gets text in any pieces. The default passes lines to console.log(). */
  stdout?: (text: string) => void;
  /** The default passes lines to console.error(). */
  stderr?: (text: string) => void;
  /** Lets scripts read the time, and sleep. Local time is UTC. */
  clock?: boolean;
  /** Lets scripts have the system's random numbers. */
  entropy?: boolean;
  /** Collects at every allocation. For testing libmpy. */
  gcStress?: boolean;
  /** For a bundler that has moved `libmpy/vm.wasm`. */
  wasm?: WasmSource;
}

export interface RunOptions {
  /** The file that tracebacks name. The default is "<string>". */
  path?: string;
}

export interface TaskOptions {
  /** Ends the script, after its `finally` clauses. The promise is rejected with the reason. */
  signal?: AbortSignal;
}

/**
 * A failure throws an MpyError, and the VM stays usable. The methods whose names end in Async run
 * in slices between turns of the event loop, and any number of them may be in progress.
 */
export interface VM {
  /** Runs source, which is a string, or the bytes of a .mpy file. */
  run(program: string | Bytes, options?: RunOptions): void;
  /** Source may use `await` at its top level. */
  runAsync(program: string | Bytes, options?: RunOptions & TaskOptions): Promise<void>;
  eval(expression: string): Value;
  /** If the value is a coroutine, it is run for its result. */
  evalAsync(expression: string, options?: TaskOptions): Promise<Value>;
  /** Calls a global or a built-in. */
  call(name: string, ...values: Argument[]): Value;
  /** The function may be an `async def`. */
  callAsync(name: string, ...values: Argument[]): Promise<Value>;
  /** Reads a global or a built-in. */
  get(name: string): Value;
  set(name: string, value: Argument): void;
  /** Makes a module that scripts can import. */
  defineModule(name: string, members: Record<string, Argument>): void;
  /** Adds a file for `import` to find, such as "util.py" or "package/__init__.mpy". */
  addFile(path: string, contents: string | Bytes): void;
  /** Appends a directory of a mount to sys.path. */
  addPath(directory: string): void;
  /** Mounts an empty, writable file system of at most `quota` bytes, which count as heap. */
  mountMemory(at: string, quota: number): void;
  /** Mounts a copy of a ROMFS image, read-only. */
  mountImage(at: string, image: Bytes): void;
  /** In bytes, garbage included. */
  readonly heapUsed: number;
  /** Since the VM was made. */
  readonly stepsUsed: number;
  /** Rejects the calls in progress and lets go of all the VM's memory. */
  close(): void;
}

/** Each VM has a WebAssembly instance of its own. The module is loaded and compiled once. */
export function createVM(options?: VMOptions): Promise<VM>;
