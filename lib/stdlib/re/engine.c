/*
 * Compiling and matching with PCRE2.
 *
 * Its memory is tracked in the heap, and so is freed by hand or with the VM. Nothing raises under
 * its frames: a callout that is told to stop keeps the exception and fails the match. Callouts
 * charge the steps, because PCRE2's match limit starts again at each position of a search.
 *
 * Every pattern is compiled as anchored, and a search tries the positions that its filter lets
 * through. With MPY_GRANT_NATIVE, one that is tried often becomes machine code, callouts and all.
 */
#include "base/utf8.h"
#include "stdlib/re/callout.h"
#include "stdlib/re/filter.h"

enum {
    MATCH_LIMIT = 100 * 1000 * 1000,
    DEPTH_LIMIT = 10 * 1000 * 1000,
    MAX_NESTING = 700, /* The parser's limit, and the groups that the translation adds. */
    MIN_PAIRS = 16,
    LARGE_BLOCK = 64 * 1024, /* Backtracking memory of this size is not kept for the next match. */
    SHORT_SEARCH = 2000, /* In a subject of this size, PCRE2 itself looks for a required byte. */
    STEPS_PER_COMPILE = 16,
    STACK_TO_COMPILE = 24 * 1024,  /* PCRE2's work space, under which it may start a collection. */
    MAX_REFERENCE_WORK = 1 << 23,  /* References times the size of the translation. */
    CALLS_BEFORE_JIT = 256,        /* They take about as long as making machine code does. */
    HAS_MACHINE_CODE = UINT16_MAX, /* In mpy__re_pattern.calls. */
    STACK_FOR_JIT = 64 * 1024,     /* Machine code backtracks in 32 KiB of the C stack. */
    JIT_STACK_PER_BYTE = 64,       /* The JIT recurses into groups, and checks nothing. */
};

/* One for each VM. Matching runs no Python code, so it is never in use twice. */
typedef struct engine {
    mpy_vm *vm;
    pcre2_general_context *memory;
    pcre2_compile_context *compiling;
    pcre2_match_context *matching;
    pcre2_match_data *scratch;
    bool has_large_block;
    mpy__re_progress progress;
} engine;

static void *engine_allocate(PCRE2_SIZE size, void *context)
{
    engine *self = context;
    self->has_large_block |= size >= LARGE_BLOCK;
    self->vm->fuel -= (int64_t)(size / 256); /* The next callout or charge sees to it. */
    uint32_t flags = MPY_GC_NO_POINTERS | MPY_GC_TRACKED;
    /* Zeroing a large block would hold up an interrupt, and PCRE2 expects no more than malloc(). */
    if (size >= LARGE_BLOCK)
        return mpy__gc_allocate_slowly(&self->vm->heap, size, flags | MPY__GC_NOT_ZEROED);
    return mpy__gc_allocate(&self->vm->heap, MPY__MAX(size, 1), flags);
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
        MPY__STORE(
            vm, self->memory,
            or_raise(vm, pcre2_general_context_create(engine_allocate, engine_deallocate, self)));
    if (!self->compiling)
        MPY__STORE(vm, self->compiling, or_raise(vm, pcre2_compile_context_create(self->memory)));
    pcre2_set_newline(self->compiling, PCRE2_NEWLINE_LF);
    pcre2_set_parens_nest_limit(self->compiling, MAX_NESTING);
    pcre2_set_compile_recursion_guard(self->compiling, is_stack_spent, self);
    pcre2_set_compile_extra_options(self->compiling, PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);

    MPY__STORE(vm, self->matching, or_raise(vm, pcre2_match_context_create(self->memory)));
    pcre2_set_match_limit(self->matching, MATCH_LIMIT);
    pcre2_set_depth_limit(self->matching, DEPTH_LIMIT);
    pcre2_set_heap_limit(self->matching, (uint32_t)MPY__MIN(vm->heap.limit / 1024, UINT32_MAX));
    pcre2_set_callout(self->matching, mpy__re_callout, &self->progress);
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
    if (code == PCRE2_ERROR_PATTERN_TOO_LARGE)
        mpy__re_raise_too_large(vm);
    char message[128] = { 0 };
    pcre2_get_error_message(code, (PCRE2_UCHAR *)message, sizeof message);
    if (code > 0)
        mpy__re_raise(vm, mpy__str_new(vm, mpy__text_of(message)), MPY__NONE, MPY__NONE);
    mpy__raise(vm, &mpy__type_RuntimeError, "error in regex: %s", message);
}

/* Compiling */

static size_t size_of_code(const pcre2_code *code)
{
    size_t size = 0;
    pcre2_pattern_info(code, PCRE2_INFO_SIZE, &size);
    return size;
}

/*
 * PCRE2 cannot be stopped while it compiles. It folds no case here, so its time goes with the sizes
 * of the translation and of the code, which are both limited, and with the references to groups.
 */
static void compile_variant(engine *self, mpy__re_pattern *pattern, unsigned variant)
{
    enum {
        OPTIONS = PCRE2_DOTALL | PCRE2_MULTILINE | PCRE2_ALT_CIRCUMFLEX | PCRE2_ANCHORED,
        LARGEST_CODE = 1 << 16
    };
    mpy_vm *vm = self->vm;
    mpy__re_node *tree = mpy__re_parse(vm, pattern);
    mpy__re_translation translation = mpy__re_translate(vm, tree, pattern, variant);
    mpy__text text = mpy__expect_data(vm, translation.text);
    if (translation.references * text.size > MAX_REFERENCE_WORK)
        mpy__re_raise_too_large(vm);
    unsigned wide = variant & MPY__RE_WIDE;
    pattern->has_references = translation.references != 0;
    pattern->scan_costs[wide] = translation.scan_cost;
    if (!pattern->filters[wide])
        MPY__STORE(vm, pattern->filters[wide], mpy__re_survey(vm, tree, pattern, wide));
    mpy__charge(vm, STEPS_PER_COMPILE + text.size / 2);
    mpy__check_stack_for(vm, STACK_TO_COMPILE);
    int error;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)text.bytes, text.size, OPTIONS | (wide ? PCRE2_UTF : 0), &error,
                      &offset, self->compiling);
    MPY__STORE(vm, pattern->codes[variant], code);
    size_t size = code ? size_of_code(code) : LARGEST_CODE;
    mpy__charge(vm, size / 8 + translation.references * size / 128);
    if (!code)
        raise_failure(vm, error);
}

static bool has_stack_for(const mpy_vm *vm, size_t bytes)
{
    return (uintptr_t)__builtin_frame_address(0) >= vm->stack_floor + bytes;
}

/* It fails where PCRE2 has no JIT or the system forbids one. The pattern is then interpreted. */
static MPY__NOINLINE bool try_jit(mpy_vm *vm, pcre2_code *code)
{
    size_t size = size_of_code(code);
    if (!(vm->grants & MPY_GRANT_NATIVE) ||
        !has_stack_for(vm, STACK_FOR_JIT + size * JIT_STACK_PER_BYTE))
        return false;
    mpy__charge(vm, size);
    size_t machine_size = 0;
    if (pcre2_jit_compile(code, PCRE2_JIT_COMPLETE) == 0)
        pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &machine_size);
    return machine_size != 0;
}

static bool is_wide(mpy_vm *vm, mpy__obj string)
{
    return mpy__is_str(string) && mpy__str_length(vm, string) != mpy__str_text(vm, string).size;
}

void mpy__re_compile(mpy_vm *vm, mpy__re_pattern *pattern)
{
    bool expects_wide = is_wide(vm, pattern->source);
    if (expects_wide)
        mpy__check_within_unicode(vm, mpy__str_text(vm, pattern->source));
    compile_variant(engine_of(vm), pattern, expects_wide ? MPY__RE_WIDE : 0);
}

void mpy__re_release(MPY__UNUSED mpy_vm *vm, void *pattern)
{
    mpy__re_pattern *self = pattern;
    for (size_t i = 0; i < MPY__COUNT(self->codes); i++) {
        pcre2_code_free(self->codes[i]);
        self->codes[i] = NULL;
        self->calls[i] = 0;
    }
}

/* Matching */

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
    MPY__STORE(self->vm, self->scratch,
               or_raise(self->vm, pcre2_match_data_create((uint32_t)MPY__MAX(pairs, MIN_PAIRS),
                                                          self->memory)));
}

/* What one execution works on. */
typedef struct run {
    mpy_vm *vm;
    engine *engine; /* NULL until PCRE2 is needed. */
    mpy__re_pattern *pattern;
    const mpy__re_request *request;
    const mpy__re_filter *filter;
    mpy__text subject; /* From its true start, for lookbehinds, to the end of the range. */
    unsigned variant;
} run;

static void prepare_pcre2(run *self)
{
    mpy__re_pattern *pattern = self->pattern;
    size_t rest = self->subject.size - self->request->start;
    self->engine = engine_of(self->vm);
    if ((uint64_t)rest * pattern->scan_costs[self->variant] > MPY__RE_LONGEST_SCAN)
        self->variant |= MPY__RE_PACED;
    if (MPY__UNLIKELY(!pattern->codes[self->variant]))
        compile_variant(self->engine, pattern, self->variant);
    reserve_scratch(self->engine, pattern->group_count + 1);
}

static bool wants_machine_code(const run *self)
{
    uint16_t *calls = &self->pattern->calls[self->variant];
    if (*calls < CALLS_BEFORE_JIT && ++*calls == CALLS_BEFORE_JIT &&
        try_jit(self->vm, self->pattern->codes[self->variant]))
        *calls = HAS_MACHINE_CODE;
    return *calls == HAS_MACHINE_CODE && has_stack_for(self->vm, STACK_FOR_JIT);
}

static int call_pcre2(const run *self, size_t start, uint32_t options, bool as_machine_code)
{
    engine *owner = self->engine;
    size_t fixed_steps = 1 + self->pattern->group_count / MPY__RE_GROUPS_PER_STEP;
    mpy__charge(self->vm, fixed_steps);
    owner->progress =
        (mpy__re_progress){ .vm = self->vm, .position = start, .fixed_steps = fixed_steps };
    /* A str is valid but for surrogates, which this is the documented way to match. */
    options |= PCRE2_NO_UTF_CHECK | (as_machine_code ? 0 : PCRE2_NO_JIT);
    return (as_machine_code ? pcre2_jit_match : pcre2_match)(
        self->pattern->codes[self->variant], (PCRE2_SPTR)self->subject.bytes, self->subject.size,
        start, options, owner->scratch, owner->matching);
}

/* PCRE2's result, which for a match is one more than the highest group that is set. */
static int ask_pcre2(const run *self, size_t start)
{
    bool is_full = self->request->mode == MPY__RE_FULLMATCH;
    bool must_advance = self->request->must_advance && start == self->request->start;
    uint32_t options = must_advance ? PCRE2_NOTEMPTY_ATSTART : 0;
    if (wants_machine_code(self)) {
        /* It cannot be told to reach the end, but the match that it prefers mostly does. */
        int result = call_pcre2(self, start, options, true);
        bool is_short = is_full && result > 0 &&
                        pcre2_get_ovector_pointer(self->engine->scratch)[1] != self->subject.size;
        if (result != PCRE2_ERROR_JIT_STACKLIMIT && !is_short)
            return result;
    }
    return call_pcre2(self, start, options | (is_full ? PCRE2_ENDANCHORED : 0), false);
}

/* Its groups are yet to be filled in. */
static mpy__re_match *match_new(const run *self)
{
    size_t size = (self->pattern->group_count + 1) * sizeof(mpy__re_span);
    mpy__re_match *match = mpy__object_new(self->vm, &mpy__type_re_match, sizeof *match + size);
    match->pattern = self->pattern;
    match->string = self->request->string;
    match->range = self->request->range;
    return match;
}

static mpy__re_match *match_with_pcre2(run *self, size_t start)
{
    _Static_assert(PCRE2_UNSET == MPY__RE_UNSET, "spans are copied as they are");
    if (!self->engine)
        prepare_pcre2(self);
    engine *owner = self->engine;
    int result = ask_pcre2(self, start);
    if (result == PCRE2_ERROR_NOMATCH)
        return NULL;
    if (result < 0)
        drop_scratch(owner);
    if (result == PCRE2_ERROR_CALLOUT)
        mpy__throw(self->vm, owner->progress.stop);
    if (result < 0)
        raise_failure(self->vm, result);
    mpy__re_match *match = match_new(self);
    size_t last_group = owner->progress.last_group;
    match->last_group = last_group ? last_group : (size_t)result - 1;
    memcpy(match->groups, pcre2_get_ovector_pointer(owner->scratch),
           (self->pattern->group_count + 1) * sizeof(mpy__re_span));
    return match;
}

/* Where the match from `start` ends, if the filter alone can tell. Otherwise MPY__RE_UNSET. */
static size_t end_by_filter(const run *self, size_t start)
{
    if (self->filter->shape == MPY__RE_ONLY_PREFIX)
        return start + self->filter->length;
    if (self->filter->shape != MPY__RE_ONLY_RUN)
        return MPY__RE_UNSET;
    size_t end = mpy__re_filter_run_end(self->vm, self->filter, self->subject, start);
    bool may_go_on = self->variant & MPY__RE_WIDE && end < self->subject.size &&
                     (uint8_t)self->subject.bytes[end] > INT8_MAX;
    return may_go_on ? MPY__RE_UNSET : end;
}

/* The match that begins at `start`, which has passed the filter, or NULL. */
static mpy__re_match *match_at(run *self, size_t start)
{
    size_t end = end_by_filter(self, start);
    if (end == MPY__RE_UNSET)
        return match_with_pcre2(self, start);
    if (self->request->mode == MPY__RE_FULLMATCH && end != self->subject.size)
        return NULL;
    mpy__re_match *match = match_new(self);
    match->groups[0] = (mpy__re_span){ start, end };
    return match;
}

/* Searching */

/* Where a byte is next, from `start` on, or the end. A letter is found in either case. */
static size_t find_byte(const run *self, size_t start, uint32_t byte)
{
    enum { PIECE = 512 };
    for (; start < self->subject.size; start += PIECE) {
        const char *piece = self->subject.bytes + start;
        size_t size = MPY__MIN(self->subject.size - start, (size_t)PIECE);
        const char *found = memchr(piece, (int)byte, size);
        size_t before = found ? (size_t)(found - piece) : size;
        const char *other =
            mpy__re_is_letter(byte) ? memchr(piece, (int)byte ^ 0x20, before) : NULL;
        if (found || other)
            return start + (other ? (size_t)(other - piece) : before);
        mpy__charge(self->vm, 1);
    }
    return self->subject.size;
}

/* Is there a byte that every match has, and that the long rest of the subject lacks? */
static bool lacks_required_byte(const run *self, size_t start)
{
    const pcre2_code *code = self->pattern->codes[self->variant];
    uint32_t is_known = 0;
    uint32_t byte = 0;
    if (self->subject.size - start <= SHORT_SEARCH || self->filter->shape != MPY__RE_ANY_SHAPE)
        return false;
    pcre2_pattern_info(code, PCRE2_INFO_LASTCODETYPE, &is_known);
    pcre2_pattern_info(code, PCRE2_INFO_LASTCODEUNIT, &byte);
    return is_known && find_byte(self, start, byte) == self->subject.size;
}

/* The next position that is worth trying after `failed`. It may be past the end. */
static size_t retry_from(const run *self, size_t failed)
{
    if (self->filter->retry == MPY__RE_AT_NEXT_LINE || failed == self->subject.size)
        return find_byte(self, failed, '\n') + 1;
    bool is_utf8 = self->variant & MPY__RE_WIDE;
    size_t next = failed + (is_utf8 ? mpy__utf8_width(self->subject.bytes[failed]) : 1);
    if (self->filter->retry != MPY__RE_AFTER_RUN)
        return next;
    size_t run_end = mpy__re_filter_run_end(self->vm, self->filter, self->subject, failed);
    return MPY__MAX(next, run_end);
}

static mpy__re_match *search(run *self, size_t start)
{
    if (lacks_required_byte(self, start))
        return NULL;
    for (size_t at = start; at <= self->subject.size; at = retry_from(self, at)) {
        at = mpy__re_filter_find(self->vm, self->filter, self->subject, at);
        if (at == MPY__RE_UNSET)
            break;
        mpy__re_match *match = match_at(self, at);
        if (match)
            return match;
    }
    return NULL;
}

mpy__re_match *mpy__re_execute(mpy_vm *vm, mpy__re_pattern *pattern, const mpy__re_request *request)
{
    mpy__text subject = mpy__re_text(vm, request->string, (mpy__re_span){ 0, request->range.end });
    if (request->start > subject.size)
        return NULL;
    mpy__charge(vm, 1);
    unsigned variant = is_wide(vm, request->string) ? MPY__RE_WIDE : 0;
    if (variant)
        mpy__check_within_unicode(vm, subject);
    if (MPY__UNLIKELY(!pattern->codes[variant]))
        compile_variant(engine_of(vm), pattern, variant);
    run job = { vm, NULL, pattern, request, pattern->filters[variant], subject, variant };
    mpy__re_match *match = NULL;
    if (request->mode == MPY__RE_SEARCH && job.filter->retry != MPY__RE_NOWHERE)
        match = search(&job, request->start);
    else if (mpy__re_filter_passes(job.filter, subject, request->start))
        match = match_at(&job, request->start);
    if (job.engine && job.engine->has_large_block)
        drop_scratch(job.engine);
    return match;
}
