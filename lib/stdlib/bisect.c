/* bisect: binary search in a sorted sequence. */
#include "object/container/items.h"
#include "object/number/int.h"
#include "runtime/key.h"
#include "stdlib/modules.h"

/* Which side of the items that equal the wanted one. */
typedef enum side { LEFT, RIGHT } side;

typedef struct search {
    mpy__obj sequence;
    mpy__obj item;
    mpy__obj key; /* A function or None. */
    int64_t low;
    int64_t high;
} search;

/* (a, x, lo=0, hi=None, *, key=None) */
static search parse_search(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        2, 1, 5, { MPY_QSTR_a, MPY_QSTR_x, MPY_QSTR_lo, MPY_QSTR_hi, MPY_QSTR_key }
    };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__SMALL(0), MPY__NONE, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    int64_t low = mpy__expect_int(vm, values[2]);
    int64_t high = values[3] == MPY__NONE ? -1 : mpy__expect_int(vm, values[3]);
    if (low < 0)
        mpy__raise(vm, &mpy__type_ValueError, "lo must be non-negative");
    if (high == -1)
        high = (int64_t)mpy__length(vm, values[0]);
    return (search){ values[0], values[1], values[4], low, high };
}

MPY__INLINE mpy__obj key_of(mpy_vm *vm, const search *s, mpy__obj item)
{
    return s->key == MPY__NONE ? item : mpy__call(vm, s->key, 1, &item);
}

MPY__INLINE mpy__obj item_at(mpy_vm *vm, mpy__obj sequence, int64_t index)
{
    const mpy__list *list = mpy__pointer(sequence);
    if (mpy__is_exactly(sequence, &mpy__type_list) && (uint64_t)index < list->count)
        return list->items[index];
    return mpy__get_item(vm, sequence, mpy__int_new(vm, index));
}

MPY__INLINE mpy__obj locate(mpy_vm *vm, search s, mpy__obj wanted, side toward)
{
    while (s.low < s.high) {
        mpy__charge(vm, 1);
        int64_t middle = s.low + (s.high - s.low) / 2;
        mpy__obj found = key_of(vm, &s, item_at(vm, s.sequence, middle));
        bool lies_after =
            toward == LEFT ? mpy__key_less(vm, found, wanted) : !mpy__key_less(vm, wanted, found);
        s.low = lies_after ? middle + 1 : s.low;
        s.high = lies_after ? s.high : middle;
    }
    return mpy__int_new(vm, s.low);
}

static mpy__obj bisect_left(mpy_vm *vm, const mpy__args *args)
{
    search s = parse_search(vm, args);
    return locate(vm, s, s.item, LEFT);
}

static mpy__obj bisect_right(mpy_vm *vm, const mpy__args *args)
{
    search s = parse_search(vm, args);
    return locate(vm, s, s.item, RIGHT);
}

static mpy__obj insort(mpy_vm *vm, const mpy__args *args, side toward)
{
    search s = parse_search(vm, args);
    mpy__obj index = locate(vm, s, key_of(vm, &s, s.item), toward);
    mpy__call_method(vm, s.sequence, MPY_QSTR_insert, 2, (mpy__obj[]){ index, s.item });
    return MPY__NONE;
}

static mpy__obj insort_left(mpy_vm *vm, const mpy__args *args)
{
    return insort(vm, args, LEFT);
}

static mpy__obj insort_right(mpy_vm *vm, const mpy__args *args)
{
    return insort(vm, args, RIGHT);
}

enum { BISECT_RIGHT_ROW, INSORT_RIGHT_ROW };

static const mpy__builtin functions[] = {
    [BISECT_RIGHT_ROW] = MPY__KEYWORD_FUNCTION(MPY_QSTR_bisect_right, bisect_right, 0, 4),
    [INSORT_RIGHT_ROW] = MPY__KEYWORD_FUNCTION(MPY_QSTR_insort_right, insort_right, 0, 4),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_bisect_left, bisect_left, 0, 4),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_insort_left, insort_left, 0, 4),
    { 0 },
};

static const mpy__member aliases[] = {
    { MPY_QSTR_bisect, .object = &functions[BISECT_RIGHT_ROW] },
    { MPY_QSTR_insort, .object = &functions[INSORT_RIGHT_ROW] },
    { 0 },
};

const mpy__module_definition mpy__module_bisect = {
    .name = MPY_QSTR_bisect,
    .functions = functions,
    .members = aliases,
};
