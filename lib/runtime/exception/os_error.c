/* OSError. MicroPython's carries an error number alone, and CPython's also a text and paths. */
#include "runtime/exception/os_error.h"

#include "object/class/instance.h"
#include "object/container/sequence.h"
#include "object/text/str.h"

/* OSError(errno, strerror, filename, winerror, filename2) */
enum { NUMBER, TEXT, PATH, WINDOWS_ERROR, SECOND_PATH, MAX_ARGUMENTS };

const char *mpy__errno_name(int64_t number)
{
#define NAME_CASE(name, text) \
    case MPY__##name:         \
        return #name;
    switch (number) {
        MPY__ERRNO_NAMES(NAME_CASE)
    default:
        return NULL;
    }
}

mpy__obj mpy__errno_text(mpy_vm *vm, int64_t number)
{
#define TEXT_ROW(name, text) { MPY__##name, text },
    static const struct {
        int number;
        const char *text;
    } rows[] = { MPY__ERRNO_NAMES(TEXT_ROW) };
    for (size_t i = 0; i < MPY__COUNT(rows); i++)
        if (rows[i].number == number)
            return mpy__str_new(vm, mpy__text_of(rows[i].text));
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write_format(&out, "Unknown error %lld", (long long)number);
    return mpy__writer_str(&out);
}

const mpy__type *mpy__os_error_type(mpy__obj number)
{
    switch (mpy__is_small(number) ? mpy__small_value(number) : 0) {
    case MPY__EAGAIN:
    case MPY__EALREADY:
    case MPY__EINPROGRESS:
        return &mpy__type_BlockingIOError;
    case MPY__ECHILD:
        return &mpy__type_ChildProcessError;
    case MPY__EPIPE:
        return &mpy__type_BrokenPipeError;
    case MPY__ECONNABORTED:
        return &mpy__type_ConnectionAbortedError;
    case MPY__ECONNREFUSED:
        return &mpy__type_ConnectionRefusedError;
    case MPY__ECONNRESET:
        return &mpy__type_ConnectionResetError;
    case MPY__EEXIST:
        return &mpy__type_FileExistsError;
    case MPY__ENOENT:
        return &mpy__type_FileNotFoundError;
    case MPY__EINTR:
        return &mpy__type_InterruptedError;
    case MPY__EISDIR:
        return &mpy__type_IsADirectoryError;
    case MPY__ENOTDIR:
        return &mpy__type_NotADirectoryError;
    case MPY__EACCES:
    case MPY__EPERM:
        return &mpy__type_PermissionError;
    case MPY__ESRCH:
        return &mpy__type_ProcessLookupError;
    case MPY__ETIMEDOUT:
        return &mpy__type_TimeoutError;
    default:
        return &mpy__type_OSError;
    }
}

void mpy__raise_path_error(mpy_vm *vm, int number, mpy__obj path)
{
    bool is_bare = mpy__dialect_has_bare_os_errors(vm->dialect);
    mpy__obj values[] = { mpy__small(number), is_bare ? MPY__NULL : mpy__errno_text(vm, number) };
    mpy__obj error = mpy__exception_new(vm, mpy__os_error_type(values[0]), is_bare ? 1 : 2, values);
    if (path != MPY__NULL && vm->heap.locks == 0)
        mpy__set_own_attribute(vm, error, MPY_QSTR_filename, path);
    mpy__throw(vm, error);
}

void mpy__raise_os_error(mpy_vm *vm, int number)
{
    mpy__raise_path_error(vm, number, MPY__NULL);
}

static bool has_number_and_text(const mpy__tuple *args)
{
    return args->count > TEXT && args->count <= MAX_ARGUMENTS;
}

void mpy__os_error_init(mpy_vm *vm, mpy__obj self)
{
    mpy__exception *error = mpy__pointer(self);
    const mpy__tuple *args = error->args;
    if (!has_number_and_text(args) || args->count <= PATH || args->items[PATH] == MPY__NONE)
        return;
    if (mpy__is_instance(self, &mpy__type_BlockingIOError) && args->count == PATH + 1 &&
        mpy__is_small(args->items[PATH])) {
        mpy__set_own_attribute(vm, self, MPY_QSTR_characters_written, args->items[PATH]);
        return;
    }
    mpy__set_own_attribute(vm, self, MPY_QSTR_filename, args->items[PATH]);
    if (args->count > SECOND_PATH)
        mpy__set_own_attribute(vm, self, MPY_QSTR_filename2, args->items[SECOND_PATH]);
    if (!mpy__dialect_has_bare_os_errors(vm->dialect))
        MPY__STORE(vm, error->args, mpy__pointer(mpy__tuple_new(vm, PATH, args->items)));
}

mpy__obj mpy__os_error_attribute(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__tuple *args = mpy__exception_of(self)->args;
    bool is_bare = mpy__dialect_has_bare_os_errors(vm->dialect);
    switch (name) {
    case MPY_QSTR_errno:
        return is_bare || has_number_and_text(args) ? mpy__exception_value(self) : MPY__NONE;
    case MPY_QSTR_strerror:
        if (is_bare && args->count == 1 && mpy__is_small(args->items[NUMBER]))
            return mpy__errno_text(vm, mpy__small_value(args->items[NUMBER]));
        return has_number_and_text(args) ? args->items[TEXT] : MPY__NONE;
    case MPY_QSTR_filename:
    case MPY_QSTR_filename2:
        return MPY__NONE;
    default:
        return MPY__NULL;
    }
}

/* `[Errno 2] ENOENT`, if that is what its arguments amount to. */
static bool print_bare(mpy_vm *vm, const mpy__tuple *args, mpy__writer *out)
{
    if (args->count == 0 || args->count > 2 || !mpy__is_small(args->items[NUMBER]))
        return false;
    const char *name = mpy__errno_name(mpy__small_value(args->items[NUMBER]));
    if (!name)
        return false;
    mpy__write_format(out, "[Errno %d] %s", (int)mpy__small_value(args->items[NUMBER]), name);
    if (args->count == 2) {
        mpy__write_string(out, ": ");
        mpy__print(vm, args->items[TEXT], MPY__PRINT_STR, out);
    }
    return true;
}

static bool print_path(mpy_vm *vm, const char *lead, mpy__obj path, mpy__writer *out)
{
    if (path == MPY__NONE)
        return false;
    mpy__write_string(out, lead);
    mpy__print(vm, path, MPY__PRINT_REPR, out);
    return true;
}

bool mpy__os_error_print(mpy_vm *vm, mpy__obj self, mpy__writer *out)
{
    const mpy__tuple *args = mpy__exception_of(self)->args;
    if (mpy__dialect_has_bare_os_errors(vm->dialect))
        return print_bare(vm, args, out);
    mpy__obj number = mpy__exception_field(vm, self, MPY_QSTR_errno);
    mpy__obj text = mpy__exception_field(vm, self, MPY_QSTR_strerror);
    mpy__obj path = mpy__exception_field(vm, self, MPY_QSTR_filename);
    if (!has_number_and_text(args) && path == MPY__NONE &&
        (number == MPY__NONE || text == MPY__NONE))
        return false;
    mpy__write_string(out, "[Errno ");
    mpy__print(vm, number, MPY__PRINT_STR, out);
    mpy__write_string(out, "] ");
    mpy__print(vm, text, MPY__PRINT_STR, out);
    if (print_path(vm, ": ", path, out))
        print_path(vm, " -> ", mpy__exception_field(vm, self, MPY_QSTR_filename2), out);
    return true;
}
