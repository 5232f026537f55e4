/* Building, checking and walking ROMFS images. */
#include <libmpy/image.h>

#include <stdio.h>

#include "ledger.h"

#define MAGIC "\xd2\xcd\x31"
#define LITERAL(text) text, sizeof(text) - 1

static mpy_image_builder *new_builder(void)
{
    mpy_image_builder *builder;
    assert_ok(mpy_image_builder_new(NULL, &builder, NULL));
    return builder;
}

static void add_text(mpy_image_builder *builder, const char *path, const char *text)
{
    assert_ok(mpy_image_builder_add_file(builder, path, text, strlen(text), NULL));
}

static void assert_writes(mpy_image_builder *builder, const char *bytes, size_t size)
{
    capture image = { 0 };
    assert_ok(mpy_image_builder_write(builder, capture_write, &image, NULL));
    assert_int_equal(image.size, size);
    assert_memory_equal(image.text, bytes, size);
}

static mpy_status list_entry(void *listing, const mpy_image_entry *entry)
{
    capture_write(listing, entry->path, strlen(entry->path));
    capture_write(listing, entry->kind == MPY_IMAGE_DIRECTORY ? "/" : "=", 1);
    capture_write(listing, entry->contents, entry->size);
    return capture_write(listing, " ", 1);
}

static void assert_lists(const char *bytes, size_t size, const char *expected)
{
    capture listing = { 0 };
    assert_ok(mpy_image_each_entry(bytes, size, list_entry, &listing, NULL));
    assert_string_equal(listing.text, expected);
}

static void assert_holds(mpy_image_builder *builder, const char *expected)
{
    capture image = { 0 };
    assert_ok(mpy_image_builder_write(builder, capture_write, &image, NULL));
    assert_lists(image.text, image.size, expected);
}

static void an_image_has_the_shortest_records_and_an_even_size(void **state)
{
    mpy_image_builder *builder = new_builder();
    assert_writes(builder, LITERAL(MAGIC "\0"));
    add_text(builder, "z", "hi");
    assert_writes(builder, LITERAL(MAGIC "\x08\5\6\1z\2\2hi"));
    assert_ok(mpy_image_builder_add_directory(builder, "xy", NULL));
    assert_writes(builder, LITERAL(MAGIC "\x80\x0d\5\6\1z\2\2hi\4\3\2xy"));
    mpy_image_builder_free(builder);
}

static void entries_keep_their_order_under_their_directories(void **state)
{
    mpy_image_builder *builder = new_builder();
    add_text(builder, "lib/b/é.txt", "1");
    add_text(builder, "empty", "");
    add_text(builder, "lib/a", "2");
    assert_ok(mpy_image_builder_add_directory(builder, "lib/b", NULL));
    assert_ok(mpy_image_builder_add_directory(builder, "lib/.../lib", NULL));
    assert_holds(builder, "lib/ lib/b/ lib/b/é.txt=1 lib/a=2 lib/.../ lib/.../lib/ empty= ");
    mpy_image_builder_free(builder);
}

static void a_bad_path_is_refused_and_changes_nothing(void **state)
{
    static const char *const cases[][2] = {
        { "", "empty" },         { "/new", "empty" },
        { "new/", "empty" },     { "new//a", "empty" },
        { "new/../a", "'..'" },  { "./a", "'.'" },
        { "new/\xff", "UTF-8" }, { "d/f", "already" },
        { "d", "already" },      { "d/f/g", "through a file" },
    };
    mpy_image_builder *builder = new_builder();
    add_text(builder, "d/f", "1");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        mpy_error *error;
        assert_int_equal(mpy_image_builder_add_file(builder, cases[i][0], "", 0, &error),
                         MPY_ERR_INVALID);
        assert_contains(mpy_error_message(error), cases[i][1]);
        mpy_error_free(error);
    }
    assert_int_equal(mpy_image_builder_add_directory(builder, "d/f", NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_image_builder_add_file(builder, "big", "", SIZE_MAX, NULL), MPY_ERR_RANGE);
    assert_holds(builder, "d/ d/f=1 ");
    mpy_image_builder_free(builder);
}

static mpy_status count_entry(void *count, const mpy_image_entry *entry)
{
    ++*(size_t *)count;
    return MPY_OK;
}

static size_t count_entries(mpy_image_builder *builder)
{
    capture image = { 0 };
    size_t count = 0;
    assert_ok(mpy_image_builder_write(builder, capture_write, &image, NULL));
    assert_ok(mpy_image_each_entry(image.text, image.size, count_entry, &count, NULL));
    return count;
}

static void the_deepest_and_the_longest_path_read_back(void **state)
{
    char deep[260] = "", name[4097] = "";
    for (size_t i = 0; i < 129; i++)
        memcpy(deep + 2 * i, i == 128 ? "d" : "d/", 2);
    memset(name, 'n', 4096);
    mpy_image_builder *builder = new_builder();
    assert_int_equal(mpy_image_builder_add_directory(builder, deep, NULL), MPY_ERR_RANGE);
    assert_int_equal(mpy_image_builder_add_directory(builder, name, NULL), MPY_ERR_RANGE);
    assert_ok(mpy_image_builder_add_directory(builder, deep + 2, NULL));
    assert_ok(mpy_image_builder_add_directory(builder, name + 1, NULL));
    assert_int_equal(count_entries(builder), 129);
    mpy_image_builder_free(builder);
}

static void what_other_writers_may_add_is_understood(void **state)
{
    /* Padding, shared data, an unknown kind, a name twice, and erased flash. */
    assert_lists(LITERAL(MAGIC "\x1b\1\1?\2\2hi\5\6\1x\3\2\2\5\x09\0\5\x08\1x\1\0\3\2\1\6\xff\xff"),
                 "x=hi x=i ");
}

static void assert_damaged(const char *bytes, size_t size, const char *message)
{
    mpy_error *error;
    size_t count = 0;
    assert_int_equal(mpy_image_check(bytes, size, &error), MPY_ERR_DAMAGED);
    assert_contains(mpy_error_message(error), message);
    mpy_error_free(error);
    assert_int_equal(mpy_image_each_entry(bytes, size, count_entry, &count, NULL), MPY_ERR_DAMAGED);
    assert_int_equal(count, 0);
}

static void damage_is_named_before_anything_is_visited(void **state)
{
    assert_int_equal(mpy_image_check(LITERAL("M\6\0\x1f"), NULL), MPY_ERR_INCOMPATIBLE);
    assert_int_equal(mpy_image_check(NULL, 0, NULL), MPY_ERR_INCOMPATIBLE);
    assert_damaged(LITERAL(MAGIC "\5\4\2\1x"), "cut short");
    assert_damaged(LITERAL(MAGIC "\6\4\2\1x\4\7"), "at byte 8: a ROMFS record passes the end");
    assert_damaged(LITERAL(MAGIC "\x08\5\6\1x\3\2\7\7"), "outside");
    assert_damaged(LITERAL(MAGIC "\x09\4\2\1x\4\3\2.."),
                   "at byte 11: a name is empty, '.' or '..'");
    assert_damaged(LITERAL(MAGIC "\6\4\4\3x/y"), "holds '/' or NUL");
    assert_damaged(LITERAL(MAGIC "\4\4\2\1\0"), "holds '/' or NUL");
    assert_damaged(LITERAL(MAGIC "\4\4\2\1\xc0"), "not UTF-8");
    assert_damaged(LITERAL(MAGIC "\x09\4\2\1x\0\4\2\1y"), "at byte 8: an invalid record");
    assert_damaged(LITERAL(MAGIC "\x08\5\2\1x\4\2\1y"), "hides what follows");
}

static mpy_status refuse_entry(void *count, const mpy_image_entry *entry)
{
    ++*(size_t *)count;
    return MPY_ERR_NOT_FOUND;
}

static mpy_status refuse_bytes(void *count, const char *bytes, size_t size)
{
    return refuse_entry(count, NULL);
}

static void a_callback_that_fails_is_not_called_again(void **state)
{
    size_t count = 0;
    assert_int_equal(
        mpy_image_each_entry(LITERAL(MAGIC "\x08\4\2\1x\4\2\1y"), refuse_entry, &count, NULL),
        MPY_ERR_NOT_FOUND);
    mpy_image_builder *builder = new_builder();
    assert_int_equal(mpy_image_builder_write(builder, refuse_bytes, &count, NULL),
                     MPY_ERR_NOT_FOUND);
    assert_int_equal(count, 2);
    mpy_image_builder_free(builder);
}

static void misuse_is_refused(void **state)
{
    mpy_image_builder *builder = new_builder();
    assert_int_equal(mpy_image_builder_new(NULL, NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_image_builder_add_file(builder, "a", NULL, 1, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_image_builder_add_directory(builder, NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_image_builder_write(NULL, capture_write, NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_image_check(NULL, 1, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_image_each_entry(MAGIC, 4, NULL, NULL, NULL), MPY_ERR_INVALID);
    mpy_image_builder_free(builder);
    mpy_image_builder_free(NULL);
}

/* Returns how many of its files it added. Each is in a directory of its own. */
static size_t add_until_failure(mpy_image_builder *builder, size_t most)
{
    for (size_t i = 0; i < most; i++) {
        char path[40];
        snprintf(path, sizeof path, "%zu/file", i);
        mpy_status status = mpy_image_builder_add_file(builder, path, path, 4, NULL);
        if (status != MPY_OK) {
            assert_int_equal(status, MPY_ERR_NOMEM);
            return i;
        }
    }
    return most;
}

static void running_out_of_memory_leaves_a_whole_image_and_no_leak(void **state)
{
    enum { FILES = 1500 };
    for (size_t failing = 1, added = 0; added < FILES; failing++) {
        ledger book = { .fail_from = failing };
        mpy_image_options options = { sizeof options, ledger_allocate, &book };
        mpy_image_builder *builder;
        if (mpy_image_builder_new(&options, &builder, NULL) == MPY_OK) {
            added = add_until_failure(builder, FILES);
            assert_int_equal(count_entries(builder), 2 * added);
        }
        mpy_image_builder_free(builder);
        assert_int_equal(book.bytes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_has_the_shortest_records_and_an_even_size),
        cmocka_unit_test(entries_keep_their_order_under_their_directories),
        cmocka_unit_test(a_bad_path_is_refused_and_changes_nothing),
        cmocka_unit_test(the_deepest_and_the_longest_path_read_back),
        cmocka_unit_test(what_other_writers_may_add_is_understood),
        cmocka_unit_test(damage_is_named_before_anything_is_visited),
        cmocka_unit_test(a_callback_that_fails_is_not_called_again),
        cmocka_unit_test(misuse_is_refused),
        cmocka_unit_test(running_out_of_memory_leaves_a_whole_image_and_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
