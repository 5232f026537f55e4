/*
 * What all of platform/ shares. This folder is the library's only way to the operating system: a
 * header for each subject, and a folder of implementations for each kind of system.
 *
 * Nothing here knows of a VM, so nothing checks a grant, charges steps or raises. A call that a
 * signal interrupts fails with EINTR, which lets the caller look for a stop before it tries again.
 */
#pragma once

#include "base/base.h"
#include "platform/errors.h"

/* The name is sys.platform. */
#if defined(__APPLE__)
#define MPY__PLATFORM_NAME "darwin"
#elif defined(_WIN32)
#define MPY__PLATFORM_NAME "win32"
#elif defined(__EMSCRIPTEN__)
#define MPY__PLATFORM_NAME "emscripten"
#elif defined(__linux__)
#define MPY__PLATFORM_NAME "linux"
#else
#define MPY__PLATFORM_NAME "unix"
#endif

/*
 * A WebAssembly engine optimises a function once it is hot, but a call that is in progress goes on
 * in the slow code.
 */
#if defined(__wasm__)
#define MPY__OPTIMISES_ON_ENTRY 1
#else
#define MPY__OPTIMISES_ON_ENTRY 0
#endif

/* Does this system run the x64 machine code of .mpy files, with its calling convention? */
#if defined(__x86_64__) && defined(__linux__)
#define MPY__HOST_IS_X64 1
#else
#define MPY__HOST_IS_X64 0
#endif
