/* Paths of files in memory start with a prefix of their own, so one search serves both kinds. */
#include "vm/import/finder.h"

#include "object/buffer/bytes.h"
#include "object/container/dict.h"
#include "vm/files/files.h"
#include "vm/import/frozen.h"
#include "vm/import/load.h"

#define MEMORY "<memory>"
#define IMPORTER "<importer>" /* This one is only for tracebacks. */

typedef enum entry_kind { ABSENT, FILE_ENTRY, DIRECTORY } entry_kind;

static bool ends_with(mpy__text text, mpy__text suffix)
{
    return text.size >= suffix.size &&
           memcmp(text.bytes + text.size - suffix.size, suffix.bytes, suffix.size) == 0;
}

static mpy__obj join(mpy_vm *vm, mpy__text directory, mpy__text name, const char *suffix)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write(&out, directory);
    if (directory.size != 0 && !ends_with(directory, MPY__TEXT("/")))
        mpy__write_byte(&out, '/');
    mpy__write(&out, name);
    mpy__write_string(&out, suffix);
    return mpy__str_decode(vm, mpy__writer_text(&out));
}

/* The contents of a file, None for a directory, or MPY__NULL. */
static mpy__obj in_memory(mpy_vm *vm, mpy__obj path)
{
    return vm->roots.files ? mpy__dict_get(vm, vm->roots.files, path) : MPY__NULL;
}

bool mpy__add_file(mpy_vm *vm, mpy__text path, mpy__obj contents)
{
    if (!(ends_with(path, MPY__TEXT(".py")) || ends_with(path, MPY__TEXT(".mpy"))) ||
        path.bytes[0] == '/')
        return false;
    if (!vm->roots.files)
        vm->roots.files = mpy__dict_new(vm, 0);
    for (size_t i = 0; i < path.size; i++)
        if (path.bytes[i] == '/')
            mpy__dict_set(vm, vm->roots.files,
                          join(vm, MPY__TEXT(MEMORY), (mpy__text){ path.bytes, i }, ""), MPY__NONE);
    mpy__dict_set(vm, vm->roots.files, join(vm, MPY__TEXT(MEMORY), path, ""), contents);
    return true;
}

static entry_kind kind_of(mpy_vm *vm, mpy__obj path)
{
    mpy__obj contents = in_memory(vm, path);
    if (contents != MPY__NULL)
        return contents == MPY__NONE ? DIRECTORY : FILE_ENTRY;
    const char *name = mpy__str_c_string(vm, path);
    if (!mpy__has_files(vm) || strlen(name) != mpy__str_text(vm, path).size)
        return ABSENT;
    mpy__place place = mpy__place_of(vm, name);
    uint32_t kind = mpy__files_kind(vm, &place);
    return kind == MPY__MODE_DIRECTORY ? DIRECTORY
           : kind == MPY__MODE_REGULAR ? FILE_ENTRY
                                       : ABSENT;
}

static mpy__obj find_file(mpy_vm *vm, mpy__text directory, mpy__text name)
{
    mpy__obj source = join(vm, directory, name, ".py");
    if (kind_of(vm, source) == FILE_ENTRY)
        return source;
    mpy__obj compiled = join(vm, directory, name, ".mpy");
    return kind_of(vm, compiled) == FILE_ENTRY ? compiled : MPY__NULL;
}

/* A directory comes before a file. One without an __init__ may have more parts further on. */
static bool locate_in(mpy_vm *vm, mpy__text directory, mpy__text name, mpy__location *location)
{
    /* MicroPython's name for its frozen modules, which is never a real directory. */
    if (mpy__text_equal(directory, MPY__TEXT(".frozen")))
        return false;
    mpy__obj package = join(vm, directory, name, "");
    bool is_directory = kind_of(vm, package) == DIRECTORY;
    if (location->directories) {
        if (is_directory)
            mpy__list_append(vm, location->directories, package);
    } else if (is_directory) {
        location->directories = mpy__list_new(vm, 1, &package);
        location->file = find_file(vm, mpy__str_text(vm, package), MPY__TEXT("__init__"));
    } else {
        location->file = find_file(vm, directory, name);
    }
    return location->file != MPY__NULL;
}

mpy__obj mpy__search_path(mpy_vm *vm)
{
    return vm->roots.sys ? mpy__get_attr(vm, vm->roots.sys, MPY_QSTR_path) : vm->roots.path;
}

bool mpy__locate(mpy_vm *vm, mpy__obj directories, mpy__text name, mpy__location *location)
{
    *location = (mpy__location){ 0 };
    if (name.size == 0 || memchr(name.bytes, '/', name.size))
        return false;
    if (directories == MPY__NULL) {
        if (vm->roots.files && locate_in(vm, MPY__TEXT(MEMORY), name, location))
            return true;
        directories = mpy__search_path(vm);
    }
    if (mpy__is_str(directories))
        return locate_in(vm, mpy__str_text(vm, directories), name, location) ||
               location->directories;
    mpy__cursor cursor = mpy__cursor_start(vm, directories);
    for (mpy__obj directory; (directory = mpy__cursor_next(vm, &cursor));)
        if (locate_in(vm, mpy__expect_str(vm, directory), name, location))
            return true;
    return location->directories != NULL;
}

/* A path for it, as if the host had a file for each module. */
static mpy__obj supplied_path(mpy_vm *vm, mpy__text name, bool is_package, bool is_compiled)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    for (size_t i = 0; i < name.size; i++)
        mpy__write_byte(&out, (char)(name.bytes[i] == '.' ? '/' : name.bytes[i]));
    mpy__write_string(&out, is_package ? "/__init__" : "");
    return join(vm, MPY__TEXT(IMPORTER), mpy__writer_text(&out), is_compiled ? ".mpy" : ".py");
}

bool mpy__locate_supplied(mpy_vm *vm, mpy__obj name, mpy__location *location)
{
    bool is_package = false;
    mpy__obj supplied = vm->has_importer ? vm->services->ask_importer(vm, name, &is_package) : 0;
    if (supplied == MPY__NULL)
        return false;
    *location = (mpy__location){
        .directories = is_package ? mpy__list_new(vm, 0, NULL) : NULL,
        .file = supplied_path(vm, mpy__str_text(vm, name), is_package, mpy__is_bytes(supplied)),
        .supplied = supplied,
    };
    return true;
}

bool mpy__is_supplied_whole(const mpy__location *location)
{
    return location->supplied && !mpy__is_str(location->supplied) &&
           !mpy__is_bytes(location->supplied);
}

mpy__code *mpy__load_located(mpy_vm *vm, const mpy__location *location)
{
    mpy__obj supplied = location->supplied;
    if (supplied == MPY__NULL)
        return mpy__load_file(vm, location->file);
    if (mpy__is_supplied_whole(location))
        mpy__raise(vm, &mpy__type_ImportError,
                   "the host supplied a module that has no code to run");
    if (mpy__is_bytes(supplied))
        return mpy__load_bytes(vm, mpy__string_text(mpy__pointer(supplied)));
    return mpy__load_source(vm, mpy__str_text(vm, supplied), location->file, MPY__SOURCE_FILE);
}

static mpy__contents read_file(mpy_vm *vm, mpy__obj path)
{
    mpy__contents contents;
    mpy__place place = mpy__place_of(vm, mpy__str_c_string(vm, path));
    mpy__check_errno(vm, mpy__files_read_all(vm, &place, &contents));
    return contents;
}

mpy__code *mpy__load_file(mpy_vm *vm, mpy__obj path)
{
    mpy__code *frozen = mpy__load_frozen(vm, path);
    if (frozen)
        return frozen;
    mpy__obj added = in_memory(vm, path);
    if (added != MPY__NULL && !mpy__is_bytes(added))
        return mpy__expect(vm, added, &mpy__type_code);
    mpy__contents contents = added
                                 ? (mpy__contents){ .text = mpy__string_text(mpy__pointer(added)) }
                                 : read_file(vm, path);
    if (!ends_with(mpy__str_text(vm, path), MPY__TEXT(".mpy")))
        return mpy__load_source(vm, contents.text, path, MPY__SOURCE_FILE);
    return contents.is_constant ? mpy__load_in_place(vm, contents.text, contents.owner)
                                : mpy__load_bytes(vm, contents.text);
}
