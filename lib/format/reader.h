/*
 * What the readers of versions 5 and 6 share. A step returns false once the file is known to be
 * damaged or memory has run out, and the reader remembers why.
 */
#pragma once

#include "format/input.h"
#include "format/module.h"

/* The stretches that a file is made of. */
typedef enum mpy__part {
    MPY__PART_HEADER,
    MPY__PART_QSTR,
    MPY__PART_CONSTANT,
    MPY__PART_CODE_HEADER,
    MPY__PART_SIGNATURE,
    MPY__PART_LINE_TABLE,
    MPY__PART_CELLS,
    MPY__PART_INSTRUCTIONS,
    MPY__PART_MACHINE_CODE,
    MPY__PART_LINKAGE,
    MPY__PART_CHILD_COUNT,
    MPY__PART_SECTION,
    MPY__PART_TRAILER,
} mpy__part;

/* Where a part starts. It ends at the next mark, and may be empty. */
typedef struct mpy__mark {
    size_t offset;
    mpy__part part;
    size_t index;              /* Of a qstr or a constant; the tag of a section. */
    const mpy__raw_code *code; /* For the parts of a function. */
} mpy__mark;

typedef struct mpy__reader {
    mpy_module *module;
    mpy__input input;
    mpy__buffer *marks;  /* Of mpy__mark, if they are wanted. */
    size_t items_left;   /* Every counted item takes a byte, so counts cannot claim more. */
    const char *problem; /* Unless the input's fault says it all. */
    bool out_of_memory;
    bool needs_newer_reader;
    bool is_trusted; /* The file is our own compiler's, so its text is valid. */
} mpy__reader;

/* mpy_module_read() that can also record the parts of the file in `marks`. */
mpy_status mpy__module_read(mpy__text file, const mpy__allocator *allocator, mpy__buffer *marks,
                            mpy_module **module, mpy_error **error);

/* The same, but the module points into `file`, which must outlive it unchanged. */
mpy_status mpy__module_read_in_place(mpy__text file, const mpy__allocator *allocator,
                                     mpy_module **module, mpy_error **error);

/*
 * Reads a file that is known to be sound and verified, such as a frozen module. The module points
 * into `file`, which must outlive it. NULL if memory runs out.
 */
mpy_module *mpy__module_read_trusted(mpy__text file, const mpy__allocator *allocator);

/* Each reads all that follows the first four bytes. */
bool mpy__read_version5(mpy__reader *reader);
bool mpy__read_version6(mpy__reader *reader);

static inline bool mpy__reader_ok(const mpy__reader *reader)
{
    return !reader->input.fault && !reader->problem && !reader->out_of_memory &&
           !reader->needs_newer_reader;
}

/* Records `problem` unless `condition` holds, and returns whether all is still well. */
bool mpy__reader_expect(mpy__reader *reader, bool condition, const char *problem);

void mpy__reader_mark_at(mpy__reader *reader, const void *where, mpy__mark mark);

static inline void mpy__reader_mark(mpy__reader *reader, mpy__part part, const mpy__raw_code *code)
{
    mpy__reader_mark_at(reader, reader->input.next, (mpy__mark){ .part = part, .code = code });
}

uint32_t mpy__reader_vuint(mpy__reader *reader);

/* Zeroed memory in the module, or NULL. */
void *mpy__reader_allocate(mpy__reader *reader, size_t size);

/* The same for `count` items that the file has yet to supply. */
void *mpy__reader_array(mpy__reader *reader, size_t count, size_t item_size);

/*
 * Makes a qstr or a str valid. mpy-cross copies any bytes from its source, so those that are not
 * UTF-8 become surrogates, as with Python's "surrogateescape".
 */
void mpy__reader_repair_text(mpy__reader *reader, mpy__text *text);

/* Whether an int, a float or a complex is spelled as a file must spell it. */
bool mpy__is_number(const mpy__constant *constant);

/* The size and bytes of a string or number, whose tag is set. */
bool mpy__reader_constant_text(mpy__reader *reader, mpy__constant *constant);

/* The three integers that follow assembly code. */
void mpy__reader_asm_fields(mpy__reader *reader, mpy__linkage *linkage);

void mpy__reader_relocations(mpy__reader *reader, const mpy__raw_code *code, mpy__linkage *linkage);
