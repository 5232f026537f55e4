/*
 * The C side of the npm package. JavaScript calls libmpy's own functions wherever it can. These
 * files fill in structs and name callbacks for it, so that it need know no layout.
 */
#pragma once

#include <libmpy/libmpy.h>

#ifdef __wasm__
#define IMPORT(name) __attribute__((import_module("host"), import_name(#name)))
#define EXPORT(name) __attribute__((export_name(#name)))
#else /* For tools that only read the code. */
#define IMPORT(name)
#define EXPORT(name)
#endif

/* An mpy_write_fn. Its user data is the number of a channel of runtime.js. */
IMPORT(write) mpy_status host_write(void *channel, const char *bytes, size_t size);
