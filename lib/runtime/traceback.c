/* Where an exception has been. Lines are worked out only when somebody looks. */
#include "format/module.h"
#include "object/text/str.h"

enum { MAX_ENTRIES = 1000, REPEATS_SHOWN = 3 };

const mpy__traceback mpy__incomplete = { 0 };

void mpy__traceback_add(mpy_vm *vm, mpy__obj exception, const mpy__origin *origin, uint32_t offset)
{
    mpy__exception *self = mpy__pointer(exception);
    mpy__exception_complete(exception);
    uint32_t count = self->traceback ? self->traceback->count + 1 : 1;
    if (count > MAX_ENTRIES)
        return;
    mpy__traceback *entry = mpy__gc_bump(&vm->heap, sizeof *entry, 0);
    if (!entry) {
        /* In a full heap, each further attempt would cost a collection. */
        bool was_disabled = vm->heap.is_disabled;
        vm->heap.is_disabled |= exception == vm->roots.memory_error;
        uint32_t locks = mpy__suspend_heap_lock(vm);
        entry = mpy__gc_allocate_slowly(&vm->heap, sizeof *entry, 0);
        mpy__resume_heap_lock(vm, locks);
        vm->heap.is_disabled = was_disabled;
    }
    if (entry) {
        *entry = (mpy__traceback){ self->traceback, origin, offset, count };
        self->traceback = entry;
    }
}

uint32_t mpy__traceback_line(const mpy__traceback *entry)
{
    const mpy__prelude *prelude = entry->origin->prelude;
    return prelude ? mpy__prelude_line(prelude, entry->offset) : entry->offset;
}

static void print_entry(mpy_vm *vm, const mpy__traceback *entry, mpy__writer *out)
{
    mpy__write_string(out, "  File \"");
    mpy__write(out, mpy__str_text(vm, entry->origin->file));
    mpy__write_format(out, "\", line %u", mpy__traceback_line(entry));
    if (entry->origin->prelude) {
        mpy__write_string(out, ", in ");
        mpy__write(out, mpy__str_text(vm, entry->origin->name));
    }
    mpy__write_byte(out, '\n');
}

/* Prints the entries that are the same as `first`, and returns the next. */
static const mpy__traceback *print_run(mpy_vm *vm, const mpy__traceback *first, mpy__writer *out)
{
    unsigned count = 0;
    const mpy__traceback *entry = first;
    for (; entry && entry->origin == first->origin && entry->offset == first->offset;
         entry = entry->inner)
        if (++count <= REPEATS_SHOWN)
            print_entry(vm, entry, out);
    if (count > REPEATS_SHOWN)
        mpy__write_format(out, "  [Previous line repeated %u more times]\n", count - REPEATS_SHOWN);
    return entry;
}

void mpy__traceback_print(mpy_vm *vm, mpy__obj exception, mpy__writer *out)
{
    const mpy__traceback *entry = mpy__traceback_of(exception);
    if (entry)
        mpy__write_string(out, "Traceback (most recent call last):\n");
    while (entry)
        entry = print_run(vm, entry, out);
}

void mpy__exception_print(mpy_vm *vm, mpy__obj exception, mpy__writer *out)
{
    if (mpy__is_exception(exception)) {
        mpy__traceback_print(vm, exception, out);
        mpy__write(out, mpy__str_text(vm, mpy__type_of(exception)->name));
        mpy__write_string(out, ": ");
    }
    mpy__print(vm, exception, MPY__PRINT_STR, out);
    mpy__write_byte(out, '\n');
}
