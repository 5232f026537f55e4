/* Python's operations, on handles. */
#include "api/host.h"
#include "object/class/lookup.h"
#include "object/container/dict.h"
#include "vm/frame.h"

typedef struct conversion {
    mpy_value value;
    mpy__print_style style;
} conversion;

static mpy__obj to_str(mpy_vm *vm, const void *arguments)
{
    const conversion *job = arguments;
    return mpy__to_str(vm, mpy__handle_object(vm, job->value), job->style);
}

mpy_status mpy_value_str(mpy_vm *vm, mpy_value value, mpy_value *str, mpy_error **error)
{
    return mpy__produce(vm, to_str, &(conversion){ value, MPY__PRINT_STR }, str, error);
}

mpy_status mpy_value_repr(mpy_vm *vm, mpy_value value, mpy_value *str, mpy_error **error)
{
    return mpy__produce(vm, to_str, &(conversion){ value, MPY__PRINT_REPR }, str, error);
}

typedef struct attribute {
    mpy_value object;
    const char *name;
    mpy_value value; /* To set it to. */
} attribute;

static mpy__obj get_attr(mpy_vm *vm, const void *arguments)
{
    const attribute *job = arguments;
    return mpy__get_attr(vm, mpy__handle_object(vm, job->object), mpy__host_name(vm, job->name));
}

mpy_status mpy_value_get_attr(mpy_vm *vm, mpy_value object, const char *name, mpy_value *value,
                              mpy_error **error)
{
    return mpy__produce(vm, get_attr, &(attribute){ object, name, 0 }, value, error);
}

static mpy__obj set_attr(mpy_vm *vm, const void *arguments)
{
    const attribute *job = arguments;
    mpy__set_attr(vm, mpy__handle_object(vm, job->object), mpy__host_name(vm, job->name),
                  mpy__handle_object(vm, job->value));
    return MPY__NULL;
}

mpy_status mpy_value_set_attr(mpy_vm *vm, mpy_value object, const char *name, mpy_value value,
                              mpy_error **error)
{
    return mpy__perform(vm, set_attr, &(attribute){ object, name, value }, error);
}

typedef struct subscript {
    mpy_value container;
    mpy_value key;
    mpy_value value; /* To set it to. */
} subscript;

static mpy__obj get_item(mpy_vm *vm, const void *arguments)
{
    const subscript *job = arguments;
    return mpy__get_item(vm, mpy__handle_object(vm, job->container),
                         mpy__handle_object(vm, job->key));
}

mpy_status mpy_value_get_item(mpy_vm *vm, mpy_value container, mpy_value key, mpy_value *value,
                              mpy_error **error)
{
    return mpy__produce(vm, get_item, &(subscript){ container, key, 0 }, value, error);
}

static mpy__obj set_item(mpy_vm *vm, const void *arguments)
{
    const subscript *job = arguments;
    mpy__set_item(vm, mpy__handle_object(vm, job->container), mpy__handle_object(vm, job->key),
                  mpy__handle_object(vm, job->value));
    return MPY__NULL;
}

mpy_status mpy_value_set_item(mpy_vm *vm, mpy_value container, mpy_value key, mpy_value value,
                              mpy_error **error)
{
    return mpy__perform(vm, set_item, &(subscript){ container, key, value }, error);
}

static mpy__obj delete_item(mpy_vm *vm, const void *arguments)
{
    const subscript *job = arguments;
    mpy__set_item(vm, mpy__handle_object(vm, job->container), mpy__handle_object(vm, job->key),
                  MPY__NULL);
    return MPY__NULL;
}

mpy_status mpy_value_delete_item(mpy_vm *vm, mpy_value container, mpy_value key, mpy_error **error)
{
    return mpy__perform(vm, delete_item, &(subscript){ container, key, 0 }, error);
}

typedef struct type_test {
    mpy_value value;
    mpy_value type;
    int32_t *truth;
} type_test;

static mpy__obj is_instance(mpy_vm *vm, const void *arguments)
{
    const type_test *job = arguments;
    mpy__require(vm, job->truth, "truth");
    *job->truth = mpy__check_instance(vm, mpy__handle_object(vm, job->value),
                                      mpy__handle_object(vm, job->type));
    return MPY__NULL;
}

mpy_status mpy_value_is_instance(mpy_vm *vm, mpy_value value, mpy_value type, int32_t *truth,
                                 mpy_error **error)
{
    if (truth)
        *truth = 0;
    return mpy__perform(vm, is_instance, &(type_test){ value, type, truth }, error);
}

static mpy__obj iter(mpy_vm *vm, const void *arguments)
{
    const mpy_value *iterable = arguments;
    return mpy__iter(vm, mpy__handle_object(vm, *iterable));
}

mpy_status mpy_value_iter(mpy_vm *vm, mpy_value iterable, mpy_value *iterator, mpy_error **error)
{
    return mpy__produce(vm, iter, &iterable, iterator, error);
}

static mpy__obj next(mpy_vm *vm, const void *arguments)
{
    const mpy_value *iterator = arguments;
    /* An item that has been taken must not be lost for want of a handle. */
    mpy__handles_reserve(vm, 1);
    return mpy__next(vm, mpy__handle_object(vm, *iterator));
}

mpy_status mpy_value_next(mpy_vm *vm, mpy_value iterator, mpy_value *item, mpy_error **error)
{
    return mpy__produce(vm, next, &iterator, item, error);
}

typedef struct pair_walk {
    mpy_value dict;
    size_t position;
    mpy_value key;
    mpy_value value;
} pair_walk;

static void next_pair(mpy_vm *vm, void *context)
{
    pair_walk *job = context;
    mpy__obj dict = mpy__handle_object(vm, job->dict);
    if (!mpy__is_dict(dict))
        mpy__refuse(vm, MPY_ERR_TYPE, "the object is no dict");
    mpy__handles_reserve(vm, 2);
    const mpy__dict_entry *entry = mpy__dict_next(mpy__pointer(dict), &job->position);
    if (entry) {
        job->key = mpy__handle_new(vm, entry->key);
        job->value = mpy__handle_new(vm, entry->value);
    }
}

mpy_status mpy_value_next_pair(mpy_vm *vm, mpy_value dict, size_t *position, mpy_value *key,
                               mpy_value *value, mpy_error **error)
{
    pair_walk job = { dict, position ? *position : 0, 0, 0 };
    mpy_status status = position && key && value
                            ? mpy__enter(vm, next_pair, &job, error)
                            : mpy__fail_invalid(error, "position, key or value is NULL");
    if (position)
        *position = job.position;
    if (key)
        *key = job.key;
    if (value)
        *value = job.value;
    return status;
}

typedef struct host_call {
    mpy_value callee;
    const char *method; /* Of `callee`, for a call of a method. */
    const mpy_value *arguments;
    size_t count;
    mpy_value keywords;
} host_call;

/* Appends the values to `values`, and returns the names. */
static const mpy__obj *split_keywords(mpy_vm *vm, const mpy__dict *keywords, mpy__obj *values)
{
    mpy__obj *names = mpy__new(vm, (keywords->count + 1) * sizeof *names);
    size_t position = 0;
    size_t count = 0;
    for (const mpy__dict_entry *entry; (entry = mpy__dict_next(keywords, &position)); count++) {
        values[count] = entry->value;
        names[count] = mpy__name_of(vm, entry->key);
    }
    return names;
}

static mpy__obj call_with_handles(mpy_vm *vm, mpy__method callee, const host_call *job)
{
    const mpy__dict *keywords = mpy__handle_keywords(vm, job->keywords);
    mpy__args args = { .count = job->count, .keyword_count = keywords ? keywords->count : 0 };
    mpy__obj few[8];
    size_t size = mpy__array_size(args.keyword_count * sizeof *few, args.count, sizeof *few);
    mpy__obj *values = size <= sizeof few ? few : mpy__new(vm, size);
    mpy__handle_objects(vm, job->arguments, args.count, values);
    if (keywords)
        args.keywords = split_keywords(vm, keywords, values + args.count);
    args.values = values;
    if (mpy__is_exactly(callee.function, &mpy__type_function) ||
        (mpy__is_exactly(callee.function, &mpy__type_bound_method) &&
         mpy__is_exactly(
             ((const mpy__bound_method *)mpy__pointer(callee.function))->method.function,
             &mpy__type_function)))
        mpy__allow_gc_steps(vm);
    mpy__heed_interrupt(vm);
    mpy__obj result = mpy__method_call(vm, callee, &args);
    mpy__heed_interrupt(vm);
    return result;
}

static mpy__obj call(mpy_vm *vm, const void *arguments)
{
    const host_call *job = arguments;
    return call_with_handles(vm, (mpy__method){ mpy__handle_object(vm, job->callee), MPY__NULL },
                             job);
}

static mpy__obj call_method(mpy_vm *vm, const void *arguments)
{
    const host_call *job = arguments;
    mpy__obj name = mpy__host_name(vm, job->method);
    return call_with_handles(vm, mpy__get_method(vm, mpy__handle_object(vm, job->callee), name),
                             job);
}

mpy_status mpy_value_call_method(mpy_vm *vm, mpy_value object, const char *name,
                                 const mpy_value *arguments, size_t count, mpy_value keywords,
                                 mpy_value *result, mpy_error **error)
{
    host_call job = { object, name, arguments, count, keywords };
    return result ? mpy__produce(vm, call_method, &job, result, error)
                  : mpy__perform(vm, call_method, &job, error);
}

/* Pushes the frame of an outermost call of a Python function, if that cannot fail. */
static bool try_push(mpy_vm *vm, mpy_value callable, const mpy_value *arguments, size_t count)
{
    const mpy__handle_slot *slot = mpy__handle_find(vm, callable);
    if (!slot || !mpy__is_exactly(slot->value, &mpy__type_function) || vm->catch ||
        vm->heap.is_collecting || vm->fuel <= 0 || mpy__host_of(vm)->state.recovery_calls != 0 ||
        (count != 0 && !arguments) || mpy__has_interrupt(vm))
        return false;
    const mpy__function *function = mpy__pointer(slot->value);
    const mpy__code *code = function->code;
    if (count != code->direct_count || count == MPY__NOT_DIRECT || !mpy__has_room_for(vm, code))
        return false;
    mpy__frame *frame = (mpy__frame *)vm->frames_top;
    for (size_t i = 0; i < count; i++) {
        slot = mpy__handle_find(vm, arguments[i]);
        if (!slot)
            return false;
        frame->registers[i] = slot->value;
    }
    mpy__frame_push(vm, function)->exit = MPY__EXIT_TO_C;
    frame->pc = code->entry;
    vm->fuel--;
    return true;
}

static mpy_status run_pushed(mpy_vm *vm, mpy_value *result, mpy_error **error)
{
    mpy__obj value = MPY__NULL;
    mpy_status status = mpy__enter_frame(vm, &value, error);
    if (result)
        *result = 0;
    return status == MPY_OK && result ? mpy__hand_out(vm, value, result, error) : status;
}

mpy_status mpy_value_call(mpy_vm *vm, mpy_value callable, const mpy_value *arguments, size_t count,
                          mpy_value keywords, mpy_value *result, mpy_error **error)
{
    if (vm && keywords == 0 && try_push(vm, callable, arguments, count))
        return run_pushed(vm, result, error);
    host_call job = { callable, NULL, arguments, count, keywords };
    return result ? mpy__produce(vm, call, &job, result, error)
                  : mpy__perform(vm, call, &job, error);
}
