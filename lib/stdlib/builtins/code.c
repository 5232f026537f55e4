/* The built-in functions that make and run code. */
#include "format/instruction.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "object/text/str.h"
#include "stdlib/builtins/build_class.h"
#include "stdlib/modules.h"
#include "vm/continuation.h"
#include "vm/import/finder.h"
#include "vm/import/load.h"
#include "vm/introspect/introspect.h"
#include "vm/variables.h"

static mpy__dict *dict_or(mpy_vm *vm, mpy__obj value, mpy__dict *otherwise)
{
    return value == MPY__NONE ? otherwise : mpy__expect(vm, value, &mpy__type_dict);
}

/* __import__(name, globals=None, locals=None, fromlist=(), level=0) */
static mpy__obj builtin_import(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        .required = 1,
        .count = 5,
        .names = { MPY_QSTR_name, MPY_QSTR_globals, MPY_QSTR_locals, MPY_QSTR_fromlist,
                   MPY_QSTR_level },
    };
    mpy__obj values[] = { MPY__NULL, MPY__NONE, MPY__NONE, MPY__NONE, mpy__small(0) };
    mpy__bind_args(vm, args, &signature, values);
    int64_t level = mpy__expect_int(vm, values[4]);
    const mpy__dict *globals = level > 0 ? dict_or(vm, values[1], mpy__current_globals(vm)) : NULL;
    return mpy__begin_import(vm, values[0], globals, mpy__is_true(vm, values[3]), level);
}

static mpy__text source_of(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_str(value))
        return mpy__str_text(vm, value);
    mpy__view view = mpy__expect_view(vm, value);
    return (mpy__text){ (const char *)view.bytes, view.size };
}

/* The flags of compile(), which are CPython's. */
enum { ALLOW_TOP_LEVEL_AWAIT = 0x2000, FUTURE_ANNOTATIONS = 0x1000000, OLD_FUTURES = 0xFE0010 };

/* Source that a script compiles follows the __future__ imports of the script. */
static mpy__source_options inherited_options(const mpy_vm *vm, mpy__source_kind kind)
{
    const mpy__frame *frame = mpy__python_frame(vm->frame);
    return (mpy__source_options){
        .kind = kind,
        .opt_level = vm->opt_level,
        .futures = frame ? frame->function->code->loaded->module->futures : 0,
    };
}

static mpy__source_kind kind_of_mode(mpy_vm *vm, mpy__obj value)
{
    mpy__obj mode = mpy__name_of(vm, value);
    if (mode != MPY_QSTR_exec && mode != MPY_QSTR_eval && mode != MPY_QSTR_single)
        mpy__raise(vm, &mpy__type_ValueError, "compile() mode must be 'exec', 'eval' or 'single'");
    return mode == MPY_QSTR_exec   ? MPY__SOURCE_FILE
           : mode == MPY_QSTR_eval ? MPY__SOURCE_EXPRESSION
                                   : MPY__SOURCE_PROMPT;
}

/* compile(source, filename, mode, flags=0, dont_inherit=False, optimize=-1) */
static mpy__obj builtin_compile(mpy_vm *vm, const mpy__args *args)
{
    enum { SOURCE, FILENAME, MODE, FLAGS, DONT_INHERIT, OPTIMIZE };
    static const mpy__signature signature = {
        .required = 3,
        .count = 6,
        .names = { MPY_QSTR_source, MPY_QSTR_filename, MPY_QSTR_mode, MPY_QSTR_flags,
                   MPY_QSTR_dont_inherit, MPY_QSTR_optimize },
    };
    mpy__obj values[] = { [FLAGS] = mpy__small(0), MPY__FALSE, mpy__small(-1) };
    mpy__bind_args(vm, args, &signature, values);
    mpy__source_options options = inherited_options(vm, kind_of_mode(vm, values[MODE]));
    int64_t flags = mpy__expect_int(vm, values[FLAGS]),
            level = mpy__expect_int(vm, values[OPTIMIZE]);
    if (flags & ~(int64_t)(ALLOW_TOP_LEVEL_AWAIT | FUTURE_ANNOTATIONS | OLD_FUTURES))
        mpy__raise(vm, &mpy__type_ValueError, "compile(): unrecognised flags");
    if (level < -1 || level > 3)
        mpy__raise(vm, &mpy__type_ValueError, "compile(): invalid optimize value");
    if (mpy__is_true(vm, values[DONT_INHERIT]))
        options.futures = 0;
    options.futures |= flags & FUTURE_ANNOTATIONS ? MPY__FUTURE_ANNOTATIONS : 0;
    options.allows_await = flags & ALLOW_TOP_LEVEL_AWAIT;
    options.opt_level = level < 0 ? options.opt_level : (uint32_t)level;
    mpy__obj path = mpy__name_of(vm, values[FILENAME]);
    return MPY__OBJ(mpy__load_source_with(vm, source_of(vm, values[SOURCE]), path, &options));
}

/* Whether the code loads one of `locals` that neither it nor `globals` has bound. */
static bool needs_locals(mpy_vm *vm, const mpy__code *code, const mpy__dict *locals,
                         const mpy__dict *globals)
{
    mpy__dict *unbound = mpy__dict_copy(vm, locals);
    mpy__input input = mpy__input_over(code->raw->prelude.instructions);
    mpy__charge(vm, mpy__input_left(&input));
    while (mpy__input_left(&input) != 0) {
        mpy__decoded_instruction next = mpy__decode(&input);
        if (next.opcode != MPY__BC_LOAD_NAME && next.opcode != MPY__BC_STORE_NAME)
            continue;
        mpy__obj name = mpy__loaded_name(vm, code->loaded, (size_t)next.operand);
        if (mpy__dict_remove(vm, unbound, name) && next.opcode == MPY__BC_LOAD_NAME &&
            !mpy__dict_get(vm, globals, name))
            return true;
    }
    return false;
}

/* Where the dialect binds globals, only code that would otherwise fail gets a function's locals. */
static mpy__dict *default_names(mpy_vm *vm, const mpy__code *code, mpy__source_kind kind)
{
    mpy__dict *locals = mpy__current_locals(vm), *names = mpy__current_names(vm);
    bool keeps_names = locals != names && kind == MPY__SOURCE_FILE &&
                       mpy__dialect_exec_binds_globals(vm->dialect) &&
                       !needs_locals(vm, code, locals, names);
    return keeps_names ? names : locals;
}

static mpy__code *code_of(mpy_vm *vm, mpy__obj value, mpy__source_kind kind)
{
    if (mpy__is_exactly(value, &mpy__type_code))
        return mpy__pointer(value);
    mpy__text source = source_of(vm, value);
    while (kind == MPY__SOURCE_EXPRESSION && source.size != 0 &&
           (source.bytes[0] == ' ' || source.bytes[0] == '\t')) {
        mpy__charge(vm, source.size % 64 == 0);
        source = (mpy__text){ source.bytes + 1, source.size - 1 };
    }
    mpy__source_options options = inherited_options(vm, kind);
    return mpy__load_source_with(vm, source, mpy__str_new(vm, MPY__TEXT("<string>")), &options);
}

enum { EXEC_FUNCTION, EXEC_NAMES };

/* exec() gives None even for the code of an expression. */
static mpy__obj continue_exec(mpy_vm *vm, mpy__continuation *self, mpy__outcome outcome,
                              MPY__UNUSED mpy__obj value)
{
    if (outcome == MPY__STARTING)
        mpy__begin_call_in(vm, self->state[EXEC_FUNCTION], &(mpy__args){ 0 },
                           mpy__pointer(self->state[EXEC_NAMES]));
    return MPY__NONE;
}

static mpy__dict *globals_from(mpy_vm *vm, mpy__obj value)
{
    if (value != MPY__NONE && !mpy__is_dict(value))
        mpy__raise(vm, &mpy__type_TypeError, "globals must be a %sdict, not %s",
                   mpy__type_find(vm, mpy__type_of(value), MPY_QSTR___getitem__) ? "real " : "",
                   mpy__type_name_of(vm, value));
    return value == MPY__NONE ? mpy__current_globals(vm) : mpy__pointer(value);
}

/* New globals get the built-in names of the code that supplies them. */
static void provide_builtins(mpy_vm *vm, mpy__dict *globals)
{
    if (!mpy__dialect_ignores_own_builtins(vm->dialect) &&
        !mpy__dict_get(vm, globals, MPY_QSTR___builtins__))
        mpy__dict_set(vm, globals, MPY_QSTR___builtins__,
                      mpy__builtins_of(vm, mpy__current_globals(vm)));
}

static mpy__obj function_to_exec(mpy_vm *vm, mpy__code *code, mpy__dict *globals, mpy__obj closure)
{
    const mpy__tuple *cells =
        closure == MPY__NONE ? &mpy__empty_tuple : mpy__expect(vm, closure, &mpy__type_tuple);
    if (cells->count != code->free_count)
        mpy__raise(vm, &mpy__type_TypeError, "code object requires a closure of exactly length %u",
                   code->free_count);
    return mpy__function_new(vm, code, globals, NULL, cells->items);
}

static mpy__obj begin_exec(mpy_vm *vm, mpy__obj function, mpy__dict *names)
{
    mpy__continuation *self = mpy__continuation_push(vm, continue_exec);
    self->state[EXEC_FUNCTION] = function;
    self->state[EXEC_NAMES] = MPY__OBJ(names);
    return MPY__NULL;
}

/* (source, /, globals=None, locals=None), and for exec() also closure=None */
static mpy__obj evaluate(mpy_vm *vm, const mpy__args *args, mpy__source_kind kind)
{
    enum { SOURCE, GLOBALS, LOCALS, CLOSURE };
    static const mpy__signature of_eval = { 1, 0, 3, { 0, MPY_QSTR_globals, MPY_QSTR_locals } };
    static const mpy__signature of_exec = {
        1, 1, 4, { 0, MPY_QSTR_globals, MPY_QSTR_locals, MPY_QSTR_closure }
    };
    mpy__obj values[] = { MPY__NULL, MPY__NONE, MPY__NONE, MPY__NONE };
    mpy__bind_args(vm, args, kind == MPY__SOURCE_FILE ? &of_exec : &of_eval, values);
    mpy__dict *globals = globals_from(vm, values[GLOBALS]);
    mpy__dict *names =
        mpy__names_over(vm, values[LOCALS] == MPY__NONE ? MPY__OBJ(globals) : values[LOCALS]);
    if (values[GLOBALS] != MPY__NONE)
        provide_builtins(vm, globals);
    mpy__code *code = code_of(vm, values[SOURCE], kind);
    if (values[GLOBALS] == MPY__NONE && values[LOCALS] == MPY__NONE)
        names = default_names(vm, code, kind);
    if (kind == MPY__SOURCE_EXPRESSION)
        return mpy__begin_code(vm, code, globals, names);
    return begin_exec(vm, function_to_exec(vm, code, globals, values[CLOSURE]), names);
}

static mpy__obj builtin_eval(mpy_vm *vm, const mpy__args *args)
{
    return evaluate(vm, args, MPY__SOURCE_EXPRESSION);
}

static mpy__obj builtin_exec(mpy_vm *vm, const mpy__args *args)
{
    return evaluate(vm, args, MPY__SOURCE_FILE);
}

/* execfile(path, globals=None, locals=None, /) */
static mpy__obj builtin_execfile(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { .required = 1, .count = 3 };
    mpy__obj values[] = { MPY__NULL, MPY__NONE, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    mpy__expect_str(vm, values[0]);
    mpy__dict *globals = globals_from(vm, values[1]);
    mpy__dict *names = mpy__names_over(vm, values[2] == MPY__NONE ? MPY__OBJ(globals) : values[2]);
    mpy__code *code = mpy__load_file(vm, values[0]);
    return begin_exec(vm, function_to_exec(vm, code, globals, MPY__NONE), names);
}

static mpy__obj builtin_globals(mpy_vm *vm, MPY__UNUSED size_t argc,
                                MPY__UNUSED const mpy__obj *argv)
{
    return MPY__OBJ(mpy__current_globals(vm));
}

static mpy__obj builtin_locals(mpy_vm *vm, MPY__UNUSED size_t argc,
                               MPY__UNUSED const mpy__obj *argv)
{
    return mpy__names_mapping(mpy__current_locals(vm));
}

/* vars([object]) */
static mpy__obj builtin_vars(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj dict = argc == 0 ? mpy__names_mapping(mpy__current_locals(vm))
                              : mpy__find_attr(vm, argv[0], MPY_QSTR___dict__);
    if (dict == MPY__NULL)
        mpy__raise(vm, &mpy__type_TypeError, "vars() argument must have __dict__ attribute");
    return dict;
}

/* What the prompt does with the value of an expression. */
static mpy__obj builtin_repl_print(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj hook =
        vm->roots.sys ? mpy__find_attr(vm, vm->roots.sys, MPY_QSTR_displayhook) : MPY__NULL;
    if (hook)
        return mpy__call(vm, hook, 1, argv);
    if (argv[0] == MPY__NONE)
        return MPY__NONE;
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__print(vm, argv[0], MPY__PRINT_REPR, &out);
    mpy__write_byte(&out, '\n');
    mpy__host_write(vm, MPY__STDOUT, mpy__writer_text(&out));
    mpy__dict_set(vm, vm->roots.builtins, mpy__str_of_ascii('_'), argv[0]);
    return MPY__NONE;
}

static const mpy__builtin functions[] = {
    MPY__PUSHING_FUNCTION(MPY_QSTR___build_class__, NULL, mpy__build_class, 2, MPY__ANY_COUNT),
    MPY__PUSHING_FUNCTION(MPY_QSTR___import__, NULL, builtin_import, 0, 5),
    MPY__FUNCTION(MPY_QSTR___repl_print__, builtin_repl_print, 1, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_compile, builtin_compile, 0, 6),
    MPY__PUSHING_FUNCTION(MPY_QSTR_eval, NULL, builtin_eval, 1, 3),
    MPY__PUSHING_FUNCTION(MPY_QSTR_exec, NULL, builtin_exec, 1, 3),
    MPY__PUSHING_FUNCTION(MPY_QSTR_execfile, NULL, builtin_execfile, 1, 3),
    MPY__FUNCTION(MPY_QSTR_globals, builtin_globals, 0, 0),
    MPY__FUNCTION(MPY_QSTR_locals, builtin_locals, 0, 0),
    MPY__FUNCTION(MPY_QSTR_vars, builtin_vars, 0, 1),
    { 0 },
};

const mpy__module_definition mpy__builtins_code = {
    .name = MPY_QSTR_builtins,
    .functions = functions,
};
