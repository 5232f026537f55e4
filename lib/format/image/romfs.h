/*
 * Reading a ROMFS image, the read-only file system that MicroPython keeps in flash.
 *
 * A record is a vuint kind, a vuint length and that many bytes. An image is one record, which
 * holds those of the root directory. Nothing is copied or allocated: every text points into the
 * image. Each length is checked against the record around it when it is read, so no call reads a
 * byte twice, and damage is found only by a call that comes to it.
 */
#pragma once

#include "base/base.h"

/* The kind of the image's own record, as it must be spelled. */
#define MPY__ROMFS_MAGIC "\xd2\xcd\x31"

/* Readers skip other kinds, and those that mean nothing where they stand. */
enum {
    MPY__ROMFS_INVALID = 0,   /* Hides the rest of the directory or file. */
    MPY__ROMFS_PADDING = 1,   /* Anything. */
    MPY__ROMFS_DATA = 2,      /* A file's contents. */
    MPY__ROMFS_REFERENCE = 3, /* Their size, and their offset in the root directory's records. */
    MPY__ROMFS_DIRECTORY = 4, /* A counted name, then the records of the entries. */
    MPY__ROMFS_FILE = 5,      /* A counted name, then records, of which one gives the contents. */
};

typedef enum mpy__romfs_result {
    MPY__ROMFS_OK,
    MPY__ROMFS_ABSENT, /* There is no such entry, or no further one. */
    /* The rest are damage. */
    MPY__ROMFS_NOT_AN_IMAGE,
    MPY__ROMFS_TRUNCATED,
    MPY__ROMFS_BAD_RECORD,
    MPY__ROMFS_BAD_NAME,
    MPY__ROMFS_BAD_REFERENCE,
} mpy__romfs_result;

static inline bool mpy__romfs_is_damage(mpy__romfs_result result)
{
    return result > MPY__ROMFS_ABSENT;
}

/* Reading changes the last three fields, so each thread needs its own copy. */
typedef struct mpy__romfs {
    mpy__text image; /* Without whatever follows it in the buffer. */
    mpy__text root;  /* The records of the root directory. */
    size_t offset;   /* After damage, where in the image the record at fault starts. */
    size_t work;     /* Bytes of headers and names read so far, for a caller that meters time. */
    /* A listing ended early, at `offset`. A board takes that for its end, and so is not told. */
    bool has_hidden_records;
} mpy__romfs;

typedef struct mpy__romfs_entry {
    mpy__text name; /* Any bytes: it may be empty or "..", or hold '/' or NUL. */
    /* A file's bytes, which other files may share, or a directory's records. */
    mpy__text contents;
    bool is_directory;
} mpy__romfs_entry;

/* Reads the header of the image that starts `buffer`. */
mpy__romfs_result mpy__romfs_open(mpy__text buffer, mpy__romfs *romfs);

/*
 * Takes the next entry off `records`, which starts as `root` or as a directory's `contents`.
 * Entries come in stored order, duplicates included. A file that has no contents ends the listing.
 */
mpy__romfs_result mpy__romfs_next(mpy__romfs *romfs, mpy__text *records, mpy__romfs_entry *entry);

/*
 * Finds the first entry of each name along `path`. One leading '/' is allowed, and one trailing
 * '/' after a directory. "" and "/" are the root. ".", ".." and "" are names like any other.
 */
mpy__romfs_result mpy__romfs_find(mpy__romfs *romfs, mpy__text path, mpy__romfs_entry *entry);

/* What is wrong, as a phrase for a message. */
const char *mpy__romfs_describe(mpy__romfs_result result);
