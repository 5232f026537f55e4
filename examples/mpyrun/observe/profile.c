/*
 * -X profile: where the time goes, as folded stacks.
 *
 * Ticks come by steps, and steps differ in length. So a sample does not count as one, but weighs
 * the microseconds since the sample before.
 */
#include "reports.h"
#include "system.h"

#include <inttypes.h>

enum { SAMPLE_INTERVAL = 500, DEEPEST_STACK = 256, LONGEST_NAME = 480 };

/* A node in the tree of calls. */
typedef struct stack {
    const char *key; /* The number of its caller, a semicolon, and the label of its last frame. */
    const struct stack *caller;
    size_t number;
    uint64_t microseconds;
} stack;

static stack *extend(profile *self, const stack *caller, const char *label)
{
    char key[3 * LONGEST_NAME];
    (void)snprintf(key, sizeof key, "%zu;%s", caller ? caller->number : 0, label);
    stack *node = table_add(&self->stacks, key, sizeof *node);
    if (node && node->number == 0) {
        node->caller = caller;
        node->number = ++self->stack_count;
    }
    return node;
}

/* How much of a name fits in a label, in whole characters. */
static int fitting_size(const char *name)
{
    size_t size = strnlen(name, LONGEST_NAME);
    while (size > 0 && (name[size] & 0xC0) == 0x80)
        size--;
    return (int)size;
}

/*
 * In the format, semicolons separate frames, and the weight follows the last space of a line. A
 * label ends in a bracket, so that no reader takes its last word for a second weight.
 */
static stack *extend_by_frame(profile *self, const stack *caller, mpy_vm *vm, mpy_value frame)
{
    const char *file, *function;
    if (mpy_frame_place(vm, frame, &file, &function, NULL, NULL) != MPY_OK)
        return NULL;
    char label[2 * LONGEST_NAME + sizeof " ()"];
    (void)snprintf(label, sizeof label, "%.*s (%.*s)", fitting_size(function), function,
                   fitting_size(file), file);
    for (char *next = label; *next; next++)
        if (*next == ';' || (unsigned char)*next < ' ')
            *next = '_';
    return extend(self, caller, label);
}

/* NULL if memory has run out. A deep stack loses its outer frames, which bounds the cost. */
static stack *stack_of(profile *self, mpy_vm *vm, mpy_value innermost)
{
    mpy_value frames[DEEPEST_STACK + 1] = { innermost };
    size_t depth = 0;
    bool ok = true;
    for (; ok && depth < DEEPEST_STACK && frames[depth] != 0; depth++)
        ok = mpy_frame_caller(vm, frames[depth], &frames[depth + 1], NULL) == MPY_OK;
    stack *node = frames[depth] != 0 ? extend(self, NULL, "(deeper)") : NULL;
    for (size_t i = depth; ok && i-- > 0;) {
        node = extend_by_frame(self, node, vm, frames[i]);
        ok = node != NULL;
    }
    mpy_value_release_all(vm, frames + 1, depth);
    return ok ? node : NULL;
}

void profile_restart_clock(profile *self)
{
    self->sampled_at = microseconds_now();
}

void profile_sample(profile *self, mpy_vm *vm, mpy_value frame)
{
    uint64_t elapsed = microseconds_now() - self->sampled_at;
    if (self->latest && elapsed < SAMPLE_INTERVAL)
        return;
    /* While the heap is full there is no sample, and the next one gets the time. */
    stack *node = stack_of(self, vm, frame);
    if (node) {
        node->microseconds += elapsed;
        self->latest = node;
        profile_restart_clock(self);
    }
}

void profile_stop_clock(profile *self)
{
    if (self->latest)
        self->latest->microseconds += microseconds_now() - self->sampled_at;
}

static bool format_stack(const stack *node, file_contents *text)
{
    return (!node->caller || (format_stack(node->caller, text) && append_string(text, ";"))) &&
           append_string(text, strchr(node->key, ';') + 1);
}

bool profile_format(const profile *self, file_contents *text)
{
    size_t position = 0;
    for (const stack *node; (node = table_next(&self->stacks, &position));) {
        char weight[32];
        (void)snprintf(weight, sizeof weight, " %" PRIu64 "\n", node->microseconds);
        if (node->microseconds != 0 && !(format_stack(node, text) && append_string(text, weight)))
            return false;
    }
    return true;
}

void profile_clear(profile *self)
{
    table_clear(&self->stacks);
}
