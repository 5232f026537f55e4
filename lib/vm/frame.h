/*
 * Frames. Those of functions are stacked in chunks of the heap; a generator holds its own.
 *
 * A call does not clear registers. The translator clears the few that could be read first, and a
 * collection those that are no longer in use.
 */
#pragma once

#include "object/class/lookup.h"
#include "vm/code.h"

/* What leaving a frame takes, beyond handing the result to the caller's instruction. */
enum {
    MPY__EXIT_TO_C = 1,      /* Return from mpy__run(). */
    MPY__EXIT_INIT = 2,      /* The result is the instance in the caller's `scratch`. */
    MPY__EXIT_CHUNK = 4,     /* It is the last in its chunk, and the stack may be in a later one. */
    MPY__EXIT_GENERATOR = 8, /* It is not in a chunk at all. */
    MPY__EXIT_CONSUMER = 16, /* The generator's `consumer` sees what it yields first. */
    MPY__EXIT_STORE = 32,    /* The caller stores an attribute or item, and wants no result. */
    MPY__EXIT_HANDLING = 128, /* It is in the list that starts at `vm->handling`. */
    MPY__EXIT_OPERATOR = 64,  /* A result of NotImplemented leaves the other operand to be asked. */
    MPY__EXIT_CONTINUATION = 256, /* Its code is in C. See continuation.h. */
    MPY__EXIT_AS_YIELD = 512, /* The caller takes the result as if a generator had yielded it. */
    MPY__EXIT_WATCHED = 1024, /* It has an `object`. */
    MPY__EXIT_TRACED = 2048,  /* The tracer has seen it since it was called or resumed. */
};

typedef struct mpy__frame {
    struct mpy__frame *caller;
    const mpy__function *function;
    mpy__instruction *pc; /* Saved by each instruction that can raise or call, before it does. */
    uintptr_t exit;
    mpy__obj scratch;
    mpy__dict *names; /* Set only if the code has `uses_names`, or is machine code. */
    struct mpy__frame *outer_handling; /* Set only with MPY__EXIT_HANDLING. */
    struct mpy__frame_object *object;  /* Set only with MPY__EXIT_WATCHED, or in a generator. */
    mpy__obj registers[];
} mpy__frame;

MPY__INLINE mpy__obj *mpy__register(mpy__frame *frame, uint32_t offset)
{
    return (mpy__obj *)((char *)frame + offset);
}

/* Where the frame is in its bytecode. */
MPY__INLINE mpy__site mpy__frame_site(const mpy__frame *frame)
{
    const mpy__code *code = frame->function->code;
    return code->sites[frame->pc - code->entry];
}

/* `frame` or the nearest under it that runs Python code, and so is no continuation. Or NULL. */
MPY__INLINE mpy__frame *mpy__python_frame(mpy__frame *frame)
{
    while (frame && frame->exit & MPY__EXIT_CONTINUATION)
        frame = frame->caller;
    return frame;
}

/* The name space of a frame. A function has none, and gives its globals. */
mpy__dict *mpy__frame_names(const mpy__frame *frame);

/*
 * The name space for a frame that was given none. The code for the type parameters of a method is
 * a function, and yet sees the members of the class whose body calls it.
 */
mpy__dict *mpy__default_names(const mpy__frame *frame);

/* The same for the running frame, unless it has its own. */
mpy__dict *mpy__enclosing_names(mpy_vm *vm);

/* The globals of the running function. */
mpy__dict *mpy__current_globals(mpy_vm *vm);

/* The name space of the running frame. */
mpy__dict *mpy__current_names(mpy_vm *vm);

/* The exception that the innermost running `except` clause is handling, or MPY__NULL. */
mpy__obj mpy__current_exception(mpy_vm *vm);

/* The same for the clauses of one frame. */
mpy__obj mpy__frame_handled(mpy__frame *frame);

/* For the running frame, when it enters a handler or is resumed in one. */
void mpy__handling_start(mpy_vm *vm, mpy__frame *frame);

/* For a generator's frame with MPY__EXIT_HANDLING, as it yields. */
void mpy__handling_suspend(mpy_vm *vm, mpy__frame *frame);

MPY__INLINE void mpy__frame_clear(mpy__frame *frame)
{
    frame->scratch = MPY__NULL;
    memset(frame->registers, 0, frame->function->code->frame_size - sizeof *frame);
}

/* A stack of frames that is not the running one. */
typedef struct mpy__frame_stack {
    mpy__frame *frame;
    mpy__frame *handling;
    struct mpy__frame_chunk *chunk;
    char *top;
    size_t frame_bytes;
    uint32_t resume_depth;
} mpy__frame_stack;

/* Gives an empty stack a chunk, with room for a few continuations. */
void mpy__frame_stack_init(mpy_vm *vm, mpy__frame_stack *stack);

/* Exchanges it with the running one. */
void mpy__frame_stack_swap(mpy_vm *vm, mpy__frame_stack *stack);

/* Gives up the memory that it is not using: its very chunk, if it is empty. */
void mpy__frame_stack_trim(mpy_vm *vm, mpy__frame_stack *stack);

/* Makes the first chunk. */
void mpy__frames_start(mpy_vm *vm);

/* Before marking: clears what the running stack holds but no longer needs. */
void mpy__frames_tidy(mpy_vm *vm);

/* The barrier for all that has been stored in the running stack, which needs none while it runs. */
void mpy__frames_stored(mpy_vm *vm);

/* Moves on to a chunk with `size` bytes free, or raises the recursion error. */
void mpy__frames_grow(mpy_vm *vm, size_t size);

/* In the current chunk. Its end may lie under its top: see mpy__frames_grow(). */
MPY__INLINE bool mpy__has_room_for(const mpy_vm *vm, const mpy__code *code)
{
    return (ptrdiff_t)code->frame_size <= vm->frames_end - vm->frames_top;
}

/* Makes a frame for translated code the running one. Its arguments are yours to fill in. */
MPY__INLINE mpy__frame *mpy__frame_push(mpy_vm *vm, const mpy__function *function)
{
    size_t size = function->code->frame_size;
    if (MPY__UNLIKELY(!mpy__has_room_for(vm, function->code)))
        mpy__frames_grow(vm, size);
    mpy__frame *frame = (mpy__frame *)vm->frames_top;
    vm->frames_top += size;
    frame->caller = vm->frame;
    frame->function = function;
    frame->exit = 0;
    vm->frame = frame;
    return frame;
}

/* The same, ready to run, with `self` unless that is MPY__NULL, and then `values`. */
MPY__INLINE mpy__frame *mpy__frame_push_with(mpy_vm *vm, const mpy__function *function,
                                             mpy__obj self, const mpy__obj *values, size_t count)
{
    mpy__frame *frame = mpy__frame_push(vm, function);
    frame->pc = function->code->entry;
    mpy__obj *registers = frame->registers;
    if (self != MPY__NULL)
        *registers++ = self;
    for (size_t i = 0; i < count; i++)
        registers[i] = ((const volatile mpy__obj *)values)[i]; /* Too few to call memcpy() for. */
    return frame;
}

/* Binds the arguments, after `self` if that is not MPY__NULL, and pushes a frame ready to run. */
mpy__frame *mpy__frame_call(mpy_vm *vm, const mpy__function *function, mpy__obj self,
                            const mpy__args *args);

/*
 * The same, straight from the caller's `registers`, for a function without *args or **keywords.
 * It only does what is plain, and otherwise returns false: it never raises.
 */
bool mpy__frame_try_call(mpy_vm *vm, const mpy__function *function, mpy__obj self,
                         const uint32_t *registers, size_t count, mpy__keyword_call keywords);

/* Leaves the running frame for good. */
void mpy__frame_pop(mpy_vm *vm);

/*
 * Runs from `vm->frame`, first raising `*thrown` there unless it is MPY__NULL, until a frame with
 * MPY__EXIT_TO_C returns or yields. With `can_pause`, MPY__NULL says that the slice is used up.
 */
mpy__obj mpy__run_protected(mpy_vm *vm, mpy__obj *thrown, bool can_pause);

/* The same, but it raises what the first leaves in `*thrown`. */
MPY__INLINE mpy__obj mpy__run(mpy_vm *vm, mpy__obj thrown, bool can_pause)
{
    mpy__obj result = mpy__run_protected(vm, &thrown, can_pause);
    if (MPY__UNLIKELY(thrown != MPY__NULL))
        mpy__throw(vm, thrown);
    return result;
}

/*
 * Pops frames until one has a handler, and sets it to run that. If the exception leaves a frame
 * with MPY__EXIT_TO_C instead, returns what to throw on. `is_new` adds the top frame to the
 * traceback.
 */
mpy__obj mpy__unwind(mpy_vm *vm, mpy__obj exception, bool is_new);

MPY__DECLARE_TYPE(generator);

typedef enum mpy__generator_state {
    MPY__GENERATOR_SUSPENDED,
    MPY__GENERATOR_FRESH,
    MPY__GENERATOR_HANDLING, /* Suspended, perhaps in an `except` clause. */
    MPY__GENERATOR_RUNNING,
    MPY__GENERATOR_FINISHED,
} mpy__generator_state;

/* Its frame follows it. */
typedef struct mpy__generator {
    const mpy__type *type;
    uint32_t state;
    bool is_awaited;  /* An asynchronous generator has a step under way. */
    mpy__obj pending; /* From pend_throw(), or MPY__NULL. */
    mpy__consumer *consumer;
} mpy__generator;

MPY__INLINE mpy__frame *mpy__generator_frame(mpy__generator *generator)
{
    return (mpy__frame *)(generator + 1);
}

MPY__INLINE mpy__generator *mpy__frame_generator(mpy__frame *frame)
{
    return (mpy__generator *)frame - 1;
}

/* For a generator's frame that has just been left for good. */
MPY__INLINE void mpy__generator_finish(mpy_vm *vm, mpy__frame *frame)
{
    mpy__frame_generator(frame)->state = MPY__GENERATOR_FINISHED;
    mpy__frame_clear(frame);
    vm->resume_depth--;
}

enum { MPY__MAX_RESUME_DEPTH = 20000 };

/* Can `value` be resumed with `sent` by mpy__generator_enter() alone? */
MPY__INLINE bool mpy__can_resume(const mpy_vm *vm, mpy__obj value, mpy__obj sent)
{
    const mpy__generator *generator = mpy__pointer(value);
    return mpy__has_layout(value, MPY__LAYOUT_GENERATOR) &&
           (generator->state == MPY__GENERATOR_SUSPENDED ||
            (generator->state == MPY__GENERATOR_FRESH && sent == MPY__NONE)) &&
           generator->pending == MPY__NULL && vm->resume_depth < MPY__MAX_RESUME_DEPTH;
}

/* Makes its frame the running one, still at the instruction that suspended it. */
MPY__INLINE mpy__frame *mpy__generator_enter(mpy_vm *vm, mpy__generator *generator, uintptr_t exit)
{
    mpy__frame *frame = mpy__generator_frame(generator);
    generator->state = MPY__GENERATOR_RUNNING;
    frame->caller = vm->frame;
    frame->exit = MPY__EXIT_GENERATOR | exit;
    vm->frame = frame;
    vm->resume_depth++;
    return frame;
}
