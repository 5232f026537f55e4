/* A runtime as its sys.implementation._mpy describes it, and whether a module suits it. */
#pragma once

#include "format/module.h"

typedef struct mpy__target {
    uint32_t version;
    uint32_t sub_version; /* In version 5, the MPY__FEATURE_ bits. */
    mpy_arch arch;
    uint32_t arch_flags;
} mpy__target;

static inline mpy__target mpy__target_of(uint32_t number)
{
    return (mpy__target){ number & 0xFF, number >> 8 & 3, number >> 10 & 0x3F, number >> 16 };
}

/* MPY_OK, or MPY_ERR_INVALID if no runtime since version 5 has that number. */
mpy_status mpy__check_target_number(uint32_t target_mpy, mpy_error **error);

/* In bits. Without an architecture the word size is unknown, and is taken to be 64. */
uint32_t mpy__widest_small_int(mpy_arch arch);

/* The first function in `code`, or `code` itself, that is not bytecode. Or NULL. */
const mpy__raw_code *mpy__find_machine_code(const mpy__raw_code *code);

/* The number of a version 6.3 runtime. */
static inline uint32_t mpy__target_number(mpy_arch arch, uint32_t arch_flags)
{
    return MPY__FORMAT_VERSION | MPY__FORMAT_SUB_VERSION << 8 | arch << 10 | arch_flags << 16;
}

/*
 * MPY_OK if the runtime would load the module. Otherwise MPY_ERR_INCOMPATIBLE, with what was found,
 * what is needed and which compiler flags fix it; or MPY_ERR_NOMEM. `arch_differs`, if not NULL,
 * says whether the cause is machine code for another architecture, or for a runtime with none.
 */
mpy_status mpy__module_fits(const mpy_module *module, uint32_t target_mpy,
                            const mpy__allocator *allocator, bool *arch_differs, mpy_error **error);

/* Who wrote files of a version, such as "MicroPython 1.11". */
const char *mpy__releases_of_version(uint32_t version);

/* Who wrote machine code of a sub-version of version 6, which is 0 to 3. */
const char *mpy__releases_of_sub_version(uint32_t sub_version);

/* Whichever of the two describes a runtime. */
const char *mpy__releases_of_target(mpy__target board);
