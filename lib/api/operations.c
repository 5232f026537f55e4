/* Python's operations, on handles. */
#include "api/host.h"
#include "object/class/lookup.h"
#include "object/container/dict.h"
#include "vm/frame.h"
#include "vm/import/import.h"

static mpy__obj operand(mpy_vm *vm, const mpy__request *request, size_t index)
{
    return mpy__handle_object(vm, request->handles[index]);
}

static mpy__obj to_str(mpy_vm *vm, const mpy__request *request)
{
    return mpy__to_str(vm, operand(vm, request, 0), request->number);
}

mpy_status mpy_value_str(mpy_vm *vm, mpy_value value, mpy_value *str, mpy_error **error)
{
    return mpy__produce(vm, to_str, &(mpy__request){ { value }, .number = MPY__PRINT_STR }, str,
                        error);
}

mpy_status mpy_value_repr(mpy_vm *vm, mpy_value value, mpy_value *str, mpy_error **error)
{
    return mpy__produce(vm, to_str, &(mpy__request){ { value }, .number = MPY__PRINT_REPR }, str,
                        error);
}

static mpy__obj get_attr(mpy_vm *vm, const mpy__request *request)
{
    return mpy__get_attr(vm, operand(vm, request, 0), mpy__host_name(vm, request->name));
}

mpy_status mpy_value_get_attr(mpy_vm *vm, mpy_value object, const char *name, mpy_value *value,
                              mpy_error **error)
{
    return mpy__produce(vm, get_attr, &(mpy__request){ { object }, .name = name }, value, error);
}

static mpy__obj set_attr(mpy_vm *vm, const mpy__request *request)
{
    mpy__set_attr(vm, operand(vm, request, 0), mpy__host_name(vm, request->name),
                  operand(vm, request, 1));
    return MPY__NULL;
}

mpy_status mpy_value_set_attr(mpy_vm *vm, mpy_value object, const char *name, mpy_value value,
                              mpy_error **error)
{
    return mpy__perform(vm, set_attr, &(mpy__request){ { object, value }, .name = name }, error);
}

static mpy__obj get_item(mpy_vm *vm, const mpy__request *request)
{
    return mpy__get_item(vm, operand(vm, request, 0), operand(vm, request, 1));
}

mpy_status mpy_value_get_item(mpy_vm *vm, mpy_value container, mpy_value key, mpy_value *value,
                              mpy_error **error)
{
    return mpy__produce(vm, get_item, &(mpy__request){ .handles = { container, key } }, value,
                        error);
}

static mpy__obj set_item(mpy_vm *vm, const mpy__request *request)
{
    mpy__set_item(vm, operand(vm, request, 0), operand(vm, request, 1), operand(vm, request, 2));
    return MPY__NULL;
}

mpy_status mpy_value_set_item(mpy_vm *vm, mpy_value container, mpy_value key, mpy_value value,
                              mpy_error **error)
{
    return mpy__perform(vm, set_item, &(mpy__request){ .handles = { container, key, value } },
                        error);
}

static mpy__obj delete_item(mpy_vm *vm, const mpy__request *request)
{
    mpy__set_item(vm, operand(vm, request, 0), operand(vm, request, 1), MPY__NULL);
    return MPY__NULL;
}

mpy_status mpy_value_delete_item(mpy_vm *vm, mpy_value container, mpy_value key, mpy_error **error)
{
    return mpy__perform(vm, delete_item, &(mpy__request){ .handles = { container, key } }, error);
}

static mpy__obj is_instance(mpy_vm *vm, const mpy__request *request)
{
    mpy__require(vm, request->data, "truth");
    mpy__obj arguments[] = { operand(vm, request, 0), operand(vm, request, 1) };
    mpy__obj truth = mpy__call(vm, vm->library->builtin(MPY_QSTR_isinstance), 2, arguments);
    *(int32_t *)request->data = truth == MPY__TRUE;
    return MPY__NULL;
}

mpy_status mpy_value_is_instance(mpy_vm *vm, mpy_value value, mpy_value type, int32_t *truth,
                                 mpy_error **error)
{
    if (truth)
        *truth = 0;
    return mpy__perform(vm, is_instance, &(mpy__request){ { value, type }, .data = truth }, error);
}

static mpy__obj iter(mpy_vm *vm, const mpy__request *request)
{
    return mpy__iter(vm, operand(vm, request, 0));
}

mpy_status mpy_value_iter(mpy_vm *vm, mpy_value iterable, mpy_value *iterator, mpy_error **error)
{
    return mpy__produce(vm, iter, &(mpy__request){ .handles = { iterable } }, iterator, error);
}

static mpy__obj next(mpy_vm *vm, const mpy__request *request)
{
    /* An item that has been taken must not be lost for want of a handle. */
    mpy__handles_reserve(vm, 1);
    return mpy__next(vm, operand(vm, request, 0));
}

mpy_status mpy_value_next(mpy_vm *vm, mpy_value iterator, mpy_value *item, mpy_error **error)
{
    return mpy__produce(vm, next, &(mpy__request){ .handles = { iterator } }, item, error);
}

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

static mpy__obj call_with_request(mpy_vm *vm, mpy__method callee, const mpy__request *request)
{
    const mpy__dict *keywords = request->handles[1] ? mpy__pointer(operand(vm, request, 1)) : NULL;
    if (keywords && !mpy__is_dict(MPY__OBJ(keywords)))
        mpy__refuse(vm, MPY_ERR_TYPE, "the keywords must be a dict");
    mpy__args args = { .count = request->size, .keyword_count = keywords ? keywords->count : 0 };
    mpy__obj few[8];
    size_t size = mpy__array_size(args.keyword_count * sizeof *few, args.count, sizeof *few);
    mpy__obj *values = size <= sizeof few ? few : mpy__new(vm, size);
    mpy__handle_objects(vm, request->data, args.count, values);
    if (keywords)
        args.keywords = split_keywords(vm, keywords, values + args.count);
    args.values = values;
    mpy__heed_interrupt(vm);
    mpy__obj result = mpy__method_call(vm, callee, &args);
    mpy__heed_interrupt(vm);
    return result;
}

static mpy__obj call(mpy_vm *vm, const mpy__request *request)
{
    return call_with_request(vm, (mpy__method){ operand(vm, request, 0), MPY__NULL }, request);
}

static mpy__obj call_method(mpy_vm *vm, const mpy__request *request)
{
    mpy__obj name = mpy__host_name(vm, request->name);
    return call_with_request(vm, mpy__get_method(vm, operand(vm, request, 0), name), request);
}

mpy_status mpy_value_call_method(mpy_vm *vm, mpy_value object, const char *name,
                                 const mpy_value *arguments, size_t count, mpy_value keywords,
                                 mpy_value *result, mpy_error **error)
{
    mpy__request request = { { object, keywords }, .name = name, .data = arguments, .size = count };
    return result ? mpy__produce(vm, call_method, &request, result, error)
                  : mpy__perform(vm, call_method, &request, error);
}

/* Pushes the frame of an outermost call of a Python function, if that cannot fail. */
static bool try_push(mpy_vm *vm, mpy_value callable, const mpy_value *arguments, size_t count)
{
    const mpy__handle_slot *slot = mpy__handle_find(vm, callable);
    if (!slot || !mpy__is_exactly(slot->value, &mpy__type_function) || vm->catch ||
        vm->heap.is_collecting || vm->fuel <= 0 || (count != 0 && !arguments) ||
        mpy__has_interrupt(vm))
        return false;
    const mpy__function *function = mpy__pointer(slot->value);
    const mpy__code *code = function->code;
    if (count != code->direct_count || count == MPY__NOT_DIRECT ||
        code->frame_size > (size_t)(vm->frames_end - vm->frames_top))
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
    mpy__request request = { { callable, keywords }, .data = arguments, .size = count };
    return result ? mpy__produce(vm, call, &request, result, error)
                  : mpy__perform(vm, call, &request, error);
}
