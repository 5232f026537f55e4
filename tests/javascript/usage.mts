// A user's program. package.test.mjs compiles and runs it beside the installed package.
import { loadCompiler, MpyError, type ModuleInfo } from "libmpy";
import { blocking, createVM, PyObject, type Value } from "libmpy/vm";

const compiler = await loadCompiler();
const mpy: Uint8Array = compiler.compile("def price(item): return lookup(item) * 2", {
  optLevel: 1,
});
const info: ModuleInfo = compiler.inspect(mpy);
console.log(info.code.children[0]?.name);

const vm = await createVM({ heapLimit: 1 << 20, stepLimit: 10_000 });
vm.set(
  "lookup",
  blocking(async (item: string) => item.length),
);
vm.run(mpy);
const price: Value = vm.get("price");
if (price instanceof PyObject) console.log(await price.callAsync("pears"));

try {
  vm.run("print('looping')\nwhile True: pass");
} catch (error) {
  if (error instanceof MpyError) console.log(error.status);
}

try {
  // @ts-expect-error There is no such architecture.
  compiler.compile("", { arch: "z80" });
} catch (error) {
  console.log(error instanceof RangeError);
}
