/* Binding the arguments of a call to the parameters of a Python function. */
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "vm/frame.h"
#include "vm/function/argument_errors.h"

typedef mpy__binding_call binding;

/* The arguments from `first` on, where `self`, if there is one, is number 0. */
static mpy__obj surplus(mpy_vm *vm, mpy__obj self, const mpy__args *args, size_t first)
{
    if (self != MPY__NULL && first == 0) {
        mpy__tuple *all = mpy__tuple_allocate(vm, args->count + 1);
        all->items[0] = self;
        for (size_t i = 0; i < args->count; i++)
            all->items[i + 1] = args->values[i];
        return MPY__OBJ(all);
    }
    first -= self != MPY__NULL;
    return first < args->count ? mpy__tuple_new(vm, args->count - first, args->values + first)
                               : MPY__OBJ(&mpy__empty_tuple);
}

/* Returns how many parameters it filled. */
static size_t bind_positional(const binding *b, mpy__obj self, const mpy__args *args)
{
    size_t offset = self != MPY__NULL;
    size_t given = offset + args->count;
    if (b->prelude->flags & MPY__SCOPE_VAR_POSITIONAL)
        b->values[b->named_count] = surplus(b->vm, self, args, b->positional_count);
    size_t filled = MPY__MIN(given, b->positional_count);
    for (size_t i = 0; i < b->named_count; i++)
        b->values[i] = i >= filled ? MPY__NULL : i < offset ? self : args->values[i - offset];
    return filled;
}

/* Returns false if there is no place for it. */
static bool bind_keyword(const binding *b, mpy__obj name, mpy__obj value, mpy__dict *others)
{
    const mpy__obj *names = b->function->code->parameter_names;
    /* The parameters that no keyword may match are named `*`. */
    for (size_t i = 0; i < b->named_count; i++)
        if (names[i] == name && name != mpy__str_of_ascii('*')) {
            if (b->values[i] != MPY__NULL)
                mpy__raise_repeated_argument(b, "argument", name);
            b->values[i] = value;
            return true;
        }
    if (!others)
        return false;
    size_t count = others->count;
    mpy__dict_set(b->vm, others, name, value);
    if (others->count == count)
        mpy__raise_repeated_argument(b, "keyword argument", name);
    return true;
}

/* MPY__NULL if the parameter has none. */
static mpy__obj default_of(const binding *b, size_t index)
{
    const mpy__function *function = b->function;
    if (index < b->positional_count) {
        size_t from_end = b->positional_count - index, count = function->defaults->count;
        return from_end <= count ? function->defaults->items[count - from_end] : MPY__NULL;
    }
    if (!function->keyword_defaults)
        return MPY__NULL;
    return mpy__dict_get(b->vm, function->keyword_defaults, function->code->parameter_names[index]);
}

static void bind_defaults(const binding *b, size_t filled)
{
    bool is_complete = true;
    for (size_t i = filled; i < b->named_count; i++)
        if (b->values[i] == MPY__NULL)
            is_complete &= (b->values[i] = default_of(b, i)) != MPY__NULL;
    if (!is_complete)
        mpy__raise_missing_arguments(b);
}

/* Returns the number of parameters, which are in `b->values`. */
static size_t bind(binding *b, mpy__obj self, const mpy__args *args)
{
    size_t filled = bind_positional(b, self, args);
    size_t count = b->named_count + !!(b->prelude->flags & MPY__SCOPE_VAR_POSITIONAL);
    mpy__dict *others = NULL;
    if (b->prelude->flags & MPY__SCOPE_VAR_KEYWORDS) {
        others = mpy__dict_new(b->vm, args->keyword_count);
        b->values[count++] = MPY__OBJ(others);
    }
    mpy__charge(b->vm, args->keyword_count * b->named_count / 64);
    for (size_t k = 0; k < args->keyword_count; k++) {
        mpy__obj name = args->keywords[k];
        name = mpy__is_qstr(name) ? name : mpy__name_of(b->vm, name);
        if (!bind_keyword(b, name, args->values[args->count + k], others))
            mpy__raise_unexpected_keyword(b, args, name);
    }
    size_t given = args->count + (self != MPY__NULL);
    if (given > filled && !(b->prelude->flags & MPY__SCOPE_VAR_POSITIONAL))
        mpy__raise_too_many_arguments(b, given);
    bind_defaults(b, filled);
    return count;
}

MPY__NOINLINE static mpy__frame *bind_and_push(mpy_vm *vm, const mpy__function *function,
                                               mpy__obj self, const mpy__args *args)
{
    mpy__code *code = function->code;
    if (!code->entry)
        mpy__translate(vm, code);
    mpy__obj few[24];
    binding b = { vm, function, &code->raw->prelude, .values = few };
    b.positional_count = b.prelude->positional_count - code->free_count;
    b.named_count = b.positional_count + b.prelude->keyword_only_count;
    if (b.named_count + 2 > MPY__COUNT(few))
        b.values = mpy__new_internal(vm, (b.named_count + 2) * sizeof *b.values);
    return mpy__frame_push_with(vm, function, MPY__NULL, b.values, bind(&b, self, args));
}

/* For a translated function with *args, no keyword-only parameters, and enough arguments. */
static mpy__frame *push_variadic(mpy_vm *vm, const mpy__function *function, mpy__obj self,
                                 const mpy__args *args, size_t positional_count)
{
    mpy__obj rest = surplus(vm, self, args, positional_count);
    bool takes_keywords = function->code->raw->prelude.flags & MPY__SCOPE_VAR_KEYWORDS;
    mpy__dict *keywords = takes_keywords ? mpy__dict_new(vm, 0) : NULL;
    self = positional_count != 0 ? self : MPY__NULL;
    mpy__frame *frame = mpy__frame_push_with(vm, function, self, args->values,
                                             positional_count - (self != MPY__NULL));
    frame->registers[positional_count] = rest;
    if (keywords)
        frame->registers[positional_count + 1] = MPY__OBJ(keywords);
    return frame;
}

mpy__frame *mpy__frame_call(mpy_vm *vm, const mpy__function *function, mpy__obj self,
                            const mpy__args *args)
{
    size_t count = args->count + (self != MPY__NULL);
    const mpy__prelude *prelude = &function->code->raw->prelude;
    size_t positional_count = prelude->positional_count - function->code->free_count;
    if (prelude->flags & MPY__SCOPE_VAR_POSITIONAL && function->code->entry &&
        args->keyword_count + prelude->keyword_only_count == 0 && count >= positional_count)
        return push_variadic(vm, function, self, args, positional_count);
    size_t missing = function->code->direct_count - count;
    const mpy__tuple *defaults = function->defaults;
    if (args->keyword_count != 0 || function->code->direct_count == MPY__NOT_DIRECT ||
        missing > defaults->count)
        return bind_and_push(vm, function, self, args);
    mpy__frame *frame = mpy__frame_push_with(vm, function, self, args->values, args->count);
    for (size_t i = defaults->count - missing; i < defaults->count; i++)
        frame->registers[count++] = ((const volatile mpy__obj *)defaults->items)[i];
    return frame;
}

/* By identity, because comparing with an odd key could run Python code. */
static mpy__obj keyword_default(const mpy__function *function, mpy__obj name)
{
    size_t position = 0;
    for (const mpy__dict_entry *entry;
         function->keyword_defaults &&
         (entry = mpy__dict_next(function->keyword_defaults, &position));)
        if (entry->key == name)
            return entry->value;
    return MPY__NULL;
}

/* The argument or default for a parameter that got no positional one, or MPY__NULL. */
MPY__INLINE mpy__obj value_by_name(mpy__frame *caller, const mpy__function *function, size_t index,
                                   const uint32_t *registers, mpy__keyword_call keywords,
                                   size_t *used)
{
    const mpy__code *code = function->code;
    mpy__obj name = code->parameter_names[index];
    for (size_t k = 0; k < keywords.count; k++)
        if (keywords.names[k] == name) {
            ++*used;
            return *mpy__register(caller, registers[k]);
        }
    size_t positional_count = code->raw->prelude.positional_count - code->free_count;
    if (index >= positional_count)
        return keyword_default(function, name);
    const mpy__tuple *defaults = function->defaults;
    size_t from_end = positional_count - index;
    return from_end <= defaults->count ? defaults->items[defaults->count - from_end] : MPY__NULL;
}

bool mpy__frame_try_call(mpy_vm *vm, const mpy__function *function, mpy__obj self,
                         const uint32_t *registers, size_t count, mpy__keyword_call keywords)
{
    enum { MAX_PARAMETERS = 16 };
    const mpy__code *code = function->code;
    const mpy__prelude *prelude = &code->raw->prelude;
    size_t positional_count = prelude->positional_count - code->free_count;
    size_t named_count = positional_count + prelude->keyword_only_count;
    size_t filled = self != MPY__NULL;
    if (!code->entry || prelude->flags & (MPY__SCOPE_VAR_POSITIONAL | MPY__SCOPE_VAR_KEYWORDS) ||
        filled + count > positional_count || named_count > MAX_PARAMETERS ||
        !mpy__has_room_for(vm, code))
        return false;
    mpy__frame *caller = vm->frame;
    mpy__frame *frame = (mpy__frame *)vm->frames_top;
    frame->registers[0] = self;
    for (size_t i = 0; i < count; i++)
        frame->registers[filled++] = *mpy__register(caller, registers[i]);
    size_t used = 0;
    for (; filled < named_count; filled++) {
        frame->registers[filled] =
            value_by_name(caller, function, filled, registers + count, keywords, &used);
        if (frame->registers[filled] == MPY__NULL)
            return false;
    }
    if (used != keywords.count)
        return false;
    mpy__frame_push(vm, function)->pc = code->entry;
    return true;
}
