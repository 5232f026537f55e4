/*
 * _abc: the parts of abc.ABCMeta that have to be fast.
 *
 * One table in each VM remembers whether a class is a subclass of an abstract class. It keeps both
 * alive, so it has a largest size, at which it starts again. Registering a class empties it too.
 */
#include "object/class/lookup.h"
#include "object/container/sequence.h"
#include "stdlib/modules.h"

enum { FIRST_CAPACITY = 16, MAX_CAPACITY = 1024 };

typedef struct verdict {
    mpy__obj abstract; /* MPY__NULL in a free slot. */
    mpy__obj candidate;
    mpy__obj answer;
} verdict;

/* Open addressing. At most half of the slots are used. */
typedef struct verdict_table {
    verdict *slots;
    uint32_t capacity;
    uint32_t count;
    int64_t registrations;
} verdict_table;

static verdict_table *table_of(mpy_vm *vm)
{
    return mpy__vm_state(vm, &mpy__module_abc, sizeof(verdict_table));
}

/* The slot that holds the pair, or the free one where it belongs. */
static verdict *slot_for(const verdict_table *table, mpy__obj abstract, mpy__obj candidate)
{
    size_t index = (size_t)((((uint64_t)abstract * 31 + candidate) * 0x9E3779B97F4A7C15) >> 40);
    for (;; index++) {
        verdict *slot = &table->slots[index & (table->capacity - 1)];
        if (!slot->abstract || (slot->abstract == abstract && slot->candidate == candidate))
            return slot;
    }
}

/* True, False, or MPY__NULL if it is not known. */
static mpy__obj recall(mpy_vm *vm, mpy__obj abstract, mpy__obj candidate)
{
    const verdict_table *table = table_of(vm);
    return table->slots ? slot_for(table, abstract, candidate)->answer : MPY__NULL;
}

static void remember(mpy_vm *vm, verdict found)
{
    verdict_table *table = table_of(vm);
    if (table->count >= table->capacity / 2) {
        /* Old verdicts are dropped rather than moved: those that matter are soon back. */
        uint32_t capacity = MPY__MIN(MPY__MAX(table->capacity * 4, (uint32_t)FIRST_CAPACITY),
                                     (uint32_t)MAX_CAPACITY);
        MPY__STORE(vm, table->slots, mpy__new(vm, capacity * sizeof(verdict)));
        table->capacity = capacity;
        table->count = 0;
    }
    verdict *slot = slot_for(table, found.abstract, found.candidate);
    table->count += slot->abstract == MPY__NULL;
    MPY__STORE(vm, *slot, found);
}

/* __subclasscheck__(cls, subclass) */
static mpy__obj abc_subclass_check(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    if (!mpy__is_type(argv[1]))
        mpy__raise(vm, &mpy__type_TypeError, "issubclass() arg 1 must be a class");
    mpy__obj answer = recall(vm, argv[0], argv[1]);
    if (answer != MPY__NULL)
        return answer;
    int64_t registrations = table_of(vm)->registrations;
    answer = mpy__call_special(vm, argv[0], MPY_QSTR__abc_decide, 1, &argv[1]);
    answer = mpy__bool(answer != MPY__NULL && mpy__is_true(vm, answer));
    if (registrations == table_of(vm)->registrations) /* A hook may have registered a class. */
        remember(vm, (verdict){ argv[0], argv[1], answer });
    return answer;
}

/* As issubclass(), where the metaclass may have a check of its own. */
static bool accepts(mpy_vm *vm, mpy__obj abstract, mpy__obj candidate)
{
    mpy__obj answer = recall(vm, abstract, candidate);
    if (answer == MPY__NULL)
        answer = mpy__call_special(vm, abstract, MPY_QSTR___subclasscheck__, 1, &candidate);
    return answer != MPY__NULL && mpy__is_true(vm, answer);
}

/* __instancecheck__(cls, instance). A proxy also counts as the class that it claims to have. */
static mpy__obj abc_instance_check(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__type *type = mpy__type_of(argv[1]);
    if (accepts(vm, argv[0], MPY__OBJ(type)))
        return MPY__TRUE;
    if (!(type->flags & MPY__TYPE_CLASS))
        return MPY__FALSE;
    mpy__obj claimed = mpy__get_attr(vm, argv[1], MPY_QSTR___class__);
    return mpy__bool(claimed != MPY__OBJ(type) && accepts(vm, argv[0], claimed));
}

/* To be called after a class has been registered. */
static mpy__obj abc_forget(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    verdict_table *table = table_of(vm);
    *table = (verdict_table){ .registrations = table->registrations + 1 };
    return MPY__NONE;
}

static mpy__obj abc_cache_token(mpy_vm *vm, MPY__UNUSED size_t argc,
                                MPY__UNUSED const mpy__obj *argv)
{
    return mpy__small(table_of(vm)->registrations);
}

/* abstract_names(cls, names): a list of those that `cls` has, as abstract methods. */
static mpy__obj abc_abstract_names(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__type *type = mpy__expect(vm, argv[0], &mpy__type_type);
    mpy__list *found = mpy__list_new(vm, 0, NULL);
    mpy__cursor cursor = mpy__cursor_start(vm, argv[1]);
    for (mpy__obj name; (name = mpy__cursor_next(vm, &cursor));) {
        mpy__obj member = mpy__type_find(vm, type, mpy__name_of(vm, name));
        mpy__obj mark = member ? mpy__find_attr(vm, member, MPY_QSTR___isabstractmethod__) : member;
        if (mark != MPY__NULL && mpy__is_true(vm, mark))
            mpy__list_append(vm, found, name);
    }
    return MPY__OBJ(found);
}

static const mpy__builtin functions[] = {
    MPY__METHOD(MPY_QSTR___instancecheck__, abc_instance_check, 2, 2),
    MPY__METHOD(MPY_QSTR___subclasscheck__, abc_subclass_check, 2, 2),
    MPY__FUNCTION(MPY_QSTR_abstract_names, abc_abstract_names, 2, 2),
    MPY__FUNCTION(MPY_QSTR_forget_verdicts, abc_forget, 0, 0),
    MPY__FUNCTION(MPY_QSTR_get_cache_token, abc_cache_token, 0, 0),
    { 0 },
};

const mpy__module_definition mpy__module_abc = { .name = MPY_QSTR__abc, .functions = functions };
