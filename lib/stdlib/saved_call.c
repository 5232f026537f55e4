/* The arguments of a call, kept for making it later. */
#include "stdlib/saved_call.h"

mpy__saved_call mpy__save_call(mpy_vm *vm, const mpy__args *args, size_t skipped)
{
    mpy__charge_items(vm, args->count);
    mpy__obj positional = mpy__tuple_new(vm, args->count - skipped, args->values + skipped);
    mpy__dict *keywords = mpy__dict_new(vm, args->keyword_count);
    mpy__dict_add_keywords(vm, keywords, args);
    return (mpy__saved_call){ mpy__pointer(positional), keywords };
}

mpy__args mpy__args_of(mpy_vm *vm, mpy__items positional, const mpy__dict *keywords)
{
    size_t count = keywords->count;
    mpy__charge(vm, positional.count / 8 + count);
    if (count == 0)
        return (mpy__args){ .count = positional.count, .values = positional.values };
    mpy__obj *values = mpy__new(vm, (positional.count + 2 * count) * sizeof *values);
    mpy__obj *names = values + positional.count + count;
    mpy__items_copy(values, positional.values, positional.count);
    for (size_t i = 0, position = 0; i < count; i++) {
        const mpy__dict_entry *entry = mpy__dict_next(keywords, &position);
        if (!mpy__is_str(entry->key))
            mpy__raise(vm, &mpy__type_TypeError, "keywords must be strings");
        values[positional.count + i] = entry->value;
        names[i] = mpy__name_of(vm, entry->key);
    }
    return (mpy__args){ positional.count, values, count, names };
}

void mpy__saved_call_print(mpy_vm *vm, mpy__saved_call call, const char *separator,
                           mpy__writer *out)
{
    for (size_t i = 0; i < call.positional->count; i++, separator = ", ") {
        mpy__write_string(out, separator);
        mpy__print(vm, call.positional->items[i], MPY__PRINT_REPR, out);
    }
    size_t position = 0;
    for (const mpy__dict_entry *next; (next = mpy__dict_next(call.keywords, &position));
         separator = ", ") {
        mpy__dict_entry entry = *next;
        mpy__write_string(out, separator);
        mpy__print(vm, entry.key, MPY__PRINT_STR, out);
        mpy__write_byte(out, '=');
        mpy__print(vm, entry.value, MPY__PRINT_REPR, out);
    }
}
