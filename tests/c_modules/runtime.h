/*
 * What a module for x64 sees of its runtime, as far as these tests need it. It shares nothing with
 * the library's headers, and the modules that are built on it also run on MicroPython.
 */
#pragma once

#include "config.h" /* From mpyld --preprocess. */

#include <stdbool.h>
#include <stddef.h>

typedef uintptr_t obj;

extern const uintptr_t mp_fun_table[];
#define ENTRY(number, result, ...) ((result(*)(__VA_ARGS__))mp_fun_table[number])

#define NONE mp_fun_table[0]
#define BOOL(truth) mp_fun_table[(truth) ? 2 : 1]
#define SMALL(number) ((obj)(number) << 1 | 1)
#define QSTR(qstr) ((obj)(qstr) << 3 | 2)
enum { SENTINEL = 4 };

/* Objects */

typedef struct class_object {
    const void *class;
    uint16_t flags, name;
    uint8_t slot_numbers[12];
    const void *slots[11];
} class_object;

enum { MAKE, PRINT, CALL, UNARY, BINARY, ATTR, SUBSCRIPT, ITER, BUFFER, PROTOCOL, PARENT, MEMBERS };

typedef struct {
    const void *class;
    size_t count;
    obj items[];
} tuple_object;

typedef struct {
    const void *class;
    size_t capacity, count;
    obj *items;
} list_object;

typedef struct {
    size_t flags_and_count, capacity;
    obj *pairs;
} map;

typedef struct {
    const void *class;
    map map;
} dict_object;

typedef struct {
    void *bytes;
    size_t size;
    int typecode;
} buffer;

typedef struct {
    intptr_t (*read)(obj, void *, size_t, int *);
    intptr_t (*write)(obj, const void *, size_t, int *);
    intptr_t (*control)(obj, size_t, void *, int *);
    uintptr_t is_text;
} stream;

typedef struct {
    uint16_t name, flags;
    uintptr_t default_value;
} parameter;

extern const class_object mp_type_type, mp_type_str, mp_type_list, mp_type_dict, mp_type_Exception,
    mp_type_fun_builtin_0, mp_type_fun_builtin_1, mp_type_fun_builtin_2, mp_type_fun_builtin_3,
    mp_type_fun_builtin_var;
extern const char mp_stream_read_obj[], mp_stream_readinto_obj[], mp_stream_write_obj[],
    mp_stream_unbuffered_readline_obj[];

/* Each defines `name_object`, and then starts the function. */
#define FUNCTION(name, count, ...)                                                     \
    static obj name(__VA_ARGS__);                                                      \
    static const void *const name##_object[] = { &mp_type_fun_builtin_##count, name }; \
    static obj name(__VA_ARGS__)
#define VARIADIC(name, least, most, takes_keywords)                                              \
    static obj name(size_t count, const obj *args, const map *keywords);                         \
    static const void *const name##_object[] = {                                                 \
        &mp_type_fun_builtin_var, (void *)((least) << 17 | (most) << 1 | (takes_keywords)), name \
    };                                                                                           \
    static obj name(size_t count, const obj *args, const map *keywords)

static inline bool is_exactly(obj value, const void *class)
{
    return value % 4 == 0 && *(const void **)value == class;
}

static inline const void *slot_of(const class_object *class, int slot)
{
    return class->slot_numbers[slot] ? class->slots[class->slot_numbers[slot] - 1] : NULL;
}

static inline void set_slot(class_object *class, int slot, const void *value)
{
    int used = 0;
    for (int i = 0; i < 12; i++)
        used += class->slot_numbers[i] != 0;
    class->slots[used] = value;
    class->slot_numbers[slot] = (uint8_t)(used + 1);
}

/* Entries */

#define to_int(value) ENTRY(3, intptr_t, obj, int)(value, 2)
#define new_int(number) ENTRY(4, obj, intptr_t, int)(number, 2)
#define swap_globals ENTRY(5, obj, obj)
#define load_global ENTRY(7, obj, size_t)
#define load_attr ENTRY(9, obj, obj, size_t)
#define load_method ENTRY(10, void, obj, size_t, obj *)
#define store_global(name, value) ENTRY(13, void, size_t, obj)(name, (obj)(value))
#define store_attr ENTRY(14, void, obj, size_t, obj)
#define subscript ENTRY(15, obj, obj, obj, obj)
#define is_true ENTRY(16, bool, obj)
#define unary_op ENTRY(17, obj, int, obj)
#define binary_op ENTRY(18, obj, int, obj, obj)
#define new_tuple ENTRY(19, obj, size_t, const obj *)
#define new_list ENTRY(20, obj, size_t, const obj *)
#define new_dict ENTRY(21, obj, size_t)
#define list_append ENTRY(24, obj, obj, obj)
#define store_map ENTRY(25, obj, obj, obj, obj)
#define make_function ENTRY(26, obj, const void *, const void *, const obj *)
#define call_function ENTRY(27, obj, obj, size_t, const obj *)
#define call_method ENTRY(28, obj, size_t, size_t, const obj *)
#define get_iter ENTRY(30, obj, obj, obj *)
#define iter_next ENTRY(31, obj, obj *)
#define push_catch ((unsigned (*)(void *))mp_fun_table[32])
#define pop_catch ENTRY(33, void, void)
#define raise_object ENTRY(34, void, obj)
#define import_name ENTRY(35, obj, size_t, obj, obj)
#define check_arguments ENTRY(44, void, size_t, size_t, uint32_t)
#define reallocate ENTRY(52, void *, void *, size_t, bool)
#define allocate(size) reallocate(NULL, size, false)
#define print_to ENTRY(53, int, const void *, const char *, ...)
#define raise_message(name, text) ENTRY(55, void, obj, const char *)(load_global(name), text)
#define type_of ENTRY(56, const class_object *, obj)
#define new_str ENTRY(57, obj, const char *, size_t)
#define new_bytes ENTRY(58, obj, const void *, size_t)
#define bytearray_over ENTRY(59, obj, size_t, void *)
#define from_float ENTRY(60, obj, float)
#define from_double ENTRY(61, obj, double)
#define to_float ENTRY(62, float, obj)
#define to_double ENTRY(63, double, obj)
#define find_method ENTRY(64, void, obj, size_t, obj *)
#define get_buffer ENTRY(65, bool, obj, buffer *, int)
#define get_stream ENTRY(66, const stream *, obj, int)
#define parse_with_map \
    ENTRY(67, void, size_t, const obj *, const map *, size_t, const parameter *, uintptr_t *)
#define parse_with_pairs \
    ENTRY(68, void, size_t, size_t, const obj *, size_t, const parameter *, uintptr_t *)
#define item_size ENTRY(69, size_t, char, char, size_t *)
#define load_element ENTRY(70, obj, char, void *, size_t)
#define store_element ENTRY(71, void, char, void *, size_t, obj)
#define standard_output ((const void *)mp_fun_table[72])

#define TUPLE(...) new_tuple(sizeof((obj[]){ __VA_ARGS__ }) / sizeof(obj), (obj[]){ __VA_ARGS__ })

/* Starts the function that defines the module's names, while its globals are the current ones. */
#define MODULE                                       \
    static void define_names(const obj *context);    \
    obj mpy_init(const obj *const *function)         \
    {                                                \
        obj previous = swap_globals(function[1][1]); \
        define_names(function[1]);                   \
        swap_globals(previous);                      \
        return NONE;                                 \
    }                                                \
    static void define_names(const obj *context)
