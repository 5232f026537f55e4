// The package's first entry point: the compiler and the tools for files. compiler.d.ts is its manual.
import {
  checkInteger,
  checkString,
  choose,
  decodeText,
  DIALECTS,
  loadWasm,
  OUT,
  Runtime,
  toBytes,
  withDefaults,
} from "./runtime.js";

export { MpyError } from "./error.js";

const VIEWS = ["summary", "disassembly", "hex", "json"];
const EMITTERS = ["bytecode", "native", "viper"];
const FLAGS = { strict: 1, noSourceLines: 2, forLibmpy: 4, debugInfo: 8 };
const DEFAULTS = {
  path: "<stdin>",
  sourceName: undefined,
  optLevel: 0,
  smallIntBits: 0,
  emit: "bytecode",
  arch: "none",
  archFlags: 0,
  dialect: "micropython",
  target: 0,
  ...Object.fromEntries(Object.keys(FLAGS).map((name) => [name, false])),
};

class Compiler {
  #runtime = new Runtime();
  #architectures = [];
  #found;

  static async load(module) {
    const compiler = new Compiler();
    const runtime = compiler.#runtime;
    const file = (path, contents, size) => {
      const name = runtime.stringAt(path); // Of two files of one name, a board finds the first.
      if (!compiler.#found.has(name))
        compiler.#found.set(name, runtime.bytesAt(contents, size).slice());
    };
    await runtime.start(module, { file });
    for (let name; (name = runtime.exports.mpy_arch_name(compiler.#architectures.length));) {
      compiler.#architectures.push(runtime.stringAt(name));
    }
    return compiler;
  }

  get version() {
    return this.#runtime.stringAt(this.#runtime.exports.mpy_version());
  }

  compile(source, given) {
    const options = withDefaults(given, DEFAULTS);
    const parameters = [
      toBytes(source),
      checkString("path", options.path),
      checkString("sourceName", options.sourceName ?? options.path),
      Object.entries(FLAGS).reduce((flags, [name, bit]) => flags | (options[name] ? bit : 0), 0),
      checkInteger("optLevel", options.optLevel),
      checkInteger("smallIntBits", options.smallIntBits, 0, 64),
      choose("emit", options.emit, EMITTERS),
      choose("arch", options.arch, this.#architectures),
      checkInteger("archFlags", options.archFlags),
      choose("dialect", options.dialect, DIALECTS),
      checkInteger("target", options.target),
    ];
    const write = (module) => this.#runtime.collect("mpy_module_write", module);
    return this.#runtime.withModule("compile", parameters, write);
  }

  show(mpy, view) {
    const number = choose("view", view, VIEWS);
    const show = (module) => this.#runtime.collect("mpy_module_show", module, number);
    return decodeText(this.#runtime.withFile(mpy, show));
  }

  inspect(mpy) {
    return JSON.parse(this.show(mpy, "json"));
  }

  disassemble(mpy) {
    return this.show(mpy, "disassembly");
  }

  verify(mpy) {
    this.#runtime.withFile(mpy, (module) => this.#runtime.call("mpy_module_verify", module));
  }

  checkTarget(mpy, target) {
    checkInteger("target", target);
    const check = (module) => this.#runtime.call("mpy_module_check_target", module, target);
    this.#runtime.withFile(mpy, check);
  }

  buildImage(files) {
    const runtime = this.#runtime;
    const builder = Number(runtime.call("mpy_image_builder_new", 0, OUT)[0]);
    try {
      for (const [path, contents] of files[Symbol.iterator] ? files : Object.entries(files)) {
        const file = [checkString("a path", path), toBytes(contents)];
        runtime.call("mpy_image_builder_add_file", builder, ...file);
      }
      return runtime.collect("mpy_image_builder_write", builder);
    } finally {
      runtime.exports.mpy_image_builder_free(builder);
    }
  }

  readImage(image) {
    const found = (this.#found = new Map());
    this.#runtime.call("each_file", toBytes(image));
    this.#found = undefined;
    return found;
  }
}

export async function loadCompiler(options) {
  const { wasm } = withDefaults(options, { wasm: new URL("../compiler.wasm", import.meta.url) });
  return Compiler.load(await loadWasm(wasm));
}
