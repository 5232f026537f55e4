/*
 * __annotate__, made of an annotator. That is a Python function which takes the number of an
 * annotation and returns its value. For -1 it returns a tuple of each one's name and source text.
 */
#include "object/class/annotations.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "vm/continuation.h"
#include "vm/introspect/introspect.h"

typedef struct annotate {
    const mpy__type *type;
    const mpy__function *annotator;
    mpy__dict *names; /* Where the annotator finds the members of the class around it. */
    size_t count;     /* Of `is_reached`. Annotations past that always count. */
    bool is_reached[];
} annotate;

static const mpy__type annotate_type;

static mpy__obj annotate_new(mpy_vm *vm, mpy__obj annotator, mpy__dict *names, size_t count)
{
    const mpy__function *function = mpy__expect(vm, annotator, &mpy__type_function);
    mpy__charge_bytes(vm, count);
    annotate *self = mpy__new(vm, mpy__array_size(sizeof *self, count, sizeof(bool)));
    *self = (annotate){ &annotate_type, function, names, count };
    return MPY__OBJ(self);
}

typedef struct evaluation {
    const annotate *self;
    int64_t number;
    mpy__obj result;
} evaluation;

static void evaluate(mpy_vm *vm, void *context)
{
    evaluation *job = context;
    mpy__obj number = mpy__small(job->number);
    job->result = mpy__call_in(vm, MPY__OBJ(job->self->annotator),
                               &(mpy__args){ .count = 1, .values = &number }, job->self->names);
}

static mpy__obj annotation_in(mpy_vm *vm, const annotate *self, size_t number, mpy__obj source,
                              int64_t format)
{
    evaluation job = { self, (int64_t)number, source };
    if (format == MPY__FORMAT_FORWARDREF)
        mpy__catch(vm, &mpy__type_NameError, evaluate, &job);
    else if (format != MPY__FORMAT_STRING)
        evaluate(vm, &job);
    return job.result;
}

/* __annotate__(format) */
static mpy__obj annotate_call(mpy_vm *vm, mpy__obj callable, const mpy__args *args)
{
    const annotate *self = mpy__pointer(callable);
    mpy__check_args(vm, args, 1, 1);
    int64_t format = mpy__expect_int(vm, args->values[0]);
    if (format < MPY__FORMAT_VALUE || format > MPY__FORMAT_STRING)
        mpy__raise_value(vm, &mpy__type_NotImplementedError, args->values[0]);
    if (self->annotator->code->loaded->module->futures & MPY__FUTURE_ANNOTATIONS)
        format = MPY__FORMAT_STRING;
    evaluation listing = { self, -1, MPY__NULL };
    evaluate(vm, &listing);
    const mpy__tuple *table = mpy__expect(vm, listing.result, &mpy__type_tuple);
    mpy__dict *annotations = mpy__dict_new(vm, 0);
    mpy__charge(vm, table->count);
    for (size_t i = 0; i < table->count / 2; i++)
        if (i >= self->count || self->is_reached[i])
            mpy__dict_set(vm, annotations, table->items[2 * i],
                          annotation_in(vm, self, i, table->items[2 * i + 1], format));
    return MPY__OBJ(annotations);
}

static mpy__obj annotate_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    if (name == MPY_QSTR___globals__)
        return MPY__OBJ(((const annotate *)mpy__pointer(self))->annotator->globals);
    return name == MPY_QSTR___name__ ? MPY_QSTR___annotate__ : MPY__NULL;
}

static const mpy__type annotate_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_annotate_function,
    .call = annotate_call,
    .get_attr = annotate_get_attr,
};

mpy__obj mpy__annotate_from_code(mpy_vm *vm, const mpy__function *function)
{
    const mpy__code *code = function->code;
    if (!(mpy__code_flags(code->raw) & MPY__CODE_ANNOTATED))
        return MPY__NONE;
    /* The verifier has checked that it is there, is bytecode and has no free variables. */
    mpy__code *annotator = mpy__code_new(vm, code->loaded, code->raw + 1, 0);
    return annotate_new(vm, mpy__function_new(vm, annotator, function->globals, NULL, NULL),
                        function->globals, 0);
}

/* ANNOTATE_FUNCTION(function, annotator) -> function */
mpy__obj mpy__attach_annotator(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__function_extras *extras =
        mpy__function_extras_of(vm, mpy__expect(vm, argv[0], &mpy__type_function));
    MPY__STORE(vm, extras->annotate, annotate_new(vm, argv[1], mpy__enclosing_names(vm), 0));
    return argv[0];
}

/* ANNOTATE_BODY(annotator, count) -> __annotate__ */
mpy__obj mpy__annotate_body(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return annotate_new(vm, argv[0], mpy__enclosing_names(vm),
                        (uint32_t)mpy__expect_int(vm, argv[1]));
}

/* REACH_ANNOTATION(annotate, number). The script may have put something else in its place. */
mpy__obj mpy__reach_annotation(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    annotate *self = mpy__is_exactly(argv[0], &annotate_type) ? mpy__pointer(argv[0]) : NULL;
    uint64_t number = (uint64_t)mpy__expect_int(vm, argv[1]);
    if (self && number < self->count)
        self->is_reached[number] = true;
    return MPY__NONE;
}
