/*
 * The functions of the re module. Each operation is written once, and serves both as a
 * function, which takes a pattern and flags, and as a method, which may take a range instead.
 */
#include "stdlib/re/re.h"

#include "object/class/type_hint.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "object/text/string_storage.h"
#include "stdlib/modules.h"

enum { BYTES_PER_STEP = 16 }; /* For escape(). */

/* The bound arguments of any operation. It is also the iterator of finditer(), and a scanner. */
typedef struct job {
    const mpy__type *type;
    mpy__re_pattern *pattern;
    mpy__re_request request;
    mpy__obj replacement;
    int64_t matches_left;
} job;

static mpy__re_match *next_match(mpy_vm *vm, job *self)
{
    if (self->matches_left <= 0)
        return NULL;
    mpy__re_match *match = mpy__re_execute(vm, self->pattern, &self->request);
    self->matches_left = match ? self->matches_left - 1 : 0;
    if (match) {
        self->request.start = match->groups[0].end;
        self->request.must_advance = match->groups[0].start == match->groups[0].end;
    }
    return match;
}

static mpy__obj run_search(mpy_vm *vm, job *self)
{
    mpy__re_match *match = next_match(vm, self);
    return match ? MPY__OBJ(match) : MPY__NONE;
}

static mpy__obj run_match(mpy_vm *vm, job *self)
{
    self->request.mode = MPY__RE_MATCH;
    return run_search(vm, self);
}

static mpy__obj run_fullmatch(mpy_vm *vm, job *self)
{
    self->request.mode = MPY__RE_FULLMATCH;
    return run_search(vm, self);
}

static mpy__obj run_findall(mpy_vm *vm, job *self)
{
    mpy__list *found = mpy__list_new(vm, 0, NULL);
    mpy__obj empty = mpy__re_slice(vm, self->request.string, (mpy__re_span){ 0, 0 });
    size_t groups = self->pattern->group_count;
    for (const mpy__re_match *match; (match = next_match(vm, self));) {
        mpy__list_append(vm, found,
                         groups > 1 ? mpy__re_groups(vm, match, empty)
                                    : mpy__re_group(vm, match, groups, empty));
    }
    return MPY__OBJ(found);
}

static mpy__obj iterator_next(mpy_vm *vm, mpy__obj self)
{
    return MPY__OBJ(next_match(vm, mpy__pointer(self)));
}

static const mpy__type iterator_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_iterator,
    .next = iterator_next,
};

static mpy__obj keep_as(mpy_vm *vm, job *self, const mpy__type *type)
{
    self->type = type;
    return MPY__OBJ(memcpy(mpy__new(vm, sizeof *self), self, sizeof *self));
}

static mpy__obj run_finditer(mpy_vm *vm, job *self)
{
    return keep_as(vm, self, &iterator_type);
}

/* What Pattern.scanner() returns. Each call goes on from the end of the last match. */
static const mpy__type scanner_type;

static mpy__obj scanner_search(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    job *self = mpy__expect(vm, argv[0], &scanner_type);
    self->request.mode = MPY__RE_SEARCH;
    return run_search(vm, self);
}

static mpy__obj scanner_match(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return run_match(vm, mpy__expect(vm, argv[0], &scanner_type));
}

static mpy__obj scanner_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    return name == MPY_QSTR_pattern ? MPY__OBJ(((job *)mpy__pointer(self))->pattern) : MPY__NULL;
}

static const mpy__builtin scanner_methods[] = {
    MPY__METHOD(MPY_QSTR_search, scanner_search, 1, 1),
    MPY__METHOD(MPY_QSTR_match, scanner_match, 1, 1),
    { 0 },
};

static const mpy__type scanner_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_Scanner,
    .methods = scanner_methods,
    .get_attr = scanner_get_attr,
};

static mpy__obj run_scanner(mpy_vm *vm, job *self)
{
    return keep_as(vm, self, &scanner_type);
}

/* The next match or NULL, and what lies before it: since the last match, and up to it or the end.
 */
static const mpy__re_match *next_gap(mpy_vm *vm, job *self, mpy__re_span *gap)
{
    gap->start = self->request.start;
    const mpy__re_match *match = next_match(vm, self);
    gap->end = match ? match->groups[0].start : self->request.range.end;
    return match;
}

static mpy__obj run_split(mpy_vm *vm, job *self)
{
    mpy__list *parts = mpy__list_new(vm, 0, NULL);
    for (;;) {
        mpy__re_span gap;
        const mpy__re_match *match = next_gap(vm, self, &gap);
        mpy__list_append(vm, parts, mpy__re_slice(vm, self->request.string, gap));
        if (!match)
            return MPY__OBJ(parts);
        if (self->pattern->group_count > 0)
            mpy__list_extend(vm, parts, mpy__re_groups(vm, match, MPY__NONE));
    }
}

static void write_computed(mpy_vm *vm, const job *self, mpy__obj match, mpy__writer *out)
{
    mpy__obj text = mpy__call(vm, self->replacement, 1, &match);
    if (text != MPY__NONE)
        mpy__write(out, mpy__expect_data(vm, mpy__re_expect_kind(vm, self->pattern, text)));
}

static mpy__obj substitute(mpy_vm *vm, job *self, int64_t *count)
{
    bool is_computed = mpy__is_callable(vm, self->replacement);
    mpy__obj parts =
        is_computed ? MPY__NULL : mpy__re_parse_template(vm, self->pattern, self->replacement);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    for (;; ++*count) {
        mpy__re_span gap;
        const mpy__re_match *match = next_gap(vm, self, &gap);
        if (!match && *count == 0)
            return mpy__re_slice(vm, self->request.string, gap);
        mpy__write(&out, mpy__re_text(vm, self->request.string, gap));
        if (!match)
            return self->pattern->is_text ? mpy__writer_str(&out) : mpy__writer_bytes(&out);
        if (is_computed)
            write_computed(vm, self, MPY__OBJ(match), &out);
        else
            mpy__re_expand(vm, match, parts, &out);
    }
}

static mpy__obj run_sub(mpy_vm *vm, job *self)
{
    return substitute(vm, self, &(int64_t){ 0 });
}

static mpy__obj run_subn(mpy_vm *vm, job *self)
{
    int64_t count = 0;
    mpy__obj result = substitute(vm, self, &count);
    return mpy__tuple2(vm, result, mpy__small(count));
}

/* Arguments */

/* It is filled in place: a copy would have to wait for the stores that have just made it. */
static void start_job(mpy_vm *vm, job *self, mpy__re_pattern *pattern, mpy__obj string)
{
    pattern = mpy__re_pattern_for(vm, pattern, string);
    size_t size = mpy__expect_data(vm, string).size;
    *self = (job){ .pattern = pattern,
                   .request = { .string = string, .range = { 0, size } },
                   .matches_left = INT64_MAX };
}

static size_t clamped_offset(mpy_vm *vm, mpy__obj string, mpy__obj index_value)
{
    int64_t index = mpy__expect_clamped_int(vm, index_value);
    size_t size = mpy__expect_data(vm, string).size;
    size_t length = mpy__is_str(string) ? mpy__str_length(vm, string) : size;
    if (index <= 0)
        return 0;
    if ((uint64_t)index >= length)
        return size;
    return length == size ? (size_t)index : mpy__str_offset(vm, string, (size_t)index);
}

static void limit_matches(mpy_vm *vm, job *self, mpy__obj count_value)
{
    int64_t count = mpy__expect_clamped_int(vm, count_value);
    if (count > 0 || (count < 0 && !mpy__dialect_re_is_lenient(vm->dialect)))
        self->matches_left = count;
}

/* (pattern, string, flags=0) */
static void bind_search_function(mpy_vm *vm, const mpy__args *args, job *self)
{
    static const mpy__signature signature = {
        2, 0, 3, { MPY_QSTR_pattern, MPY_QSTR_string, MPY_QSTR_flags }
    };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__SMALL(0) };
    mpy__bind_args(vm, args, &signature, values);
    start_job(vm, self, mpy__re_pattern_of(vm, values[0], values[2]), values[1]);
}

/* (self, string, pos=0, endpos=len(string)) */
static void bind_search_method(mpy_vm *vm, const mpy__args *args, job *self)
{
    static const mpy__signature signature = {
        2, 0, 4, { 0, MPY_QSTR_string, MPY_QSTR_pos, MPY_QSTR_endpos }
    };
    mpy__obj values[4] = { MPY__NULL };
    mpy__bind_args(vm, args, &signature, values);
    start_job(vm, self, mpy__expect(vm, values[0], &mpy__type_re_pattern), values[1]);
    if (values[2])
        self->request.start = self->request.range.start = clamped_offset(vm, values[1], values[2]);
    if (values[3])
        self->request.range.end = clamped_offset(vm, values[1], values[3]);
}

/* (pattern, string, maxsplit=0, flags=0) */
static void bind_split(mpy_vm *vm, const mpy__args *args, job *self)
{
    static const mpy__signature signature = {
        2, 0, 4, { MPY_QSTR_pattern, MPY_QSTR_string, MPY_QSTR_maxsplit, MPY_QSTR_flags }
    };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__SMALL(0), MPY__SMALL(0) };
    mpy__bind_args(vm, args, &signature, values);
    start_job(vm, self, mpy__re_pattern_of(vm, values[0], values[3]), values[1]);
    limit_matches(vm, self, values[2]);
}

/* (pattern, repl, string, count=0, flags=0) */
static void bind_sub(mpy_vm *vm, const mpy__args *args, job *self)
{
    static const mpy__signature signature = { 3,
                                              0,
                                              5,
                                              { MPY_QSTR_pattern, MPY_QSTR_repl, MPY_QSTR_string,
                                                MPY_QSTR_count, MPY_QSTR_flags } };
    mpy__obj values[] = { MPY__NULL, MPY__NULL, MPY__NULL, MPY__SMALL(0), MPY__SMALL(0) };
    mpy__bind_args(vm, args, &signature, values);
    start_job(vm, self, mpy__re_pattern_of(vm, values[0], values[4]), values[2]);
    self->replacement = values[1];
    limit_matches(vm, self, values[3]);
}

#define DEFINE_ENTRY(name, bind, run)                       \
    static mpy__obj name(mpy_vm *vm, const mpy__args *args) \
    {                                                       \
        job self;                                           \
        bind(vm, args, &self);                              \
        return run(vm, &self);                              \
    }

DEFINE_ENTRY(re_search, bind_search_function, run_search)
DEFINE_ENTRY(re_match, bind_search_function, run_match)
DEFINE_ENTRY(re_fullmatch, bind_search_function, run_fullmatch)
DEFINE_ENTRY(re_findall, bind_search_function, run_findall)
DEFINE_ENTRY(re_finditer, bind_search_function, run_finditer)
DEFINE_ENTRY(re_split, bind_split, run_split)
DEFINE_ENTRY(re_sub, bind_sub, run_sub)
DEFINE_ENTRY(re_subn, bind_sub, run_subn)
DEFINE_ENTRY(pattern_search, bind_search_method, run_search)
DEFINE_ENTRY(pattern_match, bind_search_method, run_match)
DEFINE_ENTRY(pattern_fullmatch, bind_search_method, run_fullmatch)
DEFINE_ENTRY(pattern_findall, bind_search_method, run_findall)
DEFINE_ENTRY(pattern_finditer, bind_search_method, run_finditer)
DEFINE_ENTRY(pattern_scanner, bind_search_method, run_scanner)

/* compile(pattern, flags=0) */
static mpy__obj re_compile(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { 1, 0, 2, { MPY_QSTR_pattern, MPY_QSTR_flags } };
    mpy__obj values[] = { MPY__NULL, MPY__SMALL(0) };
    mpy__bind_args(vm, args, &signature, values);
    return MPY__OBJ(mpy__re_pattern_of(vm, values[0], values[1]));
}

static mpy__obj re_escape(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    static const char special[] = "()[]{}?*+-|^$\\.&~# \t\n\r\v\f";
    mpy__text text = mpy__expect_data(vm, argv[0]);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    for (size_t i = 0; i < text.size; i++) {
        mpy__charge(vm, i % BYTES_PER_STEP == 0);
        if (memchr(special, text.bytes[i], sizeof special - 1))
            mpy__write_byte(&out, '\\');
        mpy__write_byte(&out, text.bytes[i]);
    }
    return mpy__is_str(argv[0]) ? mpy__writer_str(&out) : mpy__writer_bytes(&out);
}

static mpy__obj re_purge(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    mpy__re_purge(vm);
    return MPY__NONE;
}

const mpy__builtin mpy__re_pattern_methods[] = {
    MPY__KEYWORD_METHOD(MPY_QSTR_search, pattern_search, 1, 4),
    MPY__KEYWORD_METHOD(MPY_QSTR_match, pattern_match, 1, 4),
    MPY__KEYWORD_METHOD(MPY_QSTR_fullmatch, pattern_fullmatch, 1, 4),
    MPY__KEYWORD_METHOD(MPY_QSTR_findall, pattern_findall, 1, 4),
    MPY__KEYWORD_METHOD(MPY_QSTR_finditer, pattern_finditer, 1, 4),
    MPY__KEYWORD_METHOD(MPY_QSTR_split, re_split, 1, 3),
    MPY__KEYWORD_METHOD(MPY_QSTR_sub, re_sub, 1, 5),
    MPY__KEYWORD_METHOD(MPY_QSTR_subn, re_subn, 1, 4),
    MPY__GENERIC_TYPE_METHOD,
    MPY__KEYWORD_METHOD(MPY_QSTR_scanner, pattern_scanner, 1, 4),
    MPY__METHOD(MPY_QSTR___copy__, mpy__re_copy, 1, 1),
    MPY__METHOD(MPY_QSTR___deepcopy__, mpy__re_copy, 2, 2),
    MPY__GENERIC_TYPE_METHOD,
    { 0 },
};

static const mpy__builtin functions[] = {
    MPY__KEYWORD_FUNCTION(MPY_QSTR_compile, re_compile, 0, 2),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_search, re_search, 0, 3),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_match, re_match, 0, 3),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_fullmatch, re_fullmatch, 0, 3),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_findall, re_findall, 0, 3),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_finditer, re_finditer, 0, 3),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_split, re_split, 0, 4),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_sub, re_sub, 0, 5),
    MPY__KEYWORD_FUNCTION(MPY_QSTR_subn, re_subn, 0, 5),
    MPY__FUNCTION(MPY_QSTR_escape, re_escape, 1, 1),
    MPY__FUNCTION(MPY_QSTR_purge, re_purge, 0, 0),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_Pattern, .object = &mpy__type_re_pattern },
    { MPY_QSTR_Match, .object = &mpy__type_re_match },
    { MPY_QSTR_NOFLAG, .value = MPY__SMALL(0) },
    { MPY_QSTR_DEBUG, .value = MPY__SMALL(MPY__RE_DEBUG) },
    { MPY_QSTR_L, .value = MPY__SMALL(MPY__RE_LOCALE) },
    { MPY_QSTR_LOCALE, .value = MPY__SMALL(MPY__RE_LOCALE) },
    { MPY_QSTR_I, .value = MPY__SMALL(MPY__RE_IGNORECASE) },
    { MPY_QSTR_IGNORECASE, .value = MPY__SMALL(MPY__RE_IGNORECASE) },
    { MPY_QSTR_M, .value = MPY__SMALL(MPY__RE_MULTILINE) },
    { MPY_QSTR_MULTILINE, .value = MPY__SMALL(MPY__RE_MULTILINE) },
    { MPY_QSTR_S, .value = MPY__SMALL(MPY__RE_DOTALL) },
    { MPY_QSTR_DOTALL, .value = MPY__SMALL(MPY__RE_DOTALL) },
    { MPY_QSTR_U, .value = MPY__SMALL(MPY__RE_UNICODE) },
    { MPY_QSTR_UNICODE, .value = MPY__SMALL(MPY__RE_UNICODE) },
    { MPY_QSTR_X, .value = MPY__SMALL(MPY__RE_VERBOSE) },
    { MPY_QSTR_VERBOSE, .value = MPY__SMALL(MPY__RE_VERBOSE) },
    { MPY_QSTR_A, .value = MPY__SMALL(MPY__RE_ASCII) },
    { MPY_QSTR_ASCII, .value = MPY__SMALL(MPY__RE_ASCII) },
    { 0 },
};

static void add_members(mpy_vm *vm, mpy__dict *globals)
{
    mpy__dict_set(vm, globals, MPY_QSTR_PatternError, mpy__re_error_class(vm));
    mpy__dict_set(vm, globals, MPY_QSTR_error, mpy__re_error_class(vm));
}

const mpy__module_definition mpy__module_re = {
    .name = MPY_QSTR_re,
    .functions = functions,
    .members = members,
    .add_members = add_members,
};
