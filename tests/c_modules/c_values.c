/* Functions on numbers, text, buffers and containers, and calls back into Python. */
#include "runtime.h"

obj kept;

FUNCTION(same, 1, obj value)
{
    return value;
}

FUNCTION(identical, 2, obj one, obj other)
{
    return BOOL(one == other);
}

FUNCTION(keep, 1, obj value)
{
    obj previous = kept ? kept : NONE;
    kept = value;
    return previous;
}

FUNCTION(kept_length, 0, void)
{
    return SMALL(((list_object *)kept)->count);
}

FUNCTION(classify, 1, obj value)
{
    const void *tuple = *(void **)new_tuple(0, NULL);
    return TUPLE((obj)type_of(value), BOOL(is_exactly(value, &mp_type_list)),
                 BOOL(is_exactly(value, tuple)), BOOL(is_true(value)));
}

FUNCTION(scale, 3, obj number, obj single, obj wide)
{
    return TUPLE(new_int(to_int(number) * 2), from_float(to_float(single) / 2),
                 from_double(to_double(wide) * 2));
}

FUNCTION(operate, 3, obj op, obj left, obj right)
{
    return right == NONE ? unary_op((int)to_int(op), left)
                         : binary_op((int)to_int(op), left, right);
}

/* Text and buffers */

FUNCTION(describe_buffer, 2, obj value, obj flags)
{
    buffer data;
    if (!get_buffer(value, &data, (int)to_int(flags)))
        return NONE;
    return TUPLE(new_bytes(data.bytes, data.size), SMALL(data.typecode));
}

FUNCTION(up_to_nul, 1, obj text)
{
    buffer data, again;
    get_buffer(text, &data, 5);
    get_buffer(text, &again, 5);
    size_t size = 0;
    while (((volatile char *)data.bytes)[size])
        size++;
    return TUPLE(new_str(data.bytes, size), BOOL(data.bytes == again.bytes));
}

FUNCTION(reverse_elements, 1, obj array)
{
    buffer data;
    get_buffer(array, &data, 7);
    char code = (char)data.typecode;
    size_t count = data.size / item_size('@', code, NULL);
    for (size_t i = 0, j = count - 1; i < count / 2; i++, j--) {
        obj first = load_element(code, data.bytes, i);
        store_element(code, data.bytes, i, load_element(code, data.bytes, j));
        store_element(code, data.bytes, j, first);
    }
    return array;
}

FUNCTION(grow, 1, obj size)
{
    char *bytes = allocate(3);
    __builtin_memcpy(bytes, "ab", 2);
    bytes = reallocate(bytes, (size_t)to_int(size), true);
    return bytes ? bytearray_over(4, bytes) : NONE;
}

FUNCTION(print_formats, 0, void)
{
    int count = print_to(standard_output, "%d|%5d|%-5d|%05d|%+d|%u|%x|%X|%ld|%c|%%\n", -1, 2, 3, -4,
                         5, 4000000000U, 255, 255, (long)1 << 40, 'z');
    print_to(standard_output, "%s|%6s|%-6s|%.2s|%.*s|%q|%b|%b\n", "a", "b", "c", "def", 1, "gh",
             (size_t)MP_QSTR_keep, 1, 0);
    print_to(standard_output, "%.1f %8.3f %.2e %g %d %g %g %g %g %g %g %d\n", 0.5, -2.25, 12345.0,
             0.25, 1, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 2);
    return SMALL(count);
}

/* Containers */

FUNCTION(halves, 2, obj count, obj as_tuple)
{
    size_t size = (size_t)to_int(count);
    obj made = is_true(as_tuple) ? new_tuple(size, NULL) : new_list(size, NULL);
    obj *items = is_true(as_tuple) ? ((tuple_object *)made)->items : ((list_object *)made)->items;
    for (size_t i = 0; i < size; i++)
        items[i] = from_double((double)i / 2);
    return made;
}

FUNCTION(deep_sum, 1, obj value)
{
    bool is_list = is_exactly(value, &mp_type_list);
    if (!is_list && !is_exactly(value, *(void **)new_tuple(0, NULL)))
        return value;
    const list_object *list = (list_object *)value;
    const tuple_object *tuple = (tuple_object *)value;
    double sum = 0;
    for (size_t i = 0; i < (is_list ? list->count : tuple->count); i++)
        sum += to_double(deep_sum(is_list ? list->items[i] : tuple->items[i]));
    return from_double(sum);
}

/* Takes the first item out and puts the last in its place. Then it calls `after`. */
FUNCTION(take_first, 2, obj value, obj after)
{
    list_object *list = (list_object *)value;
    obj first = list->items[0];
    list->items[0] = list->items[--list->count];
    list->items[list->count] = 0;
    call_function(after, 1, &value);
    return TUPLE(first, SMALL(list->count));
}

FUNCTION(append_squares, 2, obj list, obj count)
{
    for (intptr_t i = 0; i < to_int(count); i++) {
        list_append(list, SMALL(i));
        obj last = subscript(list, SMALL(-1), SENTINEL);
        subscript(list, SMALL(-1), new_int(to_int(last) * i));
    }
    return TUPLE(SMALL(((list_object *)list)->count), ((list_object *)list)->items[0]);
}

FUNCTION(invert, 1, obj dict)
{
    const map *source = &((dict_object *)dict)->map;
    obj made = new_dict(0);
    for (size_t i = 0; i < source->capacity; i++)
        if (source->pairs[2 * i] != 0 && source->pairs[2 * i] != SENTINEL)
            store_map(made, source->pairs[2 * i + 1], source->pairs[2 * i]);
    return TUPLE(made, SMALL(((dict_object *)made)->map.flags_and_count >> 3));
}

FUNCTION(drain, 1, obj iterable)
{
    obj room[4], list = new_list(0, NULL);
    get_iter(iterable, room);
    for (obj item; (item = iter_next(room));)
        list_append(list, item);
    return list;
}

/* Arguments, calls and exceptions */

VARIADIC(count_arguments, 1, 20, 0)
{
    return TUPLE(SMALL(count), args[count - 1]);
}

VARIADIC(configure, 0, 0xFFFF, 1)
{
    const parameter parameters[] = { { MP_QSTR_size, 0x102, 0 },
                                     { MP_QSTR_label, 0x003, NONE },
                                     { MP_QSTR_loud, 0x201, 0 } };
    uintptr_t words[3];
    parse_with_map(count, args, keywords, 3, parameters, words);
    return TUPLE(new_int((intptr_t)words[0]), words[1], BOOL((uint8_t)words[2]));
}

static obj raw(obj self, size_t count, size_t keyword_count, const obj *args)
{
    return new_tuple(count + 2 * keyword_count, args);
}

FUNCTION(sort_down, 1, obj list)
{
    obj values[] = { 0, 0, QSTR(MP_QSTR_reverse), BOOL(true) };
    load_method(list, MP_QSTR_sort, values);
    call_method(0, 1, values);
    return ((list_object *)list)->items[0];
}

FUNCTION(tag, 1, obj target)
{
    obj found[2];
    find_method(target, MP_QSTR_tag, found);
    obj pi = load_attr(import_name(MP_QSTR_math, NONE, SMALL(0)), MP_QSTR_pi);
    store_attr(target, MP_QSTR_tag, found[0] ? 0 : pi);
    return BOOL(found[0]);
}

FUNCTION(fail, 0, void)
{
    raise_message(MP_QSTR_ValueError, "from C");
    return NONE;
}

/* Gives the result or the exception, but raises again what is not an Exception. */
FUNCTION(guard, 1, obj action)
{
    enum { MATCHES = 8 };
    volatile obj catcher[11] = { [10] = SMALL(7) };
    if (push_catch((void *)catcher) == 0) {
        obj result = call_function(action, 0, NULL);
        pop_catch();
        return result;
    }
    if (!is_true(binary_op(MATCHES, catcher[1], (obj)&mp_type_Exception)))
        raise_object(catcher[1]);
    return TUPLE(catcher[1], catcher[10]);
}

FUNCTION(use_entry_of_compiled_python, 0, void)
{
    return ENTRY(48, obj, void)();
}

MODULE
{
    store_global(MP_QSTR_same, same_object);
    store_global(MP_QSTR_identical, identical_object);
    store_global(MP_QSTR_keep, keep_object);
    store_global(MP_QSTR_kept_length, kept_length_object);
    store_global(MP_QSTR_classify, classify_object);
    store_global(MP_QSTR_scale, scale_object);
    store_global(MP_QSTR_operate, operate_object);
    store_global(MP_QSTR_describe_buffer, describe_buffer_object);
    store_global(MP_QSTR_up_to_nul, up_to_nul_object);
    store_global(MP_QSTR_reverse_elements, reverse_elements_object);
    store_global(MP_QSTR_grow, grow_object);
    store_global(MP_QSTR_print_formats, print_formats_object);
    store_global(MP_QSTR_halves, halves_object);
    store_global(MP_QSTR_deep_sum, deep_sum_object);
    store_global(MP_QSTR_take_first, take_first_object);
    store_global(MP_QSTR_append_squares, append_squares_object);
    store_global(MP_QSTR_invert, invert_object);
    store_global(MP_QSTR_drain, drain_object);
    store_global(MP_QSTR_count_arguments, count_arguments_object);
    store_global(MP_QSTR_configure, configure_object);
    store_global(MP_QSTR_sort_down, sort_down_object);
    store_global(MP_QSTR_tag, tag_object);
    store_global(MP_QSTR_fail, fail_object);
    store_global(MP_QSTR_guard, guard_object);
    store_global(MP_QSTR_use_entry_of_compiled_python, use_entry_of_compiled_python_object);
    store_global(MP_QSTR_raw,
                 make_function((uintptr_t[]){ 0x40000, (uintptr_t)raw, 0 }, context, 0));
    store_global(MP_QSTR_NAME, QSTR(MP_QSTR_zebra));
}
