/*
 * Follows every path through a function on an abstract stack.
 *
 * Blocks must nest in the code as they do at run time: a block is open only at instructions after
 * its SETUP_, and on the same side of each enclosing handler. So only the innermost block can go
 * from waiting to entered, and one number, the floor, says which slots the open blocks protect.
 * Then the stack at a SETUP_ is right for every exception, return and jump that reaches its
 * handler, and none of those edges needs following.
 *
 * Pushing and popping are charged to a budget that is linear in the number of instructions.
 */
#include "format/verify/analysis.h"

enum { WORK_PER_INSTRUCTION = 16, BASIC_WORK = 1024 };

enum {
    VALUE = MPY__SLOT_VALUE,
    OPTIONAL = MPY__SLOT_VALUE | MPY__SLOT_NULL,
    MOVABLE = OPTIONAL | MPY__SLOT_SELF,
    ANY_ITERATOR_SLOT = 2 * MPY__SLOT_ITERATOR_TOP - MPY__SLOT_ITERATOR,
};

typedef struct state {
    mpy__slot *top;
    uint32_t depth;
    int32_t block;
} state;

/* The indices of the instructions at which a block may be the innermost. */
typedef struct span {
    uint32_t start;
    uint32_t end;
} span;

typedef struct walker {
    mpy__analysis *analysis;
    span *spans;
    uint32_t pending; /* Entries in the worklist. */
    int64_t work_left;
    uint32_t index; /* Of the instruction being followed. */
    uint32_t floor;
    state now;
} walker;

static bool reject(walker *walk, const char *rule)
{
    return mpy__analysis_reject(walk->analysis, rule);
}

static bool charge(walker *walk, uint64_t work)
{
    walk->work_left -= (int64_t)work;
    return walk->work_left >= 0 || reject(walk, "the function takes too much work to verify");
}

static mpy__flow_block *innermost_block(const walker *walk)
{
    return walk->now.block == MPY__NO_BLOCK ? NULL : &walk->analysis->blocks[walk->now.block];
}

static bool is_waiting(const walker *walk, const mpy__flow_block *block)
{
    return walk->index < block->handler;
}

static void find_floor(walker *walk)
{
    const mpy__flow_block *block = innermost_block(walk);
    if (block)
        walk->floor = is_waiting(walk, block) ? block->depth : block->base;
    else
        walk->floor = 0;
}

static bool push(walker *walk, mpy__slot_kind kind)
{
    mpy__slot *slot = mpy__arena_allocate(walk->analysis->arena, sizeof *slot);
    if (!slot)
        return false;
    *slot = (mpy__slot){ .below = walk->now.top, .kind = (uint8_t)kind };
    walk->now.top = slot;
    walk->now.depth++;
    return true;
}

static bool push_known(walker *walk, mpy__slot_origin origin, uint32_t source)
{
    if (!push(walk, MPY__SLOT_VALUE))
        return false;
    walk->now.top->origin = (uint8_t)origin;
    walk->now.top->source = source;
    return true;
}

static bool push_values(walker *walk, uint64_t count)
{
    for (; count != 0; count--)
        if (!push(walk, MPY__SLOT_VALUE))
            return false;
    return true;
}

static const char *misuse_of(uint8_t kind)
{
    switch (kind) {
    case MPY__SLOT_BOTTOM:
        return "the stack underflows";
    case MPY__SLOT_VALUE:
        return "a value stands where a receiver, an iterator or an exit method belongs";
    case MPY__SLOT_NULL:
        return "NULL is used where it is not allowed";
    case MPY__SLOT_SELF:
        return "the receiver of a method is used outside its call";
    case MPY__SLOT_EXIT:
        return "the exit method of a with block is used outside its cleanup";
    default:
        return "a slot of an iterator is used on its own";
    }
}

static bool expect_kind(walker *walk, const mpy__slot *slot, unsigned allowed)
{
    return (slot->kind & allowed) || reject(walk, misuse_of(slot->kind));
}

static bool pop(walker *walk, unsigned allowed)
{
    if (!expect_kind(walk, walk->now.top, allowed))
        return false;
    if (walk->now.depth <= walk->floor)
        return reject(walk, "a slot that an open block protects is consumed");
    walk->now.top = walk->now.top->below;
    walk->now.depth--;
    return true;
}

static bool pop_values(walker *walk, uint64_t count)
{
    for (; count != 0; count--)
        if (!pop(walk, VALUE))
            return false;
    return true;
}

static bool push_iterator(walker *walk)
{
    for (unsigned i = 0; i < MPY__ITERATOR_SLOTS; i++)
        if (!push(walk, MPY__SLOT_ITERATOR << i))
            return false;
    return true;
}

static bool pop_iterator(walker *walk)
{
    for (unsigned i = 0; i < MPY__ITERATOR_SLOTS; i++)
        if (!pop(walk, MPY__SLOT_ITERATOR_TOP >> i))
            return false;
    return true;
}

/* A second path arrives at `target`. Slots that the two do not share lose their origin. */
static bool join(walker *walk, uint32_t target)
{
    const mpy__flow_instruction *instruction = &walk->analysis->instructions[target];
    if (instruction->block != walk->now.block)
        return reject(walk, "paths meet with different blocks open");
    if (instruction->depth != walk->now.depth)
        return reject(walk, "paths meet with different stack depths");
    mpy__slot *first = walk->analysis->stacks[target];
    uint64_t work = 0;
    for (mpy__slot *ours = walk->now.top; ours != first; ours = ours->below, first = first->below) {
        if (ours->kind != first->kind)
            return reject(walk, "paths meet with different kinds of slot");
        first->origin = MPY__ORIGIN_UNKNOWN;
        work++;
    }
    return charge(walk, work);
}

static bool may_move_to(walker *walk, uint32_t target)
{
    const mpy__flow_block *block = innermost_block(walk);
    const span *allowed = &walk->spans[walk->now.block];
    if (target < allowed->start || target >= allowed->end)
        return reject(walk, "control leaves a block without closing it");
    if (target < block->handler && !is_waiting(walk, block))
        return reject(walk, "a jump leads from a handler back into its block");
    return true;
}

/* Control goes to `target` in the present state. */
static bool reach(walker *walk, uint32_t target)
{
    mpy__analysis *analysis = walk->analysis;
    if (target == analysis->count)
        return reject(walk, "control runs off the end");
    if (walk->now.block != MPY__NO_BLOCK && !may_move_to(walk, target))
        return false;
    if (analysis->stacks[target])
        return join(walk, target);
    analysis->stacks[target] = walk->now.top;
    analysis->instructions[target].depth = walk->now.depth;
    analysis->instructions[target].block = walk->now.block;
    analysis->flow.max_depth = MPY__MAX(analysis->flow.max_depth, walk->now.depth);
    analysis->worklist[walk->pending++] = target;
    return true;
}

static uint32_t target_of(const mpy__flow_instruction *instruction)
{
    return (uint32_t)instruction->operand;
}

/* Opens the block of a SETUP_. Its handler removes `own_slots` from under the record. */
static bool open_block(walker *walk, mpy__flow_instruction *setup, mpy__block_kind kind,
                       uint32_t own_slots)
{
    mpy__analysis *analysis = walk->analysis;
    const mpy__flow_block *parent = innermost_block(walk);
    uint32_t level = parent ? parent->level + 1 : 0;
    if (level >= analysis->code->prelude.block_depth)
        return reject(walk, "more blocks are open than the prelude declares");
    if (level >= MPY__BLOCK_LIMIT)
        return reject(walk, "more than 1024 blocks are open");
    uint32_t end = analysis->count;
    if (parent)
        end = is_waiting(walk, parent) ? parent->handler : walk->spans[walk->now.block].end;
    setup->extra = (uint32_t)analysis->flow.block_count++;
    walk->spans[setup->extra] = (span){ walk->index + 1, end };
    analysis->blocks[setup->extra] = (mpy__flow_block){
        kind,
        walk->now.block,
        level,
        target_of(setup),
        walk->now.depth,
        walk->now.depth - own_slots,
    };
    analysis->flow.max_blocks = MPY__MAX(analysis->flow.max_blocks, level + 1);
    walk->now.block = (int32_t)setup->extra;
    return true;
}

static bool reach_handler(walker *walk, mpy__slot_origin origin)
{
    state before = walk->now;
    bool ok = push_known(walk, origin, (uint32_t)walk->now.block) &&
              reach(walk, innermost_block(walk)->handler);
    walk->now = before;
    return ok;
}

static bool setup_with(walker *walk, mpy__flow_instruction *setup)
{
    if (walk->analysis->instructions[target_of(setup)].opcode != MPY__BC_WITH_CLEANUP)
        return reject(walk, "the handler of a with block is not WITH_CLEANUP");
    return pop(walk, VALUE) && push(walk, MPY__SLOT_EXIT) && push(walk, MPY__SLOT_EXIT) &&
           open_block(walk, setup, MPY__BLOCK_WITH, 2) &&
           reach_handler(walk, MPY__ORIGIN_UNKNOWN) && push_values(walk, 1);
}

static bool setup_finally(walker *walk, mpy__flow_instruction *setup)
{
    bool ok;
    if (walk->analysis->instructions[target_of(setup)].opcode == MPY__FLOW_JUMP_IF_UNWINDING)
        ok = pop(walk, VALUE) && push_values(walk, 1) &&
             open_block(walk, setup, MPY__BLOCK_ASYNC_WITH, 1);
    else
        ok = open_block(walk, setup, MPY__BLOCK_FINALLY, 0);
    return ok && reach_handler(walk, MPY__ORIGIN_UNKNOWN);
}

static bool is_inside(const walker *walk, mpy__block_kind kind)
{
    const mpy__flow_block *block = innermost_block(walk);
    return block && block->kind == kind;
}

static bool is_handler_of(const walker *walk, mpy__block_kind kind)
{
    return is_inside(walk, kind) && innermost_block(walk)->handler == walk->index;
}

static bool close_block(walker *walk)
{
    walk->now.block = innermost_block(walk)->parent;
    find_floor(walk);
    return true;
}

static bool drop_record(walker *walk)
{
    if (walk->now.depth != innermost_block(walk)->base + 1)
        return reject(walk, "a handler is left with more or less than its record on the stack");
    return pop(walk, VALUE);
}

static bool end_finally(walker *walk)
{
    const mpy__flow_block *block = innermost_block(walk);
    if (!block || is_waiting(walk, block))
        return reject(walk, "END_FINALLY is not in a handler");
    return drop_record(walk) && close_block(walk);
}

static bool with_cleanup(walker *walk)
{
    if (!is_handler_of(walk, MPY__BLOCK_WITH))
        return reject(walk, "WITH_CLEANUP is not the handler of a with block");
    return pop(walk, VALUE) && pop(walk, MPY__SLOT_EXIT) && pop(walk, MPY__SLOT_EXIT) &&
           push_values(walk, 1);
}

static bool unwind_block(walker *walk)
{
    const mpy__flow_block *block = innermost_block(walk);
    if (!block)
        return reject(walk, "UNWIND_JUMP leaves more blocks than are open");
    if (block->kind == MPY__BLOCK_EXCEPT)
        return close_block(walk);
    if (!is_waiting(walk, block))
        return drop_record(walk) && close_block(walk);
    if (walk->now.depth != block->depth)
        return reject(walk, "UNWIND_JUMP reaches a finally block with slots left over");
    for (; walk->now.depth > block->base; walk->now.depth--)
        walk->now.top = walk->now.top->below;
    return close_block(walk);
}

static bool unwind(walker *walk, uint32_t extra)
{
    for (uint32_t count = extra & MPY__UNWIND_BLOCK_MASK; count != 0; count--)
        if (!unwind_block(walk))
            return false;
    return !(extra & MPY__UNWIND_POPS_ITERATOR) || pop_iterator(walk);
}

/* The top slot goes under the `count` - 1 below it. */
static bool rotate(walker *walk, size_t count, unsigned allowed)
{
    uint8_t kinds[3];
    for (size_t i = 0; i < count; i++) {
        kinds[i] = walk->now.top->kind;
        if (!pop(walk, allowed))
            return false;
    }
    for (size_t i = count; i != 0; i--)
        if (!push(walk, kinds[i % count]))
            return false;
    return true;
}

static bool rotate_two(walker *walk)
{
    if (!is_inside(walk, MPY__BLOCK_ASYNC_WITH) || walk->now.depth != walk->floor + 1)
        return rotate(walk, 2, MOVABLE);
    /* The normal way out of `async with` puts the record under the manager. */
    walk->floor = innermost_block(walk)->base;
    return rotate(walk, 2, VALUE);
}

static bool duplicate(walker *walk, size_t count)
{
    const mpy__slot *top = walk->now.top;
    return expect_kind(walk, top, VALUE) && (count == 1 || expect_kind(walk, top->below, VALUE)) &&
           push_values(walk, count);
}

/* A generator expression spells its iterator as NULL, a value, NULL, NULL before the loop. */
static bool load_null(walker *walk)
{
    const mpy__analysis *analysis = walk->analysis;
    uint32_t next = walk->index + 1;
    if (next == analysis->count || analysis->instructions[next].opcode != MPY__BC_FOR_ITER)
        return push(walk, MPY__SLOT_NULL);
    return pop(walk, MPY__SLOT_NULL) && pop(walk, VALUE) && pop(walk, MPY__SLOT_NULL) &&
           push_iterator(walk);
}

static bool for_iter(walker *walk, uint32_t exit)
{
    state before = walk->now;
    if (!pop_iterator(walk) || !reach(walk, exit))
        return false;
    walk->now = before;
    return push_values(walk, 1);
}

static bool store_comprehension(walker *walk, uint32_t operand, uint64_t pops)
{
    uint32_t distance = operand >> 2;
    if (distance < pops || distance >= walk->now.depth)
        return reject(walk, "the container of a comprehension is not on the stack");
    if (!charge(walk, distance))
        return false;
    const mpy__slot *container = walk->now.top;
    for (; distance != 0; distance--)
        container = container->below;
    return expect_kind(walk, container, VALUE) && pop_values(walk, pops);
}

static bool call(walker *walk, uint16_t opcode, uint32_t operand)
{
    bool expands = opcode == MPY__BC_CALL_FUNCTION_VAR_KW || opcode == MPY__BC_CALL_METHOD_VAR_KW;
    if (expands && !pop(walk, VALUE))
        return false;
    for (uint32_t pairs = operand >> 8; pairs != 0; pairs--)
        if (!pop(walk, VALUE) || !pop(walk, expands ? OPTIONAL : VALUE))
            return false;
    return pop_values(walk, operand & 0xFF) &&
           (opcode < MPY__BC_CALL_METHOD || pop(walk, MPY__SLOT_SELF)) && pop(walk, VALUE) &&
           push_values(walk, 1);
}

/* What an instruction that does not jump does to the stack. */
static bool apply(walker *walk, const mpy__flow_instruction *instruction)
{
    uint32_t operand = (uint32_t)instruction->operand;
    mpy__stack_effect effect =
        mpy__stack_effect_of((uint8_t)instruction->opcode, operand, (uint8_t)instruction->extra);
    /* Pops past the depth fail by themselves, with a better message. */
    if (!charge(walk, MPY__MIN(effect.pops, walk->now.depth) + effect.pushes))
        return false;
    switch (instruction->opcode) {
    case MPY__BC_LOAD_CONST_STRING:
        return push_known(walk, MPY__ORIGIN_STRING, operand);
    case MPY__BC_LOAD_NULL:
        return load_null(walk);
    case MPY__BC_LOAD_METHOD:
    case MPY__BC_LOAD_SUPER_METHOD:
        return pop_values(walk, effect.pops) && push_values(walk, 1) && push(walk, MPY__SLOT_SELF);
    case MPY__BC_STORE_ATTR:
    case MPY__BC_STORE_SUBSCR:
        return pop_values(walk, effect.pops - 1) && pop(walk, OPTIONAL);
    case MPY__BC_MAKE_CLOSURE_DEFARGS:
    case MPY__BC_MAKE_FUNCTION_DEFARGS:
        return pop_values(walk, instruction->extra) && pop(walk, OPTIONAL) && pop(walk, OPTIONAL) &&
               push_values(walk, 1);
    case MPY__BC_STORE_COMP:
        return store_comprehension(walk, operand, effect.pops);
    case MPY__BC_CALL_FUNCTION ... MPY__BC_CALL_METHOD_VAR_KW:
        return call(walk, instruction->opcode, operand);
    case MPY__BC_DUP_TOP:
    case MPY__BC_DUP_TOP_TWO:
        return duplicate(walk, effect.pops);
    case MPY__BC_POP_TOP:
        return pop(walk, VALUE | ANY_ITERATOR_SLOT);
    case MPY__BC_ROT_TWO:
        return rotate_two(walk);
    case MPY__BC_ROT_THREE:
        return rotate(walk, 3, MOVABLE);
    case MPY__BC_GET_ITER_STACK:
        return pop(walk, VALUE) && push_iterator(walk);
    default:
        return pop_values(walk, effect.pops) && push_values(walk, effect.pushes);
    }
}

/* Follows any jump of the instruction, and leaves the state in which it falls through. */
static bool step(walker *walk, mpy__flow_instruction *instruction)
{
    uint32_t target = target_of(instruction);
    switch (instruction->opcode) {
    case MPY__BC_UNWIND_JUMP:
        return unwind(walk, instruction->extra) && reach(walk, target);
    case MPY__BC_JUMP:
        return reach(walk, target);
    case MPY__BC_POP_JUMP_IF_TRUE:
    case MPY__BC_POP_JUMP_IF_FALSE:
        return pop(walk, VALUE) && reach(walk, target);
    case MPY__BC_JUMP_IF_TRUE_OR_POP:
    case MPY__BC_JUMP_IF_FALSE_OR_POP:
        return reach(walk, target) && pop(walk, VALUE);
    case MPY__BC_FOR_ITER:
        return for_iter(walk, target);
    case MPY__BC_SETUP_WITH:
        return setup_with(walk, instruction);
    case MPY__BC_SETUP_FINALLY:
        return setup_finally(walk, instruction);
    case MPY__BC_SETUP_EXCEPT:
        return open_block(walk, instruction, MPY__BLOCK_EXCEPT, 0) &&
               reach_handler(walk, MPY__ORIGIN_CAUGHT);
    case MPY__BC_POP_EXCEPT_JUMP:
        if (!is_inside(walk, MPY__BLOCK_EXCEPT))
            return reject(walk, "POP_EXCEPT_JUMP is not in an except block");
        return close_block(walk) && reach(walk, target);
    case MPY__FLOW_NEXT_SECTION:
        return true;
    case MPY__BC_WITH_CLEANUP:
        return with_cleanup(walk);
    case MPY__BC_END_FINALLY:
        return end_finally(walk);
    case MPY__FLOW_JUMP_IF_UNWINDING:
    case MPY__FLOW_ROTATE_RECORD:
        if (!is_inside(walk, MPY__BLOCK_ASYNC_WITH) || is_waiting(walk, innermost_block(walk)))
            return reject(walk, "the cleanup of an async with is outside its handler");
        return instruction->opcode == MPY__FLOW_ROTATE_RECORD ? rotate(walk, 2, VALUE)
                                                              : reach(walk, target);
    default:
        return apply(walk, instruction);
    }
}

static bool follow(walker *walk, uint32_t index)
{
    mpy__analysis *analysis = walk->analysis;
    mpy__flow_instruction *instruction = &analysis->instructions[index];
    analysis->offset = instruction->offset;
    walk->index = index;
    walk->now = (state){ analysis->stacks[index], instruction->depth, instruction->block };
    find_floor(walk);
    return step(walk, instruction) && (!mpy__flow_falls_through(instruction->opcode) ||
                                       reach(walk, mpy__analysis_next(analysis, index)));
}

bool mpy__analyse_paths(mpy__analysis *analysis)
{
    mpy__arena *arena = analysis->arena;
    walker walk = {
        .analysis = analysis,
        .spans = mpy__arena_array(arena, analysis->setup_count, sizeof(span)),
        .work_left =
            MPY__MIN(BASIC_WORK + (int64_t)WORK_PER_INSTRUCTION * analysis->count, INT32_MAX),
        .now = { .top = mpy__arena_array(arena, 1, sizeof(mpy__slot)), .block = MPY__NO_BLOCK },
    };
    analysis->blocks = mpy__arena_array(arena, analysis->setup_count, sizeof(mpy__flow_block));
    analysis->stacks = mpy__arena_array(arena, analysis->count, sizeof(mpy__slot *));
    analysis->worklist = mpy__arena_array(arena, analysis->count, sizeof(uint32_t));
    bool ok = walk.spans && walk.now.top && analysis->blocks && analysis->stacks &&
              analysis->worklist && push_values(&walk, analysis->entry_depth) && reach(&walk, 0);
    while (ok && walk.pending != 0)
        ok = follow(&walk, analysis->worklist[--walk.pending]);
    return ok;
}
