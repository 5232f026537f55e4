/**
 * @file
 * All of libmpy. Each of these headers can also be included alone.
 */
#ifndef LIBMPY_LIBMPY_H
#define LIBMPY_LIBMPY_H

#include <libmpy/compile.h>
#include <libmpy/core.h>
#include <libmpy/debug.h>
#include <libmpy/edit.h>
#include <libmpy/extend.h>
#include <libmpy/gc.h>
#include <libmpy/image.h>
#include <libmpy/inspect.h>
#include <libmpy/link.h>
#include <libmpy/module.h>
#include <libmpy/qstr.h>
#include <libmpy/system.h>
#include <libmpy/task.h>
#include <libmpy/transfer.h>
#include <libmpy/value.h>
#include <libmpy/vm.h>

#endif
