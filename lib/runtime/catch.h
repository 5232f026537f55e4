/* The chain of protected calls, for the code that sets one up itself. Others use mpy__protect(). */
#pragma once

#include "runtime/exception/exception.h"

#include <setjmp.h>

/* GCC's own jump saves three words, and C calls Python often. Sanitizers follow only the real one.
 */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) && \
    !defined(__SANITIZE_THREAD__)
typedef void *mpy__jump_target[5];
#define mpy__set_jump __builtin_setjmp
#define mpy__long_jump __builtin_longjmp
#elif defined(__linux__) || defined(_WIN32) || defined(__EMSCRIPTEN__)
/* These save no signal mask here, and ThreadSanitizer does not follow _longjmp(). */
typedef jmp_buf mpy__jump_target;
#define mpy__set_jump setjmp
#define mpy__long_jump longjmp
#else
typedef jmp_buf mpy__jump_target;
#define mpy__set_jump _setjmp
#define mpy__long_jump _longjmp
#endif

/* Machine code keeps these on its own stack, and fixes the place of the first two words. */
typedef struct mpy__catch_link {
    struct mpy__catch_link *outer;
    volatile mpy__obj exception;
    /* If not NULL, it does the jump. Otherwise this is the start of an mpy__catch_point. */
    void (*jump)(mpy_vm *vm, struct mpy__catch_link *link);
} mpy__catch_link;

/*
 *     mpy__catch_enter(vm, &point);
 *     if (mpy__set_jump(point.target) == 0)
 *         ...
 *     mpy__catch_leave(vm, &point);
 */
typedef struct mpy__catch_point {
    mpy__catch_link link;
    /* The state that C frames change and would have put back, had they not been unwound. */
    const struct mpy__printing *printing;
    mpy__jump_target target;
} mpy__catch_point;

MPY__INLINE void mpy__catch_enter(mpy_vm *vm, mpy__catch_point *point)
{
    point->link.outer = vm->catch;
    point->link.exception = MPY__NULL;
    point->link.jump = NULL;
    point->printing = vm->printing;
    vm->catch = &point->link;
}

MPY__INLINE void mpy__catch_leave(mpy_vm *vm, const mpy__catch_point *point)
{
    vm->catch = point->link.outer;
}

/* Ends the script with `reason`, by throwing MPY__STOP. */
MPY__RAISES void mpy__stop(mpy_vm *vm, mpy_status reason);
