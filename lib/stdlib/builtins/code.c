/* The built-in functions that make and run code. */
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "object/text/str.h"
#include "stdlib/modules.h"
#include "vm/frame.h"
#include "vm/import/load.h"

static void set_class_cell(mpy__obj cell, mpy__obj value)
{
    if (mpy__is_exactly(cell, &mpy__type_cell))
        ((mpy__cell *)mpy__pointer(cell))->value = value;
}

/* Calls the metaclass with the name, bases and members in `parts`, and the other keywords. */
static mpy__obj call_metaclass(mpy_vm *vm, const mpy__obj parts[3], const mpy__args *keywords)
{
    mpy__obj metaclass = MPY__OBJ(&mpy__type_type);
    mpy__list *values = mpy__list_new(vm, 3, parts);
    mpy__list *names = mpy__list_new(vm, 0, NULL);
    for (size_t i = 0; i < keywords->keyword_count; i++) {
        if (keywords->keywords[i] == MPY_QSTR_metaclass) {
            metaclass = keywords->values[i];
            continue;
        }
        mpy__list_append(vm, names, keywords->keywords[i]);
        mpy__list_append(vm, values, keywords->values[i]);
    }
    if (mpy__is_type(metaclass))
        metaclass = MPY__OBJ(mpy__class_metaclass(vm, mpy__pointer(metaclass), parts[1]));
    return mpy__call_with(vm, metaclass,
                          &(mpy__args){ 3, values->items, names->count, names->items });
}

/* __build_class__(body, name, *bases, **keywords) */
static mpy__obj builtin_build_class(mpy_vm *vm, const mpy__args *args)
{
    mpy__dict *members = mpy__dict_new(vm, 0);
    mpy__obj cell = mpy__call_in_name_space(vm, args->values[0], members);
    mpy__obj bases = mpy__tuple_new(vm, args->count - 2, args->values + 2);
    mpy__args keywords = { 0, args->values + args->count, args->keyword_count, args->keywords };
    bool is_plain = true;
    for (size_t i = 0; i < keywords.keyword_count; i++)
        is_plain &= keywords.keywords[i] != MPY_QSTR_metaclass;
    if (!is_plain || mpy__class_metaclass(vm, &mpy__type_type, bases) != &mpy__type_type) {
        mpy__obj parts[] = { args->values[1], bases, MPY__OBJ(members) };
        mpy__obj result = call_metaclass(vm, parts, &keywords);
        set_class_cell(cell, result);
        return result;
    }
    const mpy__type *type = mpy__class_make(vm, &mpy__type_type, args->values[1], bases, members);
    set_class_cell(cell, MPY__OBJ(type));
    mpy__class_announce(vm, type, &keywords);
    return MPY__OBJ(type);
}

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
    return mpy__import(vm, values[0], globals, mpy__is_true(vm, values[3]), level);
}

static mpy__text source_of(mpy_vm *vm, mpy__obj value)
{
    if (mpy__is_str(value))
        return mpy__str_text(vm, value);
    mpy__view view = mpy__expect_view(vm, value);
    return (mpy__text){ (const char *)view.bytes, view.size };
}

/* compile(source, filename, mode) */
static mpy__obj builtin_compile(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj mode = mpy__name_of(vm, argv[2]);
    if (mode != MPY_QSTR_exec && mode != MPY_QSTR_eval && mode != MPY_QSTR_single)
        mpy__raise(vm, &mpy__type_ValueError, "bad compile mode");
    mpy__source_kind kind = mode == MPY_QSTR_exec   ? MPY__SOURCE_FILE
                            : mode == MPY_QSTR_eval ? MPY__SOURCE_EXPRESSION
                                                    : MPY__SOURCE_PROMPT;
    return MPY__OBJ(mpy__load_source(vm, source_of(vm, argv[0]), mpy__name_of(vm, argv[1]), kind));
}

/* (source, globals=None, locals=None) */
static mpy__obj evaluate(mpy_vm *vm, size_t argc, const mpy__obj *argv, mpy__source_kind kind)
{
    mpy__obj given = argc > 1 ? argv[1] : MPY__NONE;
    mpy__dict *globals = dict_or(vm, given, mpy__current_globals(vm));
    mpy__dict *names = dict_or(vm, argc > 2 ? argv[2] : MPY__NONE,
                               given == MPY__NONE ? mpy__current_names(vm) : globals);
    mpy__code *code = mpy__is_exactly(argv[0], &mpy__type_code)
                          ? mpy__pointer(argv[0])
                          : mpy__load_source(vm, source_of(vm, argv[0]),
                                             mpy__str_new(vm, MPY__TEXT("<string>")), kind);
    return mpy__run_code(vm, code, globals, names);
}

static mpy__obj builtin_eval(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return evaluate(vm, argc, argv, MPY__SOURCE_EXPRESSION);
}

static mpy__obj builtin_exec(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    evaluate(vm, argc, argv, MPY__SOURCE_FILE);
    return MPY__NONE;
}

static mpy__obj builtin_globals(mpy_vm *vm, MPY__UNUSED size_t argc,
                                MPY__UNUSED const mpy__obj *argv)
{
    return MPY__OBJ(mpy__current_globals(vm));
}

static mpy__obj builtin_locals(mpy_vm *vm, MPY__UNUSED size_t argc,
                               MPY__UNUSED const mpy__obj *argv)
{
    return MPY__OBJ(mpy__current_names(vm));
}

/* What the prompt does with the value of an expression. */
static mpy__obj builtin_repl_print(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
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
    MPY__KEYWORD_FUNCTION(MPY_QSTR___build_class__, builtin_build_class, 2, MPY__ANY_COUNT),
    MPY__KEYWORD_FUNCTION(MPY_QSTR___import__, builtin_import, 0, 5),
    MPY__FUNCTION(MPY_QSTR___repl_print__, builtin_repl_print, 1, 1),
    MPY__FUNCTION(MPY_QSTR_compile, builtin_compile, 3, 6),
    MPY__FUNCTION(MPY_QSTR_eval, builtin_eval, 1, 3),
    MPY__FUNCTION(MPY_QSTR_exec, builtin_exec, 1, 3),
    MPY__FUNCTION(MPY_QSTR_globals, builtin_globals, 0, 0),
    MPY__FUNCTION(MPY_QSTR_locals, builtin_locals, 0, 0),
    { 0 },
};

const mpy__module_definition mpy__builtins_code = {
    .name = MPY_QSTR_builtins,
    .functions = functions,
};
