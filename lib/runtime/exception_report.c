/* An uncaught exception as people read it. */
#include "object/class/instance.h"
#include "object/container/sequence.h"
#include "object/text/str.h"

/* Older links of a longer chain are left out. */
enum { MAX_CHAIN = 64 };

typedef struct conversion {
    mpy__obj value;
    mpy__obj text;
} conversion;

static void convert(mpy_vm *vm, void *context)
{
    conversion *job = context;
    job->text = mpy__to_str(vm, job->value, MPY__PRINT_STR);
}

/* A broken __str__ must not take the rest of the report with it. */
static mpy__text text_of(mpy_vm *vm, mpy__obj value)
{
    conversion job = { value, MPY__NULL };
    if (mpy__catch(vm, &mpy__type_Exception, convert, &job))
        return MPY__TEXT("<str() failed>");
    return mpy__str_text(vm, job.text);
}

static void print_notes(mpy_vm *vm, mpy__obj exception, mpy__writer *out)
{
    mpy__obj notes = mpy__own_attribute(vm, exception, MPY_QSTR___notes__);
    if (notes == MPY__NULL || !(mpy__is_list(notes) || mpy__is_tuple(notes)))
        return;
    mpy__cursor cursor = mpy__cursor_start(vm, notes);
    for (mpy__obj note; (note = mpy__cursor_next(vm, &cursor));) {
        mpy__write(out, text_of(vm, note));
        mpy__write_byte(out, '\n');
    }
}

static void print_one(mpy_vm *vm, mpy__obj exception, mpy__text message, mpy__writer *out)
{
    mpy__traceback_print(vm, mpy__exception_of(exception)->traceback, out);
    mpy__write(out, mpy__str_text(vm, mpy__type_of(exception)->name));
    if (message.size != 0 || !mpy__dialect_prints_exceptions_as_cpython(vm->dialect))
        mpy__write_string(out, ": ");
    mpy__write(out, message);
    mpy__write_byte(out, '\n');
    print_notes(vm, exception, out);
}

/* The exception that is shown before this one, or MPY__NULL. */
static mpy__obj predecessor(mpy__obj exception)
{
    const mpy__exception *self = mpy__exception_of(exception);
    return self->cause ? self->cause : self->hides_context ? MPY__NULL : self->context;
}

static bool is_listed(const mpy__obj *chain, size_t count, mpy__obj exception)
{
    for (size_t i = 0; i < count; i++)
        if (chain[i] == exception)
            return true;
    return false;
}

void mpy__exception_print_with(mpy_vm *vm, mpy__obj exception, mpy__text message, mpy__writer *out)
{
    mpy__obj chain[MAX_CHAIN];
    size_t count = 0;
    for (mpy__obj link = exception; link && count < MAX_CHAIN && !is_listed(chain, count, link);
         link = predecessor(link))
        chain[count++] = link;
    while (--count != 0) {
        print_one(vm, chain[count], text_of(vm, chain[count]), out);
        mpy__write_string(
            out, mpy__exception_of(chain[count - 1])->cause
                     ? "\nThe above exception was the direct cause of the following exception:\n\n"
                     : "\nDuring handling of the above exception, another exception occurred:\n\n");
    }
    print_one(vm, exception, message, out);
}

void mpy__exception_print(mpy_vm *vm, mpy__obj exception, mpy__writer *out)
{
    MPY__ASSERT(mpy__is_exception(exception));
    mpy__exception_print_with(vm, exception, text_of(vm, exception), out);
}
