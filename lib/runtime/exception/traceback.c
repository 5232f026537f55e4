/* Recording tracebacks, printing them, and the traceback object. */
#include "runtime/exception/traceback.h"

#include "format/module.h"
#include "object/number/int.h"
#include "object/text/str.h"

enum { MAX_ENTRIES = 1000, REPEATS_SHOWN = 3 };

void mpy__traceback_add(mpy_vm *vm, const mpy__traceback **first,
                        const mpy__traced_function *function, uint32_t offset)
{
    uint32_t count = *first ? (*first)->count + 1 : 1;
    if (count > MAX_ENTRIES)
        return;
    mpy__traceback *entry = mpy__gc_bump(&vm->heap, sizeof *entry, 0);
    if (!entry) {
        /* In a full heap, each further attempt would cost a collection. */
        bool was_disabled = vm->heap.is_disabled;
        const mpy__exception *memory_error = mpy__exception_of(vm->roots.memory_error);
        vm->heap.is_disabled |= vm->stop != MPY_OK || first == &memory_error->traceback;
        entry = mpy__gc_allocate_slowly(&vm->heap, sizeof *entry, MPY__GC_IGNORES_LOCK);
        vm->heap.is_disabled = was_disabled;
    }
    if (entry) {
        *entry = (mpy__traceback){ &mpy__type_traceback, *first, function, offset, count };
        MPY__STORE(vm, *first, entry);
    }
}

uint32_t mpy__origin_line(const mpy__origin *origin, uint32_t offset)
{
    return origin->prelude ? mpy__prelude_line(origin->prelude, offset) : offset;
}

/* Finding a line reads the function's whole line table. */
static uint32_t charged_line(mpy_vm *vm, const mpy__traceback *entry)
{
    const mpy__prelude *prelude = entry->function->origin->prelude;
    mpy__charge_later(vm, 1 + (prelude ? prelude->line_table.size / 64 : 0));
    return mpy__traceback_line(entry);
}

static void print_entry(mpy_vm *vm, const mpy__traceback *entry, mpy__writer *out)
{
    const mpy__origin *origin = entry->function->origin;
    mpy__write_string(out, "  File \"");
    mpy__write(out, mpy__str_text(vm, origin->file));
    mpy__write_format(out, "\", line %u", charged_line(vm, entry));
    if (origin->name != MPY__EMPTY_STR) {
        mpy__write_string(out, ", in ");
        mpy__write(out, mpy__str_text(vm, origin->name));
    }
    mpy__write_byte(out, '\n');
}

/* Prints the entries that are the same as `first`, and returns the next. */
static const mpy__traceback *print_run(mpy_vm *vm, const mpy__traceback *first, mpy__writer *out)
{
    unsigned count = 0;
    const mpy__traceback *entry = first;
    for (; entry && entry->function->origin == first->function->origin &&
           entry->offset == first->offset;
         entry = entry->inner)
        if (++count <= REPEATS_SHOWN)
            print_entry(vm, entry, out);
    if (count > REPEATS_SHOWN)
        mpy__write_format(out, "  [Previous line repeated %u more times]\n", count - REPEATS_SHOWN);
    return entry;
}

void mpy__traceback_print(mpy_vm *vm, const mpy__traceback *first, mpy__writer *out)
{
    if (first)
        mpy__write_string(out, "Traceback (most recent call last):\n");
    for (const mpy__traceback *entry = first; entry;)
        entry = print_run(vm, entry, out);
}

static mpy__obj traceback_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__traceback *entry = mpy__pointer(self);
    switch (name) {
    case MPY_QSTR_tb_next:
        /* The place of a syntax error has no frame, and the exception itself tells it. */
        return entry->inner && entry->inner->function->globals ? MPY__OBJ(entry->inner) : MPY__NONE;
    case MPY_QSTR_tb_lineno:
        return mpy__small(charged_line(vm, entry));
    case MPY_QSTR_tb_lasti:
        return mpy__small(entry->offset);
    case MPY_QSTR_tb_frame:
        return vm->services->frame_of(vm, entry);
    default:
        return MPY__NULL;
    }
}

static bool traceback_set_attr(mpy_vm *vm, mpy__obj self, mpy__obj name, mpy__obj value)
{
    if (name != MPY_QSTR_tb_next)
        return false;
    if (value == MPY__NULL)
        mpy__raise(vm, &mpy__type_TypeError, "can't delete tb_next attribute");
    mpy__traceback *entry = mpy__pointer(self);
    const mpy__traceback *inner =
        value == MPY__NONE ? NULL : mpy__expect(vm, value, &mpy__type_traceback);
    for (const mpy__traceback *other = inner; other; other = other->inner) {
        mpy__charge(vm, 1);
        if (other == entry)
            mpy__raise(vm, &mpy__type_ValueError, "traceback loop detected");
    }
    MPY__STORE(vm, entry->inner, inner);
    return true;
}

/* An entry that a script has made. Its origin has no bytecode, so its offset is its line. */
typedef struct made_entry {
    mpy__traceback entry;
    mpy__obj frame;
    mpy__obj last_instruction;
} made_entry;

static mpy__obj made_get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const made_entry *self = mpy__pointer(object);
    return name == MPY_QSTR_tb_frame   ? self->frame
           : name == MPY_QSTR_tb_lasti ? self->last_instruction
                                       : traceback_get_attr(vm, object, name);
}

static const mpy__type made_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_traceback,
    .base = &mpy__type_traceback,
    .shown_as = &mpy__type_traceback,
    .get_attr = made_get_attr,
    .set_attr = traceback_set_attr,
};

static const mpy__traced_function *without_bytecode(mpy_vm *vm,
                                                    const mpy__traced_function *function)
{
    mpy__origin *origin = mpy__new(vm, sizeof *origin);
    *origin = (mpy__origin){ .file = function->origin->file, .name = function->origin->name };
    mpy__traced_function *copy = mpy__new(vm, sizeof *copy);
    *copy = (mpy__traced_function){ .origin = origin, .globals = function->globals };
    return copy;
}

/* traceback(tb_next, tb_frame, tb_lasti, tb_lineno) */
static mpy__obj traceback_make(mpy_vm *vm, MPY__UNUSED const mpy__type *type, const mpy__args *args)
{
    enum { NEXT, FRAME, LAST_INSTRUCTION, LINE };
    static const mpy__signature signature = {
        4, 0, 4, { MPY_QSTR_tb_next, MPY_QSTR_tb_frame, MPY_QSTR_tb_lasti, MPY_QSTR_tb_lineno }
    };
    mpy__obj values[4];
    mpy__bind_args(vm, args, &signature, values);
    const mpy__traceback *inner =
        values[NEXT] == MPY__NONE ? NULL : mpy__expect(vm, values[NEXT], &mpy__type_traceback);
    const mpy__traced_function *function =
        without_bytecode(vm, vm->services->function_of_frame(vm, values[FRAME]));
    mpy__obj last_instruction = mpy__int_new(vm, mpy__expect_int(vm, values[LAST_INSTRUCTION]));
    uint32_t line = (uint32_t)mpy__expect_int(vm, values[LINE]);
    made_entry *self = mpy__new(vm, sizeof *self);
    *self = (made_entry){ { &made_type, inner, function, line, inner ? inner->count + 1 : 1 },
                          values[FRAME],
                          last_instruction };
    return MPY__OBJ(self);
}

const mpy__type mpy__type_traceback = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_traceback,
    .make = traceback_make,
    .get_attr = traceback_get_attr,
    .set_attr = traceback_set_attr,
};
