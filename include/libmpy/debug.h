/**
 * @file
 * Seeing what a script does: hooks, breakpoints, stepping and frames. None of it costs anything
 * until it is used. vm.h lists the statuses that all these functions can return.
 *
 * Machine code has no events, and the library's own Python modules have only ticks.
 */
#ifndef LIBMPY_DEBUG_H
#define LIBMPY_DEBUG_H

#include <libmpy/task.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What a hook is called for. Each is one bit. */
typedef uint32_t mpy_event;
enum {
    MPY_EVENT_CALL = 1, /**< A frame starts, or a generator's is resumed. */
    /** A frame returns or yields `value`. That is 0 if an exception takes the frame away. */
    MPY_EVENT_RETURN = 2,
    MPY_EVENT_LINE = 4, /**< A line is about to run, or a loop goes back to one. */
    /** The exception `value` was raised in the frame, or has reached it from a call. */
    MPY_EVENT_EXCEPTION = 8,
    MPY_EVENT_BREAKPOINT = 16, /**< A line with a breakpoint is about to run. */
    MPY_EVENT_STEP = 32,       /**< mpy_vm_step() has arrived at a line without one. */
    /** Some thousands of steps have passed. Alone, it leaves the script at its full speed. */
    MPY_EVENT_TICK = 64
};

/**
 * Sees an event. It may use the VM, and may block, as a debugger does while its user looks around.
 * What it runs has no events, and ignores micropython.heap_lock(). A failure raises an exception in
 * the script, as for an mpy_function_fn; mpy_vm_interrupt() stops the script.
 *
 * @param frame  Released when it returns, like `value`. See mpy_value_keep().
 * @param value  0 unless the event has one.
 */
typedef mpy_status (*mpy_hook_fn)(void *userdata, mpy_vm *vm, mpy_event event, mpy_value frame,
                                  mpy_value value);

/**
 * Sets the VM's one hook. It is independent of a script's sys.settrace().
 *
 * @param events  MPY_EVENT_ bits; 0 removes the hook.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_set_hook(mpy_vm *vm, uint32_t events, mpy_hook_fn hook, void *userdata,
                                   mpy_error **error);

/**
 * Replaces the breakpoints of a file, which need not have been loaded yet.
 *
 * At a breakpoint, and at the end of a step, the hook is called if it takes that event. Otherwise
 * the running task comes back with MPY_TASK_AT_BREAKPOINT; under a built-in that has called back,
 * it does so once that returns.
 *
 * @param file  Spelled as tracebacks spell it.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_set_breakpoints(mpy_vm *vm, const char *file, const uint32_t *lines,
                                          size_t count, mpy_error **error);

/** How far mpy_vm_step() goes. */
typedef uint32_t mpy_step;
enum {
    MPY_STEP_NONE = 0, /**< Withdraws a step that has not arrived. */
    MPY_STEP_INTO = 1, /**< To the next line that runs, wherever it is. */
    MPY_STEP_OVER = 2, /**< To the next line of the frame, or once that has ended of its caller. */
    MPY_STEP_OUT = 3,  /**< To the next line of its caller. */
    /**
     * For a hook that lets a breakpoint pass, as when its condition is false: takes up the step, if
     * any, that the breakpoint ended. It may arrive at this very line.
     */
    MPY_STEP_RESUME = 4
};

/**
 * Asks for one step, which is taken when the script goes on. A breakpoint on the way ends it.
 *
 * @param frame  Only for MPY_STEP_OVER and MPY_STEP_OUT.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_step(mpy_vm *vm, mpy_step step, mpy_value frame, mpy_error **error);

/**
 * The lines that can have an event, in a function or frame and in all the code nested in it.
 *
 * @param[out] lines  A sorted list of ints.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_code_lines(mpy_vm *vm, mpy_value code, mpy_value *lines,
                                     mpy_error **error);

/**
 * Calls callable(*arguments) aside from the script, as for a __repr__ that may never return. It has
 * no events, no other thread runs meanwhile, and it works at the script's limit of recursion too.
 *
 * @param steps  Its own budget. They are not counted as used, and running out of them stops only
 *               this call, with MPY_ERR_STEPS.
 * @param[out] result  Optional.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_probe(mpy_vm *vm, mpy_value callable, const mpy_value *arguments,
                                size_t count, uint64_t steps, mpy_value *result, mpy_error **error);

/*
 * Frames. They are the objects that sys._getframe() gives, and mpy_value_is() compares them. One
 * that has ended keeps its place. If an exception ended it while the hook took MPY_EVENT_EXCEPTION,
 * it also keeps its caller and a copy of its variables.
 */

/**
 * The innermost frame of a task, or with a `task` of 0 of the code that has called back.
 *
 * @param[out] frame  0 if there is none.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_frame(mpy_vm *vm, mpy_value task, mpy_value *frame, mpy_error **error);

/**
 * The innermost frame of each Python thread that has one.
 *
 * @param[out] frames  A dict whose keys are those of _thread.get_ident(). The running one is first.
 * @since 1.1
 */
MPY_API mpy_status mpy_vm_thread_frames(mpy_vm *vm, mpy_value *frames, mpy_error **error);

/** @param[out] caller  0 for the outermost. @since 1.1 */
MPY_API mpy_status mpy_frame_caller(mpy_vm *vm, mpy_value frame, mpy_value *caller,
                                    mpy_error **error);

/**
 * Where a frame is. Each output is optional, and the text is borrowed until `frame` is released.
 *
 * @param[out] function  Its qualified name, or "<module>".
 * @since 1.1
 */
MPY_API mpy_status mpy_frame_place(mpy_vm *vm, mpy_value frame, const char **file,
                                   const char **function, uint32_t *line, mpy_error **error);

/**
 * The variables that are bound. For a function it is a new dict, which is empty if the module was
 * compiled for a board without MPY_COMPILE_DEBUG_INFO. For the body of a module or class it is the
 * name space itself. @since 1.1
 */
MPY_API mpy_status mpy_frame_locals(mpy_vm *vm, mpy_value frame, mpy_value *locals,
                                    mpy_error **error);

/** The dict of its module. @since 1.1 */
MPY_API mpy_status mpy_frame_globals(mpy_vm *vm, mpy_value frame, mpy_value *globals,
                                     mpy_error **error);

/** @return Also MPY_ERR_NOT_FOUND if a function has no such variable. @since 1.1 */
MPY_API mpy_status mpy_frame_set_local(mpy_vm *vm, mpy_value frame, const char *name,
                                       mpy_value value, mpy_error **error);

/**
 * Runs source that sees the frame's variables and globals, without events. What it assigns to those
 * is stored; in a function's frame, any other name is dropped.
 *
 * @param[out] result  Optional. The value of an MPY_SOURCE_EXPRESSION, and otherwise None.
 * @since 1.1
 */
MPY_API mpy_status mpy_frame_run(mpy_vm *vm, mpy_value frame, const char *source, size_t size,
                                 mpy_source_kind kind, mpy_value *result, mpy_error **error);

#ifdef __cplusplus
}
#endif

#endif
