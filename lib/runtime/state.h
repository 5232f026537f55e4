/*
 * A VM's state, and the services that every built-in uses: memory, steps and stack.
 *
 * The collector scans the library's C stack, where a pointer into an allocation keeps it alive. In
 * the heap only a pointer to its start does. So there is nothing to root, and nothing to free: a
 * buffer that an object has outgrown is left to the collector, and code that still reads it is
 * safe.
 */
#pragma once

#include "base/dialect.h"
#include "gc/barrier.h"
#include "runtime/type.h"

#include <stdatomic.h>

typedef struct mpy__dict mpy__dict;

/* Everything in the heap that the VM itself holds. The collector scans it whole. */
typedef struct mpy__roots {
    mpy__dict *builtins;
    mpy__dict *modules; /* sys.modules */
    mpy__dict *main_globals;
    mpy__obj path;           /* The first sys.path, a list. */
    mpy__obj argv;           /* sys.argv, a list. */
    mpy__obj stop_iteration; /* The StopIteration value behind the last `next` that ended. */
    mpy__obj memory_error;
    const struct mpy__traceback *stop_traceback;
    void *reserves[2];  /* See mpy__spend_reserve(). */
    mpy__obj at_exit;   /* sys.atexit()'s function, or MPY__NULL. */
    mpy__obj scheduled; /* A list of (function, argument), or MPY__NULL. */
    struct mpy__state_link *states;
    struct mpy__weak_table *weak; /* NULL until the first weak reference. */
    struct mpy__lookup_cache *lookups;
    struct mpy__shared_cache *shared_caches;
    struct mpy__frame_chunk *chunk;
    struct mpy__frame_chunk *free_chunk; /* What a task has given up, for the next to start in */
    struct mpy__frame_chunk *free_spare; /* and to grow into. */
    struct mpy__threads *threads;
    struct mpy__task *task;        /* The one that is running, or NULL. */
    struct mpy__task *ready_tasks; /* See mpy__task_next_ready(). */
    struct mpy__tracer *tracer;
    struct mpy__mount_table *mounts;    /* NULL until something is mounted. */
    struct mpy__identities *identities; /* See runtime/identity.h. Usually NULL. */
    mpy__dict *files;                   /* Those that the host put in memory, by path. */
    mpy__obj diagnosed;                 /* The exception that `diagnosis` says more about. */
    mpy__obj sys;                       /* The module, once it is imported. */
    mpy__obj virtual_clock;             /* See vm/virtual_clock.h. Usually MPY__NULL. */
} mpy__roots;

struct mpy_vm {
    int64_t fuel;             /* Steps until the next look at the budget and the interrupt flag. */
    struct mpy__frame *frame; /* The innermost Python frame. */
    struct mpy__frame *handling; /* See vm/unwind.c. */
    char *frames_top;
    char *frames_end;
    mpy_gc heap;
    mpy__roots roots;
    mpy_qstr_pool qstrs;

    struct mpy__catch_link *catch;
    const struct mpy__catch_link *plain_catch; /* See mpy__is_in_plain_loop(). */
    uintptr_t stack_floor;                     /* The C stack must not grow below this. */
    uintptr_t stack_base;
    size_t stack_budget;
    size_t frame_bytes;       /* In the chunks under the current one. */
    size_t evictable_bytes;   /* Of register code. See vm/translate/eviction.h. */
    size_t parked_at;         /* The heap's count of collections when code was last parked. */
    uint32_t recursion_limit; /* What sys.setrecursionlimit() was given, or 0. */
    const struct mpy__printing *printing;
    struct mpy__class_link *classes; /* All of them, weakly. */
    const struct mpy__services *services;
    const struct mpy__library *library;
    mpy_error *diagnosis;   /* The latest from the compiler or the reader. */
    uint64_t steps_granted; /* All the fuel ever given. */
    uint64_t step_limit;    /* These two are totals of steps used, or UINT64_MAX. */
    uint64_t pause_at;
    uint64_t spin_at;    /* When a virtual clock is next told that the program is running. */
    uint64_t switch_at;  /* Likewise, for other threads to get a turn. */
    uint64_t check_at;   /* And for the barriers to be checked, with MPY_VM_GC_CHECK. */
    uint64_t last_stamp; /* Counts out the stamps of dicts and the versions of classes. */
    uint64_t seed;       /* For mixing hashes into slots. */
    mpy_status stop;     /* Not MPY_OK while the script is being stopped. */
    mpy_dialect dialect;
    uint32_t opt_level;
    uint32_t grants;
    uint32_t emit;
    uint32_t lookup_misses;
    uint32_t shape_misses;
    uint32_t resume_depth; /* Generators that are running. */
    bool wants_poll;
    bool is_polling;
    bool has_parked_code;
    bool is_tracing; /* These two follow `roots.tracer`. See vm/debug/tracer.h. */
    bool is_ticking;
    bool is_in_thread;       /* One other than the main thread is running. */
    bool is_closing;         /* It is being freed or reset, so no Python code will run. */
    bool has_beyond_unicode; /* Some str may hold a code point above U+10FFFF. */
    bool has_all_builtins;   /* Until the module is imported, they are only in const tables. */
    bool has_shown_address;  /* As the identity of an object. */
    bool has_host_clock;     /* These three say which of `services` the host has supplied. */
    bool has_host_entropy;
    bool has_importer;
    atomic_uint signals; /* Last, as other threads set it and a reset must leave it alone. */
};

/* Bits of mpy_vm.signals. */
enum { MPY__SIGNAL_STOP = 1, MPY__SIGNAL_KEYBOARD = 2 };

void *mpy__allocate_or_raise(mpy_vm *vm, size_t size, uint32_t flags)
    __attribute__((returns_nonnull));

/* Zeroed memory that may hold values and pointers. `size` is not 0. Raises MemoryError. */
MPY__INLINE void *mpy__new(mpy_vm *vm, size_t size)
{
    void *block = mpy__gc_bump(&vm->heap, size, 0);
    return MPY__LIKELY(block) ? block : mpy__allocate_or_raise(vm, size, 0);
}

/* The same for memory that keeps nothing alive. */
MPY__INLINE void *mpy__new_bytes(mpy_vm *vm, size_t size)
{
    void *block = mpy__gc_bump(&vm->heap, size, MPY_GC_NO_POINTERS);
    return MPY__LIKELY(block) ? block : mpy__allocate_or_raise(vm, size, MPY_GC_NO_POINTERS);
}

/* The same for an object that is shown to mpy__wants_finaliser() when it dies. */
MPY__INLINE void *mpy__new_finalisable(mpy_vm *vm, size_t size)
{
    void *block = mpy__gc_bump(&vm->heap, size, MPY_GC_FINALISE);
    return MPY__LIKELY(block) ? block : mpy__allocate_or_raise(vm, size, MPY_GC_FINALISE);
}

/* mpy__new() for the VM's own needs, which ignore micropython.heap_lock(). */
static inline void *mpy__new_internal(mpy_vm *vm, size_t size)
{
    return mpy__allocate_or_raise(vm, size, MPY__GC_IGNORES_LOCK);
}

/* If the heap is full, frees what was set aside for a handler to run, or for the host to go on. */
typedef enum mpy__reserve { MPY__RESERVE_FOR_SCRIPT, MPY__RESERVE_FOR_HOST } mpy__reserve;
void mpy__spend_reserve(mpy_vm *vm, mpy__reserve which);

/* `place = value`, for a place in the heap that holds references. See gc/barrier.h. */
#define MPY__STORE(vm, place, value)                                     \
    do {                                                                 \
        __typeof__(place) stored_ = (value);                             \
        __typeof__(place) *place_ = &(place);                            \
        *place_ = stored_;                                               \
        mpy__gc_barrier(&(vm)->heap, place_, sizeof(__typeof__(place))); \
    } while (0)

/* The same for `count` values that have just been copied to `values`. */
MPY__INLINE void mpy__stored(mpy_vm *vm, const mpy__obj *values, size_t count)
{
    mpy__gc_barrier(&vm->heap, values, count * sizeof *values);
}

/* header + count * item_size, or on overflow a size that no allocation can satisfy. */
MPY__INLINE size_t mpy__array_size(size_t header, size_t count, size_t item_size)
{
    size_t size;
    bool overflows = __builtin_mul_overflow(count, item_size, &size) ||
                     __builtin_add_overflow(size, header, &size);
    return MPY__UNLIKELY(overflows) ? SIZE_MAX : size;
}

void *mpy__object_new_special(mpy_vm *vm, const mpy__type *type, size_t size)
    __attribute__((returns_nonnull));

/* A zeroed object of a built-in type or a subclass of one, with its type set. */
MPY__INLINE void *mpy__object_new(mpy_vm *vm, const mpy__type *type, size_t size)
{
    if (MPY__UNLIKELY(type->flags & MPY__TYPE_CLASS || type->release))
        return mpy__object_new_special(vm, type, size);
    mpy__object *object =
        type->flags & MPY__TYPE_NO_POINTERS ? mpy__new_bytes(vm, size) : mpy__new(vm, size);
    object->type = type;
    return object;
}

/* This VM's own block of `size` bytes, at first zero, for whoever passes this static `key`. */
void *mpy__vm_state(mpy_vm *vm, const void *key, size_t size);

static inline uint64_t mpy__steps_used(const mpy_vm *vm)
{
    return vm->steps_granted - (uint64_t)vm->fuel;
}

/* Hands back the unused fuel, so that the next step looks at the limits again. */
void mpy__drain_fuel(mpy_vm *vm);

/* Takes more fuel, or stops the script by raising. It runs no Python code. */
void mpy__refuel(mpy_vm *vm);
void mpy__refuel_after_poll(mpy_vm *vm);

/*
 * Every loop whose length a script controls charges for its work, so that it can be stopped: one
 * step for each item that it handles, or each 64 bytes.
 */
MPY__INLINE void mpy__charge(mpy_vm *vm, size_t steps)
{
    vm->fuel -= (int64_t)steps;
    if (MPY__UNLIKELY(vm->fuel < 0))
        mpy__refuel(vm);
}

/* The same where nothing may raise. The next charge or jump finds the fuel gone. */
MPY__INLINE void mpy__charge_later(mpy_vm *vm, size_t steps)
{
    vm->fuel -= (int64_t)steps;
}

MPY__INLINE void mpy__charge_bytes(mpy_vm *vm, size_t size)
{
    mpy__charge(vm, size / 64);
}

MPY__RAISES void mpy__raise_recursion_error(mpy_vm *vm);

/* For C code that recurses. The protocol functions of object.h already do this. */
MPY__INLINE void mpy__check_stack(mpy_vm *vm)
{
    if (MPY__UNLIKELY((uintptr_t)__builtin_frame_address(0) < vm->stack_floor))
        mpy__raise_recursion_error(vm);
}

/* Before a call of another library that takes up to `bytes` of stack and checks nothing. */
MPY__INLINE void mpy__check_stack_for(mpy_vm *vm, size_t bytes)
{
    if (MPY__UNLIKELY((uintptr_t)__builtin_frame_address(0) < vm->stack_floor + bytes))
        mpy__raise_recursion_error(vm);
}
