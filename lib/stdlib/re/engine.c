/*
 * Compiling and matching with PCRE2.
 *
 * Its memory is tracked in the heap, and so is freed by hand or with the VM. Nothing raises under
 * its frames: a callout that is told to stop keeps the exception and fails the match. Callouts
 * charge the steps, because PCRE2's match limit starts again at each position of a search.
 */
#include "stdlib/re/re.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    MATCH_LIMIT = 100 * 1000 * 1000,
    DEPTH_LIMIT = 10 * 1000 * 1000,
    MAX_NESTING = 100,
    MIN_PAIRS = 16,
    LARGE_BLOCK = 64 * 1024, /* Backtracking memory of this size is not kept for the next match. */
};

/* One for each VM. Matching runs no Python code, so it is never in use twice. */
typedef struct engine {
    mpy_vm *vm;
    pcre2_general_context *memory;
    pcre2_compile_context *compiling;
    pcre2_match_context *matching;
    pcre2_match_data *scratch;
    bool has_large_block;
    size_t position; /* At the last callout. */
    mpy__obj stop;
} engine;

static void *engine_allocate(PCRE2_SIZE size, void *context)
{
    engine *self = context;
    self->has_large_block |= size >= LARGE_BLOCK;
    return mpy__gc_allocate(&self->vm->heap, MPY__MAX(size, 1),
                            MPY_GC_NO_POINTERS | MPY_GC_TRACKED);
}

static void engine_deallocate(void *block, void *context)
{
    if (block)
        mpy__gc_deallocate(&((engine *)context)->vm->heap, block);
}

static int is_stack_spent(MPY__UNUSED uint32_t depth, void *context)
{
    return (uintptr_t)__builtin_frame_address(0) < ((const engine *)context)->vm->stack_floor;
}

static void refuel(mpy_vm *vm, MPY__UNUSED void *context)
{
    mpy__refuel(vm);
}

static int charge_callout(pcre2_callout_block *callout, void *context)
{
    engine *self = context;
    size_t position = callout->current_position;
    size_t distance = MPY__MAX(position, self->position) - MPY__MIN(position, self->position);
    self->position = position;
    self->vm->fuel -= (int64_t)(1 + distance / 16);
    if (MPY__LIKELY(self->vm->fuel >= 0))
        return 0;
    self->stop = mpy__protect(self->vm, refuel, NULL);
    return self->stop ? PCRE2_ERROR_CALLOUT : 0;
}

static void *or_raise(mpy_vm *vm, void *block)
{
    if (!block)
        mpy__raise_memory_error(vm);
    return block;
}

/* It can be called again after it has run out of memory. */
static void engine_start(mpy_vm *vm, engine *self)
{
    self->vm = vm;
    if (!self->memory)
        self->memory =
            or_raise(vm, pcre2_general_context_create(engine_allocate, engine_deallocate, self));
    if (!self->compiling)
        self->compiling = or_raise(vm, pcre2_compile_context_create(self->memory));
    pcre2_set_newline(self->compiling, PCRE2_NEWLINE_LF);
    pcre2_set_parens_nest_limit(self->compiling, MAX_NESTING);
    pcre2_set_compile_recursion_guard(self->compiling, is_stack_spent, self);
    pcre2_set_compile_extra_options(self->compiling, PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);

    self->matching = or_raise(vm, pcre2_match_context_create(self->memory));
    pcre2_set_match_limit(self->matching, MATCH_LIMIT);
    pcre2_set_depth_limit(self->matching, DEPTH_LIMIT);
    pcre2_set_heap_limit(self->matching, (uint32_t)MPY__MIN(vm->heap.limit / 1024, UINT32_MAX));
    pcre2_set_callout(self->matching, charge_callout, self);
}

static engine *engine_of(mpy_vm *vm)
{
    engine *self = mpy__vm_state(vm, &mpy__type_re_pattern, sizeof *self);
    if (MPY__UNLIKELY(!self->matching))
        engine_start(vm, self);
    return self;
}

/* For a code from compiling or from matching, which do not overlap. */
static MPY__RAISES void raise_failure(mpy_vm *vm, int code)
{
    if (code == PCRE2_ERROR_HEAP_FAILED || code == PCRE2_ERROR_NOMEMORY ||
        code == PCRE2_ERROR_HEAPLIMIT)
        mpy__raise_memory_error(vm);
    if (code == PCRE2_ERROR_PARENTHESES_STACK_CHECK)
        mpy__raise_recursion_error(vm);
    PCRE2_UCHAR message[128] = { 0 };
    pcre2_get_error_message(code, message, sizeof message);
    mpy__raise(vm, code > 0 ? &mpy__type_ValueError : &mpy__type_RuntimeError, "error in regex: %s",
               (const char *)message);
}

static uint32_t compile_options(uint32_t flags, bool is_utf)
{
    return PCRE2_ALT_CIRCUMFLEX | (flags & MPY__RE_IGNORECASE ? PCRE2_CASELESS : 0) |
           (flags & MPY__RE_MULTILINE ? PCRE2_MULTILINE : 0) |
           (flags & MPY__RE_DOTALL ? PCRE2_DOTALL : 0) | (is_utf ? PCRE2_UTF : 0) |
           (is_utf && !(flags & MPY__RE_ASCII) ? PCRE2_UCP : 0);
}

static const pcre2_code *code_of(engine *self, mpy__re_pattern *pattern, bool is_utf)
{
    if (MPY__LIKELY(pattern->codes[is_utf]))
        return pattern->codes[is_utf];
    mpy__text text = mpy__expect_data(self->vm, pattern->translation);
    mpy__charge(self->vm, text.size);
    int error;
    PCRE2_SIZE offset;
    pattern->codes[is_utf] =
        pcre2_compile((PCRE2_SPTR)text.bytes, text.size, compile_options(pattern->flags, is_utf),
                      &error, &offset, self->compiling);
    if (!pattern->codes[is_utf])
        raise_failure(self->vm, error);
    return pattern->codes[is_utf];
}

void mpy__re_compile(mpy_vm *vm, mpy__re_pattern *pattern)
{
    code_of(engine_of(vm), pattern, pattern->is_wide);
}

void mpy__re_release(MPY__UNUSED mpy_vm *vm, void *pattern)
{
    mpy__re_pattern *self = pattern;
    for (size_t i = 0; i < MPY__COUNT(self->codes); i++) {
        pcre2_code_free(self->codes[i]);
        self->codes[i] = NULL;
    }
}

static void drop_scratch(engine *self)
{
    pcre2_match_data_free(self->scratch);
    self->scratch = NULL;
    self->has_large_block = false;
}

static void reserve_scratch(engine *self, size_t pairs)
{
    if (self->scratch && pcre2_get_ovector_count(self->scratch) >= pairs)
        return;
    drop_scratch(self);
    self->scratch = or_raise(
        self->vm, pcre2_match_data_create((uint32_t)MPY__MAX(pairs, MIN_PAIRS), self->memory));
}

static mpy__re_match *match_new(const engine *self, const mpy__re_pattern *pattern, mpy__obj string)
{
    _Static_assert(PCRE2_UNSET == MPY__RE_UNSET, "spans are copied as they are");
    size_t size = (pattern->group_count + 1) * sizeof(mpy__re_span);
    mpy__re_match *match = mpy__object_new(self->vm, &mpy__type_re_match, sizeof *match + size);
    match->pattern = pattern;
    match->string = string;
    memcpy(match->groups, pcre2_get_ovector_pointer(self->scratch), size);
    return match;
}

mpy__re_match *mpy__re_execute(mpy_vm *vm, mpy__re_pattern *pattern, const mpy__re_subject *subject,
                               mpy__re_mode mode)
{
    static const uint32_t options[] = {
        [MPY__RE_SEARCH] = 0,
        [MPY__RE_SEARCH_ONWARD] = PCRE2_NOTEMPTY_ATSTART,
        [MPY__RE_MATCH] = PCRE2_ANCHORED,
        [MPY__RE_FULLMATCH] = PCRE2_ANCHORED | PCRE2_ENDANCHORED,
    };
    if (subject->start > subject->end)
        return NULL;
    engine *self = engine_of(vm);
    mpy__text text = mpy__expect_data(vm, subject->string);
    bool is_utf =
        pattern->is_wide || (pattern->is_text && mpy__str_length(vm, subject->string) != text.size);
    if (is_utf)
        mpy__check_within_unicode(vm, text);
    const pcre2_code *code = code_of(self, pattern, is_utf);
    reserve_scratch(self, pattern->group_count + 1);
    self->position = subject->start;
    /* A str is valid but for surrogates, which this is the documented way to match. */
    int result = pcre2_match(code, (PCRE2_SPTR)text.bytes, subject->end, subject->start,
                             options[mode] | PCRE2_NO_UTF_CHECK, self->scratch, self->matching);

    mpy__re_match *match = result > 0 ? match_new(self, pattern, subject->string) : NULL;
    if (self->has_large_block)
        drop_scratch(self);
    if (result == PCRE2_ERROR_CALLOUT)
        mpy__throw(vm, self->stop);
    if (result < PCRE2_ERROR_NOMATCH)
        raise_failure(vm, result);
    /* A search can pass over the rest of the subject without a callout. */
    bool has_scanned = !match && mode <= MPY__RE_SEARCH_ONWARD;
    mpy__charge(vm, 1 + (has_scanned ? (subject->end - subject->start) / 64 : 0));
    return match;
}
