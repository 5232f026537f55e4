/* Any bytes are an image or get an error, and what is rebuilt from an image is sound and stable. */
#include "harness.h"

static mpy_status add_entry(void *builder, const mpy_image_entry *entry)
{
    mpy_error *error;
    mpy_status status = entry->kind == MPY_IMAGE_DIRECTORY
                            ? mpy_image_builder_add_directory(builder, entry->path, &error)
                            : mpy_image_builder_add_file(builder, entry->path, entry->contents,
                                                         entry->size, &error);
    /* The builder takes every path that the walk gives, unless the image has one twice. */
    const char *message = mpy_error_message(error);
    REQUIRE(status == MPY_OK || strstr(message, "already") || strstr(message, "through a file"));
    settle(status, &error);
    return MPY_OK;
}

/* Empty if the bytes are not a sound image. */
static blob rebuilt(const uint8_t *data, size_t size)
{
    size_t held = 0;
    mpy_image_options options = { sizeof options, counting_allocate, &held };
    mpy_image_builder *builder;
    mpy_error *error;
    blob image = { 0 };
    REQUIRE(mpy_image_builder_new(&options, &builder, NULL) == MPY_OK);
    mpy_status status =
        settle(mpy_image_each_entry(data, size, add_entry, builder, &error), &error);
    REQUIRE(status == mpy_image_check(data, size, NULL));
    if (status == MPY_OK)
        REQUIRE(mpy_image_builder_write(builder, append_to_blob, &image, NULL) == MPY_OK);
    mpy_image_builder_free(builder);
    REQUIRE(held == 0);
    return image;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    blob first = rebuilt(data, size), second = rebuilt(first.bytes, first.size);
    REQUIRE(first.size == second.size && first.size % 2 == 0);
    REQUIRE(first.size == 0 || memcmp(first.bytes, second.bytes, first.size) == 0);
    free(first.bytes);
    free(second.bytes);
    return 0;
}
