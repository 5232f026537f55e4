/* The sys module. */
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/container/set.h"
#include "object/number/int.h"
#include "object/number/number.h"
#include "stdlib/io/stream.h"
#include "stdlib/modules.h"
#include "vm/debug/disassemble.h"
#include "vm/debug/tracer.h"
#include "vm/generator/generator.h"
#include "vm/import/load.h"

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define BYTE_ORDER_NAME MPY_QSTR_little
#else
#define BYTE_ORDER_NAME MPY_QSTR_big
#endif

static const mpy__obj stream_names[] = {
    [MPY__STDIN] = MPY_QSTR_stdin,
    [MPY__STDOUT] = MPY_QSTR_stdout,
    [MPY__STDERR] = MPY_QSTR_stderr,
};

enum { DEFAULT_RECURSION_LIMIT = 1000 };

typedef struct sys_state {
    mpy__dict *globals; /* NULL until the module is imported. */
    mpy__obj streams[MPY__COUNT(stream_names)];
    mpy__dict *interned;
} sys_state;

static sys_state *state_of(mpy_vm *vm)
{
    return mpy__vm_state(vm, &mpy__module_sys, sizeof(sys_state));
}

static mpy__obj original_stream(mpy_vm *vm, mpy__channel channel)
{
    mpy__obj *stream = &state_of(vm)->streams[channel];
    if (*stream == MPY__NULL)
        MPY__STORE(vm, *stream, mpy__file_of_channel(vm, channel));
    return *stream;
}

mpy__obj mpy__sys_find_stream(mpy_vm *vm, mpy__channel channel)
{
    const mpy__dict *globals = state_of(vm)->globals;
    return globals ? mpy__dict_get(vm, globals, stream_names[channel]) : MPY__NULL;
}

mpy__obj mpy__sys_stream(mpy_vm *vm, mpy__channel channel)
{
    mpy__obj stream = mpy__sys_find_stream(vm, channel);
    return stream ? stream : original_stream(vm, channel);
}

static mpy__obj sys_exit(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__raise_value(vm, &mpy__type_SystemExit, argc > 0 ? argv[0] : MPY__NULL);
}

/* atexit(function) returns the function that it replaces. */
static mpy__obj sys_atexit(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj previous = vm->roots.at_exit;
    vm->roots.at_exit = argv[0] == MPY__NONE ? MPY__NULL : argv[0];
    return previous ? previous : MPY__NONE;
}

static mpy__obj sys_exception(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    mpy__obj exception = mpy__current_exception(vm);
    return exception ? exception : MPY__NONE;
}

static mpy__obj sys_exc_info(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj exception = sys_exception(vm, argc, argv);
    mpy__obj parts[3];
    mpy__exception_parts(exception, parts);
    return mpy__tuple_new(vm, MPY__COUNT(parts), parts);
}

/* _disassemble(function) -> its register code */
static mpy__obj sys_disassemble(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__function *function = mpy__expect(vm, argv[0], &mpy__type_function);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__disassemble(vm, function->code, &out);
    return mpy__writer_str(&out);
}

/* _getframe(depth=0) */
static mpy__obj sys_getframe(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj frame = mpy__frame_object_at(vm, argc > 0 ? mpy__expect_int(vm, argv[0]) : 0);
    if (frame == MPY__NONE)
        mpy__raise(vm, &mpy__type_ValueError, "call stack is not deep enough");
    return frame;
}

static mpy__obj install(mpy_vm *vm, mpy__obj *place, mpy__obj function)
{
    MPY__STORE(vm, *place, function == MPY__NONE ? MPY__NULL : function);
    mpy__tracer_update(vm);
    return mpy__begin_return(vm, MPY__NONE);
}

static mpy__obj sys_settrace(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return install(vm, &mpy__tracer_of(vm)->trace, argv[0]);
}

static mpy__obj sys_setprofile(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return install(vm, &mpy__tracer_of(vm)->profile, argv[0]);
}

static mpy__obj sys_gettrace(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    const mpy__tracer *tracer = vm->roots.tracer;
    return tracer && tracer->trace ? tracer->trace : MPY__NONE;
}

static mpy__obj sys_getprofile(mpy_vm *vm, MPY__UNUSED size_t argc,
                               MPY__UNUSED const mpy__obj *argv)
{
    const mpy__tracer *tracer = vm->roots.tracer;
    return tracer && tracer->profile ? tracer->profile : MPY__NONE;
}

/* print_exception(exception, file=sys.stdout) */
static mpy__obj sys_print_exception(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__obj file = argc > 1 ? argv[1] : mpy__sys_stream(vm, MPY__STDOUT);
    mpy__stream *stream = mpy__stream_of(vm, file, false);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    if (mpy__is_exception(argv[0])) {
        mpy__exception_print(vm, argv[0], &out);
    } else {
        mpy__print(vm, argv[0], MPY__PRINT_REPR, &out);
        mpy__write_byte(&out, '\n');
    }
    mpy__stream_write(vm, stream, mpy__writer_text(&out));
    return MPY__NONE;
}

static mpy__obj sys_intern(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (!mpy__is_exact_str(argv[0]))
        mpy__raise_wrong_type(vm, &mpy__type_str, argv[0]);
    sys_state *state = state_of(vm);
    if (!state->interned)
        MPY__STORE(vm, state->interned, mpy__dict_new(vm, 0));
    mpy__obj known = mpy__dict_get(vm, state->interned, argv[0]);
    if (known)
        return known;
    mpy__obj name = mpy__name_of(vm, argv[0]);
    mpy__dict_set(vm, state->interned, name, name);
    return name;
}

static mpy__obj sys_getrecursionlimit(mpy_vm *vm, MPY__UNUSED size_t argc,
                                      MPY__UNUSED const mpy__obj *argv)
{
    int64_t limit = vm->recursion_limit;
    return mpy__int_new(vm, limit ? limit : DEFAULT_RECURSION_LIMIT);
}

static mpy__obj sys_setrecursionlimit(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    int64_t limit = mpy__expect_int(vm, argv[0]);
    if (limit < 1)
        mpy__raise(vm, &mpy__type_ValueError, "recursion limit must be greater or equal than 1");
    if (limit > INT32_MAX)
        mpy__raise(vm, &mpy__type_OverflowError, "recursion limit is too large");
    vm->recursion_limit = (uint32_t)limit;
    return MPY__NONE;
}

/* The bytes that hold a container's items outside the object, without spare capacity. */
static size_t size_of_items(mpy_vm *vm, mpy__obj value)
{
    enum { DICT_ENTRY_WORDS = 3, SET_ENTRY_WORDS = 2 };
    if (mpy__is_instance(value, &mpy__type_bytearray) || mpy__is_instance(value, &mpy__type_array))
        return mpy__expect_view(vm, value).size;
    if (mpy__is_instance(value, &mpy__type_set) || mpy__is_instance(value, &mpy__type_frozenset))
        return mpy__length(vm, value) * SET_ENTRY_WORDS * sizeof value;
    if (mpy__has_layout(value, MPY__LAYOUT_DICT))
        return mpy__length(vm, value) * DICT_ENTRY_WORDS * sizeof value;
    return mpy__has_layout(value, MPY__LAYOUT_LIST) ? mpy__length(vm, value) * sizeof value : 0;
}

/* getsizeof(object, default) */
static mpy__obj sys_getsizeof(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__obj own = mpy__call_special(vm, argv[0], MPY_QSTR___sizeof__, 0, NULL);
    int64_t size = own ? mpy__expect_clamped_int(vm, own) : 0;
    if (size < 0)
        mpy__raise(vm, &mpy__type_ValueError, "__sizeof__() should return >= 0");
    return mpy__int_new(vm, size + (int64_t)size_of_items(vm, argv[0]));
}

/* Programs choose their MicroPython branch by the name, and .mpy files by `_mpy`. */
static const mpy__record implementation_record = { MPY_QSTR_implementation,
                                                   4,
                                                   { MPY_QSTR_name, MPY_QSTR_version,
                                                     MPY_QSTR__machine, MPY_QSTR__mpy } };

static mpy__obj implementation_repr(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    for (size_t i = 0; i < implementation_record.count; i++) {
        mpy__obj field = implementation_record.fields[i];
        mpy__write_format(&out, "%s%s=", i == 0 ? "(" : ", ", mpy__str_c_string(vm, field));
        mpy__print(vm, mpy__get_attr(vm, argv[0], field), MPY__PRINT_REPR, &out);
    }
    mpy__write_byte(&out, ')');
    return mpy__writer_str(&out);
}

static mpy__obj implementation_new(mpy_vm *vm)
{
    static const mpy__obj version[] = { MPY__SMALL(1), MPY__SMALL(29), MPY__SMALL(0),
                                        MPY__EMPTY_STR };
    mpy__obj items[] = {
        mpy__dialect_is_named_libmpy(vm->dialect) ? MPY_QSTR_libmpy : MPY_QSTR_micropython,
        mpy__tuple_new(vm, MPY__COUNT(version), version),
        mpy__str_new(vm, MPY__TEXT("libmpy " MPY__VERSION)),
        mpy__small(mpy__vm_target(vm)),
    };
    static const mpy__builtin repr = MPY__METHOD(MPY_QSTR___repr__, implementation_repr, 1, 1);
    mpy__obj implementation = mpy__record_new(vm, &implementation_record, items);
    mpy__set_attr(vm, MPY__OBJ(mpy__type_of(implementation)), repr.name, MPY__OBJ(&repr));
    return implementation;
}

static void add_versions(mpy_vm *vm, mpy__dict *globals)
{
    static const mpy__record short_record = { MPY_QSTR_version_info,
                                              3,
                                              { MPY_QSTR_major, MPY_QSTR_minor, MPY_QSTR_micro } };
    static const mpy__record long_record = { MPY_QSTR_version_info,
                                             5,
                                             { MPY_QSTR_major, MPY_QSTR_minor, MPY_QSTR_micro,
                                               MPY_QSTR_releaselevel, MPY_QSTR_serial } };
    bool is_current = mpy__dialect_is_python_3_14(vm->dialect);
    int64_t minor = is_current ? 14 : 4;
    mpy__obj language[] = { MPY__SMALL(3), mpy__small(minor), MPY__SMALL(0), MPY_QSTR_final,
                            MPY__SMALL(0) };
    mpy__dict_set(vm, globals, MPY_QSTR_version_info,
                  mpy__record_new(vm, is_current ? &long_record : &short_record, language));
    const char *version =
        is_current ? "3.14.0 (libmpy " MPY__VERSION ")" : "3.4.0; libmpy " MPY__VERSION;
    mpy__dict_set(vm, globals, MPY_QSTR_version, mpy__str_new(vm, mpy__text_of(version)));
    mpy__dict_set(vm, globals, MPY_QSTR_hexversion, mpy__small(0x030000F0 | minor << 16));
    mpy__dict_set(vm, globals, MPY_QSTR_implementation, implementation_new(vm));
}

/* Programs find these two in sys.modules without having imported them. */
static void register_implicit_modules(mpy_vm *vm)
{
    if (!mpy__dict_get(vm, vm->roots.modules, MPY_QSTR___main__))
        mpy__dict_set(vm, vm->roots.modules, MPY_QSTR___main__,
                      mpy__import_module(vm, MPY_QSTR___main__));
    if (mpy__dialect_registers_built_in_modules(vm->dialect))
        mpy__import_module(vm, MPY_QSTR_builtins);
}

static void add_members(mpy_vm *vm, mpy__dict *globals)
{
    mpy__dict_set(vm, globals, MPY_QSTR_platform, mpy__str_new(vm, MPY__TEXT(MPY__PLATFORM_NAME)));
    static const mpy__obj original_names[] = { MPY_QSTR___stdin__, MPY_QSTR___stdout__,
                                               MPY_QSTR___stderr__ };
    mpy__dict_set(vm, globals, MPY_QSTR_path, vm->roots.path);
    mpy__dict_set(vm, globals, MPY_QSTR_argv, vm->roots.argv);
    mpy__dict_set(vm, globals, MPY_QSTR_modules, MPY__OBJ(vm->roots.modules));
    mpy__dict_set(vm, globals, MPY_QSTR_maxsize, mpy__int_new(vm, INT64_MAX));
    add_versions(vm, globals);
    register_implicit_modules(vm);
    for (mpy__channel channel = MPY__STDIN; channel <= MPY__STDERR; channel++) {
        mpy__dict_set(vm, globals, stream_names[channel], original_stream(vm, channel));
        mpy__dict_set(vm, globals, original_names[channel], original_stream(vm, channel));
    }
    MPY__STORE(vm, state_of(vm)->globals, globals);
}

static mpy__obj sys_get_asyncgen_hooks(mpy_vm *vm, MPY__UNUSED size_t argc,
                                       MPY__UNUSED const mpy__obj *argv)
{
    static const mpy__record record = { MPY_QSTR_asyncgen_hooks,
                                        2,
                                        { MPY_QSTR_firstiter, MPY_QSTR_finalizer } };
    const mpy__async_hooks *hooks = mpy__async_hooks_of(vm);
    mpy__obj items[] = { hooks->first_iteration ? hooks->first_iteration : MPY__NONE,
                         hooks->finalizer ? hooks->finalizer : MPY__NONE };
    return mpy__record_new(vm, &record, items);
}

static mpy__obj sys_set_asyncgen_hooks(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { .count = 2,
                                              .names = { MPY_QSTR_firstiter, MPY_QSTR_finalizer } };
    mpy__async_hooks *hooks = mpy__async_hooks_of(vm);
    mpy__obj values[] = { hooks->first_iteration, hooks->finalizer };
    mpy__bind_args(vm, args, &signature, values);
    for (size_t i = 0; i < MPY__COUNT(values); i++)
        if (values[i] && values[i] != MPY__NONE && !mpy__is_callable(vm, values[i]))
            mpy__raise(vm, &mpy__type_TypeError, "callable hook expected, got %s",
                       mpy__type_name_of(vm, values[i]));
    MPY__STORE(vm, hooks->first_iteration, values[0]);
    MPY__STORE(vm, hooks->finalizer, values[1]);
    return MPY__NONE;
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_exit, sys_exit, 0, 1),
    MPY__FUNCTION(MPY_QSTR_atexit, sys_atexit, 1, 1),
    MPY__FUNCTION(MPY_QSTR_exception, sys_exception, 0, 0),
    MPY__FUNCTION(MPY_QSTR_exc_info, sys_exc_info, 0, 0),
    MPY__FUNCTION(MPY_QSTR__disassemble, sys_disassemble, 1, 1),
    MPY__FUNCTION(MPY_QSTR__getframe, sys_getframe, 0, 1),
    MPY__PUSHING_FUNCTION(MPY_QSTR_settrace, sys_settrace, NULL, 1, 1),
    MPY__PUSHING_FUNCTION(MPY_QSTR_setprofile, sys_setprofile, NULL, 1, 1),
    MPY__FUNCTION(MPY_QSTR_gettrace, sys_gettrace, 0, 0),
    MPY__FUNCTION(MPY_QSTR_getprofile, sys_getprofile, 0, 0),
    MPY__FUNCTION(MPY_QSTR_print_exception, sys_print_exception, 1, 2),
    MPY__FUNCTION(MPY_QSTR_get_asyncgen_hooks, sys_get_asyncgen_hooks, 0, 0),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_set_asyncgen_hooks, sys_set_asyncgen_hooks, 0, 2),
    MPY__FUNCTION(MPY_QSTR_getrecursionlimit, sys_getrecursionlimit, 0, 0),
    MPY__FUNCTION(MPY_QSTR_setrecursionlimit, sys_setrecursionlimit, 1, 1),
    MPY__FUNCTION(MPY_QSTR_getsizeof, sys_getsizeof, 1, 2),
    MPY__FUNCTION(MPY_QSTR__module_names, mpy__library_module_names, 1, 1),
    MPY__FUNCTION(MPY_QSTR_intern, sys_intern, 1, 1),
    MPY__FUNCTION(MPY_QSTR_get_int_max_str_digits, mpy__get_digit_limit, 0, 0),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_set_int_max_str_digits, mpy__set_digit_limit, 0, 1),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_byteorder, .value = BYTE_ORDER_NAME },
    { 0 },
};

const mpy__module_definition mpy__module_sys = { MPY_QSTR_sys, functions, members, add_members };
