export { MpyError, type Frame, type Status } from "./error.js";

export type Bytes = ArrayBufferView | ArrayBuffer;

/** A module of this package: its URL, its bytes, or itself compiled. */
export type WasmSource = URL | string | Bytes | WebAssembly.Module;

/** Whose behaviour is right where MicroPython 1.29 and CPython 3.14 disagree. */
export type Dialect = "micropython" | "python";

export type Arch =
  | "none" | "x86" | "x64" | "armv6" | "armv6m" | "armv7m" | "armv7em" | "armv7emsp" | "armv7emdp"
  | "xtensa" | "xtensawin" | "rv32imc" | "rv64imc";

/** The defaults are those of mpy-cross. */
export interface CompileOptions {
  /** The file that errors name. The default is "<stdin>". */
  path?: string;
  /** The name stored for tracebacks. The default is `path`. */
  sourceName?: string;
  /** As -O: 1 drops assertions, 2 docstrings, 3 line numbers. */
  optLevel?: number;
  /** The board's small integers. The default is 31, or 63 in a module for libmpy. */
  smallIntBits?: number;
  /** For functions without a decorator. */
  emit?: "bytecode" | "native" | "viper";
  /** Needed for native, viper and assembler code. */
  arch?: Arch;
  /** For rv32imc: 1 is Zba and 2 is Zcmp. */
  archFlags?: number;
  /** A board's `sys.implementation._mpy`. It sets `arch`, `archFlags` and the version of the file. */
  target?: number;
  /** "python" implies `forLibmpy`. */
  dialect?: Dialect;
  /** Make a module for libmpy's VM and not for a board. It behaves exactly as its source does. */
  forLibmpy?: boolean;
  /** Refuse the valid Python that mpy-cross refuses. */
  strict?: boolean;
  noSourceLines?: boolean;
  /** Add the names of locals after the last byte, where MicroPython does not read. */
  debugInfo?: boolean;
}

export type Part =
  | "header" | "qstrs" | "constants" | "signatures" | "line_tables" | "instructions"
  | "machine_code" | "trailer";

export interface Constant {
  type: string;
  /** Of a str, or a number as repr() spells it. */
  text?: string;
  /** Of bytes. */
  hex?: string;
  /** Of a tuple. */
  items?: Constant[];
}

export interface Instruction {
  offset: number;
  line: number;
  name: string;
  hex: string;
  /** The operand is under one of these six keys, if there is one. */
  number?: number;
  qstr?: number;
  constant?: number;
  child?: number;
  local?: number;
  target?: number;
  extra?: number;
  /** What the operand stands for, in words. */
  meaning?: string;
}

/** A function, a class body or the top level. What is optional depends on its `kind`. */
export interface Code {
  name: string | null;
  kind: "bytecode" | "native" | "viper" | "asm";
  size: number;
  flags?: number;
  positional_count?: number;
  keyword_only_count?: number;
  default_count?: number;
  state_size?: number;
  block_depth?: number;
  parameters?: string[];
  cells?: number[];
  instructions?: Instruction[];
  /** In hexadecimal. */
  machine_code?: string;
  children: Code[];
}

/** What `mpydump --json` prints. Keys are only ever added. */
export interface ModuleInfo {
  source: string;
  version: number;
  sub_version: number;
  arch: Arch | "unknown";
  arch_flags: number;
  small_int_bits: number;
  /** Only in a module for libmpy. */
  dialect?: Dialect;
  size: number;
  /** Where the bytes go. They add up to `size`. */
  sizes: Record<Part, number>;
  layout: { offset: number; size: number; part: string }[];
  qstrs: string[];
  constants: Constant[];
  imports: { name: string; member: string | null; level: number; line: number }[];
  code: Code;
}

/** Any input is safe. Input that is wrong throws an MpyError. */
export interface Compiler {
  /** That of libmpy, such as "1.1.0". */
  readonly version: string;
  /** Compiles source, as text or UTF-8, to a .mpy file. */
  compile(source: string | Bytes, options?: CompileOptions): Uint8Array<ArrayBuffer>;
  inspect(mpy: Bytes): ModuleInfo;
  /** The tables and instructions, for a person. */
  disassemble(mpy: Bytes): string;
  /** Any view of `mpydump`. */
  show(mpy: Bytes, view: "summary" | "disassembly" | "hex" | "json"): string;
  /** Throws unless the bytecode is safe to run. */
  verify(mpy: Bytes): void;
  /** Throws unless a board with this `sys.implementation._mpy` loads the file, and says why. */
  checkTarget(mpy: Bytes, target: number): void;
  /** Builds a ROMFS image from paths, such as "lib/util.mpy", and their contents. */
  buildImage(
    files: Record<string, string | Bytes> | Iterable<readonly [string, string | Bytes]>,
  ): Uint8Array<ArrayBuffer>;
  /** The files of a ROMFS image, by path. */
  readImage(image: Bytes): Map<string, Uint8Array<ArrayBuffer>>;
}

/** `wasm` is for a bundler that has moved `libmpy/compiler.wasm`. */
export function loadCompiler(options?: { wasm?: WasmSource }): Promise<Compiler>;
