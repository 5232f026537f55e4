/* The compiler's entry points: they check the options and run the phases in order. */
#include "compile/compile.h"

#include <libmpy/edit.h>

#include "base/error.h"
#include "compile/parse/lexer.h"
#include "compile/symbol.h"
#include "compile/walk/walk.h"
#include "format/target.h"
#include "platform/stack.h"

enum {
    DEFAULT_SMALL_INT_BITS = 31,
    LIBMPY_SMALL_INT_BITS = 63,
    LEVEL_WITHOUT_DOCSTRINGS = 2,
    LEVEL_WITHOUT_LINES = 3,
    STEPS_PER_UNIT = 16,
    KNOWN_FLAGS = MPY_COMPILE_STRICT | MPY_COMPILE_NO_SOURCE_LINES | MPY_COMPILE_FOR_LIBMPY |
                  MPY_COMPILE_DEBUG_INFO | MPY_COMPILE_NO_DOCSTRINGS | MPY_COMPILE_NO_ANNOTATIONS |
                  MPY_COMPILE_TOP_LEVEL_AWAIT,
};

/* The margin is for what checks nothing: GMP's working space, printf() and the allocator. */
enum { DEFAULT_STACK_LIMIT = 320 * 1024, LEAST_STACK_LIMIT = 48 * 1024, STACK_MARGIN = 32 * 1024 };

/* In limbs and tuple items, on top of one for each byte of the source. */
enum { CONSTANT_BUDGET = 1 << 19, CONSTANT_BUDGET_FOR_A_VM = 1 << 14 };

/* Options */

static bool has_emitter(mpy_arch arch)
{
    return arch != MPY_ARCH_NONE && arch != MPY_ARCH_RV64IMC;
}

/* What is wrong with the options, or NULL. */
static const char *fault_in(const mpy_compile_options *options)
{
    if (options->flags & ~(uint32_t)KNOWN_FLAGS)
        return "unknown compile flags";
    if (options->dialect > MPY_DIALECT_PYTHON)
        return "unknown dialect";
    if (options->stack_limit != 0 && options->stack_limit < LEAST_STACK_LIMIT)
        return "the stack limit must be at least 48 KiB";
    if (options->small_int_bits > 64)
        return "small integers must have 1 to 64 bits";
    if (!mpy_arch_name(options->arch))
        return "unknown architecture";
    if (options->emit > MPY_CODE_VIPER)
        return "the default kind of code must be bytecode, native or viper";
    if (options->emit != MPY_CODE_BYTECODE && !has_emitter(options->arch))
        return options->arch ? "cannot emit native code for this architecture"
                             : "arch not specified: native and viper code need one";
    uint32_t rv32_flags = MPY_ARCH_FLAG_ZBA | MPY_ARCH_FLAG_ZCMP;
    if (options->arch_flags & ~(options->arch == MPY_ARCH_RV32IMC ? rv32_flags : 0))
        return "unrecognised arch flags";
    return NULL;
}

static bool is_for_libmpy(const mpy__compile_request *request)
{
    return request->for_this_vm || request->options.dialect != MPY_DIALECT_MICROPYTHON ||
           request->options.flags & (MPY_COMPILE_FOR_LIBMPY | MPY_COMPILE_TOP_LEVEL_AWAIT);
}

static mpy_compile_options with_defaults(const mpy__compile_request *request)
{
    mpy_compile_options options = request->options;
    if (!options.path)
        options.path = "<stdin>";
    if (!options.source_name)
        options.source_name = options.path;
    if (is_for_libmpy(request))
        options.flags |= MPY_COMPILE_FOR_LIBMPY;
    if (options.small_int_bits == 0)
        options.small_int_bits =
            options.flags & MPY_COMPILE_FOR_LIBMPY ? LIBMPY_SMALL_INT_BITS : DEFAULT_SMALL_INT_BITS;
    if (options.opt_level >= LEVEL_WITHOUT_DOCSTRINGS)
        options.flags |= MPY_COMPILE_NO_DOCSTRINGS;
    if (options.opt_level >= LEVEL_WITHOUT_LINES)
        options.flags |= MPY_COMPILE_NO_SOURCE_LINES;
    if (options.emit == MPY_CODE_NATIVE && request->native_as_bytecode)
        options.emit = MPY_CODE_BYTECODE;
    return options;
}

mpy_code_kind mpy__usable_code_kind(mpy__compiler *compiler, mpy_code_kind kind, mpy__span where)
{
    if (kind == MPY_CODE_BYTECODE ||
        (kind == MPY_CODE_NATIVE && compiler->request->native_as_bytecode))
        return MPY_CODE_BYTECODE;
    if (compiler->options->target != 0 && compiler->options->arch == MPY_ARCH_NONE)
        mpy__syntax_error(compiler, where,
                          "invalid arch: machine code is made for MicroPython 1.23 and later, and "
                          "the target is %s",
                          mpy__releases_of_target(mpy__target_of(compiler->options->target)));
    if (kind == MPY_CODE_ASM && !mpy__has_inline_assembler(compiler->options->arch))
        mpy__syntax_error(compiler, where, "invalid arch: inline assembler %s",
                          compiler->request->for_this_vm
                              ? "cannot run here"
                              : "needs -march for ARM, Xtensa or rv32imc");
    if (!has_emitter(compiler->options->arch))
        mpy__syntax_error(compiler, where, "invalid arch: %s",
                          compiler->request->for_this_vm ? "machine code is not allowed here"
                          : compiler->options->arch      ? "no machine code can be made for it"
                                                         : "machine code needs -march");
    return kind;
}

/* Phases */

static void check_source_name(mpy__compiler *compiler)
{
    size_t size = strlen(compiler->options->source_name);
    if (size > MPY__NAME_MAX && !compiler->follows_cpython)
        mpy__compile_fail(compiler, "RuntimeError", (mpy__span){ 0 },
                          "name too long: the source name has %zu bytes, and %d are allowed", size,
                          MPY__NAME_MAX);
}

/* Gives each child its slots, and the place for its code. */
static void prepare_children(mpy__compiler *compiler, const mpy__unit *unit)
{
    mpy__raw_code *codes = mpy__lasting(compiler, unit->children.count * sizeof *codes);
    *unit->code = (mpy__raw_code){ .kind = unit->code_kind,
                                   .children = codes,
                                   .child_count = unit->children.count };
    for (uint32_t i = 0; i < unit->children.count; i++) {
        unit->children.items[i]->code = &codes[i];
        mpy__assign_slots(compiler, unit->children.items[i]);
    }
}

/* Native code gives way to bytecode for what it cannot do. Viper code would change its meaning. */
static void settle_code_kind(mpy__compiler *compiler, mpy__unit *unit)
{
    if (unit->code_kind == MPY_CODE_VIPER && unit->uses_intrinsics)
        mpy__syntax_error(compiler, unit->where, "'%.*s' uses syntax that viper code cannot have",
                          MPY__TEXT_ARGS(unit->name->text));
    if (unit->code_kind == MPY_CODE_NATIVE &&
        (unit->uses_intrinsics || mpy__native_would_misbehave(unit)))
        unit->code_kind = MPY_CODE_BYTECODE;
}

static void emit_operations(mpy__compiler *compiler, mpy__assembler *assembler, mpy__unit *unit)
{
    mpy__resolve_variables(compiler, unit);
    if (unit->code_kind == MPY_CODE_BYTECODE)
        mpy__emit_bytecode(assembler, unit);
    else
        mpy__emit_native(compiler, unit);
    mpy__own_free(compiler, unit->operations, unit->operation_count * sizeof *unit->operations);
}

static void emit_unit(mpy__compiler *compiler, mpy__assembler *assembler, mpy__unit *unit)
{
    mpy__compile_charge(compiler, STEPS_PER_UNIT);
    if (compiler->follows_cpython)
        settle_code_kind(compiler, unit);
    prepare_children(compiler, unit);
    if (unit->code_kind == MPY_CODE_ASM)
        mpy__emit_assembly(compiler, unit);
    else
        emit_operations(compiler, assembler, unit);
    if (unit->code_kind != MPY_CODE_BYTECODE) {
        compiler->module->arch = compiler->options->arch;
        compiler->module->sub_version = MPY__FORMAT_SUB_VERSION;
    }
    if (mpy__code_has_prelude(unit->code) &&
        mpy__prelude_decode(&compiler->module->arena, unit->code) != MPY_OK)
        mpy__compile_out_of_memory(compiler);
}

static MPY__NOINLINE void run_phases(mpy__compiler *compiler, mpy__text source)
{
    check_source_name(compiler);
    compiler->module->futures = compiler->request->futures;
    mpy__prepare_source(compiler, source);
    mpy__symbols_start(compiler);
    struct mpy__parser *parser = mpy__parser_new(compiler);
    if (compiler->request->needs_more) {
        mpy__next_batch(parser);
        return;
    }
    mpy__unit *units = mpy__walk(compiler, parser);
    mpy__assembler *assembler = mpy__assembler_new(compiler);
    units->code = &compiler->module->body;
    for (mpy__unit *unit = units; unit; unit = unit->next)
        emit_unit(compiler, assembler, unit);
    mpy__assembler_free(assembler);
    mpy__symbol_table_free(compiler, &compiler->symbols);
    mpy__finish_tables(compiler);
    if (compiler->options->flags & (MPY_COMPILE_FOR_LIBMPY | MPY_COMPILE_DEBUG_INFO))
        mpy__add_details(compiler, units);
    compiler->module->is_for_libmpy = compiler->follows_cpython;
    compiler->module->dialect = compiler->options->dialect;
    compiler->module->small_int_bits = (uint8_t)compiler->options->small_int_bits;
    compiler->module->arch_flags = compiler->options->arch_flags;
}

static uintptr_t stack_floor_under(uintptr_t top, const mpy__compile_request *request)
{
    if (request->stack_budget != 0)
        return top - MPY__MIN(top, request->stack_budget);
    size_t limit =
        request->options.stack_limit ? request->options.stack_limit : DEFAULT_STACK_LIMIT;
    uintptr_t end = mpy__platform_stack_end();
    return MPY__MAX(top - MPY__MIN(top, limit), end) + STACK_MARGIN;
}

/* The compiler lives in the caller's frame, so that its fields survive the longjmp(). */
static MPY__NOINLINE void run_protected(mpy__compiler *compiler, mpy__text source)
{
    compiler->stack_floor =
        stack_floor_under((uintptr_t)__builtin_frame_address(0), compiler->request);
    if (setjmp(compiler->failure) == 0)
        run_phases(compiler, source);
}

/* Makes one attempt. Its module is kept only if it succeeds. */
static void attempt(mpy__compiler *compiler, mpy__text source)
{
    const mpy__compile_request *request = compiler->request;
    compiler->module = mpy__module_new(&compiler->scratch.allocator);
    if (!compiler->module) {
        compiler->status = mpy__fail_nomem(compiler->error);
        return;
    }
    run_protected(compiler, source);
    if (request->needs_more)
        *request->needs_more = mpy__needs_more_source(compiler);
    mpy__compiler_clear(compiler);
    if (compiler->status != MPY_OK || compiler->must_restart) {
        mpy_module_free(compiler->module);
        compiler->module = NULL;
    }
}

mpy_status mpy__compile(mpy__text source, const mpy__compile_request *request, mpy_module **module,
                        mpy_error **error)
{
    mpy__error_reset(error);
    *module = NULL;
    mpy_compile_options options = with_defaults(request);
    mpy__allocator allocator = mpy__allocator_from(options.allocate, options.allocate_userdata);
    if (fault_in(&options))
        return mpy__fail(&allocator, error, MPY_ERR_INVALID, "%s", fault_in(&options));
    mpy__compiler compiler = { 0 };
    do {
        compiler = (mpy__compiler){
            .request = request,
            .options = &options,
            .follows_cpython = options.flags & MPY_COMPILE_FOR_LIBMPY,
            .scratch.allocator = allocator,
            .constant_budget =
                source.size + (request->for_this_vm ? CONSTANT_BUDGET_FOR_A_VM : CONSTANT_BUDGET),
            .may_walk_early = !compiler.must_restart && !request->needs_more,
            .known_warnings = compiler.warning_count,
            .error = error,
        };
        attempt(&compiler, source);
    } while (compiler.must_restart);
    *module = compiler.module;
    return compiler.status;
}

mpy_status mpy_compile(const char *source, size_t size, const mpy_compile_options *options,
                       mpy_module **module, mpy_error **error)
{
    mpy__error_reset(error);
    if (module)
        *module = NULL;
    if (!module || (!source && size != 0))
        return mpy__fail_invalid(error, "mpy_compile() needs a source and a place for the module");
    mpy__compile_request request = { .kind = MPY__SOURCE_FILE };
    mpy_status status = mpy__options_copy(&request.options, sizeof request.options, options, error);
    if (status != MPY_OK)
        return status;
    /* As in a VM that is not granted machine code. */
    request.native_as_bytecode = request.options.arch == MPY_ARCH_NONE &&
                                 request.options.emit == MPY_CODE_BYTECODE &&
                                 is_for_libmpy(&request);
    status = mpy__compile((mpy__text){ source ? source : "", size }, &request, module, error);
    if (status == MPY_OK && request.options.target != 0) {
        mpy_module *compiled = *module;
        status = mpy_module_convert(compiled, request.options.target, module, error);
        mpy_module_free(compiled);
    }
    return status;
}
