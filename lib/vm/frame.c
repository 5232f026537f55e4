/* The stack of frames. */
#include "vm/frame.h"

#include "vm/debug/frame_object.h"

enum {
    FIRST_CHUNK_SIZE = 1024,
    TASK_CHUNK_SIZE = 448, /* A function that waits fits, and there may be many. */
    LARGEST_CHUNK_SIZE = 64 * 1024,
    DEFAULT_FRAME_BYTES = 8 * 1024 * 1024,
    BYTES_PER_LEVEL = 1024, /* Enough for a function with about a hundred variables. */
};

/* The heap scans it whole, so a collection first clears what the running stack is not using. */
typedef struct mpy__frame_chunk {
    struct mpy__frame_chunk *below;
    struct mpy__frame_chunk *spare; /* So that calls across the boundary allocate nothing. */
    char *top;                      /* While there is a chunk above. */
    uint32_t size;
    uint16_t unused;    /* Bytes at its end that no new frame may take. */
    uint16_t crossings; /* Calls that have gone on into the next chunk. */
} chunk;

static chunk *chunk_new(mpy_vm *vm, size_t size)
{
    chunk *self = mpy__new_internal(vm, size);
    self->size = (uint32_t)size;
    return self;
}

static void use_chunk(mpy_vm *vm, chunk *self, char *top)
{
    vm->roots.chunk = self;
    vm->frames_top = top;
    vm->frames_end = (char *)self + self->size - self->unused;
}

void mpy__frames_start(mpy_vm *vm)
{
    chunk *first = chunk_new(vm, FIRST_CHUNK_SIZE);
    use_chunk(vm, first, (char *)(first + 1));
}

/* A value left in a register that is no longer used could keep any amount of garbage alive. */
static void clear_dead_registers(mpy_vm *vm)
{
    for (mpy__frame *frame = vm->frame; frame; frame = frame->caller) {
        const mpy__code *code = frame->function->code;
        if (!(frame->exit & MPY__EXIT_HANDLING))
            frame->outer_handling = NULL;
        if (!code->uses_names && !code->native)
            frame->names = NULL;
        frame->object = mpy__existing_frame_object(frame);
        /* A traced frame may be halfway through what its site stands for. */
        if (frame->exit & (MPY__EXIT_CONTINUATION | MPY__EXIT_TRACED))
            continue;
        uint32_t dead =
            code->raw->kind == MPY_CODE_BYTECODE ? mpy__frame_site(frame).dead : UINT32_MAX;
        if (dead < code->frame_size)
            memset(mpy__register(frame, dead), 0, code->frame_size - dead);
    }
}

static void clear_unused_parts(mpy_vm *vm)
{
    for (chunk *self = vm->roots.chunk; self; self = self->below) {
        char *top = self == vm->roots.chunk ? vm->frames_top : self->top;
        memset(top, 0, self->size - (size_t)(top - (char *)self));
    }
    chunk *spare = vm->roots.chunk ? vm->roots.chunk->spare : NULL;
    if (spare)
        memset(spare + 1, 0, spare->size - sizeof *spare);
    vm->roots.free_chunk = vm->roots.free_spare = NULL;
}

static mpy__frame_stack running_stack(const mpy_vm *vm)
{
    return (mpy__frame_stack){ vm->frame,      vm->handling,    vm->roots.chunk,
                               vm->frames_top, vm->frame_bytes, vm->resume_depth };
}

void mpy__frame_stack_init(mpy_vm *vm, mpy__frame_stack *stack)
{
    chunk *first = vm->roots.free_chunk ? vm->roots.free_chunk : chunk_new(vm, TASK_CHUNK_SIZE);
    vm->roots.free_chunk = NULL;
    first->unused = 0;
    MPY__STORE(vm, *stack, ((mpy__frame_stack){ .chunk = first, .top = (char *)(first + 1) }));
}

void mpy__frame_stack_trim(mpy_vm *vm, mpy__frame_stack *stack)
{
    chunk *self = stack->chunk;
    while (self->below && stack->top == (char *)(self + 1)) {
        self = self->below;
        MPY__STORE(vm, stack->chunk, self);
        stack->top = self->top;
        stack->frame_bytes -= self->size;
    }
    if (!stack->frame) {
        vm->roots.free_chunk = self;
        stack->chunk = NULL;
    } else if (self->spare) {
        vm->roots.free_spare = self->spare;
        self->spare = NULL;
    }
}

void mpy__frames_stored(mpy_vm *vm)
{
    if (MPY__LIKELY(!vm->heap.marker))
        return;
    for (const chunk *self = vm->roots.chunk; self; self = self->below)
        mpy__gc_scan_again(&vm->heap, self);
    uint32_t generators = vm->resume_depth;
    for (mpy__frame *frame = vm->frame; frame && generators != 0; frame = frame->caller) {
        if (frame->exit & MPY__EXIT_GENERATOR) {
            mpy__gc_scan_again(&vm->heap, mpy__frame_generator(frame));
            generators--;
        }
    }
}

void mpy__frame_stack_swap(mpy_vm *vm, mpy__frame_stack *stack)
{
    mpy__frames_stored(vm);
    mpy__frame_stack running = running_stack(vm);
    vm->frame = stack->frame;
    vm->handling = stack->handling;
    vm->frame_bytes = stack->frame_bytes;
    vm->resume_depth = stack->resume_depth;
    use_chunk(vm, stack->chunk, stack->top);
    MPY__STORE(vm, *stack, running);
}

void mpy__frames_tidy(mpy_vm *vm)
{
    clear_dead_registers(vm);
    clear_unused_parts(vm);
}

/* sys.setrecursionlimit() can raise the limit but not lower it. */
static uint64_t frame_bytes_limit(const mpy_vm *vm)
{
    uint64_t wanted = (uint64_t)vm->recursion_limit * BYTES_PER_LEVEL;
    return MPY__MIN(MPY__MAX(wanted, (uint64_t)DEFAULT_FRAME_BYTES), vm->heap.limit / 4);
}

/*
 * Going from one chunk to the next is slow, and a short-lived caller may do it at every call. Then
 * the end of the chunk moves down a little, again and again, until a lasting one is the last in it.
 */
static void avoid_hot_boundary(chunk *self)
{
    enum { CROSSINGS = 256, MOVE = 64, MOST_UNUSED = 4096 };
    size_t unused = self->unused + MOVE;
    if (++self->crossings % CROSSINGS == 0 && unused < self->size && unused <= MOST_UNUSED)
        self->unused = (uint16_t)unused;
}

/* The innermost frame that is in a chunk, or NULL. */
static mpy__frame *last_stacked(mpy_vm *vm)
{
    mpy__frame *frame = vm->frame;
    for (; frame && frame->exit & MPY__EXIT_GENERATOR; frame = frame->caller)
        mpy__charge_later(vm, 1);
    return frame;
}

/* The chunk to go on in, with `size` bytes free. */
static chunk *next_chunk(mpy_vm *vm, chunk *current, size_t size)
{
    size += sizeof(chunk);
    if (!current->spare && vm->roots.free_spare &&
        vm->roots.free_spare->size <= 2 * (size_t)current->size) {
        current->spare = vm->roots.free_spare;
        vm->roots.free_spare = NULL;
    }
    if (!current->spare || current->spare->size < size)
        current->spare = chunk_new(
            vm, MPY__MAX(size, MPY__MIN(2 * (size_t)current->size, (size_t)LARGEST_CHUNK_SIZE)));
    if (current->spare->size - current->spare->unused < size)
        current->spare->unused = 0;
    return current->spare;
}

/*
 * The stack stays in the new chunk until the last frame of the old one is left, so the further
 * calls of that frame cost nothing extra.
 */
void mpy__frames_grow(mpy_vm *vm, size_t size)
{
    chunk *current = vm->roots.chunk;
    avoid_hot_boundary(current);
    if (vm->frame_bytes + current->size > frame_bytes_limit(vm))
        mpy__raise_recursion_error(vm);
    chunk *next = next_chunk(vm, current, size);
    mpy__frame *last = last_stacked(vm);
    next->below = last ? current : NULL;
    if (last) {
        last->exit |= MPY__EXIT_CHUNK;
        current->top = vm->frames_top;
        vm->frame_bytes += current->size;
    }
    use_chunk(vm, next, (char *)(next + 1));
}

static void return_to_chunk_of(mpy_vm *vm, const mpy__frame *frame)
{
    chunk *self = vm->roots.chunk;
    while ((uintptr_t)frame - (uintptr_t)self >= self->size) {
        mpy__gc_barrier_whole(&vm->heap, self);
        self->spare = NULL;
        self = self->below;
        vm->frame_bytes -= self->size;
    }
    use_chunk(vm, self, (char *)frame);
}

void mpy__frame_pop(mpy_vm *vm)
{
    mpy__frame *frame = vm->frame;
    vm->frame = frame->caller;
    if (MPY__UNLIKELY(mpy__existing_frame_object(frame)))
        mpy__frame_object_end(frame->object);
    if (frame->exit & MPY__EXIT_HANDLING) {
        MPY__ASSERT(vm->handling == frame);
        vm->handling = frame->outer_handling;
    }
    if (frame->exit & MPY__EXIT_GENERATOR) {
        mpy__generator_finish(vm, frame);
    } else if (frame->exit & MPY__EXIT_CHUNK) {
        return_to_chunk_of(vm, frame);
    } else {
        vm->frames_top = (char *)frame;
    }
}

mpy__dict *mpy__current_globals(mpy_vm *vm)
{
    const mpy__frame *frame = mpy__python_frame(vm->frame);
    return frame ? frame->function->globals : vm->roots.main_globals;
}

/* A frame that has not run its first instruction may still be without them. */
static bool has_names(const mpy__frame *frame)
{
    const mpy__code *code = frame->function->code;
    return code->native ? frame->names != NULL
                        : code->uses_names && (frame->pc != code->entry || code->is_hidden);
}

mpy__dict *mpy__frame_names(const mpy__frame *frame)
{
    return has_names(frame) ? frame->names : frame->function->globals;
}

mpy__dict *mpy__default_names(const mpy__frame *frame)
{
    mpy__dict *globals = frame->function->globals;
    for (const mpy__frame *caller; (caller = mpy__python_frame(frame->caller)); frame = caller) {
        const mpy__code_details *details = frame->function->code->raw->details;
        if (!details || details->parent != caller->function->code->raw)
            break;
        if (has_names(caller))
            return caller->names;
    }
    return globals;
}

mpy__dict *mpy__enclosing_names(mpy_vm *vm)
{
    const mpy__frame *frame = mpy__python_frame(vm->frame);
    if (!frame)
        return vm->roots.main_globals;
    return has_names(frame) ? frame->names : mpy__default_names(frame);
}

mpy__dict *mpy__current_names(mpy_vm *vm)
{
    const mpy__frame *frame = mpy__python_frame(vm->frame);
    return frame ? mpy__frame_names(frame) : vm->roots.main_globals;
}
