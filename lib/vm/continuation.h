/*
 * Built-ins that run Python code without using the C stack, so that a task can pause inside them.
 *
 * Such a built-in pushes a continuation: a frame whose code is one C function. The interpreter
 * calls that function to start, and again whenever a frame that it pushed returns, yields or
 * raises. To its own caller a continuation is like any other frame. Tracebacks and sys._getframe()
 * skip it.
 */
#pragma once

#include "vm/frame.h"

typedef enum mpy__outcome { MPY__STARTING, MPY__RETURNED, MPY__YIELDED, MPY__RAISED } mpy__outcome;

typedef struct mpy__continuation mpy__continuation;

/* If it pushes a frame, it is called again for that. Otherwise its result is the continuation's. */
typedef mpy__obj (*mpy__continuation_fn)(mpy_vm *vm, mpy__continuation *self, mpy__outcome outcome,
                                         mpy__obj value);

/* The registers of a continuation's frame. */
struct mpy__continuation {
    mpy__obj value;
    mpy__continuation_fn step;
    /* If not NULL, it is called when an exception or a stop takes the frame away. */
    mpy__protected_fn undo;
    /* Set by a step that wants MPY__RAISED. A stop is never offered. */
    uintptr_t catches;
    mpy__obj state[4];
};

/* Makes a new continuation the running frame. Its state is zero, and yours to fill in. */
mpy__continuation *mpy__continuation_push(mpy_vm *vm, mpy__continuation_fn step);

/* The same for a caller that pushes the first frame itself, so there is no MPY__STARTING. */
mpy__continuation *mpy__continuation_push_waiting(mpy_vm *vm, mpy__continuation_fn step);

/* The same for one that has just been pushed. */
void mpy__continuation_skip_start(mpy_vm *vm);

/* For C code: runs the continuation that it has just pushed to its end. */
mpy__obj mpy__continuation_run(mpy_vm *vm);

/* For a step to return, if the continuation stands in for a generator that yields `value`. */
mpy__obj mpy__continuation_yield(mpy_vm *vm, mpy__obj value);

/* For a step to return, to be started again once the interpreter has had a chance to pause. */
mpy__obj mpy__continuation_again(mpy_vm *vm);

/*
 * As mpy__begin_call(), for a result that is already known. Going through a frame costs a step, at
 * which the interpreter can pause or start to trace.
 */
mpy__obj mpy__begin_return(mpy_vm *vm, mpy__obj result);

/* For the interpreter. False if the continuation has more to do, and otherwise sets `*result`. */
bool mpy__continuation_step(mpy_vm *vm, mpy__frame *frame, mpy__outcome outcome, mpy__obj *result);

/* For unwinding: true if the continuation takes `thrown`, and is set to run again. */
bool mpy__continuation_unwind(mpy_vm *vm, mpy__frame *frame, mpy__obj thrown);

/*
 * Built-in functions and methods that may push a frame, and then return MPY__NULL. When C calls
 * one, it gets a continuation to run under.
 */
MPY__DECLARE_TYPE(pushing_function);
MPY__DECLARE_TYPE(pushing_method);

#define MPY__PUSHING_FUNCTION(name, function, keyword_function, min_args, max_args)        \
    {                                                                                      \
        &mpy__type_pushing_function, function, keyword_function, name, min_args, max_args, \
            MPY__BIND_NOTHING                                                              \
    }
#define MPY__PUSHING_METHOD(name, function, min_args, max_args)                                 \
    {                                                                                           \
        &mpy__type_pushing_method, function, NULL, name, min_args, max_args, MPY__BIND_INSTANCE \
    }

/*
 * Calls. The result is MPY__NULL if the callee pushed a frame: that is then the running one, and
 * will hand its result to the running instruction or continuation.
 */
mpy__obj mpy__begin_call(mpy_vm *vm, mpy__method callee, const mpy__args *args);

/* The same for callable(*arguments, **keywords), where `keywords` may be NULL. */
mpy__obj mpy__begin_spread_call(mpy_vm *vm, mpy__obj callable, mpy__obj arguments,
                                const mpy__dict *keywords);

/* The same for a function whose *_NAME instructions are to use `names`, such as a class body. */
mpy__obj mpy__begin_call_in(mpy_vm *vm, mpy__obj callable, const mpy__args *args, mpy__dict *names);

/* That, run to its end from C. */
mpy__obj mpy__call_in(mpy_vm *vm, mpy__obj callable, const mpy__args *args, mpy__dict *names);
