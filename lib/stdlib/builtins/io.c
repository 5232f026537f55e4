/* print() and input(), and the built-ins of an interactive session. */
#include "stdlib/io/stream.h"
#include "stdlib/modules.h"

/* Gathers the pieces of a print(), so that a line usually costs one write and no allocation. */
typedef struct printer {
    mpy__stream *stream; /* NULL for the host's standard output. */
    bool can_gather;     /* Python code sees each piece by itself. */
    mpy__writer pending;
} printer;

static void printer_send(printer *self, mpy__text text)
{
    if (self->stream)
        mpy__stream_write(self->pending.vm, self->stream, text);
    else if (text.size > 0)
        mpy__host_write(self->pending.vm, MPY__STDOUT, text);
}

static void printer_drain(printer *self)
{
    if (self->pending.size > 0)
        printer_send(self, mpy__writer_text(&self->pending));
    self->pending.size = 0;
}

static void printer_add_text(printer *self, mpy__text text)
{
    if (self->can_gather && text.size <= self->pending.capacity - self->pending.size) {
        mpy__write(&self->pending, text);
        return;
    }
    printer_drain(self);
    mpy__charge_bytes(self->pending.vm, text.size);
    printer_send(self, text);
}

static void printer_add(mpy_vm *vm, printer *self, mpy__obj value)
{
    if (mpy__is_exact_str(value)) {
        printer_add_text(self, mpy__str_text(vm, value));
        return;
    }
    /* An object's __str__ may print or raise, and a number must find room without the heap. */
    if (mpy__is_pointer(value) || self->pending.size > sizeof self->pending.first_bytes / 2)
        printer_drain(self);
    mpy__print(vm, value, MPY__PRINT_STR, &self->pending);
    if (!self->can_gather)
        printer_drain(self);
}

static mpy__text text_or(mpy_vm *vm, mpy__obj value, mpy__text otherwise)
{
    if (mpy__is_bytes(value) && mpy__dialect_str_is_buffer(vm->dialect))
        value = mpy__str_decode(vm, mpy__str_text(vm, value));
    return value == MPY__NONE ? otherwise : mpy__expect_str(vm, value);
}

/* print(*values, sep=" ", end="\n", file=sys.stdout, flush=False) */
static mpy__obj builtin_print(mpy_vm *vm, const mpy__args *args)
{
    enum { SEP, END, TARGET, FLUSH };
    static const mpy__signature signature = {
        0, 4, 4, { MPY_QSTR_sep, MPY_QSTR_end, MPY_QSTR_file, MPY_QSTR_flush }
    };
    mpy__obj options[] = { MPY__NONE, MPY__NONE, MPY__NONE, MPY__FALSE };
    mpy__bind_keywords(vm, args, &signature, options);
    mpy__text separator = text_or(vm, options[SEP], MPY__TEXT(" "));
    mpy__text end = text_or(vm, options[END], MPY__TEXT("\n"));
    mpy__obj file =
        options[TARGET] == MPY__NONE ? mpy__sys_find_stream(vm, MPY__STDOUT) : options[TARGET];
    if (file == MPY__NONE)
        return MPY__NONE;

    printer out;
    out.stream = file ? mpy__stream_of(vm, file, false) : NULL;
    if (out.stream && MPY__OBJ(out.stream) == file)
        mpy__stream_data(vm, out.stream, MPY__EMPTY_STR); /* It must take text. */
    out.can_gather = MPY__OBJ(out.stream) == file;
    mpy__writer_start(vm, &out.pending);
    mpy__charge(vm, args->count);
    for (size_t i = 0; i < args->count; i++) {
        if (i > 0)
            printer_add_text(&out, separator);
        printer_add(vm, &out, args->values[i]);
    }
    printer_add_text(&out, end);
    printer_drain(&out);

    bool must_flush = mpy__is_true(vm, options[FLUSH]);
    if (must_flush && out.stream)
        mpy__stream_flush(vm, out.stream);
    else if (must_flush)
        mpy__host_write(vm, MPY__STDOUT, MPY__TEXT(""));
    return MPY__NONE;
}

/* input(prompt="") */
static mpy__obj builtin_input(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    static const mpy__obj keywords[] = { MPY_QSTR_end, MPY_QSTR_flush };
    mpy__obj values[] = { argc > 0 ? argv[0] : MPY__NULL, MPY__EMPTY_STR, MPY__TRUE };
    builtin_print(vm, &(mpy__args){ argc, values + 1 - argc, 2, keywords });

    mpy__obj file = mpy__sys_stream(vm, MPY__STDIN);
    mpy__text line = mpy__expect_data(vm, mpy__call_method(vm, file, MPY_QSTR_readline, 0, NULL));
    if (line.size == 0)
        mpy__raise_value(vm, &mpy__type_EOFError,
                         mpy__dialect_prints_exceptions_as_cpython(vm->dialect)
                             ? mpy__str_new(vm, MPY__TEXT("EOF when reading a line"))
                             : MPY__NULL);
    line.size -= line.bytes[line.size - 1] == '\n';
    return mpy__str_decode(vm, line);
}

/* exit(code=None) */
static mpy__obj builtin_exit(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 0, 0, 1, { MPY_QSTR_code } };
    mpy__obj code = MPY__NONE;
    mpy__bind_args(vm, args, &signature, &code);
    mpy__raise_value(vm, &mpy__type_SystemExit, code);
}

static mpy__obj call_in_sys(mpy_vm *vm, mpy__obj name, const mpy__args *args)
{
    return mpy__call_with(vm, mpy__get_attr(vm, mpy__import_module(vm, MPY_QSTR_sys), name), args);
}

static mpy__obj builtin_breakpoint(mpy_vm *vm, const mpy__args *args)
{
    return call_in_sys(vm, MPY_QSTR_breakpointhook, args);
}

static mpy__obj builtin_help(mpy_vm *vm, const mpy__args *args)
{
    return call_in_sys(vm, MPY_QSTR__help, args);
}

static const mpy__builtin functions[] = {
    MPY__KEYWORD_FUNCTION(MPY_QSTR_print, builtin_print, 0, MPY__ANY_COUNT),
    MPY__FUNCTION(MPY_QSTR_input, builtin_input, 0, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_open, mpy__builtin_open, 0, MPY__ANY_COUNT),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_exit, builtin_exit, 0, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_quit, builtin_exit, 0, 1),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_breakpoint, builtin_breakpoint, 0, MPY__ANY_COUNT),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_help, builtin_help, 0, 1),
    { 0 },
};

const mpy__module_definition mpy__builtins_io = {
    .name = MPY_QSTR_builtins,
    .functions = functions,
};
