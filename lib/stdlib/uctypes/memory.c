/* The buffers whose addresses a script has taken, and checking addresses against them. */
#include "stdlib/uctypes/memory.h"

#include "object/buffer/array.h"
#include "runtime/weak.h"

typedef struct exposure {
    mpy__weak_ref owner;
    struct exposure *older;
    uintptr_t hidden_start; /* Negated, or it would keep the buffer alive. */
    size_t size;
    bool is_writable;
    bool is_permanent; /* It has no owner in the heap. */
} exposure;

typedef struct exposures {
    exposure *newest;
    size_t until_pruning; /* How many more can be added before the dead ones are dropped. */
} exposures;

/* It tells these from the other weak references to the same object. */
static const mpy__type exposure_type = { .type = &mpy__type_type, .name = MPY_QSTR_object };

static exposures *exposures_of(mpy_vm *vm)
{
    return mpy__vm_state(vm, &exposure_type, sizeof(exposures));
}

static bool reaches_everything(const mpy_vm *vm)
{
    return vm->grants & MPY_GRANT_NATIVE;
}

static bool is_live(const exposure *entry)
{
    return entry->is_permanent || mpy__weak_target(&entry->owner) != MPY__NULL;
}

static void prune(mpy_vm *vm, exposures *all)
{
    all->until_pruning = 8;
    for (exposure **link = &all->newest; *link; mpy__charge(vm, 1)) {
        if (is_live(*link)) {
            all->until_pruning++;
            link = &(*link)->older;
        } else {
            MPY__STORE(vm, *link, (*link)->older);
        }
    }
}

static bool covers(const exposure *entry, const mpy__view *view)
{
    uintptr_t offset = (uintptr_t)view->bytes + entry->hidden_start;
    return offset <= entry->size && view->size <= entry->size - offset &&
           entry->is_writable >= view->writable;
}

static bool is_exposed(mpy_vm *vm, const mpy__view *view)
{
    if (!view->owner) {
        for (const exposure *entry = exposures_of(vm)->newest; entry; entry = entry->older) {
            mpy__charge(vm, 1);
            if (entry->is_permanent && covers(entry, view))
                return true;
        }
        return false;
    }
    for (mpy__weak_ref *ref = NULL; (ref = mpy__weak_next_to(vm, MPY__OBJ(view->owner), ref));)
        if (ref->type == &exposure_type && covers((const exposure *)ref, view))
            return true;
    return false;
}

void mpy__expose_buffer(mpy_vm *vm, const mpy__view *view)
{
    if (reaches_everything(vm) || is_exposed(vm, view))
        return;
    exposures *all = exposures_of(vm);
    if (all->until_pruning-- == 0)
        prune(vm, all);
    exposure *entry = mpy__object_new(vm, &exposure_type, sizeof *entry);
    entry->hidden_start = -(uintptr_t)view->bytes;
    entry->size = view->size;
    entry->is_writable = view->writable;
    entry->is_permanent = !view->owner;
    if (view->owner)
        mpy__weak_attach(vm, &entry->owner, MPY__OBJ(view->owner));
    MPY__STORE(vm, entry->older, all->newest);
    MPY__STORE(vm, all->newest, entry);
}

static mpy__view view_of(const exposure *entry)
{
    return (mpy__view){ .bytes = mpy__pointer(-entry->hidden_start),
                        .size = entry->size,
                        .owner = mpy__pointer(mpy__weak_target(&entry->owner)),
                        .writable = entry->is_writable };
}

/* Of several views of one buffer, the newest that holds the address counts. */
mpy__address mpy__address_find(mpy_vm *vm, uintptr_t value)
{
    mpy__address address = { .value = value };
    if (reaches_everything(vm))
        return address;
    for (const exposure *entry = exposures_of(vm)->newest; entry; entry = entry->older) {
        mpy__charge(vm, 1);
        uintptr_t offset = value + entry->hidden_start;
        if (offset > entry->size || !is_live(entry))
            continue;
        address.buffer = view_of(entry);
        if (offset < entry->size) /* Its very end will do only if nothing better is found. */
            break;
    }
    return address;
}

mpy__view mpy__address_reach(mpy_vm *vm, const mpy__address *address, size_t size, bool to_write)
{
    const mpy__view *buffer = &address->buffer;
    mpy__view view = { mpy__pointer(address->value), size, buffer->owner, 'B', true };
    if (!buffer->bytes) {
        mpy__require_grant(vm, MPY_GRANT_NATIVE);
        return view;
    }
    uintptr_t offset = address->value - (uintptr_t)buffer->bytes;
    if (offset > buffer->size || size > buffer->size - offset)
        mpy__raise(vm, &mpy__type_IndexError, "address is outside its buffer");
    if (to_write && !buffer->writable)
        mpy__raise(vm, &mpy__type_TypeError, "cannot modify read-only memory");
    view.writable = buffer->writable;
    return view;
}

mpy__obj mpy__address_bytes(mpy_vm *vm, const mpy__address *address, size_t size)
{
    mpy__view view = mpy__address_reach(vm, address, size, false);
    return view.writable ? mpy__bytearray_borrow(vm, &view)
                         : mpy__bytes_new(vm, (mpy__text){ (const char *)view.bytes, view.size });
}

mpy__obj mpy__address_string(mpy_vm *vm, uintptr_t value)
{
    mpy__address address = mpy__address_find(vm, value);
    const uint8_t *start = mpy__address_reach(vm, &address, 0, false).bytes;
    const mpy__view *buffer = &address.buffer;
    size_t limit = buffer->bytes ? buffer->size - (size_t)(start - buffer->bytes) : SIZE_MAX;
    size_t size = 0;
    for (; size < limit && start[size] != 0; size++)
        mpy__charge(vm, 1);
    return mpy__str_decode(vm, (mpy__text){ (const char *)start, size });
}
