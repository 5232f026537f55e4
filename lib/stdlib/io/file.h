/* Opening files, and the layers that turn a binary stream into a text stream. */
#pragma once

#include "object/text/codec/codec.h"
#include "stdlib/io/stream.h"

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
} mpy__open_request;

/* The MPY__OPEN_ flags for a mode such as "rb+". */
unsigned mpy__expect_mode(mpy_vm *vm, mpy__obj mode);

/* Between those and os.O_RDWR and its relatives, which have Linux's numbers on every host. */
int64_t mpy__os_flags_of(unsigned flags);
unsigned mpy__flags_from_os(int64_t os_flags);

/* These two give binary streams. */
mpy__obj mpy__file_open(mpy_vm *vm, const mpy__open_request *request);
mpy__obj mpy__binary_channel(mpy_vm *vm, mpy__channel channel);

/* That of a FileIO, even if it is closed. */
mpy__descriptor mpy__file_descriptor(mpy__obj file);

/* os.open() and os.close() */
mpy__obj mpy__descriptor_open(mpy_vm *vm, mpy__obj path, unsigned flags, uint32_t permissions);
void mpy__descriptor_close(mpy_vm *vm, mpy__obj number);

/* True for one that this VM has open, and false for one of the host's channels. Otherwise EBADF. */
bool mpy__expect_descriptor(mpy_vm *vm, mpy__obj number, mpy__descriptor *descriptor);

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
