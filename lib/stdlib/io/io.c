/* open(), and the io module. Its abstract and buffered classes are in python/io/. */
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "stdlib/io/file.h"
#include "stdlib/modules.h"

enum { OS_WRITE_ONLY = 01, OS_READ_WRITE = 02 };

static const struct {
    unsigned own;
    int64_t os;
} optional_flags[] = {
    { MPY__OPEN_CREATE, 0100 },
    { MPY__OPEN_EXCLUSIVE, 0200 },
    { MPY__OPEN_TRUNCATE, 01000 },
    { MPY__OPEN_APPEND, 02000 },
};

int64_t mpy__os_flags_of(unsigned flags)
{
    int64_t os_flags = 0;
    if (flags & MPY__OPEN_WRITE)
        os_flags = flags & MPY__OPEN_READ ? OS_READ_WRITE : OS_WRITE_ONLY;
    for (size_t i = 0; i < MPY__COUNT(optional_flags); i++)
        os_flags |= flags & optional_flags[i].own ? optional_flags[i].os : 0;
    return os_flags;
}

unsigned mpy__flags_from_os(int64_t os_flags)
{
    unsigned flags = os_flags & OS_WRITE_ONLY ? MPY__OPEN_WRITE : MPY__OPEN_READ;
    flags |= os_flags & OS_READ_WRITE ? MPY__OPEN_WRITE : 0;
    for (size_t i = 0; i < MPY__COUNT(optional_flags); i++)
        flags |= os_flags & optional_flags[i].os ? optional_flags[i].own : 0;
    return flags;
}

/* A mode has one of "rwxa", at most one of "bt", and perhaps a "+". */
unsigned mpy__expect_mode(mpy_vm *vm, mpy__obj mode)
{
    static const char actions[] = { 'r', 'w', 'x', 'a' };
    enum { WRITES = MPY__OPEN_WRITE | MPY__OPEN_CREATE };
    static const unsigned action_flags[] = { MPY__OPEN_READ, WRITES | MPY__OPEN_TRUNCATE,
                                             WRITES | MPY__OPEN_EXCLUSIVE,
                                             WRITES | MPY__OPEN_APPEND };
    mpy__text text = mpy__expect_str(vm, mode);
    const char *action = NULL;
    size_t kinds = 0;
    size_t updates = 0;
    for (size_t i = 0; i < text.size && i < 3; i++) {
        kinds += text.bytes[i] == 'b' || text.bytes[i] == 't';
        updates += text.bytes[i] == '+';
        action = action ? action : memchr(actions, text.bytes[i], sizeof actions);
    }
    if (!action || kinds > 1 || updates > 1 || 1 + kinds + updates != text.size)
        mpy__raise(vm, &mpy__type_ValueError, "invalid mode: '%.*s'", MPY__TEXT_ARGS(text));
    return action_flags[action - actions] | (updates ? MPY__OPEN_READ | MPY__OPEN_WRITE : 0);
}

enum { PATH, MODE, BUFFERING, ENCODING, ERRORS, NEWLINE, CLOSEFD, OPENER };

/* A board ignores the arguments that make no sense for the mode. */
static void check_combination(mpy_vm *vm, const mpy__obj *values, bool is_binary, int64_t buffering)
{
    static const char *const text_only[] = { "an encoding", "an errors", "a newline" };
    if (mpy__dialect_streams_mix_text_and_bytes(vm->dialect))
        return;
    if (!is_binary && buffering == 0)
        mpy__raise(vm, &mpy__type_ValueError, "can't have unbuffered text I/O");
    for (size_t i = 0; is_binary && i < MPY__COUNT(text_only); i++) {
        if (values[ENCODING + i] != MPY__NONE)
            mpy__raise(vm, &mpy__type_ValueError, "binary mode doesn't take %s argument",
                       text_only[i]);
    }
}

mpy__place mpy__expect_place(mpy_vm *vm, mpy__obj path)
{
    mpy__check_errno(vm, mpy__has_files(vm) ? 0 : MPY__EPERM);
    const char *text = mpy__expect_path(vm, path);
    return *text ? mpy__place_of(vm, text) : (mpy__place){ .error = MPY__ENOENT };
}

/* VfsRom reads, whatever the mode says, unless that asks for writing. */
static unsigned flags_for(mpy_vm *vm, const mpy__place *place, mpy__obj mode)
{
    if (!place || !mpy__is_board_image(place->volume))
        return mpy__expect_mode(vm, mode);
    mpy__expect_str(vm, mode);
    return strpbrk(mpy__str_c_string(vm, mode), "wax+") ? MPY__OPEN_WRITE : MPY__OPEN_READ;
}

/* A file system in Python is given the mode as it is, and knows of no encoding but UTF-8. */
static mpy__obj open_in_python(mpy_vm *vm, const mpy__place *place, mpy__obj mode,
                               const mpy__text_options *options)
{
    mpy__obj arguments[] = { mpy__file_name_new(vm, mpy__text_of(place->path), false), mode };
    if (options)
        arguments[1] = mpy__str_concat(
            vm,
            mpy__call_method(vm, mode, MPY_QSTR_replace, 2,
                             (mpy__obj[]){ mpy__str_of_ascii('t'), MPY__EMPTY_STR }),
            mpy__str_of_ascii('b'));
    mpy__obj file =
        mpy__call_method(vm, mpy__volume_object(place->volume), MPY_QSTR_open, 2, arguments);
    return options ? mpy__text_file_new(vm, file, options, mode) : file;
}

/* Every argument is checked before the file is opened, which may empty it. */
static mpy__obj open_with(mpy_vm *vm, const mpy__obj *values, const mpy__place *place)
{
    bool is_in_python = place && mpy__volume_object(place->volume);
    unsigned flags = is_in_python ? 0 : flags_for(vm, place, values[MODE]);
    bool is_binary = mpy__bulk_find(vm, mpy__expect_str(vm, values[MODE]), 'b');
    int64_t buffering =
        values[BUFFERING] == MPY__NONE ? -1 : mpy__expect_int(vm, values[BUFFERING]);
    check_combination(vm, values, is_binary, buffering);
    mpy__text_options options =
        mpy__text_options_of(vm, values[ENCODING], values[ERRORS], values[NEWLINE]);
    options.is_line_buffered = buffering == 1;
    if (is_in_python)
        return open_in_python(vm, place, values[MODE],
                              !is_binary && options.codec.encoding != MPY__UTF8 ? &options : NULL);
    mpy__open_request request = { values[PATH],   values[OPENER],
                                  flags,          mpy__is_true(vm, values[CLOSEFD]),
                                  buffering == 0, place };
    mpy__obj file = mpy__file_open(vm, &request);
    return is_binary ? file : mpy__text_file_new(vm, file, &options, values[MODE]);
}

mpy__obj mpy__open_at(mpy_vm *vm, const mpy__place *place, mpy__obj path, mpy__obj mode)
{
    mpy__obj values[] = { path,      mode,      MPY__NONE, MPY__NONE,
                          MPY__NONE, MPY__NONE, MPY__TRUE, MPY__NONE };
    return open_with(vm, values, place);
}

mpy__obj mpy__builtin_open(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = {
        1,
        0,
        8,
        { MPY_QSTR_file, MPY_QSTR_mode, MPY_QSTR_buffering, MPY_QSTR_encoding, MPY_QSTR_errors,
          MPY_QSTR_newline, MPY_QSTR_closefd, MPY_QSTR_opener }
    };
    mpy__obj values[] = { MPY__NULL, MPY_QSTR_r, MPY__NONE, MPY__NONE,
                          MPY__NONE, MPY__NONE,  MPY__TRUE, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    if (!vm->roots.mounts || mpy__is_int(values[PATH]) || values[OPENER] != MPY__NONE)
        return open_with(vm, values, NULL);
    values[PATH] = mpy__plain_path(vm, values[PATH]);
    mpy__place place = mpy__expect_place(vm, values[PATH]);
    return open_with(vm, values, &place);
}

static void add_members(mpy_vm *vm, mpy__dict *globals)
{
    mpy__obj buffered[] = { MPY__OBJ(&mpy__type_reading_file), MPY__OBJ(&mpy__type_writing_file),
                            MPY__OBJ(&mpy__type_updating_file) };
    mpy__dict_set(vm, globals, MPY_QSTR__buffered_files,
                  mpy__tuple_new(vm, MPY__COUNT(buffered), buffered));
    mpy__dict_set(vm, globals, MPY_QSTR_UnsupportedOperation,
                  MPY__OBJ(mpy__unsupported_operation(vm)));
}

static const mpy__builtin functions[] = {
    MPY__KEYWORD_FUNCTION(MPY_QSTR_open, mpy__builtin_open, 0, MPY__ANY_COUNT),
    { 0 },
};

static const mpy__member members[] = {
    { MPY_QSTR_IOBase, .object = &mpy__type_IOBase },
    { MPY_QSTR_BytesIO, .object = &mpy__type_BytesIO },
    { MPY_QSTR_StringIO, .object = &mpy__type_StringIO },
    { MPY_QSTR_FileIO, .object = &mpy__type_FileIO },
    { MPY_QSTR_TextIOWrapper, .object = &mpy__type_TextIOWrapper },
    { MPY_QSTR_BlockingIOError, .object = &mpy__type_BlockingIOError },
    { MPY_QSTR_DEFAULT_BUFFER_SIZE, .value = MPY__SMALL(8192) },
    { MPY_QSTR_SEEK_SET, .value = MPY__SMALL(MPY__SEEK_SET) },
    { MPY_QSTR_SEEK_CUR, .value = MPY__SMALL(MPY__SEEK_CUR) },
    { MPY_QSTR_SEEK_END, .value = MPY__SMALL(MPY__SEEK_END) },
    { 0 },
};

const mpy__module_definition mpy__module_io = { MPY_QSTR_io, functions, members, add_members };
