/*
 * Compiling and matching with PCRE2.
 *
 * Its memory is tracked in the heap, and so is freed by hand or with the VM. Nothing raises under
 * its frames: a callout that is told to stop keeps the exception and fails the match. Callouts
 * charge the steps, because PCRE2's match limit starts again at each position of a search.
 */
#include "base/utf8.h"
#include "stdlib/re/callout.h"

enum {
    MATCH_LIMIT = 100 * 1000 * 1000,
    DEPTH_LIMIT = 10 * 1000 * 1000,
    MAX_NESTING = 700, /* The parser's limit, and the groups that the translation adds. */
    MIN_PAIRS = 16,
    LARGE_BLOCK = 64 * 1024, /* Backtracking memory of this size is not kept for the next match. */
    SHORT_SEARCH = 4096,     /* See search_in_pieces(). */
    GROUPS_PER_STEP = 32,
    STEPS_PER_COMPILE = 16,
    STACK_TO_COMPILE = 24 * 1024, /* PCRE2's work space, under which it may start a collection. */
    MAX_REFERENCE_WORK = 1 << 23, /* References times the size of the translation. */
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
        OPTIONS = PCRE2_DOTALL | PCRE2_MULTILINE | PCRE2_ALT_CIRCUMFLEX,
        LARGEST_CODE = 1 << 16
    };
    mpy_vm *vm = self->vm;
    mpy__re_translation translation =
        mpy__re_translate(vm, mpy__re_parse(vm, pattern), pattern, variant);
    mpy__text text = mpy__expect_data(vm, translation.text);
    if (translation.references * text.size > MAX_REFERENCE_WORK)
        mpy__re_raise_too_large(vm);
    mpy__charge(vm, STEPS_PER_COMPILE + text.size / 2);
    mpy__check_stack_for(vm, STACK_TO_COMPILE);
    int error;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)text.bytes, text.size,
                                     OPTIONS | (variant & MPY__RE_WIDE ? PCRE2_UTF : 0), &error,
                                     &offset, self->compiling);
    MPY__STORE(vm, pattern->codes[variant], code);
    pattern->scan_costs[variant & MPY__RE_WIDE] = translation.scan_cost;
    size_t size = code ? size_of_code(code) : LARGEST_CODE;
    mpy__charge(vm, size / 8 + translation.references * size / 128);
    if (!code)
        raise_failure(vm, error);
}

static const pcre2_code *code_of(engine *self, mpy__re_pattern *pattern, unsigned variant)
{
    if (MPY__UNLIKELY(!pattern->codes[variant]))
        compile_variant(self, pattern, variant);
    return pattern->codes[variant];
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
    engine *engine;
    const pcre2_code *code;
    mpy__text subject; /* From its true start, for lookbehinds, to the end of the range. */
    bool is_wide;
} run;

static int call_pcre2(const run *self, size_t start, uint32_t options)
{
    engine *owner = self->engine;
    owner->progress.position = start;
    /* A str is valid but for surrogates, which this is the documented way to match. */
    return pcre2_match(self->code, (PCRE2_SPTR)self->subject.bytes, self->subject.size, start,
                       options | PCRE2_NO_UTF_CHECK, owner->scratch, owner->matching);
}

static uint32_t fact(const run *self, uint32_t which)
{
    uint32_t answer = 0;
    pcre2_pattern_info(self->code, which, &answer);
    return answer;
}

/* Where a byte is next, from `start` on, or the end. PCRE2 does not say if a letter's case counts.
 */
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
        mpy__charge(self->engine->vm, 1);
    }
    return self->subject.size;
}

static size_t find_in_bitmap(const run *self, size_t start, const uint8_t *bitmap)
{
    for (; start < self->subject.size; start++) {
        uint8_t byte = (uint8_t)self->subject.bytes[start];
        if (bitmap[byte / 8] >> byte % 8 & 1)
            break;
        if (start % 64 == 0)
            mpy__charge(self->engine->vm, 1);
    }
    return start;
}

/* What PCRE2 has found out about where a match can start. */
typedef struct hints {
    enum { ANYWHERE, AT_BYTE, AT_LINE_START } first;
    uint32_t first_byte;
    const uint8_t *first_bytes; /* A bitmap, or NULL. */
} hints;

static hints hints_of(const run *self)
{
    hints found = { fact(self, PCRE2_INFO_FIRSTCODETYPE), fact(self, PCRE2_INFO_FIRSTCODEUNIT),
                    NULL };
    pcre2_pattern_info(self->code, PCRE2_INFO_FIRSTBITMAP, (void *)&found.first_bytes);
    return found;
}

/* The first place after `at`, which is not the end, where a match might start. */
static size_t next_candidate(const run *self, const hints *known, size_t at)
{
    if (known->first == AT_LINE_START)
        return MPY__MIN(find_byte(self, at, '\n') + 1, self->subject.size);
    at += self->is_wide ? mpy__utf8_width(self->subject.bytes[at]) : 1;
    if (known->first == AT_BYTE)
        return find_byte(self, at, known->first_byte);
    return known->first_bytes ? find_in_bitmap(self, at, known->first_bytes) : at;
}

/*
 * PCRE2 looks for the start of a match with no callouts, and for a letter of either case it may go
 * through the whole subject on every call. So it is left only the last SHORT_SEARCH bytes to
 * search.
 */
static int search_in_pieces(const run *self, size_t at, uint32_t options)
{
    size_t end = self->subject.size;
    if (end - at <= SHORT_SEARCH || fact(self, PCRE2_INFO_ALLOPTIONS) & PCRE2_ANCHORED)
        return call_pcre2(self, at, options);
    if (fact(self, PCRE2_INFO_LASTCODETYPE) != 0 &&
        find_byte(self, at, fact(self, PCRE2_INFO_LASTCODEUNIT)) == end)
        return PCRE2_ERROR_NOMATCH;
    hints known = hints_of(self);
    for (; end - at > SHORT_SEARCH; at = next_candidate(self, &known, at), options = 0) {
        int result = call_pcre2(self, at, options | PCRE2_ANCHORED);
        if (result != PCRE2_ERROR_NOMATCH)
            return result;
        mpy__charge(self->engine->vm, 1);
    }
    return call_pcre2(self, at, options);
}

static int find_match(const run *self, const mpy__re_request *request)
{
    uint32_t options = request->must_advance ? PCRE2_NOTEMPTY_ATSTART : 0;
    if (request->mode == MPY__RE_SEARCH)
        return search_in_pieces(self, request->start, options);
    options |= PCRE2_ANCHORED | (request->mode == MPY__RE_FULLMATCH ? PCRE2_ENDANCHORED : 0);
    return call_pcre2(self, request->start, options);
}

/* `pairs` is PCRE2's result: one more than the highest group that is set. */
static mpy__re_match *match_new(const engine *self, const mpy__re_pattern *pattern,
                                const mpy__re_request *request, size_t pairs)
{
    _Static_assert(PCRE2_UNSET == MPY__RE_UNSET, "spans are copied as they are");
    size_t size = (pattern->group_count + 1) * sizeof(mpy__re_span);
    mpy__re_match *match = mpy__object_new(self->vm, &mpy__type_re_match, sizeof *match + size);
    match->pattern = pattern;
    match->string = request->string;
    match->range = request->range;
    match->last_group = self->progress.last_group ? self->progress.last_group : pairs - 1;
    memcpy(match->groups, pcre2_get_ovector_pointer(self->scratch), size);
    return match;
}

static const pcre2_code *code_for(engine *self, mpy__re_pattern *pattern, bool wide, size_t size)
{
    unsigned variant = wide ? MPY__RE_WIDE : 0;
    const pcre2_code *code = code_of(self, pattern, variant);
    bool is_long = size * pattern->scan_costs[variant] > MPY__RE_LONGEST_SCAN;
    return is_long ? code_of(self, pattern, variant | MPY__RE_PACED) : code;
}

mpy__re_match *mpy__re_execute(mpy_vm *vm, mpy__re_pattern *pattern, const mpy__re_request *request)
{
    mpy__text subject = mpy__re_text(vm, request->string, (mpy__re_span){ 0, request->range.end });
    if (request->start > subject.size)
        return NULL;
    size_t rest = subject.size - request->start;
    engine *self = engine_of(vm);
    bool wide = is_wide(vm, request->string);
    if (wide)
        mpy__check_within_unicode(vm, subject);
    run job = { self, code_for(self, pattern, wide, rest), subject, wide };
    reserve_scratch(self, pattern->group_count + 1);
    self->progress =
        (mpy__re_progress){ .vm = vm, .fixed_steps = 1 + pattern->group_count / GROUPS_PER_STEP };
    int result = find_match(&job, request);

    mpy__re_match *match = result > 0 ? match_new(self, pattern, request, (size_t)result) : NULL;
    if (self->has_large_block)
        drop_scratch(self);
    if (result == PCRE2_ERROR_CALLOUT)
        mpy__throw(vm, self->progress.stop);
    if (result < PCRE2_ERROR_NOMATCH)
        raise_failure(vm, result);
    /* A search that fails can pass over its last bytes without a callout. */
    bool has_scanned = !match && request->mode == MPY__RE_SEARCH;
    mpy__charge(vm,
                self->progress.fixed_steps + (has_scanned ? MPY__MIN(rest, SHORT_SEARCH) / 64 : 0));
    return match;
}
