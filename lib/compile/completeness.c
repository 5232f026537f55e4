/* Whether what was typed at a prompt is a whole statement, by where the parser stops. */
#include "base/error.h"
#include "compile/context.h"

/* The prepared source ends in a newline. */
static bool ends_in_blank_line(mpy__text source)
{
    size_t start = source.size - 1;
    while (start > 0 && source.bytes[start - 1] != '\n')
        start--;
    return start + strspn(source.bytes + start, " \t\f") == source.size - 1;
}

bool mpy__needs_more_source(const mpy__compiler *compiler)
{
    return compiler->ending == MPY__ENDS_INSIDE_LINE ||
           (compiler->ending == MPY__ENDS_INSIDE_BLOCK && !ends_in_blank_line(compiler->source));
}

mpy_status mpy_source_is_complete(const char *source, size_t size,
                                  const mpy_compile_options *options, int32_t *is_complete,
                                  mpy_error **error)
{
    mpy__error_reset(error);
    if (is_complete)
        *is_complete = 0;
    if (!is_complete || (!source && size != 0))
        return mpy__fail_invalid(error, "mpy_source_is_complete() needs a source and an output");
    bool needs_more = false;
    mpy__compile_request request = { .kind = MPY__SOURCE_PROMPT,
                                     .for_this_vm = true,
                                     .needs_more = &needs_more };
    mpy_status status = mpy__options_copy(&request.options, sizeof request.options, options, error);
    if (status != MPY_OK)
        return status;
    mpy_module *empty;
    status = mpy__compile((mpy__text){ source ? source : "", size }, &request, &empty, error);
    mpy_module_free(empty);
    if (status == MPY_ERR_SYNTAX && needs_more) {
        mpy_error_free(error ? *error : NULL);
        mpy__error_reset(error);
        return MPY_OK;
    }
    *is_complete = status == MPY_OK && !needs_more;
    return status;
}
