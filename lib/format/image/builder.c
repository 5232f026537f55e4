/* Builds ROMFS images: a tree of entries in an arena, and an index to find them by name. */
#include <libmpy/image.h>

#include "base/arena.h"
#include "base/error.h"
#include "format/image/path.h"
#include "format/image/romfs.h"
#include "format/input.h"

enum {
    LARGEST_IMAGE = INT32_MAX,
    LONGEST_VUINT = 5,
    /* Two kinds, two lengths and the length of the name. */
    LONGEST_HEADERS = 2 + 3 * LONGEST_VUINT,
    SMALLEST_INDEX = 64,
};

typedef struct entry entry;
struct entry {
    mpy__text name;
    const char *contents; /* NULL for a directory. */
    size_t size;          /* Of the contents; or of a directory's records, once it is measured. */
    entry *parent, *next, *first_child, *last_child;
    entry *next_in_bucket;
};

struct mpy_image_builder {
    mpy__arena arena;
    entry root;
    entry **buckets;
    size_t bucket_count; /* 0, or a power of two. */
    size_t entry_count;
    uint64_t size_bound; /* The image is no larger. */
};

/* The index */

static entry **bucket_of(const mpy_image_builder *builder, const entry *parent, mpy__text name)
{
    uint32_t hash = mpy__text_hash(name) ^
                    mpy__text_hash((mpy__text){ (const char *)&parent, sizeof(entry *) });
    return &builder->buckets[hash & (builder->bucket_count - 1)];
}

static entry *find_child(const mpy_image_builder *builder, const entry *parent, mpy__text name)
{
    entry *found = builder->buckets ? *bucket_of(builder, parent, name) : NULL;
    while (found && !(found->parent == parent && mpy__text_equal(found->name, name)))
        found = found->next_in_bucket;
    return found;
}

static void add_to_index(mpy_image_builder *builder, entry *added)
{
    entry **bucket = bucket_of(builder, added->parent, added->name);
    added->next_in_bucket = *bucket;
    *bucket = added;
}

static bool make_room_in_index(mpy_image_builder *builder)
{
    if (builder->entry_count < builder->bucket_count)
        return true;
    entry **old = builder->buckets;
    size_t old_count = builder->bucket_count, count = old ? 2 * old_count : SMALLEST_INDEX;
    entry **buckets = mpy__arena_array(&builder->arena, count, sizeof(entry *));
    if (!buckets)
        return false;
    builder->buckets = buckets;
    builder->bucket_count = count;
    for (size_t i = 0; i < old_count; i++) {
        for (entry *moved = old[i], *next; moved; moved = next) {
            next = moved->next_in_bucket;
            add_to_index(builder, moved);
        }
    }
    return true;
}

/* Adding */

/* Takes the first name off a path. `*path` becomes NULL after the last. */
static mpy__text take_name(const char **path)
{
    mpy__text name = { *path, strcspn(*path, "/") };
    *path = name.bytes[name.size] ? name.bytes + name.size + 1 : NULL;
    return name;
}

static size_t count_names(const char *path)
{
    size_t count = 0;
    for (; path; count++)
        take_name(&path);
    return count;
}

static mpy_status refuse(const mpy_image_builder *builder, mpy_error **error, mpy_status status,
                         const char *path, const char *fault)
{
    return mpy__fail(&builder->arena.allocator, error, status, "cannot add '%.200s': %s", path,
                     fault);
}

static mpy_status check_path(const mpy_image_builder *builder, const char *path, mpy_error **error)
{
    if (strlen(path) > MPY__IMAGE_LONGEST_PATH || count_names(path) > MPY__IMAGE_MOST_NAMES)
        return refuse(builder, error, MPY_ERR_RANGE, path,
                      "a path has at most 128 names and 4,095 bytes");
    for (const char *rest = path; rest;) {
        const char *fault = mpy__image_name_fault(take_name(&rest));
        if (fault)
            return refuse(builder, error, MPY_ERR_INVALID, path, fault);
    }
    return MPY_OK;
}

/* The last entry along a path that exists. `*path` becomes the rest, or NULL if there is none. */
static entry *follow(mpy_image_builder *builder, const char **path)
{
    entry *last = &builder->root;
    for (const char *rest = *path; rest; *path = rest) {
        entry *child = find_child(builder, last, take_name(&rest));
        if (!child)
            break;
        last = child;
    }
    return last;
}

static void link_entry(mpy_image_builder *builder, entry *parent, entry *added)
{
    added->parent = parent;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = added;
    parent->last_child = added;
    add_to_index(builder, added);
    builder->entry_count++;
}

/* Makes an entry for each name of `path`. All memory is taken first, so a failure leaves none. */
static bool extend(mpy_image_builder *builder, entry *parent, const char *path,
                   const mpy__text *contents)
{
    mpy__arena *arena = &builder->arena;
    entry *entries = mpy__arena_array(arena, count_names(path), sizeof *entries);
    const char *names = mpy__arena_copy(arena, path, strlen(path));
    const char *copy = contents ? mpy__arena_copy(arena, contents->bytes, contents->size) : NULL;
    if (!entries || !names || (contents && !copy) || !make_room_in_index(builder))
        return false;
    for (; names; parent = entries++) {
        entries->name = take_name(&names);
        link_entry(builder, parent, entries);
    }
    parent->contents = copy;
    parent->size = contents ? contents->size : 0;
    return true;
}

/* `contents` is NULL for a directory. */
static mpy_status add(mpy_image_builder *builder, const char *path, const mpy__text *contents,
                      mpy_error **error)
{
    mpy_status status = check_path(builder, path, error);
    if (status != MPY_OK)
        return status;
    const char *rest = path;
    entry *last = follow(builder, &rest);
    if (last->contents || (contents && !rest))
        return refuse(builder, error, MPY_ERR_INVALID, path,
                      rest ? "it leads through a file" : "the image has that path already");
    if (!rest)
        return MPY_OK;
    uint64_t size = contents ? MPY__MIN((uint64_t)contents->size, (uint64_t)LARGEST_IMAGE) : 0;
    size += strlen(rest) + count_names(rest) * LONGEST_HEADERS;
    if (builder->size_bound + size > LARGEST_IMAGE)
        return refuse(builder, error, MPY_ERR_RANGE, path, "an image must be smaller than 2 GiB");
    if (!extend(builder, last, rest, contents))
        return mpy__fail_nomem(error);
    builder->size_bound += size;
    return MPY_OK;
}

/* Writing */

static size_t vuint_size(size_t value)
{
    size_t size = 1;
    while ((value >>= 7) != 0)
        size++;
    return size;
}

/* Every kind that is written takes one byte. */
static size_t record_size(size_t payload)
{
    return 1 + vuint_size(payload) + payload;
}

static size_t payload_size(const entry *each)
{
    size_t name = vuint_size(each->name.size) + each->name.size;
    return name + (each->contents ? record_size(each->size) : each->size);
}

static void measure(entry *directory)
{
    directory->size = 0;
    for (entry *child = directory->first_child; child; child = child->next) {
        if (!child->contents)
            measure(child);
        directory->size += record_size(payload_size(child));
    }
}

/* After a failure it writes nothing more. */
typedef struct output {
    mpy_write_fn write;
    void *userdata;
    mpy_status status;
} output;

static void put(output *out, const char *bytes, size_t size)
{
    if (out->status == MPY_OK && size != 0)
        out->status = out->write(out->userdata, bytes, size);
}

static void put_vuint(output *out, size_t value)
{
    char bytes[LONGEST_VUINT];
    size_t size = vuint_size(value);
    for (size_t i = 0; i < size; i++)
        bytes[size - 1 - i] = (char)((value >> 7 * i & 0x7F) | (i != 0 ? MPY__MORE_BIT : 0));
    put(out, bytes, size);
}

static void put_entries(output *out, const entry *directory)
{
    for (const entry *child = directory->first_child; child; child = child->next) {
        put_vuint(out, child->contents ? MPY__ROMFS_FILE : MPY__ROMFS_DIRECTORY);
        put_vuint(out, payload_size(child));
        put_vuint(out, child->name.size);
        put(out, child->name.bytes, child->name.size);
        if (child->contents) {
            put_vuint(out, MPY__ROMFS_DATA);
            put_vuint(out, child->size);
            put(out, child->contents, child->size);
        } else {
            put_entries(out, child);
        }
    }
}

/* An image has an even size. A leading zero digit in its length makes it so. */
static void put_header(output *out, size_t payload)
{
    mpy__text magic = MPY__TEXT(MPY__ROMFS_MAGIC);
    put(out, magic.bytes, magic.size);
    if ((magic.size + vuint_size(payload) + payload) % 2 != 0)
        put(out, "\x80", 1);
    put_vuint(out, payload);
}

/* The public functions */

mpy_status mpy_image_builder_new(const mpy_image_options *options, mpy_image_builder **builder,
                                 mpy_error **error)
{
    mpy__error_reset(error);
    if (!builder)
        return mpy__fail_invalid(error, "mpy_image_builder_new() needs a place for the builder");
    *builder = NULL;
    mpy_image_options chosen;
    mpy_status status = mpy__options_copy(&chosen, sizeof chosen, options, error);
    if (status != MPY_OK)
        return status;
    mpy__arena arena = { .allocator =
                             mpy__allocator_from(chosen.allocate, chosen.allocate_userdata) };
    *builder = mpy__arena_allocate(&arena, sizeof **builder);
    if (!*builder)
        return mpy__fail_nomem(error);
    **builder = (mpy_image_builder){ .arena = arena, .size_bound = LONGEST_HEADERS };
    return MPY_OK;
}

void mpy_image_builder_free(mpy_image_builder *builder)
{
    if (!builder)
        return;
    mpy__arena arena = builder->arena;
    mpy__arena_clear(&arena);
}

mpy_status mpy_image_builder_add_file(mpy_image_builder *builder, const char *path,
                                      const void *bytes, size_t size, mpy_error **error)
{
    mpy__error_reset(error);
    if (!builder || !path || (!bytes && size != 0))
        return mpy__fail_invalid(error, "adding a file needs a builder, a path and the bytes");
    return add(builder, path, &(mpy__text){ bytes ? bytes : "", size }, error);
}

mpy_status mpy_image_builder_add_directory(mpy_image_builder *builder, const char *path,
                                           mpy_error **error)
{
    mpy__error_reset(error);
    if (!builder || !path)
        return mpy__fail_invalid(error, "adding a directory needs a builder and a path");
    return add(builder, path, NULL, error);
}

mpy_status mpy_image_builder_write(mpy_image_builder *builder, mpy_write_fn write, void *userdata,
                                   mpy_error **error)
{
    mpy__error_reset(error);
    if (!builder || !write)
        return mpy__fail_invalid(error, "writing an image needs a builder and a function");
    output out = { write, userdata, MPY_OK };
    measure(&builder->root);
    put_header(&out, builder->root.size);
    put_entries(&out, &builder->root);
    if (out.status != MPY_OK)
        return mpy__fail(&builder->arena.allocator, error, out.status, "could not write the image");
    return MPY_OK;
}
