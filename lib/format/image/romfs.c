/* The reader of ROMFS images. It trusts nothing in them. */
#include "format/image/romfs.h"

#include "format/input.h"

/* An entry of a directory, before a file's contents have been looked for. */
typedef struct named_record {
    uint32_t kind;
    mpy__text name;
    mpy__text records;
} named_record;

static mpy__text rest_of(const mpy__input *input)
{
    return (mpy__text){ (const char *)input->next, mpy__input_left(input) };
}

static mpy__romfs_result damage_at(mpy__romfs *romfs, const char *start, mpy__romfs_result result)
{
    romfs->offset = (size_t)(start - romfs->image.bytes);
    return result;
}

static mpy__romfs_result hide_from(mpy__romfs *romfs, const char *start)
{
    romfs->has_hidden_records = true;
    return damage_at(romfs, start, MPY__ROMFS_ABSENT);
}

static uint32_t read_vuint(mpy__romfs *romfs, mpy__input *input)
{
    const uint8_t *start = input->next;
    uint32_t value = mpy__input_vuint(input);
    romfs->work += (size_t)(input->next - start);
    return value;
}

/* Takes the first record off `records`. */
static mpy__romfs_result take_record(mpy__romfs *romfs, mpy__text *records, uint32_t *kind,
                                     mpy__text *payload)
{
    if (records->size == 0)
        return MPY__ROMFS_ABSENT;
    mpy__input input = mpy__input_over(*records);
    *kind = read_vuint(romfs, &input);
    if (!input.fault && *kind == MPY__ROMFS_INVALID) {
        records->size = 0;
        return hide_from(romfs, records->bytes);
    }
    *payload = mpy__input_text(&input, read_vuint(romfs, &input));
    if (input.fault)
        return damage_at(romfs, records->bytes, MPY__ROMFS_BAD_RECORD);
    *records = rest_of(&input);
    return MPY__ROMFS_OK;
}

/* Takes records off `records` up to the first that is a file or a directory. */
static mpy__romfs_result take_named(mpy__romfs *romfs, mpy__text *records, named_record *named)
{
    const char *start;
    mpy__text payload;
    do {
        start = records->bytes;
        mpy__romfs_result result = take_record(romfs, records, &named->kind, &payload);
        if (result != MPY__ROMFS_OK)
            return result;
    } while (named->kind != MPY__ROMFS_FILE && named->kind != MPY__ROMFS_DIRECTORY);

    mpy__input input = mpy__input_over(payload);
    named->name = mpy__input_text(&input, read_vuint(romfs, &input));
    named->records = rest_of(&input);
    romfs->work += named->name.size;
    return input.fault ? damage_at(romfs, start, MPY__ROMFS_BAD_NAME) : MPY__ROMFS_OK;
}

static bool follow_reference(mpy__romfs *romfs, mpy__text reference, mpy__text *contents)
{
    mpy__input input = mpy__input_over(reference);
    uint32_t size = read_vuint(romfs, &input);
    uint32_t offset = read_vuint(romfs, &input);
    if (input.fault || offset > romfs->root.size || size > romfs->root.size - offset)
        return false;
    *contents = (mpy__text){ romfs->root.bytes + offset, size };
    return true;
}

static mpy__romfs_result find_contents(mpy__romfs *romfs, mpy__text records, mpy__text *contents)
{
    for (;;) {
        const char *start = records.bytes;
        uint32_t kind;
        mpy__romfs_result result = take_record(romfs, &records, &kind, contents);
        if (result == MPY__ROMFS_ABSENT)
            return hide_from(romfs, start);
        if (result != MPY__ROMFS_OK || kind == MPY__ROMFS_DATA)
            return result;
        if (kind == MPY__ROMFS_REFERENCE)
            return follow_reference(romfs, *contents, contents)
                       ? MPY__ROMFS_OK
                       : damage_at(romfs, start, MPY__ROMFS_BAD_REFERENCE);
    }
}

static mpy__romfs_result entry_of(mpy__romfs *romfs, const named_record *named,
                                  mpy__romfs_entry *entry)
{
    *entry = (mpy__romfs_entry){ named->name, named->records, named->kind == MPY__ROMFS_DIRECTORY };
    return entry->is_directory ? MPY__ROMFS_OK
                               : find_contents(romfs, named->records, &entry->contents);
}

mpy__romfs_result mpy__romfs_open(mpy__text buffer, mpy__romfs *romfs)
{
    *romfs = (mpy__romfs){ .image = buffer };
    mpy__text magic = MPY__TEXT(MPY__ROMFS_MAGIC);
    mpy__input input = mpy__input_over(buffer);
    if (!mpy__text_equal(mpy__input_text(&input, magic.size), magic))
        return MPY__ROMFS_NOT_AN_IMAGE;
    romfs->root = mpy__input_text(&input, read_vuint(romfs, &input));
    if (input.fault)
        return MPY__ROMFS_TRUNCATED;
    romfs->image.size -= mpy__input_left(&input);
    return MPY__ROMFS_OK;
}

mpy__romfs_result mpy__romfs_next(mpy__romfs *romfs, mpy__text *records, mpy__romfs_entry *entry)
{
    named_record named;
    mpy__romfs_result result = take_named(romfs, records, &named);
    if (result == MPY__ROMFS_OK)
        result = entry_of(romfs, &named, entry);
    if (result != MPY__ROMFS_OK)
        records->size = 0;
    return result;
}

static mpy__romfs_result find_name(mpy__romfs *romfs, mpy__text records, mpy__text name,
                                   mpy__romfs_entry *entry)
{
    named_record named;
    mpy__romfs_result result;
    while ((result = take_named(romfs, &records, &named)) == MPY__ROMFS_OK)
        if (mpy__text_equal(named.name, name))
            return entry_of(romfs, &named, entry);
    return result;
}

mpy__romfs_result mpy__romfs_find(mpy__romfs *romfs, mpy__text path, mpy__romfs_entry *entry)
{
    *entry = (mpy__romfs_entry){ MPY__TEXT(""), romfs->root, true };
    for (size_t at = path.size > 0 && path.bytes[0] == '/'; at < path.size;) {
        const char *slash = memchr(path.bytes + at, '/', path.size - at);
        mpy__text name = { path.bytes + at,
                           slash ? (size_t)(slash - path.bytes) - at : path.size - at };
        mpy__romfs_result result = find_name(romfs, entry->contents, name, entry);
        if (result != MPY__ROMFS_OK)
            return result;
        if (slash && !entry->is_directory)
            return MPY__ROMFS_ABSENT;
        at += name.size + 1;
    }
    return MPY__ROMFS_OK;
}

const char *mpy__romfs_describe(mpy__romfs_result result)
{
    switch (result) {
    case MPY__ROMFS_OK:
        break;
    case MPY__ROMFS_ABSENT:
        return "no such file in the ROMFS image";
    case MPY__ROMFS_NOT_AN_IMAGE:
        return "not a ROMFS image";
    case MPY__ROMFS_TRUNCATED:
        return "the ROMFS image is cut short";
    case MPY__ROMFS_BAD_RECORD:
        return "a ROMFS record passes the end of the one around it";
    case MPY__ROMFS_BAD_NAME:
        return "a name passes the end of its ROMFS record";
    case MPY__ROMFS_BAD_REFERENCE:
        return "a file's contents are outside the ROMFS image";
    }
    return "no fault";
}
