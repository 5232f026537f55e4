/* Reading a file: which version it is, and what to say when it cannot be read. */
#include "base/error.h"
#include "format/sections/sections.h"
#include "format/target.h"

enum { MAGIC_SIZE = 2, HEADER_SIZE = 4 };

static mpy_status refuse_version(uint8_t version, const mpy__allocator *allocator,
                                 mpy_error **error)
{
    return mpy__fail(allocator, error, MPY_ERR_INCOMPATIBLE,
                     "this is a version %u .mpy file, written by %s; libmpy reads versions 5 and 6",
                     version, mpy__releases_of_version(version));
}

static mpy_status refuse_circuitpython(uint8_t version, const mpy__allocator *allocator,
                                       mpy_error **error)
{
    return mpy__fail(allocator, error, MPY_ERR_INCOMPATIBLE,
                     "this is CircuitPython's variant of .mpy version %u, written by CircuitPython "
                     "%s; libmpy reads MicroPython's files only",
                     version, version == MPY__FORMAT_VERSION ? "9 and later" : "7 and 8");
}

static mpy_status check_magic(mpy__text file, const mpy__allocator *allocator, mpy_error **error)
{
    if (file.size < MAGIC_SIZE)
        return mpy__fail(allocator, error, MPY_ERR_DAMAGED, "not a .mpy file: it is %s",
                         file.size == 0 ? "empty" : "one byte long");
    uint8_t version = (uint8_t)file.bytes[1];
    bool is_known = version == MPY__FORMAT_VERSION || version == MPY__FORMAT_OLD_VERSION;
    if (file.bytes[0] == 'C' && is_known)
        return refuse_circuitpython(version, allocator, error);
    if (file.bytes[0] == MPY__MAGIC_FOR_LIBMPY && version == MPY__FORMAT_VERSION)
        return MPY_OK;
    /* Text that happens to start with M is not from the future. */
    if (file.bytes[0] != MPY__MAGIC_FOR_BOARDS || version >= ' ')
        return mpy__fail(allocator, error, MPY_ERR_DAMAGED,
                         "not a .mpy file: it does not start with 'M' and a version");
    return is_known ? MPY_OK : refuse_version(version, allocator, error);
}

static bool read_contents(mpy__reader *reader)
{
    mpy_module *module = reader->module;
    mpy__reader_mark(reader, MPY__PART_HEADER, NULL);
    mpy__text header = mpy__input_text(&reader->input, HEADER_SIZE);
    if (!mpy__reader_ok(reader))
        return false;
    module->is_for_libmpy = header.bytes[0] == MPY__MAGIC_FOR_LIBMPY;
    module->version = (uint8_t)header.bytes[1];
    module->small_int_bits = (uint8_t)header.bytes[3];
    bool is_current = module->version == MPY__FORMAT_VERSION;
    if (!(is_current ? mpy__read_version6(reader) && mpy__read_sections(reader)
                     : mpy__read_version5(reader)))
        return false;
    mpy__reader_mark(reader, MPY__PART_TRAILER, NULL);
    module->irregular |= mpy__input_left(&reader->input) != 0;
    return true;
}

static mpy_status report(const mpy__reader *reader, mpy_error **error)
{
    if (reader->out_of_memory)
        return mpy__fail_nomem(error);
    if (reader->needs_newer_reader)
        return mpy__fail(&reader->module->arena.allocator, error, MPY_ERR_INCOMPATIBLE,
                         "this module is for a newer libmpy: compile its source again");
    const char *problem = reader->problem;
    if (!problem)
        problem = reader->input.fault == MPY__CURSOR_OVERFLOW ? "an integer is too large"
                                                              : "the file is cut short";
    const mpy_module *module = reader->module;
    return mpy__fail(&module->arena.allocator, error, MPY_ERR_DAMAGED,
                     "damaged .mpy file: %s (at byte %td of %zu)", problem,
                     (const char *)reader->input.next - module->file.bytes, module->file.size);
}

static mpy_status fill(mpy_module *module, mpy__text file, bool copies, mpy__buffer *marks,
                       mpy_error **error)
{
    module->file = file;
    if (copies)
        module->file.bytes = mpy__arena_copy(&module->arena, file.bytes, file.size);
    if (!module->file.bytes)
        return mpy__fail_nomem(error);
    mpy__reader reader = {
        .module = module,
        .input = mpy__input_over(module->file),
        .marks = marks,
        .items_left = file.size,
    };
    if (!read_contents(&reader))
        return report(&reader, error);
    return marks && marks->failed ? mpy__fail_nomem(error) : MPY_OK;
}

static mpy_status read_module(mpy__text file, bool copies, const mpy__allocator *allocator,
                              mpy__buffer *marks, mpy_module **module, mpy_error **error)
{
    mpy_status status = check_magic(file, allocator, error);
    if (status != MPY_OK)
        return status;
    mpy_module *made = mpy__module_new(allocator);
    status = made ? fill(made, file, copies, marks, error) : mpy__fail_nomem(error);
    if (status == MPY_OK)
        *module = made;
    else
        mpy_module_free(made);
    return status;
}

mpy_status mpy__module_read(mpy__text file, const mpy__allocator *allocator, mpy__buffer *marks,
                            mpy_module **module, mpy_error **error)
{
    return read_module(file, true, allocator, marks, module, error);
}

mpy_status mpy__module_read_in_place(mpy__text file, const mpy__allocator *allocator,
                                     mpy_module **module, mpy_error **error)
{
    return read_module(file, false, allocator, NULL, module, error);
}

mpy_module *mpy__module_read_trusted(mpy__text file, const mpy__allocator *allocator)
{
    mpy_module *module = mpy__module_new(allocator);
    if (!module)
        return NULL;
    module->file = file;
    atomic_init(&module->verified, true);
    mpy__reader reader = {
        .module = module,
        .input = mpy__input_over(file),
        .items_left = file.size,
        .is_trusted = true,
    };
    if (read_contents(&reader))
        return module;
    MPY__ASSERT(reader.out_of_memory);
    mpy_module_free(module);
    return NULL;
}

mpy_status mpy_module_read(const void *bytes, size_t size, const mpy_read_options *options,
                           mpy_module **module, mpy_error **error)
{
    mpy__error_reset(error);
    if (module)
        *module = NULL;
    if (!module || (!bytes && size != 0))
        return mpy__fail_invalid(error, "mpy_module_read() needs bytes and a place for the module");
    mpy_read_options chosen;
    mpy_status status = mpy__options_copy(&chosen, sizeof chosen, options, error);
    if (status != MPY_OK)
        return status;
    mpy__allocator allocator = mpy__allocator_from(chosen.allocate, chosen.allocate_userdata);
    return mpy__module_read((mpy__text){ bytes, size }, &allocator, NULL, module, error);
}
