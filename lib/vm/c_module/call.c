/* Calls from the VM into C, and the functions that C defines. */
#include "object/class/class.h"
#include "vm/c_module/runtime.h"

/* Entering C */

typedef struct job {
    mpy__c_runtime *runtime;
    mpy__c_body *body;
    const void *subject;
    const mpy__args *args;
    mpy__obj result;
} job;

static void run_body(MPY__UNUSED mpy_vm *vm, void *context)
{
    job *self = context;
    self->result = self->body(self->runtime, self->subject, self->args);
}

static void settle(MPY__UNUSED mpy_vm *vm, void *context)
{
    mpy__c_runtime *runtime = context;
    mpy__c_settle_loans(runtime, runtime->call);
}

/* What C did to a list stands even if it then raised. */
mpy__obj mpy__c_enter(mpy_vm *vm, mpy__c_body *body, const void *subject, const mpy__args *args)
{
    mpy__c_runtime *runtime = mpy__c_runtime_of(vm);
    mpy__check_stack(vm);
    mpy__charge(vm, 1);
    mpy__c_call call = { .outer = runtime->call, .number = ++runtime->call_count };
    job work = { runtime, body, subject, args, MPY__NULL };
    runtime->call = &call;
    mpy__obj raised = mpy__protect(vm, run_body, &work);
    mpy__obj raised_later =
        call.loans && vm->stop == MPY_OK ? mpy__protect(vm, settle, runtime) : MPY__NULL;
    runtime->call = call.outer;
    if (raised || raised_later)
        mpy__throw(vm, raised_later ? raised_later : raised);
    return work.result;
}

/* A sanitizer that checks the type of a function would read in front of the module's code. */
__attribute__((no_sanitize("undefined"))) uintptr_t mpy__c_invoke(mpy__c_runtime *runtime,
                                                                  uintptr_t code, uintptr_t first,
                                                                  uintptr_t second, uintptr_t third,
                                                                  uintptr_t fourth)
{
    typedef uintptr_t any_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t);
    const mpy__c_module *module = mpy__c_module_at(runtime, code);
    if (module && module != runtime->call->module) {
        runtime->call->module = module;
        runtime->crossing++;
        mpy__c_synchronise_held(runtime, module->bss, module->bss_size + 1);
    }
    return ((any_function *)mpy__c_pointer(code))(first, second, third, fourth);
}

/* Arguments */

enum { FEW_VALUES = 8 };

/* The positional values, and then a name and a value for each keyword. */
static mpy__c_value *convert_arguments(mpy__c_runtime *runtime, const mpy__args *args,
                                       const mpy__type *owner, mpy__c_value few[FEW_VALUES])
{
    size_t size = args->count + 2 * args->keyword_count;
    mpy__c_value *values = size <= FEW_VALUES ? few : mpy__c_allocate(runtime, size * sizeof *few);
    for (size_t i = 0; i < args->count; i++)
        values[i] = owner && i == 0 ? mpy__c_self(runtime, args->values[0], owner)
                                    : mpy__to_c(runtime, args->values[i]);
    for (size_t i = 0; i < args->keyword_count; i++) {
        values[args->count + 2 * i] = mpy__to_c(runtime, args->keywords[i]);
        values[args->count + 2 * i + 1] = mpy__to_c(runtime, args->values[args->count + i]);
    }
    return values;
}

mpy__c_value mpy__c_invoke_with(mpy__c_runtime *runtime, uintptr_t code, uintptr_t first,
                                const mpy__args *args)
{
    mpy__c_value few[FEW_VALUES];
    const mpy__c_value *values = convert_arguments(runtime, args, NULL, few);
    return mpy__c_invoke(runtime, code, first, args->count, args->keyword_count, (uintptr_t)values);
}

/* Functions */

/* The entry of the table that is its class, or 0 for what is no function. */
static unsigned kind_of(const mpy__c_runtime *runtime, mpy__c_value value)
{
    uintptr_t class = (uintptr_t)mpy__c_class_of(value);
    for (unsigned entry = MPY__ENTRY_FUNCTION_0_CLASS; entry <= MPY__ENTRY_FUNCTION_VAR_CLASS;
         entry++)
        if (class == runtime->table[entry])
            return entry;
    return class == runtime->table[MPY__C_VIPER_CLASS] ? MPY__C_VIPER_CLASS : 0;
}

bool mpy__c_is_function(const mpy__c_runtime *runtime, mpy__c_value value)
{
    return value != 0 && mpy__is_pointer(value) && kind_of(runtime, value) != 0;
}

static mpy__c_value call_fixed(mpy__c_runtime *runtime, const mpy__c_wrapper *self, size_t count,
                               const mpy__args *args)
{
    const mpy__c_function *function = mpy__c_pointer(self->value);
    mpy__check_args(runtime->vm, args, count, count);
    mpy__c_value values[FEW_VALUES] = { 0 };
    convert_arguments(runtime, args, self->owner, values);
    return mpy__c_invoke(runtime, function->code_or_signature, values[0], values[1], values[2], 0);
}

static mpy__c_value call_variable(mpy__c_runtime *runtime, const mpy__c_wrapper *self,
                                  const mpy__args *args)
{
    const mpy__c_function *function = mpy__c_pointer(self->value);
    mpy__c_check_signature(runtime, args->count, args->keyword_count,
                           (uint32_t)function->code_or_signature);
    mpy__c_value few[FEW_VALUES];
    mpy__c_value *values = convert_arguments(runtime, args, self->owner, few);
    mpy__c_map keywords = mpy__c_map_over(values + args->count, args->keyword_count);
    return mpy__c_invoke(runtime, function->code, args->count, (uintptr_t)values,
                         (uintptr_t)&keywords, 0);
}

static mpy__obj run_function(mpy__c_runtime *runtime, const void *subject, const mpy__args *args)
{
    const mpy__c_wrapper *self = subject;
    const mpy__c_function *function = mpy__c_pointer(self->value);
    unsigned kind = kind_of(runtime, self->value);
    mpy__c_value result = kind == MPY__C_VIPER_CLASS
                              ? mpy__c_invoke_with(runtime, function->code, self->value, args)
                          : kind == MPY__ENTRY_FUNCTION_VAR_CLASS
                              ? call_variable(runtime, self, args)
                              : call_fixed(runtime, self, kind - MPY__ENTRY_FUNCTION_0_CLASS, args);
    return mpy__c_expect(runtime, result);
}

static mpy__obj function_call(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    return mpy__c_enter(vm, run_function, mpy__pointer(self), args);
}

/* A function of C's has no name of its own. */
static void function_print(MPY__UNUSED mpy_vm *vm, MPY__UNUSED mpy__obj self,
                           MPY__UNUSED mpy__print_style style, mpy__writer *out)
{
    mpy__write_string(out, "<function>");
}

const mpy__type mpy__type_c_function = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_function,
    .flags = MPY__TYPE_BINDS,
    .call = function_call,
    .print = function_print,
};

mpy__obj mpy__c_function_new(mpy_vm *vm, mpy__c_value function, const mpy__type *owner)
{
    mpy__c_wrapper *self = mpy__new(vm, sizeof *self);
    *self = (mpy__c_wrapper){ &mpy__type_c_function, function, owner };
    return MPY__OBJ(self);
}
