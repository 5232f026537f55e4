/* The `class` statement: find the metaclass, run the body in its name space, and call it. */
#include "stdlib/builtins/build_class.h"

#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "vm/continuation.h"
#include "vm/variables.h"

typedef struct definition {
    mpy__obj metaclass;
    mpy__obj name;
    mpy__obj given_bases;
    mpy__obj bases;
    mpy__dict *names;
    mpy__list *keyword_names;
    mpy__list *keyword_values;
} definition;

/* A base that is no class, such as list[int], may name the classes that stand for it. */
static mpy__obj resolve_bases(mpy_vm *vm, mpy__obj given)
{
    const mpy__tuple *bases = mpy__pointer(given);
    mpy__list *resolved = mpy__list_new(vm, 0, NULL);
    bool has_changed = false;
    for (size_t i = 0; i < bases->count; i++) {
        mpy__obj base = bases->items[i];
        mpy__obj method =
            mpy__is_type(base) ? 0 : mpy__find_attr(vm, base, MPY_QSTR___mro_entries__);
        mpy__obj entries = method ? mpy__call(vm, method, 1, &given) : MPY__NULL;
        if (entries && !mpy__is_tuple(entries))
            mpy__raise(vm, &mpy__type_TypeError, "__mro_entries__ must return a tuple");
        if (entries)
            mpy__list_extend(vm, resolved, entries);
        else
            mpy__list_append(vm, resolved, base);
        has_changed |= entries != MPY__NULL;
    }
    return has_changed ? mpy__tuple_new(vm, resolved->count, resolved->items) : given;
}

static void choose_metaclass(mpy_vm *vm, definition *self, const mpy__args *args)
{
    const mpy__tuple *bases = mpy__pointer(self->bases);
    self->metaclass = MPY__OBJ(&mpy__type_type);
    if (bases->count != 0)
        self->metaclass = MPY__OBJ(mpy__shown_type(bases->items[0]));
    for (size_t i = 0; i < args->keyword_count; i++) {
        if (args->keywords[i] == MPY_QSTR_metaclass) {
            self->metaclass = args->values[args->count + i];
            continue;
        }
        mpy__list_append(vm, self->keyword_names, args->keywords[i]);
        mpy__list_append(vm, self->keyword_values, args->values[args->count + i]);
    }
    if (mpy__is_type(self->metaclass))
        self->metaclass =
            MPY__OBJ(mpy__class_metaclass(vm, mpy__pointer(self->metaclass), self->bases));
}

/* Calls `function` with the name and the bases, `members` if it is given, and the keywords. */
static mpy__obj call_with_parts(mpy_vm *vm, const definition *self, mpy__obj function,
                                mpy__obj members)
{
    size_t count = members ? 3 : 2;
    mpy__list *values = mpy__list_new(vm, count, (mpy__obj[]){ self->name, self->bases, members });
    mpy__list_extend(vm, values, MPY__OBJ(self->keyword_values));
    const mpy__list *names = self->keyword_names;
    return mpy__call_with(vm, function,
                          &(mpy__args){ count, values->items, names->count, names->items });
}

static mpy__dict *prepare(mpy_vm *vm, const definition *self)
{
    mpy__obj method = self->metaclass == MPY__OBJ(&mpy__type_type)
                          ? MPY__NULL
                          : mpy__find_attr(vm, self->metaclass, MPY_QSTR___prepare__);
    return method ? mpy__names_over(vm, call_with_parts(vm, self, method, MPY__NULL))
                  : mpy__dict_new(vm, 0);
}

/* type.__new__() fills the cell, if the metaclass has passed it on. */
static void settle_class_cell(mpy_vm *vm, const definition *self, mpy__cell *cell, mpy__obj type)
{
    bool is_checked = mpy__is_type(type) && mpy__dialect_checks_class_cell(vm->dialect);
    if (is_checked && cell->value == MPY__NULL)
        mpy__raise(vm, &mpy__type_RuntimeError,
                   "__class__ not set defining '%s'. Was __classcell__ propagated to type.__new__?",
                   mpy__str_c_string(vm, self->name));
    if (is_checked && cell->value != type)
        mpy__raise(vm, &mpy__type_TypeError, "__class__ set to another class defining '%s'",
                   mpy__str_c_string(vm, self->name));
    if (cell->value == MPY__NULL)
        MPY__STORE(vm, cell->value, type);
}

/* The body returns the cell of __class__ if a method uses that, and otherwise None. */
static mpy__obj finish(mpy_vm *vm, const definition *self, mpy__obj cell)
{
    bool has_cell = mpy__is_exactly(cell, &mpy__type_cell);
    if (has_cell)
        mpy__store_variable(vm, self->names, MPY_QSTR___classcell__, cell);
    if (self->bases != self->given_bases)
        mpy__store_variable(vm, self->names, MPY_QSTR___orig_bases__, self->given_bases);
    mpy__obj type = call_with_parts(vm, self, self->metaclass, mpy__names_mapping(self->names));
    if (has_cell)
        settle_class_cell(vm, self, mpy__pointer(cell), type);
    return type;
}

enum { DEFINITION, BODY };

static mpy__obj run_body(mpy_vm *vm, mpy__continuation *frame, mpy__outcome outcome, mpy__obj value)
{
    const definition *self = mpy__pointer(frame->state[DEFINITION]);
    if (outcome == MPY__STARTING)
        value = mpy__begin_call_in(vm, frame->state[BODY], &(mpy__args){ 0 }, self->names);
    return value ? finish(vm, self, value) : MPY__NULL;
}

mpy__obj mpy__build_class(mpy_vm *vm, const mpy__args *args)
{
    definition *self = mpy__new(vm, sizeof *self);
    self->name = mpy__name_of(vm, args->values[1]);
    self->given_bases = mpy__tuple_new(vm, args->count - 2, args->values + 2);
    self->bases = resolve_bases(vm, self->given_bases);
    self->keyword_names = mpy__list_new(vm, 0, NULL);
    self->keyword_values = mpy__list_new(vm, 0, NULL);
    choose_metaclass(vm, self, args);
    self->names = prepare(vm, self);
    mpy__continuation *frame = mpy__continuation_push(vm, run_body);
    frame->state[DEFINITION] = MPY__OBJ(self);
    frame->state[BODY] = args->values[0];
    return MPY__NULL;
}
