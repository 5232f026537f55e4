/* The tests that a runtime makes before it loads a file, each with the way to pass it. */
#include "format/target.h"

#include <libmpy/inspect.h>

#include "base/error.h"

const char *mpy__releases_of_version(uint32_t version)
{
    static const char *const releases[] = {
        "MicroPython 1.5.1 to 1.8.7", "MicroPython between its releases 1.8.7 and 1.9",
        "MicroPython 1.9 to 1.9.2",   "MicroPython 1.9.3 to 1.10, or CircuitPython before 7",
        "MicroPython 1.11",           "MicroPython 1.12 to 1.18",
        "MicroPython 1.19 and later",
    };
    return version < MPY__COUNT(releases) ? releases[version] : "a MicroPython newer than 1.29";
}

const char *mpy__releases_of_sub_version(uint32_t sub_version)
{
    static const char *const releases[] = { "MicroPython 1.19", "MicroPython 1.20 and 1.21",
                                            "MicroPython 1.22", "MicroPython 1.23 and later" };
    return releases[sub_version];
}

const char *mpy__releases_of_target(mpy__target board)
{
    return board.version == MPY__FORMAT_VERSION ? mpy__releases_of_sub_version(board.sub_version)
                                                : mpy__releases_of_version(board.version);
}

static const char *arch_name(mpy_arch arch)
{
    return mpy_arch_name(arch) ? mpy_arch_name(arch) : "an unknown architecture";
}

uint32_t mpy__widest_small_int(mpy_arch arch)
{
    return arch == MPY_ARCH_NONE || arch == MPY_ARCH_X64 || arch == MPY_ARCH_RV64IMC ? 63 : 31;
}

static bool runs_arch(mpy_arch runtime, mpy_arch code)
{
    bool is_thumb = runtime >= MPY_ARCH_ARMV6M && runtime <= MPY_ARCH_ARMV7EMDP;
    return code == runtime || (is_thumb && code >= MPY_ARCH_ARMV6M && code < runtime);
}

const mpy__raw_code *mpy__find_machine_code(const mpy__raw_code *code)
{
    const mpy__raw_code *found = code->kind != MPY_CODE_BYTECODE ? code : NULL;
    for (size_t i = 0; !found && i < code->child_count; i++)
        found = mpy__find_machine_code(&code->children[i]);
    return found;
}

/* Starts the next complaint in `problems`. */
static mpy__buffer *another(mpy__buffer *problems)
{
    if (problems->size != 0)
        mpy__buffer_printf(problems, ". Also, ");
    return problems;
}

static void compare_versions(const mpy_module *module, mpy__target board, mpy__buffer *problems)
{
    if (module->version != board.version)
        mpy__buffer_printf(problems,
                           "the file is version %u but the runtime needs version %u: compile the "
                           "source with %sthe mpy-cross of %s",
                           module->version, board.version,
                           board.version == MPY__FORMAT_VERSION       ? "mpyc or "
                           : board.version == MPY__FORMAT_OLD_VERSION ? "mpyc --target or "
                                                                      : "",
                           mpy__releases_of_version(board.version));
    else if (board.version == MPY__FORMAT_OLD_VERSION && module->features != board.sub_version)
        mpy__buffer_printf(problems,
                           "the file and the runtime differ in features: compile with "
                           "-m%scache-lookup-bc -m%sunicode",
                           board.sub_version & MPY__FEATURE_LOOKUP_CACHING ? "" : "no-",
                           board.sub_version & MPY__FEATURE_UNICODE ? "" : "no-");
    else if (board.version == MPY__FORMAT_VERSION && module->sub_version != board.sub_version &&
             (module->arch != MPY_ARCH_NONE || board.sub_version == 0))
        mpy__buffer_printf(problems,
                           "the file has machine code of version 6.%u but the runtime needs 6.%u: "
                           "compile with the mpy-cross of %s, or to bytecode only",
                           module->sub_version, board.sub_version,
                           mpy__releases_of_sub_version(board.sub_version));
}

static void compare_small_ints(const mpy_module *module, mpy__target board, mpy__buffer *problems)
{
    uint32_t widest = mpy__widest_small_int(board.arch);
    if (module->small_int_bits > widest)
        mpy__buffer_printf(another(problems),
                           "the file has %u-bit small ints but the runtime's have at most %u bits: "
                           "compile with -msmall-int-bits=%u",
                           module->small_int_bits, widest, widest);
}

/* Returns whether the architectures differ. */
static bool compare_arch(const mpy_module *module, mpy__target board, mpy__buffer *problems)
{
    if (module->arch == MPY_ARCH_NONE && mpy__find_machine_code(&module->body))
        mpy__buffer_printf(another(problems),
                           "the file has machine code but names no architecture: compile it again");
    if (module->arch == MPY_ARCH_NONE || runs_arch(board.arch, module->arch))
        return false;
    mpy__buffer_printf(another(problems), "the file has machine code for %s but the runtime ",
                       arch_name(module->arch));
    if (board.arch == MPY_ARCH_NONE)
        mpy__buffer_printf(problems, "runs bytecode only: compile with -X emit=bytecode, and "
                                     "without native and viper decorators");
    else
        mpy__buffer_printf(problems, "is %s: compile with -march=%s", arch_name(board.arch),
                           arch_name(board.arch));
    return true;
}

static void compare_arch_flags(const mpy_module *module, mpy__target board, mpy__buffer *problems)
{
    uint32_t available = board.arch == MPY_ARCH_RV32IMC ? board.arch_flags : 0;
    if ((module->arch_flags & ~available) == 0)
        return;
    mpy__buffer_printf(another(problems),
                       "the file needs the rv32imc extensions %#x but the runtime has ",
                       module->arch_flags);
    if (available == 0)
        mpy__buffer_printf(problems, "none: compile without -march-flags");
    else
        mpy__buffer_printf(problems, "%#x: compile with -march-flags=%u", available, available);
}

mpy_status mpy__module_fits(const mpy_module *module, uint32_t target_mpy,
                            const mpy__allocator *allocator, bool *arch_differs, mpy_error **error)
{
    mpy__target board = mpy__target_of(target_mpy);
    mpy__buffer problems = { .allocator = *allocator };
    compare_versions(module, board, &problems);
    compare_small_ints(module, board, &problems);
    bool header_fits = problems.size == 0;
    bool differs = module->version == board.version && compare_arch(module, board, &problems);
    compare_arch_flags(module, board, &problems);
    if (arch_differs)
        *arch_differs = header_fits && differs;
    mpy_status status = MPY_OK;
    if (problems.failed)
        status = mpy__fail_nomem(error);
    else if (problems.size != 0)
        status =
            mpy__fail(allocator, error, MPY_ERR_INCOMPATIBLE, "%.*s", MPY__TEXT_ARGS(problems));
    mpy__buffer_clear(&problems);
    return status;
}

mpy_status mpy__check_target_number(uint32_t target_mpy, mpy_error **error)
{
    mpy__target board = mpy__target_of(target_mpy);
    if (board.version >= MPY__FORMAT_OLD_VERSION && mpy_arch_name(board.arch))
        return MPY_OK;
    return mpy__fail_invalid(error, "the target is not a value of sys.implementation._mpy");
}

mpy_status mpy_module_check_target(const mpy_module *module, uint32_t target_mpy, mpy_error **error)
{
    mpy__error_reset(error);
    if (!module)
        return mpy__fail_invalid(error, "mpy_module_check_target() needs a module");
    mpy_status status = mpy__check_target_number(target_mpy, error);
    if (status != MPY_OK)
        return status;
    if (module->is_for_libmpy)
        return mpy__fail(&module->arena.allocator, error, MPY_ERR_INCOMPATIBLE,
                         "the file is a module for libmpy, which no board loads: compile without "
                         "--for-libmpy and --dialect=python");
    return mpy__module_fits(module, target_mpy, &module->arena.allocator, NULL, error);
}

/* Options without a `target` field have no way to ask for a module that is converted. */
static mpy_status check_compiler_serves(mpy__target board, bool can_convert, mpy_error **error)
{
    if (can_convert && board.version <= MPY__FORMAT_VERSION)
        return MPY_OK;
    mpy__allocator allocator = mpy__allocator_from(NULL, NULL);
    if (board.version != MPY__FORMAT_VERSION)
        return mpy__fail(&allocator, error, MPY_ERR_INCOMPATIBLE,
                         "the target needs version %u files, from the mpy-cross of %s; libmpy "
                         "compiles to version 6",
                         board.version, mpy__releases_of_version(board.version));
    if (board.sub_version == 0)
        return mpy__fail(&allocator, error, MPY_ERR_INCOMPATIBLE,
                         "the target is MicroPython 1.19, which skips some finally blocks in the "
                         "bytecode of later compilers: use its own mpy-cross");
    return MPY_OK;
}

mpy_status mpy_compile_options_set_target(mpy_compile_options *options, uint32_t target_mpy,
                                          mpy_error **error)
{
    mpy__error_reset(error);
    if (!options || options->size < offsetof(mpy_compile_options, arch_flags) + sizeof(uint32_t))
        return mpy__fail_invalid(error, "the size field of the options is not set to their sizeof");
    mpy__target board = mpy__target_of(target_mpy);
    mpy_status status = mpy__check_target_number(target_mpy, error);
    bool can_convert = options->size >= offsetof(mpy_compile_options, target) + sizeof(uint32_t);
    if (status != MPY_OK || (status = check_compiler_serves(board, can_convert, error)) != MPY_OK)
        return status;
    bool is_current =
        board.version == MPY__FORMAT_VERSION && board.sub_version == MPY__FORMAT_SUB_VERSION;
    if (can_convert)
        options->target = is_current ? 0 : target_mpy;
    bool takes_our_machine_code = is_current && board.arch != MPY_ARCH_RV64IMC;
    options->arch = takes_our_machine_code ? board.arch : MPY_ARCH_NONE;
    options->arch_flags = options->arch == MPY_ARCH_RV32IMC
                              ? board.arch_flags & (MPY_ARCH_FLAG_ZBA | MPY_ARCH_FLAG_ZCMP)
                              : 0;
    return MPY_OK;
}
