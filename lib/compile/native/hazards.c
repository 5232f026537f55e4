/*
 * What native code cannot do as Python does. Source that is compiled for this VM may use bytecode
 * for such a function; a file has to be what mpy-cross writes.
 *
 * A frame has one word for the current exception and one for a jump that is passing through
 * `finally`. So a block inside a `finally` clause overwrites them, a generator loses them when it
 * yields, and a later pass through the clause repeats an earlier `break` or `continue`.
 */
#include "compile/emit.h"

typedef struct survey {
    bool is_generator;
    uint32_t depth;         /* Of open blocks. */
    uint32_t finally_depth; /* Of the outermost that has a `finally` clause or is a `with`; or 0. */
    uint32_t cleaning_depth; /* Of the one whose clause is under way; or 0. */
} survey;

/* Returns whether that is a hazard. */
static bool open_block(survey *blocks, bool is_finally)
{
    blocks->depth++;
    if (is_finally && blocks->finally_depth == 0)
        blocks->finally_depth = blocks->depth;
    return blocks->cleaning_depth != 0 || (is_finally && blocks->is_generator);
}

static void close_block(survey *blocks)
{
    if (blocks->finally_depth == blocks->depth)
        blocks->finally_depth = 0;
    if (blocks->cleaning_depth == blocks->depth)
        blocks->cleaning_depth = 0;
    blocks->depth--;
}

static bool is_hazard(survey *blocks, const mpy__record *op)
{
    switch (op->code) {
    case MPY__DO_SETUP_EXCEPT:
        return open_block(blocks, false);
    case MPY__DO_SETUP_FINALLY:
    case MPY__DO_SETUP_WITH:
        return open_block(blocks, true);
    case MPY__DO_FINALLY_HANDLER:
        blocks->cleaning_depth = blocks->depth;
        return false;
    case MPY__DO_END_FINALLY:
        close_block(blocks);
        return false;
    case MPY__DO_LEAVE:
        return op->number != 0 && blocks->finally_depth != 0;
    case MPY__DO_RAISE:
        return op->count != 1;
    default:
        return false;
    }
}

bool mpy__native_would_misbehave(const mpy__unit *unit)
{
    survey blocks = { .is_generator = unit->flags & MPY__SCOPE_GENERATOR };
    for (uint32_t i = 0; i < unit->operation_count; i++)
        if (is_hazard(&blocks, &unit->operations[i]))
            return true;
    return false;
}
