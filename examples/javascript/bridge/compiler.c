/* What compiler.js needs besides libmpy's own functions. */
#include "bridge.h"

IMPORT(file) void host_file(const char *path, const void *contents, size_t size);

/* `target` is 0, or a board's sys.implementation._mpy, which then decides the architecture. */
EXPORT(compile)
mpy_status compile(const char *source, size_t size, const char *path, const char *source_name,
                   uint32_t flags, uint32_t opt_level, uint32_t small_int_bits, mpy_code_kind emit,
                   mpy_arch arch, uint32_t arch_flags, mpy_dialect dialect, uint32_t target,
                   mpy_module **module, mpy_error **error)
{
    mpy_compile_options options = {
        .size = sizeof options,
        .path = path,
        .source_name = source_name,
        .flags = flags,
        .opt_level = opt_level,
        .small_int_bits = small_int_bits,
        .emit = emit,
        .arch = arch,
        .arch_flags = arch_flags,
        .dialect = dialect,
    };
    mpy_status status = target ? mpy_compile_options_set_target(&options, target, error) : MPY_OK;
    return status == MPY_OK ? mpy_compile(source, size, &options, module, error) : status;
}

static mpy_status pass_on_file(void *userdata, const mpy_image_entry *entry)
{
    (void)userdata;
    if (entry->kind == MPY_IMAGE_FILE)
        host_file(entry->path, entry->contents, entry->size);
    return MPY_OK;
}

EXPORT(each_file) mpy_status each_file(const void *image, size_t size, mpy_error **error)
{
    return mpy_image_each_entry(image, size, pass_on_file, NULL, error);
}
