/*
 * The host of the step audit: `step_audit [ARGUMENT...]`. It runs audit.py in one VM, which has it
 * time calls in a second. Neither has a grant.
 *
 * The linker routes two of the library's own functions through here. An interrupt is heeded in
 * mpy__refuel(), so the longest time between two calls of that is the longest that one can wait.
 */
#include <libmpy/libmpy.h>

#include "stdlib/modules.h"
#include "vm/import/frozen.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_ARGUMENTS = 8 };

/* In nanoseconds of processor time. The first three leave out collections. */
typedef struct reading {
    int64_t time;
    int64_t steps;
    int64_t delay;
    int64_t collection_time;
    int64_t collection_steps;
} reading;

static mpy_vm *subject;
static bool is_measuring;
static reading current;
static int64_t time_limit;
static int64_t last_look;

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static void note_look(void)
{
    int64_t time = now();
    current.time += time - last_look;
    current.delay = MPY__MAX(current.delay, time - last_look);
    last_look = time;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void __real_mpy__refuel(mpy_vm *vm);
void __real_mpy__gc_collect(mpy_gc *gc);

void __wrap_mpy__refuel(mpy_vm *vm)
{
    if (is_measuring) {
        note_look();
        if (current.time + current.collection_time > time_limit)
            mpy_vm_interrupt(vm, MPY_INTERRUPT_STOP);
    }
    __real_mpy__refuel(vm);
}

void __wrap_mpy__gc_collect(mpy_gc *gc)
{
    int64_t start = now();
    uint64_t steps = is_measuring ? mpy_vm_steps_used(subject) : 0;
    __real_mpy__gc_collect(gc);
    if (!is_measuring)
        return;
    int64_t time = now() - start;
    current.collection_time += time;
    current.collection_steps += (int64_t)(mpy_vm_steps_used(subject) - steps);
    last_look += time;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void require(mpy_status status, mpy_error *const *error)
{
    if (status == MPY_OK)
        return;
    fprintf(stderr, "%s\n", error ? mpy_error_report(*error) : "step_audit: a call failed");
    exit(1);
}

typedef struct script {
    const char *path;
    size_t size;
    char source[1 << 16];
} script;

static script auditor_script = { .path = AUDIT_FOLDER "/audit.py" };
static script subject_script = { .path = AUDIT_FOLDER "/subject.py" };

static void read_script(script *self)
{
    FILE *file = fopen(self->path, "rb");
    if (!file) {
        perror(self->path);
        exit(1);
    }
    self->size = fread(self->source, 1, sizeof self->source, file);
    fclose(file);
}

static void run_script(mpy_vm *vm, const script *self)
{
    mpy_error *error;
    require(mpy_vm_run(vm, self->source, self->size, self->path, &error), &error);
}

#define HOST_FUNCTION(name)                                                                      \
    static mpy_status name(void *userdata, mpy_vm *vm, const mpy_value *arguments, size_t count, \
                           mpy_value keywords, mpy_value *result)

static int64_t int_of(mpy_vm *vm, mpy_value value)
{
    int64_t number;
    require(mpy_value_to_int(vm, value, &number, NULL), NULL);
    return number;
}

static mpy_value str_of(mpy_vm *vm, const char *text)
{
    mpy_value value;
    require(mpy_value_new_str(vm, text, strlen(text), &value, NULL), NULL);
    return value;
}

/* Moves a str from the subject to the auditor. Anything else becomes "". */
static mpy_value take_text(mpy_vm *vm, mpy_value value)
{
    const char *text = "";
    if (mpy_value_kind(subject, value) == MPY_KIND_STR)
        mpy_value_to_text(subject, value, &text, NULL, NULL);
    mpy_value copy = str_of(vm, text ? text : "");
    mpy_value_release(subject, value);
    return copy;
}

/* renew(dialect): a fresh subject, which has run subject.py. */
HOST_FUNCTION(renew)
{
    mpy_vm_free(subject);
    mpy_vm_options options = { .size = sizeof options,
                               .dialect = (mpy_dialect)int_of(vm, arguments[0]) };
    require(mpy_vm_new(&options, &subject, NULL), NULL);
    run_script(subject, &subject_script);
    return MPY_OK;
}

/* ask(expression): the str that it gives in the subject, or None if it fails. */
HOST_FUNCTION(ask)
{
    const char *source;
    size_t size;
    require(mpy_value_to_text(vm, arguments[0], &source, &size, NULL), NULL);
    mpy_value answer;
    mpy_vm_set_steps(subject, 200 * 1000 * 1000, NULL);
    if (mpy_vm_eval(subject, source, size, &answer, NULL) == MPY_OK)
        *result = take_text(vm, answer);
    mpy_vm_set_steps(subject, 0, NULL);
    return MPY_OK;
}

/* Calls the subject's prepare() with ints. It returns the function to time, or else 0. */
static mpy_value prepare(mpy_vm *vm, const mpy_value *arguments, size_t count)
{
    mpy_value function = 0, prepared = 0, numbers[MAX_ARGUMENTS] = { 0 };
    mpy_status status = mpy_vm_get_global(subject, "prepare", &function, NULL);
    for (size_t i = 0; i < count && status == MPY_OK; i++)
        status = mpy_value_new_int(subject, int_of(vm, arguments[i]), &numbers[i], NULL);
    if (status == MPY_OK)
        mpy_value_call(subject, function, numbers, count, 0, &prepared, NULL);
    for (size_t i = 0; i < count; i++)
        mpy_value_release(subject, numbers[i]);
    mpy_value_release(subject, function);
    return prepared;
}

static mpy_value time_call(mpy_value function)
{
    mpy_value outcome = 0;
    uint64_t steps = mpy_vm_steps_used(subject);
    current = (reading){ 0 };
    is_measuring = true;
    last_look = now();
    mpy_value_call(subject, function, NULL, 0, 0, &outcome, NULL);
    note_look();
    is_measuring = false;
    mpy_vm_interrupt(subject, MPY_INTERRUPT_NONE);
    current.steps = (int64_t)(mpy_vm_steps_used(subject) - steps) - current.collection_steps;
    mpy_value_release(subject, function);
    return outcome;
}

/* measure(time_limit, *numbers): the outcome and the reading, or None if the subject is broken. */
HOST_FUNCTION(measure)
{
    time_limit = int_of(vm, arguments[0]);
    mpy_value function = prepare(vm, arguments + 1, MPY__MIN(count - 1, MAX_ARGUMENTS));
    if (!function)
        return MPY_OK;
    mpy_value items[6] = { take_text(vm, time_call(function)) };
    int64_t numbers[] = { current.time, current.steps, current.delay, current.collection_time,
                          current.collection_steps };
    for (size_t i = 0; i < MPY__COUNT(numbers); i++)
        require(mpy_value_new_int(vm, numbers[i], &items[1 + i], NULL), NULL);
    mpy_status status = mpy_value_new_tuple(vm, items, MPY__COUNT(items), result, NULL);
    for (size_t i = 0; i < MPY__COUNT(items); i++)
        mpy_value_release(vm, items[i]);
    return status;
}

static void append(mpy_vm *vm, mpy_value list, const char *text)
{
    mpy_value item = str_of(vm, text);
    require(mpy_value_call_method(vm, list, "append", &item, 1, 0, &(mpy_value){ 0 }, NULL), NULL);
}

/* Every name that a module could have: those that C knows, and those of frozen files. */
static mpy_value possible_modules(mpy_vm *vm)
{
    mpy_value names;
    mpy_qstr_pool *pool;
    require(mpy_value_new_list(vm, NULL, 0, &names, NULL), NULL);
    require(mpy_qstr_pool_new(NULL, &pool, NULL), NULL);
    for (mpy_qstr qstr = 1; mpy_qstr_text(pool, qstr); qstr++)
        append(vm, names, mpy_qstr_text(pool, qstr));
    mpy_qstr_pool_free(pool);
    const mpy__frozen_table *frozen = mpy__standard_library.frozen;
    for (size_t i = 0; i < frozen->count; i++)
        if (frozen->entries[i].kind != MPY__FROZEN_MEMBER)
            append(vm, names, frozen->data + frozen->entries[i].name);
    return names;
}

static void define(mpy_vm *vm, const char *name, mpy_function_fn call)
{
    mpy_function_options options = { .size = sizeof options,
                                     .name = name,
                                     .call = call,
                                     .arity = 1,
                                     .flags = MPY_FUNCTION_VARIADIC };
    mpy_value function;
    require(mpy_value_new_function(vm, &options, &function, NULL), NULL);
    require(mpy_vm_set_global(vm, name, function, NULL), NULL);
}

static mpy_status write_output(void *userdata, const char *bytes, size_t size)
{
    fwrite(bytes, 1, size, stdout);
    fflush(stdout);
    return MPY_OK;
}

int main(int argc, char **argv)
{
    mpy_vm *vm;
    mpy_vm_options options = { .size = sizeof options,
                               .write_output = write_output,
                               .dialect = MPY_DIALECT_PYTHON };
    require(mpy_vm_new(&options, &vm, NULL), NULL);
    define(vm, "renew", renew);
    define(vm, "ask", ask);
    define(vm, "measure", measure);
    mpy_value arguments;
    require(mpy_value_new_list(vm, NULL, 0, &arguments, NULL), NULL);
    for (int i = 1; i < argc; i++)
        append(vm, arguments, argv[i]);
    require(mpy_vm_set_global(vm, "ARGUMENTS", arguments, NULL), NULL);
    require(mpy_vm_set_global(vm, "POSSIBLE_MODULES", possible_modules(vm), NULL), NULL);
    read_script(&auditor_script);
    read_script(&subject_script);
    run_script(vm, &auditor_script);
    mpy_vm_free(subject);
    mpy_vm_free(vm);
    return 0;
}
