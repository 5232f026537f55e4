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

static bool has_base(const mpy__class *self, const mpy__type *base)
{
    for (size_t i = 0; i < self->bases->count; i++)
        if (self->bases->items[i] == MPY__OBJ(base))
            return true;
    return false;
}

static void join_list_of(mpy__obj ancestor, class_link *link, mpy__class *owner)
{
    mpy__class *self = mpy__pointer(ancestor);
    if (self->type.flags & MPY__TYPE_CLASS && self != owner)
        insert(&self->subclasses, link, owner);
}

/*
 * It has a link for the VM's list, and one for that of each base. If it is reordered, its bases may
 * not lead to all its ancestors, so it joins their lists too.
 */
static void link_class(mpy_vm *vm, mpy__class *self, const mpy__tuple *order, bool is_reordered)
{
    size_t base_count = self->bases->count, other_count = is_reordered ? order->count : 0;
    mpy__charge_later(vm, other_count * base_count / 16);
    class_link *links = mpy__new_bytes(vm, (1 + base_count + other_count) * sizeof *links);
    mpy__class_release(vm, self);
    MPY__STORE(vm, self->mro, order);
    MPY__STORE(vm, self->links, links);
    self->is_reordered = is_reordered;
    self->link_count = (uint32_t)(1 + base_count + other_count);
    insert(&vm->classes, links, self);
    for (size_t i = 0; i < base_count; i++)
        join_list_of(self->bases->items[i], &links[1 + i], self);
    for (size_t i = 0; i < other_count; i++)
        if (!has_base(self, mpy__pointer(order->items[i])))
            join_list_of(order->items[i], &links[1 + base_count + i], self);
    renew(vm, self);
}

void mpy__class_register(mpy_vm *vm, mpy__class *self, const mpy__tuple *order)
{
    link_class(vm, self, order, self->is_reordered);
}

void mpy__class_mark_reordered(mpy_vm *vm, mpy__class *self)
{
    link_class(vm, self, self->mro, true);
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
