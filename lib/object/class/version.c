/*
 * The versions of classes, which caches guard on.
 *
 * A class takes a new version whenever what a look-up in it finds may have changed, so a change to
 * one class must reach its descendants. Each class lists its subclasses, and the VM every class.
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

/* It has a link for the list of each base, and a last one for the VM's. */
void mpy__class_register(mpy_vm *vm, mpy__class *self)
{
    size_t count = self->bases->count;
    class_link *links = mpy__new_bytes(vm, (count + 1) * sizeof *links);
    MPY__STORE(vm, self->links, links);
    self->link_count = (uint32_t)count + 1;
    for (size_t i = 0; i < count; i++) {
        mpy__class *base = mpy__pointer(self->bases->items[i]);
        if (base->type.flags & MPY__TYPE_CLASS)
            insert(&base->subclasses, &links[i], self);
    }
    insert(&vm->classes, &links[count], self);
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

/* Those still to visit are strung through the classes, so depth takes neither stack nor memory. */
void mpy__class_changed(mpy_vm *vm, mpy__class *self)
{
    uint64_t newest_before = vm->last_stamp;
    renew(vm, self);
    for (mpy__class *waiting = self; waiting;) {
        mpy__class *visited = waiting;
        waiting = visited->next_to_renew;
        visited->next_to_renew = NULL;
        for (const class_link *link = visited->subclasses; link; link = link->next) {
            mpy__charge_later(vm, 1);
            if (link->owner->type.version > newest_before) /* It was reached by another base. */
                continue;
            renew(vm, link->owner);
            link->owner->next_to_renew = waiting;
            waiting = link->owner;
        }
    }
}

void mpy__all_classes_changed(mpy_vm *vm)
{
    for (const class_link *link = vm->classes; link; link = link->next) {
        mpy__charge_later(vm, 1);
        renew(vm, link->owner);
    }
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
        type->flags & MPY__TYPE_CLASS ? ((const mpy__class *)type)->subclasses : vm->classes;
    for (; link; link = link->next) {
        mpy__charge(vm, 1);
        if (has_base(link->owner, type))
            mpy__list_append(vm, found, MPY__OBJ(link->owner));
    }
    mpy__call_method(vm, MPY__OBJ(found), MPY_QSTR_reverse, 0, NULL); /* The oldest comes first. */
    return MPY__OBJ(found);
}
