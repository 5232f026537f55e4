/*
 * Volumes: the file systems that can be mounted. Each kind supplies a few operations on paths.
 *
 * A path is UTF-8 and ends in NUL. As a rule it is normal: it starts at the volume's own root with
 * '/', and has no empty, "." or ".." component and no '/' at its end. Only a volume that has a
 * working directory of its own is given paths as the script wrote them.
 *
 * Operations return an error number, but may also raise, and may run Python code or the host's.
 */
#pragma once

#include "object/container/sequence.h"
#include "platform/directory.h"

/* The type of the objects here that hold nothing outside the heap. Scripts never see one. */
MPY__DECLARE_TYPE(volume_part);

typedef struct mpy__volume mpy__volume;
typedef struct mpy__file mpy__file;

/* What a call to the system, or to the host's files, is charged. */
enum { MPY__FILE_CALL_STEPS = 16 };

/* The entries of a directory, as they are collected. */
typedef struct mpy__listing {
    mpy__list *entries;
    bool has_bytes_names;
    bool has_details; /* Each is (name, kind, inode) and perhaps a size, and not just the name. */
} mpy__listing;

/* `kind` is the MPY__MODE_KIND bits. A negative `size` is left out. */
void mpy__listing_add(mpy_vm *vm, mpy__listing *listing, mpy__text name, uint32_t kind,
                      uint64_t inode, int64_t size);

/* A name or path from a volume, as a script sees it. */
mpy__obj mpy__file_name_new(mpy_vm *vm, mpy__text name, bool as_bytes);

/* Can it be one component of a normal path? */
bool mpy__is_file_name(mpy__text name);

typedef enum mpy__change_kind {
    MPY__REMOVE_FILE,
    MPY__REMOVE_DIRECTORY,
    MPY__MAKE_DIRECTORY,
    MPY__RENAME,
    MPY__SET_PERMISSIONS,
    MPY__SET_TIMES,
    MPY__MAKE_HARD_LINK,
    MPY__MAKE_SYMBOLIC_LINK,
} mpy__change_kind;

/* Something to do to a path. */
typedef struct mpy__change {
    mpy__change_kind kind;
    uint32_t permissions;
    const char *source;          /* What is renamed to the path, or what the link leads to. */
    const mpy__file_time *times; /* Of access and of modification, or NULL for now. */
} mpy__change;

/* `status` and one of the two ways of listing are required. */
typedef struct mpy__volume_operations {
    mpy__errno (*status)(mpy_vm *vm, mpy__volume *self, const char *path, bool follows_links,
                         mpy__file_status *status);
    mpy__errno (*list)(mpy_vm *vm, mpy__volume *self, const char *path, mpy__listing *listing);
    /* Appends the names as bytes, in any order. They are then sorted, and described by `status`. */
    mpy__errno (*names)(mpy_vm *vm, mpy__volume *self, const char *path, mpy__list *names);
    mpy__errno (*open)(mpy_vm *vm, mpy__volume *self, const char *path, unsigned flags,
                       uint32_t permissions, mpy__file **file);
    mpy__errno (*change)(mpy_vm *vm, mpy__volume *self, const char *path,
                         const mpy__change *change);
    mpy__errno (*measure)(mpy_vm *vm, mpy__volume *self, const char *path,
                          mpy__volume_status *status);
    mpy__errno (*read_link)(mpy_vm *vm, mpy__volume *self, const char *path, mpy__obj *target);
    /* For a volume with a working directory of its own. */
    mpy__errno (*enter)(mpy_vm *vm, mpy__volume *self, const char *path);
    /*
     * It leaves POSIX's rules to the caller, who opens only a file, lists only a directory, removes
     * only what exists and is empty, and creates only in a directory.
     */
    bool wants_checks;
} mpy__volume_operations;

/* The type's `release`, if it has one, is also called when the host unmounts the volume. */
struct mpy__volume {
    const mpy__type *type;
    const mpy__volume_operations *operations;
    bool is_read_only;
    bool is_withdrawn; /* The host has unmounted it, so nothing more may reach it. */
};

/* Open files */

/* The first three are required. Moving no bytes when reading means the end of the file. */
typedef struct mpy__file_operations {
    mpy__errno (*read)(mpy_vm *vm, mpy__file *self, int64_t offset, char *bytes, size_t capacity,
                       size_t *size);
    mpy__errno (*status)(mpy_vm *vm, mpy__file *self, mpy__file_status *status);
    mpy__errno (*write)(mpy_vm *vm, mpy__file *self, int64_t offset, mpy__text data, size_t *size);
    mpy__errno (*truncate)(mpy_vm *vm, mpy__file *self, int64_t size);
    mpy__errno (*sync)(mpy__file *self);
    /* It may be called inside a collection, so it neither allocates nor raises. */
    mpy__errno (*close)(mpy_vm *vm, mpy__file *self);
} mpy__file_operations;

/* An open file of a volume. Several streams may share it, and its position. */
struct mpy__file {
    const mpy__type *type;
    const mpy__file_operations *operations;
    mpy__view mapping; /* For a file of an image, its bytes. Otherwise all zero. */
    int64_t position;
    int64_t number; /* See mpy__file_number(). 0 until it has one. */
    size_t holders; /* 0 until it is opened, and once it is closed. */
    unsigned flags; /* MPY__OPEN_READ and so on. */
    bool is_counted;
    bool is_constant;    /* The mapping never changes. */
    bool is_as_on_board; /* It cannot be polled, and a seek stops at its end. */
};

/* A file of `size` bytes, for `open` to fill in. It is open once `holders` is set to 1. */
void *mpy__file_new(mpy_vm *vm, const mpy__file_operations *operations, size_t size);

/* The kinds */

/* Makes a volume of `size` bytes. `type` may be NULL. */
void *mpy__volume_new(mpy_vm *vm, const mpy__type *type, const mpy__volume_operations *operations,
                      size_t size);

/* The system's files as they are, from a directory that it does not confine them to. */
mpy__volume *mpy__system_volume_new(mpy_vm *vm, const char *root);
mpy__volume *mpy__whole_system(void);

/* The system's own path for one in such a volume. NULL for any other kind of volume. */
const char *mpy__system_path(mpy_vm *vm, const mpy__volume *volume, const char *path);

/* The process's working directory, as a path in such a volume. */
mpy__errno mpy__system_directory(mpy_vm *vm, const mpy__volume *volume, mpy__obj *bytes);

/* A file over a descriptor of the system's, which `open` stores in it. */
typedef struct mpy__system_file {
    mpy__file file;
    mpy__descriptor descriptor;
} mpy__system_file;

mpy__system_file *mpy__system_file_new(mpy_vm *vm);

/* Closes `directory`, once it has called `add` for each entry or that has raised. */
void mpy__read_directory(mpy_vm *vm, mpy__directory *directory,
                         void (*add)(mpy_vm *vm, mpy__directory *directory,
                                     const mpy__directory_entry *entry, void *context),
                         void *context);

/* A directory of the system's, which nothing leads out of. */
mpy__errno mpy__directory_volume_new(mpy_vm *vm, const char *path, mpy__volume **volume);

/* Files in the heap, of at most `quota` bytes. */
mpy__volume *mpy__memory_volume_new(mpy_vm *vm, size_t quota);

enum {
    MPY__IMAGE_IS_CONSTANT = 1, /* Its bytes never change, so modules can run in place. */
    MPY__IMAGE_AS_ON_BOARD = 2, /* It has the habits of MicroPython's VfsRom. */
};

/* A ROMFS image. If `image` is none, it returns NULL and says why in `*fault`. */
mpy__volume *mpy__image_volume_new(mpy_vm *vm, const mpy__view *image, unsigned flags,
                                   const char **fault);
bool mpy__is_image(const mpy__volume *volume);
bool mpy__is_board_image(const mpy__volume *volume);

/* An object with the methods of MicroPython's file systems. */
mpy__volume *mpy__python_volume_new(mpy_vm *vm, mpy__obj object);

/* That object, or MPY__NULL for any other kind of volume. */
mpy__obj mpy__volume_object(const mpy__volume *volume);

/* The contents of one of its files, as bytes. */
mpy__obj mpy__python_volume_read(mpy_vm *vm, const mpy__volume *volume, const char *path);
