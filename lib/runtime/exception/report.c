/* An uncaught exception as people read it. */
#include "object/class/instance.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "runtime/exception/group.h"

/* Older links of a longer chain are left out. */
enum { MAX_CHAIN = 64 };

/* What is shown of groups. The first two are as in CPython. */
enum { MAX_GROUP_WIDTH = 15, MAX_GROUP_DEPTH = 10, MAX_SHOWN = 256 };

typedef struct report {
    mpy_vm *vm;
    mpy__writer *out;
    bool is_closed; /* The last line ends the box of a group's last member. */
    size_t shown_count;
    mpy__obj shown[MAX_SHOWN]; /* A chain ends at one of these, so it cannot go round. */
} report;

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

/* Groups, whose members are in boxes. `depth` counts the boxes around the text. */

static void print_chain(report *self, mpy__obj exception, mpy__text message, unsigned depth);

static void print_boxed(report *self, mpy__text text, unsigned depth)
{
    while (text.size != 0) {
        const char *end = memchr(text.bytes, '\n', text.size);
        size_t size = end ? (size_t)(end + 1 - text.bytes) : text.size;
        if (depth != 0)
            mpy__write_format(self->out, "%*s| ", 2 * (int)depth, "");
        mpy__write(self->out, (mpy__text){ text.bytes, size });
        text = (mpy__text){ text.bytes + size, text.size - size };
    }
    self->is_closed = false;
}

static MPY__NOINLINE void print_one_boxed(report *self, mpy__obj exception, mpy__text message,
                                          unsigned depth)
{
    const mpy__traceback *traceback = mpy__exception_of(exception)->traceback;
    mpy__writer text;
    mpy__writer_start(self->vm, &text);
    if (traceback && mpy__group_of(exception))
        mpy__write_string(&text, "Exception Group ");
    print_one(self->vm, exception, message, &text);
    size_t start = self->out->size;
    print_boxed(self, mpy__writer_text(&text), depth);
    if (traceback && depth == 1)
        self->out->bytes[start + 2] = '+';
}

static void print_members(report *self, const mpy__tuple *members, unsigned depth)
{
    mpy__writer *out = self->out;
    int indent = 2 * (int)depth;
    for (size_t i = 0; i < members->count; i++) {
        mpy__write_format(out, "%*s%s+---------------- ", indent, "", i == 0 ? "+-" : "  ");
        if (i == MAX_GROUP_WIDTH || self->shown_count == MAX_SHOWN) {
            mpy__write_format(out, "... ----------------\n%*s| and %zu more exception%s\n",
                              indent + 2, "", members->count - i,
                              members->count - i > 1 ? "s" : "");
            self->is_closed = false;
            break;
        }
        mpy__write_format(out, "%zu ----------------\n", i + 1);
        print_chain(self, members->items[i], text_of(self->vm, members->items[i]), depth + 1);
    }
    if (!self->is_closed)
        mpy__write_format(out, "%*s+------------------------------------\n", indent + 2, "");
    self->is_closed = true;
}

static void print_link(report *self, mpy__obj exception, mpy__text message, unsigned depth)
{
    const mpy__exception_group *group = mpy__group_of(exception);
    if (!group && depth == 0) {
        print_one(self->vm, exception, message, self->out);
    } else if (!group) {
        print_one_boxed(self, exception, message, depth);
    } else if (depth > MAX_GROUP_DEPTH) {
        print_boxed(self, MPY__TEXT("... (max_group_depth is 10)\n"), depth);
    } else {
        depth = MPY__MAX(depth, 1U);
        print_one_boxed(self, exception, message, depth);
        print_members(self, group->members, depth);
    }
}

/* Chains */

/* The exception that is shown before this one, or MPY__NULL. */
static mpy__obj predecessor(mpy__obj exception)
{
    const mpy__exception *self = mpy__exception_of(exception);
    return self->cause ? self->cause : self->hides_context ? MPY__NULL : self->context;
}

static bool is_shown(const report *self, mpy__obj exception)
{
    for (size_t i = 0; i < self->shown_count; i++)
        if (self->shown[i] == exception)
            return true;
    return false;
}

static mpy__text connection_to(mpy__obj later)
{
    if (mpy__exception_of(later)->cause)
        return MPY__TEXT(
            "\nThe above exception was the direct cause of the following exception:\n\n");
    return MPY__TEXT("\nDuring handling of the above exception, another exception occurred:\n\n");
}

static void print_chain(report *self, mpy__obj exception, mpy__text message, unsigned depth)
{
    MPY__ASSERT(self->shown_count < MAX_SHOWN);
    size_t first = self->shown_count, limit = MPY__MIN(first + MAX_CHAIN, (size_t)MAX_SHOWN);
    mpy__obj link = exception;
    do
        self->shown[self->shown_count++] = link;
    while ((link = predecessor(link)) && self->shown_count < limit && !is_shown(self, link));
    for (size_t i = self->shown_count - 1; i > first; i--) {
        print_link(self, self->shown[i], text_of(self->vm, self->shown[i]), depth);
        print_boxed(self, connection_to(self->shown[i - 1]), depth);
    }
    print_link(self, exception, message, depth);
}

void mpy__exception_print_with(mpy_vm *vm, mpy__obj exception, mpy__text message, mpy__writer *out)
{
    report self = { .vm = vm, .out = out };
    print_chain(&self, exception, message, 0);
}

void mpy__exception_print(mpy_vm *vm, mpy__obj exception, mpy__writer *out)
{
    MPY__ASSERT(mpy__is_exception(exception));
    mpy__exception_print_with(vm, exception, text_of(vm, exception), out);
}
