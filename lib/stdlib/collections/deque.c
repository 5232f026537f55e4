/*
 * collections.deque: a ring that grows and shrinks with its contents, whatever its maxlen.
 *
 * As in MicroPython, a third argument of 1 makes adding to a full deque an error.
 */
#include "object/class/type_hint.h"
#include "object/container/items.h"
#include "object/container/reduce.h"
#include "object/number/int.h"
#include "runtime/key.h"
#include "stdlib/collections/collections.h"

enum { MIN_CAPACITY = 4, MIN_SHRINKABLE = 64, FLAG_REFUSE_OVERFLOW = 1 };

#define UNBOUNDED SIZE_MAX

typedef enum side { LEFT, RIGHT } side;

typedef struct deque {
    const mpy__type *type;
    mpy__obj *ring;
    size_t capacity; /* 0 or a power of two. */
    size_t head;     /* Not yet reduced to the capacity. */
    size_t count;
    size_t max_count;
    size_t version; /* Changes whenever items come, go or move. */
    bool refuses_overflow;
} deque;

static deque *expect_deque(mpy_vm *vm, mpy__obj value)
{
    return mpy__expect(vm, value, &mpy__type_deque);
}

/* The ring */

MPY__INLINE mpy__obj *place_of(const deque *self, size_t index)
{
    return &self->ring[(self->head + index) & (self->capacity - 1)];
}

static void move_to(mpy_vm *vm, deque *self, mpy__obj *ring, size_t capacity)
{
    for (size_t i = 0; i < self->count; i++)
        ring[i] = *place_of(self, i);
    MPY__STORE(vm, self->ring, ring);
    self->capacity = capacity;
    self->head = 0;
}

static MPY__NOINLINE void grow(mpy_vm *vm, deque *self)
{
    size_t capacity = MPY__MAX(2 * self->capacity, MIN_CAPACITY);
    move_to(vm, self, mpy__new(vm, capacity * sizeof(mpy__obj)), capacity);
}

/* Removing an item must work in a full or locked heap, so this gives up rather than raise. */
static MPY__NOINLINE void try_to_shrink(mpy_vm *vm, deque *self)
{
    size_t capacity = self->capacity / 4;
    mpy__obj *ring = mpy__gc_allocate(&vm->heap, capacity * sizeof *ring, 0);
    if (ring)
        move_to(vm, self, ring, capacity);
}

/* The deque is not empty. */
MPY__INLINE mpy__obj take(deque *self, side end)
{
    mpy__obj *place = place_of(self, end == LEFT ? 0 : self->count - 1);
    mpy__obj item = *place;
    *place = MPY__NULL;
    self->head += end == LEFT;
    self->count--;
    self->version++;
    return item;
}

/* The ring has room. */
MPY__INLINE void put(mpy_vm *vm, deque *self, side end, mpy__obj item)
{
    self->head -= end == LEFT;
    MPY__STORE(vm, *place_of(self, end == LEFT ? 0 : self->count), item);
    self->count++;
    self->version++;
}

MPY__INLINE mpy__obj pop(mpy_vm *vm, deque *self, side end)
{
    if (MPY__UNLIKELY(self->count == 0))
        mpy__raise(vm, &mpy__type_IndexError,
                   mpy__dialect_limits_deque(vm->dialect) ? "empty" : "pop from an empty deque");
    mpy__obj item = take(self, end);
    if (MPY__UNLIKELY(self->count == self->capacity / 8 && self->capacity >= MIN_SHRINKABLE))
        try_to_shrink(vm, self);
    return item;
}

MPY__INLINE void push(mpy_vm *vm, deque *self, side end, mpy__obj item)
{
    if (self->count == self->max_count) {
        if (self->refuses_overflow)
            mpy__raise(vm, &mpy__type_IndexError, "full");
        if (self->count == 0)
            return;
        take(self, end == LEFT ? RIGHT : LEFT);
    } else if (MPY__UNLIKELY(self->count == self->capacity)) {
        grow(vm, self);
    }
    put(vm, self, end, item);
}

static void push_all(mpy_vm *vm, deque *self, side end, mpy__obj iterable)
{
    if (iterable == MPY__OBJ(self))
        iterable = MPY__OBJ(mpy__list_from(vm, iterable));
    mpy__cursor cursor = mpy__cursor_start(vm, iterable);
    for (mpy__obj item; (item = mpy__cursor_step(vm, &cursor));)
        push(vm, self, end, item);
}

static void clear(deque *self)
{
    self->ring = NULL;
    self->capacity = self->count = 0;
    self->version++;
}

static void check_unchanged(mpy_vm *vm, const deque *self, size_t version)
{
    if (self->version != version)
        mpy__raise(vm, &mpy__type_RuntimeError, "deque mutated during iteration");
}

/* The index of the first item from `start` and before `stop` that equals `item`, or SIZE_MAX. */
static size_t find(mpy_vm *vm, const deque *self, mpy__obj item, size_t start, size_t stop)
{
    size_t version = self->version;
    for (size_t index = start; index < MPY__MIN(stop, self->count); index++) {
        mpy__charge(vm, 1);
        bool is_equal = mpy__key_equal(vm, *place_of(self, index), item);
        check_unchanged(vm, self, version);
        if (is_equal)
            return index;
    }
    return SIZE_MAX;
}

/* The end that is nearer to `index`. Charges for moving the items between the two. */
static side nearer_end(mpy_vm *vm, const deque *self, size_t index)
{
    mpy__charge_items(vm, MPY__MIN(index, self->count - index));
    return index < self->count - index ? LEFT : RIGHT;
}

/* Moves one item, and those that it passes by one place each. */
static void move_item(mpy_vm *vm, deque *self, size_t from, size_t to)
{
    mpy__obj item = *place_of(self, from);
    for (; from < to; from++)
        MPY__STORE(vm, *place_of(self, from), *place_of(self, from + 1));
    for (; from > to; from--)
        MPY__STORE(vm, *place_of(self, from), *place_of(self, from - 1));
    MPY__STORE(vm, *place_of(self, to), item);
}

static void remove_at(mpy_vm *vm, deque *self, size_t index)
{
    side end = nearer_end(vm, self, index);
    move_item(vm, self, index, end == LEFT ? 0 : self->count - 1);
    pop(vm, self, end);
}

static mpy__obj as_list(mpy_vm *vm, const deque *self)
{
    mpy__list *list = mpy__list_new(vm, self->count, NULL);
    for (size_t i = 0; i < self->count; i++)
        list->items[i] = *place_of(self, i);
    return MPY__OBJ(list);
}

/* Iteration */

typedef struct deque_iterator {
    const mpy__type *type;
    const deque *source; /* NULL once it has ended. */
    size_t remaining;
    size_t version;
} deque_iterator;

static const mpy__type forward_type;
static const mpy__type backward_type;

static mpy__obj iterator_next(mpy_vm *vm, mpy__obj object)
{
    deque_iterator *iterator = mpy__pointer(object);
    const deque *source = iterator->source;
    if (!source)
        return MPY__NULL;
    size_t remaining = iterator->remaining;
    iterator->remaining = 0; /* As it stays if the deque has changed. */
    check_unchanged(vm, source, iterator->version);
    if (remaining == 0) {
        iterator->source = NULL;
        return MPY__NULL;
    }
    iterator->remaining = remaining - 1;
    return *place_of(source,
                     iterator->type == &forward_type ? source->count - remaining : remaining - 1);
}

static mpy__obj iterator_length_hint(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__type *type =
        mpy__is_exactly(argv[0], &backward_type) ? &backward_type : &forward_type;
    return mpy__small((int64_t)((const deque_iterator *)mpy__expect(vm, argv[0], type))->remaining);
}

static const mpy__builtin iterator_methods[] = {
    MPY__METHOD(MPY_QSTR___length_hint__, iterator_length_hint, 1, 1),
    { 0 },
};

static const mpy__type forward_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR__deque_iterator,
    .methods = iterator_methods,
    .next = iterator_next,
};

static const mpy__type backward_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR__deque_reverse_iterator,
    .methods = iterator_methods,
    .next = iterator_next,
};

static mpy__obj iterator_new(mpy_vm *vm, const mpy__type *type, const deque *source)
{
    deque_iterator *iterator = mpy__new(vm, sizeof *iterator);
    *iterator = (deque_iterator){ type, source, source->count, source->version };
    return MPY__OBJ(iterator);
}

static mpy__obj deque_iter(mpy_vm *vm, mpy__obj self)
{
    return iterator_new(vm, &forward_type, mpy__pointer(self));
}

/* Slots */

static mpy__obj deque_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    deque *self = mpy__object_new(vm, type, sizeof *self);
    self->max_count = UNBOUNDED;
    return MPY__OBJ(self);
}

static size_t convert_maxlen(mpy_vm *vm, mpy__obj maxlen)
{
    if (!maxlen || maxlen == MPY__NONE)
        return UNBOUNDED;
    int64_t number = mpy__expect_int(vm, maxlen);
    if (number < 0)
        mpy__raise(vm, &mpy__type_ValueError, "maxlen must be non-negative");
    return mpy__saturated_size(number);
}

/* deque(iterable=(), maxlen=None, flags=0) */
static void deque_init(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    static const mpy__signature signature = {
        0, 0, 3, { MPY_QSTR_iterable, MPY_QSTR_maxlen, MPY_QSTR_flags }
    };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__SMALL(0) };
    if (!mpy__dialect_limits_deque(vm->dialect))
        mpy__check_args(vm, &(mpy__args){ .count = args->count }, 0, 2);
    mpy__bind_args(vm, args, &signature, values);
    if (values[0] && !values[1] && mpy__is_empty_tuple(values[0]) &&
        mpy__dialect_limits_deque(vm->dialect))
        mpy__raise(vm, &mpy__type_TypeError, "deque(()) needs a maxlen, which may be None");
    size_t max_count = convert_maxlen(vm, values[1]);
    bool refuses_overflow = mpy__expect_int(vm, values[2]) & FLAG_REFUSE_OVERFLOW;
    deque *self = mpy__pointer(object);
    clear(self);
    self->max_count = max_count;
    self->refuses_overflow = refuses_overflow;
    if (values[0])
        push_all(vm, self, RIGHT, values[0]);
}

static void print_contents(mpy_vm *vm, mpy__obj object, mpy__writer *out)
{
    const deque *self = mpy__pointer(object);
    mpy__write_format(out, "%s(", mpy__type_name_of(vm, object));
    mpy__print(vm, as_list(vm, self), MPY__PRINT_REPR, out);
    if (self->max_count != UNBOUNDED)
        mpy__write_format(out, ", maxlen=%zu", self->max_count);
    mpy__write_byte(out, ')');
}

static void deque_print(mpy_vm *vm, mpy__obj object, MPY__UNUSED mpy__print_style style,
                        mpy__writer *out)
{
    mpy__print_once(vm, object, out, "[...]", print_contents);
}

static mpy__obj deque_compare(mpy_vm *vm, mpy__binary_op op, mpy__obj object, mpy__obj other)
{
    if (!mpy__is_instance(other, &mpy__type_deque))
        return MPY__NOT_IMPLEMENTED;
    return mpy__binary(vm, op, as_list(vm, mpy__pointer(object)), as_list(vm, mpy__pointer(other)));
}

static mpy__obj maxlen_of(mpy_vm *vm, const deque *self)
{
    return self->max_count == UNBOUNDED ? MPY__NONE : mpy__int_new(vm, (int64_t)self->max_count);
}

/* A subclass makes its copy as cls(self) or cls(self, maxlen). */
static deque *copy_of(mpy_vm *vm, const deque *self)
{
    if (self->type != &mpy__type_deque) {
        mpy__obj arguments[] = { MPY__OBJ(self), maxlen_of(vm, self) };
        size_t count = self->max_count == UNBOUNDED ? 1 : 2;
        return expect_deque(vm, mpy__call(vm, MPY__OBJ(self->type), count, arguments));
    }
    deque *copy = mpy__object_new(vm, self->type, sizeof *copy);
    copy->max_count = self->max_count;
    copy->refuses_overflow = self->refuses_overflow;
    push_all(vm, copy, RIGHT, as_list(vm, self));
    return copy;
}

static mpy__obj extend(mpy_vm *vm, deque *self, mpy__obj iterable)
{
    push_all(vm, self, RIGHT, iterable);
    return MPY__OBJ(self);
}

static mpy__obj repeat(mpy_vm *vm, deque *self, size_t times)
{
    if (times == 0 || self->count == 0) {
        clear(self);
        return MPY__OBJ(self);
    }
    /* Rounds that would only be pushed out again are left out. */
    times = MPY__MIN(times - 1, self->max_count / self->count) + 1;
    if (mpy__array_size(0, self->count, times) > vm->heap.limit / sizeof(mpy__obj))
        mpy__raise_memory_error(vm);
    mpy__obj round = as_list(vm, self);
    while (--times != 0)
        push_all(vm, self, RIGHT, round);
    return MPY__OBJ(self);
}

static mpy__obj deque_reflected(mpy_vm *vm, mpy__binary_op op, mpy__obj object, mpy__obj other)
{
    size_t times;
    if (op != MPY__OP_MULTIPLY || !mpy__try_repeat_count(vm, other, &times))
        return MPY__NOT_IMPLEMENTED;
    return repeat(vm, copy_of(vm, mpy__pointer(object)), times);
}

static mpy__obj deque_binary(mpy_vm *vm, mpy__binary_op op, mpy__obj object, mpy__obj other)
{
    deque *self = mpy__pointer(object);
    size_t times;
    if (op == MPY__OP_INPLACE_ADD)
        return extend(vm, self, other);
    if (op == MPY__OP_ADD && mpy__is_instance(other, &mpy__type_deque))
        return extend(vm, copy_of(vm, self), other);
    if (op == MPY__OP_INPLACE_MULTIPLY && mpy__try_repeat_count(vm, other, &times))
        return repeat(vm, self, times);
    return deque_reflected(vm, op, object, other);
}

static uint64_t deque_length(MPY__UNUSED mpy_vm *vm, mpy__obj object)
{
    return ((const deque *)mpy__pointer(object))->count;
}

static bool deque_contains(mpy_vm *vm, mpy__obj object, mpy__obj item)
{
    return find(vm, mpy__pointer(object), item, 0, SIZE_MAX) != SIZE_MAX;
}

MPY__INLINE size_t subscript(mpy_vm *vm, const deque *self, mpy__obj key)
{
    int64_t index = mpy__index_convert(vm, MPY__OBJ(self), key);
    return mpy__index_resolve(vm, MPY__OBJ(self), index, self->count);
}

static mpy__obj deque_get_item(mpy_vm *vm, mpy__obj object, mpy__obj key)
{
    const deque *self = mpy__pointer(object);
    return *place_of(self, subscript(vm, self, key));
}

static void deque_set_item(mpy_vm *vm, mpy__obj object, mpy__obj key, mpy__obj value)
{
    deque *self = mpy__pointer(object);
    if (!value && mpy__dialect_limits_deque(vm->dialect))
        mpy__raise(vm, &mpy__type_TypeError, "'deque' object doesn't support item deletion");
    size_t index = subscript(vm, self, key);
    if (value)
        MPY__STORE(vm, *place_of(self, index), value);
    else
        remove_at(vm, self, index);
}

static mpy__obj deque_get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    return name == MPY_QSTR_maxlen ? maxlen_of(vm, mpy__pointer(object)) : MPY__NULL;
}

/* Methods */

static mpy__obj deque_append(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    push(vm, expect_deque(vm, argv[0]), RIGHT, argv[1]);
    return MPY__NONE;
}

static mpy__obj deque_appendleft(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    push(vm, expect_deque(vm, argv[0]), LEFT, argv[1]);
    return MPY__NONE;
}

static mpy__obj deque_pop(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return pop(vm, expect_deque(vm, argv[0]), RIGHT);
}

static mpy__obj deque_popleft(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return pop(vm, expect_deque(vm, argv[0]), LEFT);
}

static mpy__obj deque_extend(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    push_all(vm, expect_deque(vm, argv[0]), RIGHT, argv[1]);
    return MPY__NONE;
}

static mpy__obj deque_extendleft(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    push_all(vm, expect_deque(vm, argv[0]), LEFT, argv[1]);
    return MPY__NONE;
}

static mpy__obj deque_clear(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    clear(expect_deque(vm, argv[0]));
    return MPY__NONE;
}

static mpy__obj deque_copy(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return MPY__OBJ(copy_of(vm, expect_deque(vm, argv[0])));
}

static mpy__obj deque_count(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const deque *self = expect_deque(vm, argv[0]);
    int64_t count = 0;
    for (size_t i = 0; (i = find(vm, self, argv[1], i, SIZE_MAX)) != SIZE_MAX; i++)
        count++;
    return mpy__small(count);
}

/* deque.index(item[, start[, stop]]) */
static mpy__obj deque_index(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    const deque *self = expect_deque(vm, argv[0]);
    mpy__slice_indices span = mpy__search_bounds(vm, argc - 2, argv + 2);
    mpy__slice_indices_resolve(&span, self->count);
    size_t index = find(vm, self, argv[1], (size_t)span.start, (size_t)span.stop);
    if (index == SIZE_MAX)
        mpy__raise_not_found(vm, "deque", "index");
    return mpy__small((int64_t)index);
}

static mpy__obj deque_remove(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    deque *self = expect_deque(vm, argv[0]);
    size_t index = find(vm, self, argv[1], 0, SIZE_MAX);
    if (index == SIZE_MAX)
        mpy__raise_not_found(vm, "deque", "remove");
    remove_at(vm, self, index);
    return MPY__NONE;
}

/* deque.insert(index, item) */
static mpy__obj deque_insert(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    deque *self = expect_deque(vm, argv[0]);
    mpy__slice_indices span = mpy__search_bounds(vm, 1, argv + 1);
    mpy__slice_indices_resolve(&span, self->count);
    if (self->count == self->max_count)
        mpy__raise(vm, &mpy__type_IndexError, "deque already at its maximum size");
    side end = nearer_end(vm, self, (size_t)span.start);
    push(vm, self, end, argv[2]);
    move_item(vm, self, end == LEFT ? 0 : self->count - 1, (size_t)span.start);
    return MPY__NONE;
}

static mpy__obj deque_reversed(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return iterator_new(vm, &backward_type, expect_deque(vm, argv[0]));
}

static mpy__obj deque_reduce(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const deque *self = expect_deque(vm, argv[0]);
    mpy__obj arguments[] = { MPY__OBJ(&mpy__empty_tuple), maxlen_of(vm, self) };
    size_t count = self->max_count == UNBOUNDED ? 0 : 2;
    return mpy__reduce(vm, argv[0], (mpy__recipe){ count, arguments, .items = argv[0] });
}

static mpy__obj deque_reverse(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    deque *self = expect_deque(vm, argv[0]);
    mpy__charge_items(vm, self->capacity);
    mpy__items_reverse(self->ring, self->capacity);
    mpy__stored(vm, self->ring, self->capacity);
    self->head = -(self->head + self->count);
    self->version++;
    return MPY__NONE;
}

/* deque.rotate(steps=1), to the right. */
static mpy__obj deque_rotate(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    deque *self = expect_deque(vm, argv[0]);
    int64_t steps = argc > 1 ? mpy__expect_int(vm, argv[1]) : 1;
    steps %= (int64_t)MPY__MAX(self->count, 1);
    int64_t count = (int64_t)self->count; /* The other way round may be shorter. */
    steps += steps > count / 2 ? -count : steps < -count / 2 ? count : 0;
    mpy__charge(vm, (size_t)(steps < 0 ? -steps : steps));
    for (; steps > 0; steps--)
        put(vm, self, LEFT, take(self, RIGHT));
    for (; steps < 0; steps++)
        put(vm, self, RIGHT, take(self, LEFT));
    return MPY__NONE;
}

static const mpy__builtin deque_methods[] = {
    MPY__METHOD(MPY_QSTR_append, deque_append, 2, 2),
    MPY__METHOD(MPY_QSTR_appendleft, deque_appendleft, 2, 2),
    MPY__METHOD(MPY_QSTR_pop, deque_pop, 1, 1),
    MPY__METHOD(MPY_QSTR_popleft, deque_popleft, 1, 1),
    MPY__METHOD(MPY_QSTR_extend, deque_extend, 2, 2),
    MPY__METHOD(MPY_QSTR_extendleft, deque_extendleft, 2, 2),
    MPY__METHOD(MPY_QSTR_clear, deque_clear, 1, 1),
    MPY__METHOD(MPY_QSTR_copy, deque_copy, 1, 1),
    MPY__METHOD(MPY_QSTR_count, deque_count, 2, 2),
    MPY__METHOD(MPY_QSTR_index, deque_index, 2, 4),
    MPY__METHOD(MPY_QSTR_insert, deque_insert, 3, 3),
    MPY__METHOD(MPY_QSTR_remove, deque_remove, 2, 2),
    MPY__METHOD(MPY_QSTR_reverse, deque_reverse, 1, 1),
    MPY__METHOD(MPY_QSTR_rotate, deque_rotate, 1, 2),
    MPY__METHOD(MPY_QSTR___copy__, deque_copy, 1, 1),
    MPY__METHOD(MPY_QSTR___reduce__, deque_reduce, 1, 1),
    MPY__METHOD(MPY_QSTR___reversed__, deque_reversed, 1, 1),
    MPY__GENERIC_TYPE_METHOD,
    { 0 },
};

const mpy__type mpy__type_deque = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_deque,
    .module = MPY_QSTR_collections,
    .flags = MPY__TYPE_SUBCLASSABLE | MPY__TYPE_UNHASHABLE,
    .operators = MPY__OPERATOR(MPY__OP_ADD) | MPY__OPERATOR(MPY__OP_INPLACE_ADD) |
                 MPY__OPERATOR(MPY__OP_MULTIPLY) | MPY__OPERATOR(MPY__OP_INPLACE_MULTIPLY),
    .methods = deque_methods,
    .make = deque_make,
    .init = deque_init,
    .print = deque_print,
    .compare = deque_compare,
    .binary = deque_binary,
    .reflected = deque_reflected,
    .length = deque_length,
    .contains = deque_contains,
    .get_item = deque_get_item,
    .set_item = deque_set_item,
    .iter = deque_iter,
    .get_attr = deque_get_attr,
};
