/*
 * The versions of classes, which caches guard on.
 *
 * A class takes a new version whenever what a look-up in it finds may have changed, so a change to
 * one class must reach its descendants. Each class lists them all, and the VM lists every class.
 * The links are memory that the collector does not scan: a class leaves the lists when it dies.
 */
#include "object/class/lookup.h"
#include "object/container/sequence.h"

typedef struct mpy__class_link {
    struct mpy__class_link *next;
    struct mpy__class_link **from; /* What points at this one. */
    mpy__class *owner;
} class_link;

static void renew(mpy_vm *vm, mpy__class *self)
{
    self->type.version = ++vm->last_stamp;
}

static void insert(class_link **list, class_link *link, mpy__class *owner)
{
    *link = (class_link){ *list, list, owner };
    if (link->next)
        link->next->from = &link->next;
    *list = link;
}

/* Link n is in the list of ancestor n, except that the first, its own, is in the VM's. */
void mpy__class_register(mpy_vm *vm, mpy__class *self)
{
    class_link *links = mpy__new_bytes(vm, self->mro->count * sizeof *links);
    MPY__STORE(vm, self->links, links);
    self->link_count = (uint32_t)self->mro->count;
    insert(&vm->classes, links, self);
    for (size_t i = 1; i < self->mro->count; i++) {
        mpy__class *ancestor = mpy__pointer(self->mro->items[i]);
        if (ancestor->type.flags & MPY__TYPE_CLASS)
            insert(&ancestor->descendants, &links[i], self);
    }
    renew(vm, self);
}

/* Neighbours that die in the same collection are not swept yet, so their links can be written. */
void mpy__class_release(MPY__UNUSED mpy_vm *vm, void *object)
{
    const mpy__class *self = object;
    for (size_t i = 0; i < self->link_count; i++) {
        const class_link *link = &self->links[i];
        if (!link->owner)
            continue;
        *link->from = link->next;
        if (link->next)
            link->next->from = link->from;
    }
}

static void renew_listed(mpy_vm *vm, const class_link *link)
{
    for (; link; link = link->next) {
        mpy__charge_later(vm, 1);
        renew(vm, link->owner);
    }
}

void mpy__class_changed(mpy_vm *vm, mpy__class *self)
{
    renew(vm, self);
    renew_listed(vm, self->descendants);
}

void mpy__all_classes_changed(mpy_vm *vm)
{
    renew_listed(vm, vm->classes);
}

static bool has_base(const mpy__class *self, const mpy__type *base)
{
    for (size_t i = 0; i < self->bases->count; i++)
        if (self->bases->items[i] == MPY__OBJ(base))
            return true;
    return false;
}

mpy__obj mpy__subclasses(mpy_vm *vm, const mpy__type *type)
{
    mpy__list *found = mpy__list_new(vm, 0, NULL);
    const class_link *link =
        type->flags & MPY__TYPE_CLASS ? ((const mpy__class *)type)->descendants : vm->classes;
    for (; link; link = link->next) {
        mpy__charge(vm, 1);
        if (has_base(link->owner, type))
            mpy__list_append(vm, found, MPY__OBJ(link->owner));
    }
    mpy__call_method(vm, MPY__OBJ(found), MPY_QSTR_reverse, 0, NULL); /* The oldest comes first. */
    return MPY__OBJ(found);
}
