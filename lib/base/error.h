/* Making the errors that public functions hand to the host. */
#pragma once

#include "base/allocator.h"

typedef struct mpy__error_frame {
    mpy__text file;
    mpy__text function;
    uint32_t line;
} mpy__error_frame;

/* All that an error can say. Fields that do not apply stay zero. */
typedef struct mpy__error_details {
    mpy_status status;
    mpy__text kind;
    mpy__text message;
    mpy__text report; /* If empty, it is made from the kind and the message. */
    mpy__text file;
    uint32_t line;
    uint32_t column;
    uint32_t end_column;
    int32_t exit_code; /* Counts only with MPY_ERR_EXIT. */
    const mpy__error_frame *frames;
    size_t frame_count;
    /* If not 0, longer text is cut and ends in "...". All the frames together get this much. */
    size_t text_limit;
} mpy__error_details;

/* Every public function starts with this, so that success leaves NULL. */
static inline void mpy__error_reset(mpy_error **error)
{
    if (error)
        *error = NULL;
}

/*
 * Each of these stores a new error in `*error`, unless `error` is NULL, and returns its status.
 * That is MPY_ERR_NOMEM if the error itself could not be allocated.
 */
mpy_status mpy__fail_with(const mpy__allocator *allocator, mpy_error **error,
                          const mpy__error_details *details);
mpy_status mpy__fail(const mpy__allocator *allocator, mpy_error **error, mpy_status status,
                     const char *format, ...) MPY__PRINTF(4, 5);
mpy_status mpy__fail_nomem(mpy_error **error);

/* MPY_ERR_INVALID, for misuse that is found before the host's allocator is known. */
mpy_status mpy__fail_invalid(mpy_error **error, const char *message);

/*
 * Copies a host's options struct, which may be NULL, older or newer, into ours of `size` bytes.
 * Fails if its size is impossible or it sets a field that this version does not know.
 */
mpy_status mpy__options_copy(void *ours, size_t size, const void *theirs, mpy_error **error);
