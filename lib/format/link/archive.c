/*
 * The reader of `ar` archives, in the GNU and BSD forms. It goes by the members' own symbols, so an
 * archive needs no index.
 */
#include "format/input.h"
#include "format/link/elf.h"

/* The fields of a member's header. */
enum { NAME_SIZE = 16, SIZE_OFFSET = 48, SIZE_SIZE = 10, MARK_OFFSET = 58, HEADER_SIZE = 60 };

enum { LONGEST_MEMBER_NAME = 255 };

typedef struct reader {
    mpy__link_context *context;
    const char *name;
    mpy__text file;
    mpy__input input;
    size_t member_offset;
    mpy__text long_names;
} reader;

MPY__RAISES static void damaged(const reader *self, const char *problem)
{
    mpy__link_fail(self->context, MPY_ERR_DAMAGED, self->name,
                   "damaged archive: the member at offset %zu %s", self->member_offset, problem);
}

/* A decimal number that is padded with spaces, and is at most `limit`. */
static size_t read_number(const reader *self, const char *digits, size_t size, size_t limit,
                          const char *problem)
{
    uint64_t number = 0;
    size_t count = 0;
    for (; count < size && digits[count] >= '0' && digits[count] <= '9'; count++)
        number = number * 10 + (uint64_t)(digits[count] - '0');
    if (count == 0 || (count < size && digits[count] != ' '))
        damaged(self, "has a bad header");
    if (number > limit)
        damaged(self, problem);
    return (size_t)number;
}

/* Each form ends a name in its own way. */
static mpy__text trim_name(const char *name, size_t room)
{
    size_t size = 0;
    while (size < MPY__MIN(room, (size_t)LONGEST_MEMBER_NAME) && name[size] && name[size] != '\n')
        size++;
    while (size != 0 && (name[size - 1] == ' ' || name[size - 1] == '/'))
        size--;
    return (mpy__text){ name, size };
}

/* BSD puts a long name in front of the contents, which this then moves past it. */
static mpy__text read_name(const reader *self, const char *header, mpy__text *contents)
{
    static const char problem[] = "has a bad name";
    if (memcmp(header, "#1/", 3) == 0) {
        size_t size = read_number(self, header + 3, NAME_SIZE - 3, contents->size, problem);
        *contents = (mpy__text){ contents->bytes + size, contents->size - size };
        return trim_name(contents->bytes - size, size);
    }
    if (header[0] == '/' && header[1] >= '0' && header[1] <= '9') {
        size_t offset =
            read_number(self, header + 1, NAME_SIZE - 1, self->long_names.size, problem);
        return trim_name(self->long_names.bytes + offset, self->long_names.size - offset);
    }
    return trim_name(header, NAME_SIZE);
}

/* NULL for a member that is not an object. */
static const mpy__elf *read_member(reader *self)
{
    self->member_offset = self->file.size - mpy__input_left(&self->input);
    const char *header = mpy__input_text(&self->input, HEADER_SIZE).bytes;
    if (self->input.fault || memcmp(header + MARK_OFFSET, "`\n", 2) != 0)
        damaged(self, "has a bad header");
    size_t size = read_number(self, header + SIZE_OFFSET, SIZE_SIZE, mpy__input_left(&self->input),
                              "passes the end of the file");
    mpy__text contents = mpy__input_text(&self->input, size);
    mpy__input_text(&self->input, MPY__MIN(size % 2, mpy__input_left(&self->input)));

    if (memcmp(header, "// ", 3) == 0)
        self->long_names = contents;
    mpy__text member = read_name(self, header, &contents);
    if (!mpy__is_elf(contents))
        return NULL;
    const char *name =
        mpy__link_format(self->context, "%s(%.*s)", self->name, MPY__TEXT_ARGS(member));
    return mpy__elf_read(self->context, name, contents);
}

mpy__link_list mpy__archive_read(mpy__link_context *context, const char *name, mpy__text file)
{
    const mpy__text magic = MPY__TEXT("!<arch>\n");
    if (mpy__link_has_prefix(file, MPY__TEXT("!<thin>\n")))
        mpy__link_fail(context, MPY_ERR_INCOMPATIBLE, name,
                       "a thin archive does not hold its members: make it without ar's option T");
    if (!mpy__link_has_prefix(file, magic))
        mpy__link_fail(context, MPY_ERR_DAMAGED, name, "not an archive");
    reader self = { context, name, file, mpy__input_over(file), .long_names = MPY__TEXT("") };
    mpy__input_text(&self.input, magic.size);
    mpy__link_list members = { 0 };
    while (mpy__input_left(&self.input) != 0) {
        const mpy__elf *member = read_member(&self);
        if (member)
            mpy__link_append(context, &members, member);
    }
    return members;
}
