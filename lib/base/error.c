/* An error owns copies of all its text, each ending in NUL, so that it outlives its cause. */
#include "base/error.h"

#include "base/arena.h"
#include "base/buffer.h"
#include "base/utf8.h"

struct mpy_error {
    mpy__arena arena;
    mpy__error_details details;
};

enum { LEAST_NAME = 256 }; /* A name or path that is never cut. */

#define CONSTANT_TEXT(literal) .bytes = (literal), .size = sizeof(literal) - 1

static const mpy_error out_of_memory = {
    .details.status = MPY_ERR_NOMEM,
    .details.kind = { CONSTANT_TEXT("MemoryError") },
    .details.message = { CONSTANT_TEXT("out of memory") },
    .details.report = { CONSTANT_TEXT("MemoryError: out of memory\n") },
};

mpy_status mpy__fail_nomem(mpy_error **error)
{
    if (error)
        *error = (mpy_error *)&out_of_memory;
    return MPY_ERR_NOMEM;
}

static bool own_text(mpy__arena *arena, mpy__text *text, size_t limit)
{
    const mpy__text mark = MPY__TEXT("...");
    bool is_cut = limit != 0 && text->size > limit + mark.size;
    while (is_cut && limit != 0 && mpy__utf8_is_continuation(text->bytes[limit]))
        limit--;
    text->size = is_cut ? limit + mark.size : text->size;
    char *copy = mpy__arena_copy(arena, text->bytes, text->size);
    if (copy && is_cut)
        memcpy(copy + limit, mark.bytes, mark.size);
    text->bytes = copy;
    for (size_t at = 0; copy && at < text->size; at++) {
        at += mpy__utf8_valid_prefix((mpy__text){ copy + at, text->size - at }, false);
        if (at < text->size)
            copy[at] = '?';
    }
    return copy != NULL;
}

static bool own_report(mpy__arena *arena, mpy__error_details *details)
{
    if (details->report.size != 0)
        return own_text(arena, &details->report, details->text_limit);
    mpy__buffer report = { .allocator = arena->allocator };
    mpy__buffer_printf(&report, "%s%s%s\n", details->kind.bytes,
                       details->kind.size != 0 ? ": " : "", details->message.bytes);
    details->report = mpy__buffer_text(&report);
    bool owned = !report.failed && own_text(arena, &details->report, 0);
    mpy__buffer_clear(&report);
    return owned;
}

static bool own_frames(mpy__arena *arena, mpy__error_details *details)
{
    mpy__error_frame *frames =
        mpy__arena_copy(arena, details->frames, details->frame_count * sizeof *frames);
    details->frames = frames;
    size_t limit =
        details->text_limit == 0
            ? 0
            : MPY__MAX(details->text_limit / (2 * details->frame_count + 1), (size_t)LEAST_NAME);
    for (size_t i = 0; frames && i < details->frame_count; i++)
        if (!own_text(arena, &frames[i].file, limit) ||
            !own_text(arena, &frames[i].function, limit))
            return false;
    return frames != NULL;
}

mpy_status mpy__fail_with(const mpy__allocator *allocator, mpy_error **error,
                          const mpy__error_details *details)
{
    if (!error)
        return details->status;
    mpy__arena arena = { .allocator = *allocator };
    mpy__error_details owned = *details;
    mpy_error *made = mpy__arena_allocate(&arena, sizeof *made);
    size_t name_limit = owned.text_limit / 16;
    if (!made || !own_text(&arena, &owned.kind, name_limit) ||
        !own_text(&arena, &owned.message, owned.text_limit) ||
        !own_text(&arena, &owned.file, name_limit) || !own_report(&arena, &owned) ||
        !own_frames(&arena, &owned)) {
        mpy__arena_clear(&arena);
        return mpy__fail_nomem(error);
    }
    *made = (mpy_error){ arena, owned };
    *error = made;
    return details->status;
}

mpy_status mpy__fail(const mpy__allocator *allocator, mpy_error **error, mpy_status status,
                     const char *format, ...)
{
    if (!error)
        return status;
    mpy__buffer message = { .allocator = *allocator };
    va_list arguments;
    va_start(arguments, format);
    mpy__buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    mpy__error_details details = { .status = status, .message = mpy__buffer_text(&message) };
    status = message.failed ? mpy__fail_nomem(error) : mpy__fail_with(allocator, error, &details);
    mpy__buffer_clear(&message);
    return status;
}

mpy_status mpy__fail_invalid(mpy_error **error, const char *message)
{
    mpy__allocator allocator = mpy__allocator_from(NULL, NULL);
    return mpy__fail(&allocator, error, MPY_ERR_INVALID, "%s", message);
}

mpy_status mpy__options_copy(void *ours, size_t size, const void *theirs, mpy_error **error)
{
    enum { LARGEST_OPTIONS = 4096 };
    memset(ours, 0, size);
    if (!theirs)
        return MPY_OK;
    size_t their_size = *(const size_t *)theirs;
    if (their_size < sizeof(size_t) || their_size > LARGEST_OPTIONS)
        return mpy__fail_invalid(error, "the size field of the options is not set to their sizeof");
    for (size_t i = size; i < their_size; i++)
        if (((const char *)theirs)[i] != 0)
            return mpy__fail_invalid(error, "the options set a field that needs a newer libmpy");
    memcpy(ours, theirs, MPY__MIN(size, their_size));
    return MPY_OK;
}

void mpy_error_free(mpy_error *error)
{
    if (error && error != &out_of_memory)
        mpy__arena_clear(&error->arena);
}

static const mpy__error_details *details_of(const mpy_error *error)
{
    static const mpy__error_details none;
    return error ? &error->details : &none;
}

static const mpy__error_frame *frame_of(const mpy_error *error, size_t index)
{
    static const mpy__error_frame none;
    return index < mpy_error_frame_count(error) ? &error->details.frames[index] : &none;
}

static const char *string_of(mpy__text text)
{
    return text.bytes ? text.bytes : "";
}

mpy_status mpy_error_status(const mpy_error *error)
{
    return details_of(error)->status;
}

const char *mpy_error_kind(const mpy_error *error)
{
    return string_of(details_of(error)->kind);
}

const char *mpy_error_message(const mpy_error *error)
{
    return string_of(details_of(error)->message);
}

const char *mpy_error_report(const mpy_error *error)
{
    return string_of(details_of(error)->report);
}

const char *mpy_error_file(const mpy_error *error)
{
    return string_of(details_of(error)->file);
}

uint32_t mpy_error_line(const mpy_error *error)
{
    return details_of(error)->line;
}

uint32_t mpy_error_column(const mpy_error *error)
{
    return details_of(error)->column;
}

uint32_t mpy_error_end_column(const mpy_error *error)
{
    return details_of(error)->end_column;
}

size_t mpy_error_frame_count(const mpy_error *error)
{
    return details_of(error)->frame_count;
}

const char *mpy_error_frame_file(const mpy_error *error, size_t index)
{
    return string_of(frame_of(error, index)->file);
}

const char *mpy_error_frame_function(const mpy_error *error, size_t index)
{
    return string_of(frame_of(error, index)->function);
}

uint32_t mpy_error_frame_line(const mpy_error *error, size_t index)
{
    return frame_of(error, index)->line;
}

int32_t mpy_error_exit_code(const mpy_error *error)
{
    if (!error)
        return 0;
    return error->details.status == MPY_ERR_EXIT ? error->details.exit_code : 1;
}
