/* Opening files, and the layers that turn a binary stream into a text stream. */
#pragma once

#include "object/text/codec/codec.h"
#include "stdlib/io/stream.h"
#include "vm/files/files.h"

/* What open() gives for a binary file where the dialect has buffered ones. */
MPY__DECLARE_TYPE(reading_file);
MPY__DECLARE_TYPE(writing_file);
MPY__DECLARE_TYPE(updating_file);

typedef struct mpy__open_request {
    mpy__obj file;   /* A path or a descriptor. */
    mpy__obj opener; /* Or None. */
    unsigned flags;  /* MPY__OPEN_READ and so on. */
    bool closes_descriptor;
    bool is_unbuffered;
    const mpy__place *place; /* Where the path leads, or NULL if that is still to be found. */
} mpy__open_request;

/* Where a script's path leads. Raises EPERM if the VM has no files at all. */
mpy__place mpy__expect_place(mpy_vm *vm, mpy__obj path);

/* open(path, mode), for a path that leads to `place`. */
mpy__obj mpy__open_at(mpy_vm *vm, const mpy__place *place, mpy__obj path, mpy__obj mode);

/* The MPY__OPEN_ flags for a mode such as "rb+". */
unsigned mpy__expect_mode(mpy_vm *vm, mpy__obj mode);

/* Between those and os.O_RDWR and its relatives, which have Linux's numbers on every host. */
int64_t mpy__os_flags_of(unsigned flags);
unsigned mpy__flags_from_os(int64_t os_flags);

/* These two give binary streams. */
mpy__obj mpy__file_open(mpy_vm *vm, const mpy__open_request *request);
mpy__obj mpy__binary_channel(mpy_vm *vm, mpy__channel channel);

/* That of a FileIO, even if it is closed. */
int mpy__file_descriptor(mpy_vm *vm, mpy__obj file);

/* os.open() and os.close() */
mpy__obj mpy__descriptor_open(mpy_vm *vm, mpy__obj path, unsigned flags, uint32_t permissions);
void mpy__descriptor_close(mpy_vm *vm, mpy__obj number);

/* os.fstat() and os.fsync(). They raise EBADF unless this VM has the descriptor open. */
mpy__errno mpy__descriptor_status(mpy_vm *vm, mpy__obj number, mpy__file_status *status);
mpy__errno mpy__descriptor_sync(mpy_vm *vm, mpy__obj number);

/* A stream that reads `source` as UTF-8. It can also seek, and its positions are the source's. */
mpy__stream *mpy__decoder_new(mpy_vm *vm, mpy__stream *source, mpy__codec codec);

/* The arguments of these names, checked. */
typedef struct mpy__text_options {
    mpy__obj encoding;
    mpy__codec codec;
    mpy__newline newline;
    bool is_line_buffered;
} mpy__text_options;

mpy__text_options mpy__text_options_of(mpy_vm *vm, mpy__obj encoding, mpy__obj errors,
                                       mpy__obj newline);

/* A TextIOWrapper with this attribute `mode`. */
mpy__obj mpy__text_file_new(mpy_vm *vm, mpy__obj buffer, const mpy__text_options *options,
                            mpy__obj mode);
