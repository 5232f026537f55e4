/*
 * Any object, followed by any archive, is refused or links to a file that can be read. The object's
 * bytes also serve as each of the inputs that are text.
 */
#include "harness.h"

/* Alignment can make a small object into a large module, which only slows the fuzzer down. */
static void *allocate_a_little(void *held, void *block, size_t old_size, size_t new_size)
{
    enum { LARGEST_BLOCK = 1 << 20 };
    return new_size > LARGEST_BLOCK ? NULL : counting_allocate(held, block, old_size, new_size);
}

static size_t find_archive(const uint8_t *data, size_t size)
{
    for (size_t i = 0; i + 8 <= size; i++)
        if (data[i] == '!' && memcmp(data + i, "!<arch>\n", 8) == 0)
            return i;
    return size;
}

static void check_link(mpy_linker *linker)
{
    mpy_module *module, *read;
    mpy_error *error;
    if (settle(mpy_linker_link(linker, &module, &error), &error) != MPY_OK)
        return;
    for (mpy_link_view view = 0; view <= MPY_LINK_VIEW_RELOCATIONS; view++)
        settle(mpy_linker_show(linker, view, read_and_drop, NULL, &error), &error);
    blob file = { 0 };
    if (mpy_module_write(module, append_to_blob, &file, NULL) == MPY_OK) {
        REQUIRE(mpy_module_read(file.bytes, file.size, NULL, &read, NULL) == MPY_OK);
        REQUIRE(mpy_module_verify(read, NULL) == MPY_OK);
        mpy_module_free(read);
    }
    free(file.bytes);
    mpy_module_free(module);
}

static void link_for(const mpy_link_options *options, const uint8_t *data, size_t size)
{
    mpy_linker *linker;
    mpy_error *error;
    size_t split = find_archive(data, size);
    REQUIRE(mpy_linker_new(options, &linker, NULL) == MPY_OK);
    if (settle(mpy_linker_add_object(linker, "o", data, split, &error), &error) == MPY_OK) {
        settle(mpy_linker_add_archive(linker, "a", data + split, size - split, &error), &error);
        settle(mpy_linker_add_header(linker, (const char *)data, split, &error), &error);
        settle(mpy_linker_add_script(linker, (const char *)data, split, &error), &error);
        check_link(linker);
    }
    mpy_linker_free(linker);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const mpy_arch arches[] = { MPY_ARCH_X86,     MPY_ARCH_X64,    MPY_ARCH_ARMV6M,
                                       MPY_ARCH_ARMV7M,  MPY_ARCH_XTENSA, MPY_ARCH_XTENSAWIN,
                                       MPY_ARCH_RV32IMC, MPY_ARCH_RV64IMC };
    size_t held = 0;
    mpy_link_options options = { sizeof options, allocate_a_little, &held, "m", 0, 0 };
    mpy_error *error;
    /* Writing the header takes longer than a link, so it is left to a few of the inputs. */
    if (size % 16 == 0)
        settle(mpy_link_preprocess((const char *)data, size, &options, read_and_drop, NULL, &error),
               &error);
    for (size_t i = 0; size != 0 && i < COUNT(arches); i++) {
        options.arch = arches[i];
        link_for(&options, data, size);
    }
    REQUIRE(held == 0);
    return 0;
}
