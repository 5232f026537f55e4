/*
 * Any series of calls on a VM's handles. The model knows which handles are live, the kind of each,
 * and the contents of those that were made from an int or from bytes.
 */
#include "vm_calls.h"

static const char *take_name(model *state)
{
    static const char *const names[] = { "append", "pop",       "sort", "send",
                                         "join",   "__class__", "x",    "" };
    return names[take_byte(&state->input) % COUNT(names)];
}

static mpy_status new_int(model *state, slot *made)
{
    uint64_t bits = take_byte(&state->input);
    *made =
        (slot){ .is_known = true, .number = (int64_t)(bits << bits % 64) - (bits == 1 ? 2 : 0) };
    return mpy_value_new_int(state->vm, made->number, &made->handle, &state->error);
}

static mpy_status new_bytes(model *state, slot *made)
{
    size_t size = take_byte(&state->input) % 16;
    *made = (slot){ .is_known = true, .bytes = take_bytes(&state->input, size) };
    return mpy_value_new_bytes(state->vm, made->bytes.data, made->bytes.size, &made->handle,
                               &state->error);
}

static mpy_status new_str(model *state, slot *made)
{
    choices text = take_bytes(&state->input, take_byte(&state->input) % 16);
    return mpy_value_new_str(state->vm, (const char *)text.data, text.size, &made->handle,
                             &state->error);
}

static mpy_status new_list(model *state, slot *made)
{
    mpy_value items[] = { take_handle(state), 0 };
    items[1] = take_handle(state);
    return mpy_value_new_list(state->vm, items, COUNT(items), &made->handle, &state->error);
}

static mpy_status evaluate(model *state, slot *made)
{
    static const char *const sources[] = {
        "{}",
        "x",
        "bytearray(9)",
        "memoryview",
        "type('C', (), {'__del__': lambda s: [x]})",
        "(i for i in range(9))",
        "lambda *a: [a for _ in range(999)]",
        "lambda f=0: f(f)",
        "1 +",
        "lambda: [0] * 99999",
        "1.5",
        "dict",
        "lambda *a: [wait(), later(), meddle()]",
        "(meddle() or later() for i in range(9))",
        "(lambda: (yield from later()))()",
        "type('K', (Host,), {'__eq__': lambda s, o: meddle()})()",
        "KeyError",
    };
    const char *source = sources[take_byte(&state->input) % COUNT(sources)];
    return mpy_vm_eval(state->vm, source, strlen(source), &made->handle, &state->error);
}

static mpy_status apply_unary(model *state, slot *made)
{
    static mpy_status (*const functions[])(mpy_vm *, mpy_value, mpy_value *, mpy_error **) = {
        mpy_value_keep, mpy_value_str, mpy_value_repr, mpy_value_iter, mpy_value_next,
    };
    size_t choice = take_byte(&state->input) % COUNT(functions);
    return functions[choice](state->vm, take_handle(state), &made->handle, &state->error);
}

static mpy_status get_attribute(model *state, slot *made)
{
    const char *name = take_name(state);
    return mpy_value_get_attr(state->vm, take_handle(state), name, &made->handle, &state->error);
}

static mpy_status get_item(model *state, slot *made)
{
    mpy_value key = take_handle(state);
    return mpy_value_get_item(state->vm, take_handle(state), key, &made->handle, &state->error);
}

static mpy_status store(model *state, slot *made)
{
    (void)made;
    mpy_value value = take_handle(state);
    uint8_t place = take_byte(&state->input) % 3;
    if (place == 0)
        return mpy_vm_set_global(state->vm, "x", value, &state->error);
    mpy_value target = take_handle(state);
    if (place == 1)
        return mpy_value_set_attr(state->vm, target, take_name(state), value, &state->error);
    return mpy_value_set_item(state->vm, target, take_handle(state), value, &state->error);
}

static mpy_status call(model *state, slot *made)
{
    mpy_value arguments[3];
    size_t count = take_byte(&state->input) % COUNT(arguments);
    for (size_t i = 0; i < count; i++)
        arguments[i] = take_handle(state);
    return mpy_value_call(state->vm, take_handle(state), arguments, count, 0, &made->handle,
                          &state->error);
}

static mpy_status start(model *state, slot *made)
{
    (void)made;
    return mpy_vm_start(state->vm, take_handle(state), &state->error);
}

static mpy_status resume(model *state, slot *made)
{
    return mpy_vm_resume(state->vm, 1 + take_byte(&state->input), &made->handle, &state->error);
}

static mpy_status disturb(model *state, slot *made)
{
    uint8_t choice = take_byte(&state->input);
    if (choice == UINT8_MAX) {
        for (size_t i = 0; i < SLOTS; i++)
            state->slots[i].kind = MPY_KIND_INVALID;
        REQUIRE(mpy_vm_reset(state->vm, NULL) == MPY_OK);
        return offer_callbacks(state);
    }
    if (choice % 4 == 0)
        return mpy_vm_exception(state->vm, &made->handle, &state->error);
    mpy_vm_interrupt(state->vm, choice % 4 - 1);
    return mpy_vm_collect(state->vm, &state->error);
}

static void check_slot(mpy_vm *vm, const slot *held)
{
    REQUIRE(mpy_value_kind(vm, held->handle) == held->kind);
    int64_t number;
    const void *bytes;
    size_t size;
    if (held->is_known && held->kind == MPY_KIND_INT)
        REQUIRE(mpy_value_to_int(vm, held->handle, &number, NULL) == MPY_OK &&
                number == held->number);
    if (held->is_known && held->kind == MPY_KIND_BYTES)
        REQUIRE(mpy_value_borrow(vm, held->handle, &bytes, &size, NULL) == MPY_OK &&
                size == held->bytes.size && memcmp(bytes, held->bytes.data, size) == 0);
}

/* Releases what `target` holds. If nothing was made, its handle stays, to be used stale. */
static void replace(mpy_vm *vm, slot *target, slot made)
{
    bool is_stale = target->kind == MPY_KIND_INVALID && target->handle != 0;
    REQUIRE(mpy_value_release(vm, target->handle) == (is_stale ? MPY_ERR_HANDLE : MPY_OK));
    target->kind = MPY_KIND_INVALID;
    if (made.handle == 0)
        return;
    *target = made;
    target->kind = mpy_value_kind(vm, made.handle);
    REQUIRE(target->kind != MPY_KIND_INVALID);
}

static void step(model *state)
{
    static mpy_status (*const actions[])(model *, slot *) = {
        new_int,       new_bytes,     new_str,       new_list,      evaluate,        apply_unary,
        get_attribute, get_item,      store,         call,          start,           resume,
        disturb,       call_on_tasks, call_on_tasks, call_on_tasks, call_on_classes,
    };
    slot made = { 0 };
    state->used_stale = state->may_pass_stale = false;
    REQUIRE(mpy_vm_set_steps(state->vm, STEPS_PER_CALL, NULL) == MPY_OK);
    mpy_status status =
        settle(actions[take_byte(&state->input) % COUNT(actions)](state, &made), &state->error);
    REQUIRE(status == MPY_ERR_HANDLE ? state->used_stale
                                     : !state->used_stale || state->may_pass_stale);
    REQUIRE(status == MPY_OK || made.handle == 0);
    replace(state->vm, &state->slots[take_byte(&state->input) % SLOTS], made);
    if (state->from_callback.handle != 0)
        replace(state->vm, &state->slots[SLOTS - 1], state->from_callback);
    state->from_callback.handle = 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    model state = { .input = { data, size } };
    sandbox box;
    sandbox_open(&box, collector_for(take_byte(&state.input) / 16 + 1), MPY_DIALECT_MICROPYTHON);
    state.vm = box.vm;
    REQUIRE(offer_callbacks(&state) == MPY_OK);
    for (size_t calls = 0; calls < MOST_CALLS && state.input.size != 0; calls++)
        step(&state);
    mpy_vm_interrupt(state.vm, MPY_INTERRUPT_NONE);
    REQUIRE(mpy_vm_set_steps(state.vm, STEPS_PER_CALL, NULL) == MPY_OK);
    for (size_t i = 0; i < SLOTS; i++)
        check_slot(state.vm, &state.slots[i]);
    sandbox_close(&box);
    return 0;
}
