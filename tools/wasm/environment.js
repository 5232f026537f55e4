// Linked into the programs, to which Emscripten would otherwise give a made-up environment.
/* global Module, ENV */
(Module.preRun ??= []).push(() => Object.assign(ENV, process.env));
