/*
 * Calls with * and **. Their operands are:
 *
 *   version 6:  positional...  (name or NULL, value)...  map
 *   version 5:  positional...  (name, value)...  iterable or NULL  mapping or NULL
 *
 * In version 6 a bit of `map` marks each positional to expand, and a NULL name each mapping. The
 * arguments are evaluated as before, and rearranged just before the call, so the order of their
 * side effects stays that of Python.
 */
#include "format/edit/version5.h"

#include "format/operator.h"
#include "format/verify/analysis.h"

enum { MOST_PAIRS = UINT8_MAX, MAP_BITS = 63 };

typedef struct call {
    uint32_t positional_count;
    uint32_t pair_count;
    uint64_t map;
    uint32_t plain_count; /* The positional arguments before the first to expand. */
    uint32_t mapping_count;
    bool is_mapping[MOST_PAIRS];
} call;

typedef struct converter {
    mpy__sequence output;
    uint32_t update;
    uint32_t first_spare; /* The locals from here on are free for our use. */
    uint32_t spare_count; /* The most that a call has used. */
} converter;

static bool is_expanded(const call *site, uint32_t positional)
{
    return positional < MAP_BITS && site->map >> positional & 1;
}

/* `stack` is as the call finds it. */
static void describe_call(call *site, uint32_t counts, uint64_t map, const mpy__slot *stack)
{
    *site = (call){ .positional_count = counts & 0xFF, .pair_count = counts >> 8, .map = map };
    while (site->plain_count < site->positional_count && !is_expanded(site, site->plain_count))
        site->plain_count++;
    for (uint32_t pair = site->pair_count; pair-- != 0;) {
        stack = stack->below->below;
        site->is_mapping[pair] = stack->kind == MPY__SLOT_NULL;
        site->mapping_count += site->is_mapping[pair];
    }
}

static void put(converter *work, uint8_t opcode, int64_t operand)
{
    mpy__sequence_put(&work->output, opcode, operand);
}

/* The common calls need at most a rotation. Returns false for the others. */
static bool rearrange_on_stack(converter *work, const call *site)
{
    uint32_t rest = site->positional_count - site->plain_count;
    if (rest == 0)
        return site->mapping_count == 1 && site->is_mapping[site->pair_count - 1];
    if (rest > 1 || site->pair_count > 1)
        return false;
    if (site->mapping_count == 1) {
        put(work, MPY__BC_ROT_TWO, 0);
        put(work, MPY__BC_POP_TOP, 0);
        return true;
    }
    for (uint32_t i = 0; i < 2 * site->pair_count; i++)
        put(work, MPY__BC_ROT_THREE, 0);
    put(work, MPY__BC_LOAD_NULL, 0);
    return true;
}

/* Pushes what was set aside, and lets go of it: the local must not keep an argument alive. */
static void take(converter *work, uint32_t spare)
{
    put(work, MPY__BC_LOAD_FAST_N, work->first_spare + spare);
    put(work, MPY__BC_DELETE_FAST, work->first_spare + spare);
}

/* Positional arguments from the first * on are joined in one list. */
static void push_iterable(converter *work, const call *site, uint32_t rest)
{
    if (rest == 1)
        return take(work, 0);
    put(work, rest == 0 ? MPY__BC_LOAD_NULL : MPY__BC_BUILD_LIST, 0);
    for (uint32_t i = 0; i < rest; i++) {
        take(work, i);
        if (!is_expanded(site, site->plain_count + i))
            put(work, MPY__BC_BUILD_LIST, 1);
        put(work, MPY__BC_BINARY_OP, MPY__OP_INPLACE_ADD);
    }
}

/* Several mappings are joined in one dict, where a repeated key is no longer an error. */
static void push_mapping(converter *work, const call *site, uint32_t rest)
{
    if (site->mapping_count != 1)
        put(work, site->mapping_count == 0 ? MPY__BC_LOAD_NULL : MPY__BC_BUILD_MAP, 0);
    for (uint32_t pair = 0; pair < site->pair_count; pair++) {
        if (!site->is_mapping[pair])
            continue;
        if (site->mapping_count == 1)
            return take(work, rest + 2 * pair + 1);
        put(work, MPY__BC_DUP_TOP, 0);
        put(work, MPY__BC_LOAD_METHOD, work->update);
        take(work, rest + 2 * pair + 1);
        put(work, MPY__BC_CALL_METHOD, 1);
        put(work, MPY__BC_POP_TOP, 0);
    }
}

static void rearrange_through_locals(converter *work, const call *site)
{
    uint32_t rest = site->positional_count - site->plain_count;
    uint32_t count = rest + 2 * site->pair_count;
    work->spare_count = MPY__MAX(work->spare_count, count);
    for (uint32_t spare = count; spare-- != 0;)
        put(work, MPY__BC_STORE_FAST_N, work->first_spare + spare);
    for (uint32_t i = 0; i < 2 * site->pair_count; i++)
        if (!site->is_mapping[i / 2])
            take(work, rest + i);
    push_iterable(work, site, rest);
    push_mapping(work, site, rest);
}

/* Replaces an instruction that loads the map, and the call after it. */
static void convert_call(converter *work, const mpy__item items[2], const mpy__slot *stack)
{
    call site;
    describe_call(&site, (uint32_t)items[1].operand, (uint64_t)items[0].operand, stack);
    if (!rearrange_on_stack(work, &site))
        rearrange_through_locals(work, &site);
    mpy__item converted = items[1];
    converted.operand = site.plain_count | (site.pair_count - site.mapping_count) << 8;
    mpy__sequence_add(&work->output, converted);
}

static bool convert_calls(mpy__editor *editor, converter *work, const mpy__sequence *input,
                          const mpy__analysis *analysis)
{
    const mpy__item *items = mpy__sequence_items(input);
    size_t index = 0; /* Of the instruction: labels do not count. */
    for (size_t i = 0; i < mpy__sequence_count(input); index += items[i++].opcode != MPY__LABEL) {
        /* A call that is never reached has no stack, and may stay as it is. */
        if (!mpy__is_expanding_call(items[i].opcode) || !analysis->stacks[index]) {
            mpy__sequence_add(&work->output, items[i]);
            continue;
        }
        if (items[i - 1].opcode != MPY__BC_LOAD_CONST_SMALL_INT)
            return mpy__editor_refuse(editor, analysis->code, MPY_ERR_INCOMPATIBLE,
                                      "computes which arguments of a call to expand, which "
                                      "version 5 cannot do");
        if (work->output.items.failed)
            return false;
        work->output.items.size -= sizeof(mpy__item);
        convert_call(work, &items[i - 1], analysis->stacks[index]);
    }
    return true;
}

static bool has_expanding_call(const mpy__sequence *sequence)
{
    for (size_t i = 0; i < mpy__sequence_count(sequence); i++)
        if (mpy__is_expanding_call(mpy__sequence_items(sequence)[i].opcode))
            return true;
    return false;
}

mpy__sequence mpy__version5_calls(mpy__editor *editor, const mpy__raw_code *code, uint32_t update,
                                  uint32_t *added_slots)
{
    /* Joining mappings needs the dict, its method and receiver and a mapping: 3 over the pairs. */
    enum { JOINING_SLOTS = 3 };
    mpy__sequence input = mpy__sequence_of(editor, code);
    *added_slots = 0;
    if (input.items.failed || !has_expanding_call(&input))
        return input;
    mpy__arena arena = { .allocator = editor->arena.allocator };
    mpy__analysis analysis =
        mpy__analysis_of(&editor->draft, code, mpy__least_free_count(&code->prelude), &arena);
    bool ok = mpy__analyse_structure(&analysis) && mpy__analyse_paths(&analysis);
    MPY__ASSERT(!analysis.rule);
    converter work = { mpy__sequence_new(editor), update, analysis.flow.local_count, 0 };
    work.output.items.failed |= !(ok && convert_calls(editor, &work, &input, &analysis));
    *added_slots = work.spare_count != 0 ? work.spare_count + JOINING_SLOTS : 0;
    mpy__arena_clear(&arena);
    mpy__sequence_clear(&input);
    return work.output;
}
