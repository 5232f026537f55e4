/* The function table: what machine code calls for all that it cannot do by itself. */
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/container/set.h"
#include "object/number/int.h"
#include "vm/generator/generator.h"
#include "vm/import/import.h"
#include "vm/native/runtime.h"
#include "vm/slow_paths.h"

_Static_assert(sizeof(mpy__cursor) == MPY__NATIVE_ITERATOR_SLOTS * sizeof(mpy__obj),
               "a cursor fills the slots of an iterator");

/* Raw words */

uintptr_t mpy__native_unbox(mpy_vm *vm, mpy__obj value, uintptr_t type)
{
    mpy__view view;
    type &= MPY__VIPER_TYPE_MASK;
    if (type == MPY__VIPER_OBJECT)
        return value;
    if (type == MPY__VIPER_BOOL)
        return mpy__is_true(vm, value);
    if (mpy__is_small(value))
        return (uintptr_t)mpy__small_value(value);
    if (type >= MPY__VIPER_PTR && mpy__try_view(vm, value, &view))
        return (uintptr_t)view.bytes;
    if (!mpy__is_int(value))
        mpy__raise(vm, &mpy__type_TypeError, "can't convert %s to int",
                   mpy__type_name_of(vm, value));
    return mpy__int_low_bits(value);
}

mpy__obj mpy__native_box(mpy_vm *vm, uintptr_t word, uintptr_t type)
{
    switch (type & MPY__VIPER_TYPE_MASK) {
    case MPY__VIPER_OBJECT:
        return word;
    case MPY__VIPER_BOOL:
        return mpy__bool(word != 0);
    case MPY__VIPER_INT:
        return mpy__int_new(vm, (int64_t)word);
    default:
        return mpy__int_from_unsigned(vm, word);
    }
}

static void check_divisor(mpy_vm *vm, int64_t divisor)
{
    if (divisor == 0)
        mpy__raise(vm, &mpy__type_ZeroDivisionError, "division by zero");
}

/* Dividing the least word by -1 would trap. It wraps, as all viper arithmetic does. */
static int64_t floor_divide(mpy_vm *vm, int64_t left, int64_t right)
{
    check_divisor(vm, right);
    if (right == -1)
        return (int64_t)(0 - (uint64_t)left);
    return left / right - (left % right != 0 && (left < 0) != (right < 0));
}

static int64_t modulo(mpy_vm *vm, int64_t left, int64_t right)
{
    check_divisor(vm, right);
    int64_t remainder = right == -1 ? 0 : left % right;
    return remainder != 0 && (remainder < 0) != (right < 0) ? remainder + right : remainder;
}

/* Variables and attributes */

/* Replaces the index of a name by the name. */
static void intern_name(mpy_vm *vm, void *word)
{
    *(mpy__obj *)word = mpy__loaded_name(vm, vm->frame->function->code->loaded, *(mpy__obj *)word);
}

static mpy__obj name_of(mpy_vm *vm, size_t qstr)
{
    mpy__loaded_module *loaded = vm->frame->function->code->loaded;
    if (MPY__LIKELY(mpy__is_qstr(loaded->strings[qstr])))
        return loaded->strings[qstr];
    mpy__obj word = qstr;
    mpy__ignore_heap_lock(vm, intern_name, &word);
    return word;
}

static mpy__dict *globals_of(const mpy_vm *vm)
{
    return vm->frame->function->globals;
}

/* Globals follow the frame, so they are always current, and there are never any to restore. */
static uintptr_t swap_globals(void)
{
    return 0;
}

static mpy__obj load_name(mpy_vm *vm, size_t qstr)
{
    return mpy__find_variable(vm, vm->frame->names, globals_of(vm), name_of(vm, qstr));
}

static mpy__obj load_global(mpy_vm *vm, size_t qstr)
{
    return mpy__find_variable(vm, NULL, globals_of(vm), name_of(vm, qstr));
}

static mpy__obj load_build_class(mpy_vm *vm)
{
    return mpy__find_variable(vm, NULL, globals_of(vm), MPY_QSTR___build_class__);
}

static void store_name(mpy_vm *vm, size_t qstr, mpy__obj value)
{
    mpy__store_variable(vm, vm->frame->names, name_of(vm, qstr), value);
}

static void store_global(mpy_vm *vm, size_t qstr, mpy__obj value)
{
    mpy__store_variable(vm, globals_of(vm), name_of(vm, qstr), value);
}

static void delete_name(mpy_vm *vm, size_t qstr)
{
    mpy__delete_variable(vm, vm->frame->names, name_of(vm, qstr));
}

static void delete_global(mpy_vm *vm, size_t qstr)
{
    mpy__delete_variable(vm, globals_of(vm), name_of(vm, qstr));
}

static mpy__obj load_attr(mpy_vm *vm, mpy__obj object, size_t qstr)
{
    return mpy__get_attr(vm, object, name_of(vm, qstr));
}

static void store_attr(mpy_vm *vm, mpy__obj object, size_t qstr, mpy__obj value)
{
    mpy__set_attr(vm, object, name_of(vm, qstr), value);
}

static void put_method(mpy__obj *slots, mpy__method method)
{
    slots[0] = method.function;
    slots[1] = method.self;
}

static void load_method(mpy_vm *vm, mpy__obj object, size_t qstr, mpy__obj *slots)
{
    put_method(slots, mpy__get_method(vm, object, name_of(vm, qstr)));
}

static void load_super_method(mpy_vm *vm, size_t qstr, mpy__obj *slots)
{
    put_method(slots, mpy__super_method(vm, slots[1], slots[2], name_of(vm, qstr)));
}

static mpy__obj import_name(mpy_vm *vm, size_t qstr, mpy__obj from_list, mpy__obj level)
{
    return mpy__import_name(vm, name_of(vm, qstr), from_list, level);
}

static mpy__obj import_from(mpy_vm *vm, mpy__obj module, size_t qstr)
{
    return mpy__import_from(vm, module, name_of(vm, qstr));
}

/* Containers */

static bool is_true(mpy_vm *vm, mpy__obj value)
{
    return mpy__is_true(vm, value);
}

static mpy__obj subscript(mpy_vm *vm, mpy__obj container, mpy__obj key, mpy__obj value)
{
    if (value == MPY__NATIVE_SUBSCRIPT_LOAD)
        return mpy__get_item(vm, container, key);
    mpy__set_item(vm, container, key, value);
    return MPY__NONE;
}

static void list_append(mpy_vm *vm, mpy__list *list, mpy__obj item)
{
    mpy__list_append(vm, list, item);
}

static mpy__dict *store_map(mpy_vm *vm, mpy__dict *dict, mpy__obj key, mpy__obj value)
{
    mpy__dict_set(vm, dict, key, value);
    return dict;
}

static mpy__obj get_iter(mpy_vm *vm, mpy__obj iterable, mpy__cursor *cursor)
{
    if (!cursor)
        return mpy__iter(vm, iterable);
    *cursor = mpy__cursor_start(vm, iterable);
    return MPY__NULL;
}

/* Functions and calls */

static mpy__code *child_code(mpy_vm *vm, size_t number, uint32_t free_count)
{
    const mpy__code *parent = vm->frame->function->code;
    mpy__native_child *child = &parent->native->children[number];
    mpy__code **code = free_count != 0 ? &child->closure : &child->plain;
    if (!*code)
        MPY__STORE(vm, *code,
                   mpy__code_new(vm, parent->loaded, &parent->raw->children[number], free_count));
    return *code;
}

static mpy__obj make_function(mpy_vm *vm, size_t number, MPY__UNUSED const void *context,
                              const mpy__obj *defaults)
{
    return mpy__function_new(vm, child_code(vm, number, 0), globals_of(vm), defaults, NULL);
}

/* Only now does it turn out that the function just made has free variables. */
static mpy__obj make_closure(mpy_vm *vm, const mpy__function *plain, size_t count,
                             const mpy__obj *cells)
{
    size_t number = (size_t)(plain->code->raw - vm->frame->function->code->raw->children);
    const mpy__obj defaults[] = { MPY__OBJ(plain->defaults), MPY__OBJ(plain->keyword_defaults) };
    return mpy__function_new(vm, child_code(vm, number, (uint32_t)count), plain->globals, defaults,
                             cells);
}

/* After the positional values, `slots` has pairs of a name and a value. */
static mpy__obj call_with_keywords(mpy_vm *vm, mpy__obj callable, size_t count,
                                   size_t keyword_count, const mpy__obj *slots)
{
    mpy__obj values[count + 2 * keyword_count]; /* No more than the caller's own frame has. */
    mpy__obj *names = values + count + keyword_count;
    memcpy(values, slots, count * sizeof *values);
    for (size_t i = 0; i < keyword_count; i++) {
        names[i] = mpy__name_of(vm, slots[count + 2 * i]);
        values[count + i] = slots[count + 2 * i + 1];
    }
    return mpy__call_with(vm, callable, &(mpy__args){ count, values, keyword_count, names });
}

static mpy__obj call(mpy_vm *vm, mpy__obj callable, size_t count, size_t keyword_count,
                     const mpy__obj *slots)
{
    if (keyword_count != 0)
        return call_with_keywords(vm, callable, count, keyword_count, slots);
    return mpy__call(vm, callable, count, slots);
}

/* Without arguments, `slots` is whatever the register held. */
static mpy__obj call_function(mpy_vm *vm, mpy__obj callable, size_t counts, const mpy__obj *slots)
{
    return call(vm, callable, counts & UINT8_MAX, counts >> 8, counts != 0 ? slots : &callable);
}

static mpy__obj call_method(mpy_vm *vm, size_t count, size_t keyword_count, const mpy__obj *slots)
{
    bool has_self = slots[1] != MPY__NULL;
    return call(vm, slots[0], count + has_self, keyword_count, slots + 2 - has_self);
}

static mpy__obj call_starred(mpy_vm *vm, bool is_method, uint32_t counts, const mpy__obj *slots)
{
    mpy__args args = mpy__spread_arguments(vm, slots + 1 + is_method, counts);
    return mpy__method_call(vm, (mpy__method){ slots[0], is_method ? slots[1] : MPY__NULL }, &args);
}

static void check_arguments(mpy_vm *vm, size_t count, size_t keyword_count, uint32_t signature)
{
    mpy__check_args(vm, &(mpy__args){ .count = count, .keyword_count = keyword_count },
                    signature >> MPY__NATIVE_MIN_ARGS_SHIFT,
                    (uint16_t)(signature >> MPY__NATIVE_MAX_ARGS_SHIFT));
}

/* Exceptions and generators */

static void pop_catch(mpy_vm *vm)
{
    vm->catch = vm->catch->outer;
}

static void raise_if_any(mpy_vm *vm, mpy__obj value)
{
    if (value != MPY__NULL && value != MPY__NONE)
        mpy__throw(vm, mpy__exception_from(vm, value));
}

/* `slot` brings what to throw in, and takes back what was yielded or else the result. */
static bool yield_from(mpy_vm *vm, mpy__obj iterator, mpy__obj sent, mpy__obj *slot)
{
    mpy__obj thrown = *slot, result;
    mpy__obj yielded = mpy__delegate(vm, iterator, sent, thrown, &result);
    if (!yielded && thrown && mpy__is_generator_exit(thrown))
        raise_if_any(vm, thrown);
    *slot = yielded ? yielded : result;
    return yielded != MPY__NULL;
}

#define HANDLER(entry, function) [MPY__ENTRY_##entry] = (mpy__native_handler)(function)

const mpy__native_handler mpy__native_handlers[MPY__ENTRY_COUNT] = {
    HANDLER(UNBOX, mpy__native_unbox),
    HANDLER(BOX, mpy__native_box),
    HANDLER(SWAP_GLOBALS, swap_globals),
    HANDLER(LOAD_NAME, load_name),
    HANDLER(LOAD_GLOBAL, load_global),
    HANDLER(LOAD_BUILD_CLASS, load_build_class),
    HANDLER(LOAD_ATTR, load_attr),
    HANDLER(LOAD_METHOD, load_method),
    HANDLER(LOAD_SUPER_METHOD, load_super_method),
    HANDLER(STORE_NAME, store_name),
    HANDLER(STORE_GLOBAL, store_global),
    HANDLER(STORE_ATTR, store_attr),
    HANDLER(SUBSCRIPT, subscript),
    HANDLER(IS_TRUE, is_true),
    HANDLER(UNARY_OP, mpy__unary),
    HANDLER(BINARY_OP, mpy__binary),
    HANDLER(BUILD_TUPLE, mpy__tuple_new),
    HANDLER(BUILD_LIST, mpy__list_new),
    HANDLER(BUILD_MAP, mpy__dict_new),
    HANDLER(BUILD_SET, mpy__set_new),
    HANDLER(SET_ADD, mpy__set_add),
    HANDLER(LIST_APPEND, list_append),
    HANDLER(STORE_MAP, store_map),
    HANDLER(MAKE_FUNCTION, make_function),
    HANDLER(CALL_FUNCTION, call_function),
    HANDLER(CALL_METHOD, call_method),
    HANDLER(CALL_STARRED, call_starred),
    HANDLER(GET_ITER, get_iter),
    HANDLER(ITER_NEXT, mpy__cursor_next),
    HANDLER(PUSH_CATCH, mpy__native_push_catch),
    HANDLER(POP_CATCH, pop_catch),
    HANDLER(RAISE, raise_if_any),
    HANDLER(IMPORT_NAME, import_name),
    HANDLER(IMPORT_FROM, import_from),
    HANDLER(IMPORT_STAR, mpy__import_star),
    HANDLER(BUILD_SLICE, mpy__slice_new),
    HANDLER(UNPACK_SEQUENCE, mpy__unpack),
    HANDLER(UNPACK_EX, mpy__unpack_starred),
    HANDLER(DELETE_NAME, delete_name),
    HANDLER(DELETE_GLOBAL, delete_global),
    HANDLER(MAKE_CLOSURE, make_closure),
    HANDLER(CHECK_ARGUMENTS, check_arguments),
    HANDLER(BIND_ARGUMENTS, mpy__native_bind),
    HANDLER(FLOOR_DIVIDE, floor_divide),
    HANDLER(MODULO, modulo),
    HANDLER(YIELD_FROM, yield_from),
};
