/* The entries through which C calls Python code, raises exceptions and catches them. */
#include "object/buffer/bytes.h"
#include "object/class/lookup.h"
#include "runtime/catch.h"
#include "vm/c_module/runtime.h"

typedef mpy__c_value value;

/* Calls. After the positional values, `values` has a name and a value for each keyword. */

static mpy__args convert_arguments(mpy__c_runtime *runtime, size_t count, size_t keyword_count,
                                   const value *values)
{
    mpy_vm *vm = runtime->vm;
    mpy__obj *objects =
        mpy__new(vm, mpy__array_size(1, count + 2 * keyword_count, sizeof *objects));
    mpy__obj *names = objects + count + keyword_count;
    for (size_t i = 0; i < count; i++)
        MPY__STORE(vm, objects[i], mpy__c_expect(runtime, values[i]));
    for (size_t i = 0; i < keyword_count; i++) {
        const value *pair = values + count + 2 * i;
        MPY__STORE(vm, names[i], mpy__name_of(vm, mpy__c_expect(runtime, pair[0])));
        MPY__STORE(vm, objects[count + i], mpy__c_expect(runtime, pair[1]));
    }
    return (mpy__args){ count, objects, keyword_count, names };
}

static void show_changes(mpy__c_runtime *runtime, mpy__obj object)
{
    if (mpy__c_is_container(object))
        mpy__to_c(runtime, object);
}

static value call(mpy__c_runtime *runtime, value callable, value self, size_t count,
                  size_t keyword_count, const value *values)
{
    mpy__method method = { mpy__c_expect(runtime, callable), mpy__from_c(runtime, self) };
    mpy__args args = convert_arguments(runtime, count, keyword_count, values);
    mpy__obj result = mpy__method_call(runtime->vm, method, &args);
    show_changes(runtime, method.self);
    for (size_t i = 0; i < count + keyword_count; i++)
        show_changes(runtime, args.values[i]);
    return mpy__to_c(runtime, result);
}

static value call_function(mpy__c_runtime *runtime, value callable, size_t counts,
                           const value *values)
{
    return call(runtime, callable, 0, counts & UINT8_MAX, counts >> 8 & UINT8_MAX, values);
}

static value call_method(mpy__c_runtime *runtime, size_t count, size_t keyword_count,
                         const value *values)
{
    return call(runtime, values[0], values[1], count, keyword_count, values + 2);
}

/* The slot that makes an instance of one of the VM's classes. C may pass it no class for bytes. */
static value make(mpy__c_runtime *runtime, value class, size_t count, size_t keyword_count,
                  const value *values)
{
    if (!class)
        return mpy__to_c(runtime, mpy__bytes_new(runtime->vm, MPY__TEXT("")));
    return call(runtime, class, 0, count, keyword_count, values);
}

/* `record` is on C's stack. Its first word says that it is viper code, and its second where. */
static value make_function(mpy__c_runtime *runtime, const uintptr_t *record, uintptr_t context)
{
    enum { VIPER = 0x00040000 };
    if ((uint32_t)record[0] != VIPER)
        mpy__c_refuse(runtime, "a function made from bytecode");
    mpy__c_function *function = mpy__c_allocate(runtime, sizeof *function);
    *function =
        (mpy__c_function){ mpy__c_pointer(runtime->table[MPY__C_VIPER_CLASS]), context, record[1] };
    return (value)function;
}

/* Raising */

static void raise_if_any(mpy__c_runtime *runtime, value exception)
{
    if (exception != 0 && exception != MPY__NONE)
        mpy__throw(runtime->vm, mpy__exception_from(runtime->vm, mpy__from_c(runtime, exception)));
}

static void raise_message(mpy__c_runtime *runtime, value class, const char *message)
{
    mpy_vm *vm = runtime->vm;
    mpy__obj text = message ? mpy__str_decode_lossy(vm, mpy__text_of(message)) : MPY__NULL;
    mpy__obj made = mpy__call(vm, mpy__c_expect(runtime, class), message != NULL, &text);
    mpy__throw(vm, mpy__exception_from(vm, made));
}

/* Catching */

/* C gives it ten words, which leaves only one for a link in the VM's chain. */
typedef struct catch_buffer {
    struct handler *handler;
    value exception;
    uintptr_t registers[8]; /* For crossings.S. */
} catch_buffer;

typedef struct handler {
    mpy__catch_link link;
    const struct mpy__printing *printing; /* As in mpy__catch_point. */
    catch_buffer *buffer;
} handler;

__attribute__((noreturn, visibility("hidden"))) void mpy__c_jump(const catch_buffer *buffer);

/* No handler may see the stop of the script. */
static void unwind_to_handler(mpy_vm *vm, mpy__catch_link *link)
{
    const handler *self = (handler *)link;
    vm->catch = link->outer;
    vm->printing = self->printing;
    if (vm->stop != MPY_OK || !mpy__is_exception(link->exception))
        mpy__throw(vm, link->exception);
    self->buffer->exception = mpy__to_c(mpy__c_runtime_of(vm), link->exception);
    mpy__c_jump(self->buffer);
}

static unsigned push_catch(mpy__c_runtime *runtime, catch_buffer *buffer)
{
    mpy_vm *vm = runtime->vm;
    handler *self = buffer->handler = mpy__c_allocate(runtime, sizeof *self);
    *self = (handler){ { .outer = vm->catch, .jump = unwind_to_handler }, vm->printing, buffer };
    vm->catch = &self->link;
    return 0;
}

static void pop_catch(mpy__c_runtime *runtime)
{
    runtime->vm->catch = runtime->vm->catch->outer;
}

void mpy__c_provide_calls(mpy__c_runtime *runtime)
{
    MPY__C_PROVIDE(MPY__ENTRY_CALL_FUNCTION, call_function);
    MPY__C_PROVIDE(MPY__ENTRY_CALL_METHOD, call_method);
    MPY__C_PROVIDE(MPY__C_MAKE_ANY, make);
    MPY__C_PROVIDE(MPY__ENTRY_MAKE_FUNCTION, make_function);
    MPY__C_PROVIDE(MPY__ENTRY_RAISE, raise_if_any);
    MPY__C_PROVIDE(MPY__ENTRY_RAISE_MESSAGE, raise_message);
    MPY__C_PROVIDE(MPY__ENTRY_PUSH_CATCH, push_catch);
    MPY__C_PROVIDE(MPY__ENTRY_POP_CATCH, pop_catch);
}
