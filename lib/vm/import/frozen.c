/* Finding frozen modules, and the members that they add to modules written in C. */
#include "vm/import/frozen.h"

#include "object/container/dict.h"
#include "object/text/str.h"
#include "vm/import/import.h"
#include "vm/import/load.h"

/* The path of a frozen module is "<frozen NAME>". That of a file ends in .py or .mpy. */
#define PATH_PREFIX "<frozen "

static mpy__text entry_name(const mpy__frozen_table *table, const mpy__frozen_entry *entry)
{
    return mpy__text_of(table->data + entry->name);
}

static bool sorts_before(mpy__text a, mpy__text b)
{
    int order = memcmp(a.bytes, b.bytes, MPY__MIN(a.size, b.size));
    return order != 0 ? order < 0 : a.size < b.size;
}

static bool starts_with(mpy__text text, mpy__text prefix)
{
    return text.size >= prefix.size && memcmp(text.bytes, prefix.bytes, prefix.size) == 0;
}

/* The index of the first entry that does not sort before `name`. */
static size_t lower_bound(const mpy__frozen_table *table, mpy__text name)
{
    size_t low = 0;
    for (size_t high = table->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sorts_before(entry_name(table, &table->entries[middle]), name))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const mpy__frozen_entry *find_entry(const mpy_vm *vm, mpy__text name)
{
    const mpy__frozen_table *table = vm->library->frozen;
    size_t index = lower_bound(table, name);
    bool is_found =
        index < table->count && mpy__text_equal(entry_name(table, &table->entries[index]), name);
    return is_found ? &table->entries[index] : NULL;
}

static const mpy__frozen_entry *entry_at_path(mpy_vm *vm, mpy__obj path)
{
    mpy__text text = mpy__str_text(vm, path);
    mpy__text prefix = MPY__TEXT(PATH_PREFIX);
    if (!starts_with(text, prefix) || text.bytes[text.size - 1] != '>')
        return NULL;
    return find_entry(vm, (mpy__text){ text.bytes + prefix.size, text.size - prefix.size - 1 });
}

static mpy__code *load_entry(mpy_vm *vm, const mpy__frozen_entry *entry)
{
    mpy__text stored = { vm->library->frozen->data + entry->file, entry->stored_size };
    if (stored.size == entry->file_size)
        return mpy__load_trusted(vm, stored, NULL);
    char *file = vm->library->inflate(vm, stored, entry->file_size);
    return mpy__load_trusted(vm, (mpy__text){ file, entry->file_size }, file);
}

mpy__code *mpy__load_frozen(mpy_vm *vm, mpy__obj path)
{
    const mpy__frozen_entry *entry = entry_at_path(vm, path);
    return entry ? load_entry(vm, entry) : NULL;
}

/* Is `parent` a program's own module in place of the frozen package that `child` belongs to? */
static bool replaces_package(mpy_vm *vm, mpy__obj parent, mpy__text child)
{
    size_t size = child.size;
    while (size != 0 && child.bytes[--size] != '.')
        continue;
    if (!find_entry(vm, (mpy__text){ child.bytes, size }))
        return false;
    mpy__obj file = mpy__find_attr(vm, parent, MPY_QSTR___file__);
    return !(file && mpy__is_str(file) && entry_at_path(vm, file));
}

bool mpy__locate_frozen(mpy_vm *vm, mpy__obj parent, mpy__obj name, mpy__location *location)
{
    mpy__text text = mpy__str_text(vm, name);
    const mpy__frozen_entry *entry = find_entry(vm, text);
    if (!entry || entry->kind == MPY__FROZEN_MEMBER ||
        (parent && replaces_package(vm, parent, text)))
        return false;
    mpy__writer path;
    mpy__writer_start(vm, &path);
    mpy__write_string(&path, PATH_PREFIX);
    mpy__write(&path, text);
    mpy__write_byte(&path, '>');
    location->file = mpy__str_new(vm, mpy__writer_text(&path));
    /* Directories of this name without an __init__ stay, so their modules can still be imported. */
    if (entry->kind == MPY__FROZEN_PACKAGE && !location->directories)
        location->directories = mpy__list_new(vm, 0, NULL);
    return true;
}

/* Members of modules written in C */

typedef struct extension {
    mpy__module_object *module;
    mpy__text prefix; /* The module's name and a dot. */
    size_t first;     /* The run of entries that start with that. */
    size_t end;
} extension;

static extension extension_of(mpy_vm *vm, mpy__module_object *module, mpy__text prefix)
{
    const mpy__frozen_table *table = vm->library->frozen;
    size_t first = lower_bound(table, prefix);
    size_t end = first;
    while (end < table->count && starts_with(entry_name(table, &table->entries[end]), prefix))
        end++;
    return (extension){ module, prefix, first, end };
}

static mpy__obj member_name(mpy_vm *vm, const extension *within, const mpy__frozen_entry *entry)
{
    mpy__text name = entry_name(vm->library->frozen, entry);
    size_t skipped = within->prefix.size;
    mpy__text member = { name.bytes + skipped, name.size - skipped };
    return mpy__name_of(vm, mpy__str_new(vm, member));
}

typedef struct companion {
    const mpy__frozen_entry *entry;
    mpy__dict *globals;
} companion;

static void run_body(mpy_vm *vm, void *context)
{
    const companion *job = context;
    mpy__run_code(vm, load_entry(vm, job->entry), job->globals, job->globals);
}

/*
 * Meanwhile the module's name means the module in C. A program may have a file of that name, and
 * `from utime import *` at its top runs the companions before it has any members.
 */
static void run_beside(mpy_vm *vm, mpy__module_object *module, companion *job)
{
    mpy__obj name = module->definition->name;
    mpy__obj listed = mpy__dict_get(vm, vm->roots.modules, name);
    mpy__dict_set(vm, vm->roots.modules, name, MPY__OBJ(module));
    mpy__obj error = mpy__protect(vm, run_body, job);
    if (listed != MPY__NULL)
        mpy__dict_set(vm, vm->roots.modules, name, listed);
    else
        mpy__dict_remove(vm, vm->roots.modules, name);
    if (error != MPY__NULL)
        mpy__throw(vm, error);
}

/* A companion runs under its module's name, which its classes and functions take as __module__. */
static void run_companion(mpy_vm *vm, const extension *within, const mpy__frozen_entry *wanted)
{
    mpy__module_object *module = within->module;
    mpy__dict *globals = mpy__dict_new(vm, 0);
    mpy__dict_set(vm, globals, MPY_QSTR___name__, module->definition->name);
    mpy__dict_set(vm, globals, MPY_QSTR___package__, module->definition->name);
    run_beside(vm, module, &(companion){ wanted, globals });
    for (size_t i = within->first; i < within->end; i++) {
        const mpy__frozen_entry *entry = &vm->library->frozen->entries[i];
        if (entry->kind != MPY__FROZEN_MEMBER || entry->file != wanted->file)
            continue;
        mpy__obj name = member_name(vm, within, entry);
        mpy__obj value = mpy__dict_get(vm, globals, name);
        if (value != MPY__NULL && !mpy__dict_find(vm, module->globals, name))
            mpy__dict_set(vm, module->globals, name, value);
    }
}

static void run_all_companions(mpy_vm *vm, const extension *within)
{
    for (size_t i = within->first; i < within->end; i++) {
        const mpy__frozen_entry *entry = &vm->library->frozen->entries[i];
        if (entry->kind == MPY__FROZEN_MEMBER &&
            !mpy__dict_find(vm, within->module->globals, member_name(vm, within, entry)))
            run_companion(vm, within, entry);
    }
}

mpy__obj mpy__load_frozen_member(mpy_vm *vm, mpy__obj module, mpy__obj name)
{
    mpy__module_object *self = mpy__pointer(module);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write(&out, mpy__str_text(vm, self->definition->name));
    mpy__write_byte(&out, '.');
    size_t prefix_size = mpy__writer_text(&out).size;
    if (name != MPY__NULL)
        mpy__write(&out, mpy__str_text(vm, name));
    mpy__text full_name = mpy__writer_text(&out);
    const mpy__frozen_entry *entry = find_entry(vm, full_name);
    if (name != MPY__NULL && !entry)
        return MPY__NULL;
    if (entry && entry->kind != MPY__FROZEN_MEMBER) {
        mpy__obj submodule = mpy__import(vm, mpy__str_new(vm, full_name), NULL, true, 0);
        mpy__dict_set(vm, self->globals, name, submodule);
        return submodule;
    }
    extension within = extension_of(vm, self, (mpy__text){ full_name.bytes, prefix_size });
    if (entry)
        run_companion(vm, &within, entry);
    else
        run_all_companions(vm, &within);
    return entry ? mpy__dict_get(vm, self->globals, name) : MPY__NULL;
}
