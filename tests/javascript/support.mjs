// Where the tests find the package: in the WebAssembly build that LIBMPY_WASM_BUILD names.
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const TOP = fileURLToPath(new URL("../..", import.meta.url));
export const BUILD = resolve(process.env.LIBMPY_WASM_BUILD ?? `${TOP}/build-hosts/wasm`);
export const PACKAGE = `${BUILD}/examples/javascript`;
export const NATIVE_MPYC = process.env.LIBMPY_MPYC ?? `${TOP}/build/examples/mpyc`;
export const TOOLS = `${TOP}/tools/node`;

export const load = (entry) => import(pathToFileURL(`${PACKAGE}/src/${entry}.js`));
