/* `import`: sys.modules, the fixed built-in modules, files, the other built-in ones, frozen ones.
 */
#include "vm/import/import.h"
#include "vm/variables.h"

#include "object/class/lookup.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "vm/import/finder.h"
#include "vm/import/frozen.h"
#include "vm/import/load.h"

mpy__obj mpy__find_builtin(mpy_vm *vm, mpy__obj name)
{
    mpy__obj value = mpy__dict_get(vm, vm->roots.builtins, name);
    return value || vm->has_all_builtins ? value : vm->library->builtin(name);
}

static mpy__obj name_from(mpy_vm *vm, const char *bytes, size_t size)
{
    return mpy__name_of(vm, mpy__str_new(vm, (mpy__text){ bytes, size }));
}

static mpy__obj dotted(mpy_vm *vm, mpy__obj package, mpy__obj name)
{
    return mpy__name_of(
        vm, mpy__str_concat(vm, mpy__str_concat(vm, package, mpy__str_of_ascii('.')), name));
}

/* Where the last part of a dotted name starts. */
static size_t last_part(mpy__text name)
{
    const char *dot = memrchr(name.bytes, '.', name.size);
    return dot ? (size_t)(dot - name.bytes) + 1 : 0;
}

MPY__RAISES static void raise_missing(mpy_vm *vm, mpy__obj name)
{
    mpy__raise(vm, &mpy__type_ModuleNotFoundError, "no module named '%s'",
               mpy__str_c_string(vm, name));
}

typedef struct execution {
    mpy__obj file;
    mpy__dict *globals;
} execution;

static void execute(mpy_vm *vm, void *context)
{
    const execution *job = context;
    mpy__dict_set(vm, job->globals, MPY_QSTR___file__, job->file);
    mpy__run_code(vm, mpy__load_file(vm, job->file), job->globals, job->globals);
}

static mpy__obj load(mpy_vm *vm, mpy__obj name, mpy__location location)
{
    mpy__module_object *module = mpy__module_object_new(vm, name);
    if (location.directories)
        mpy__dict_set(vm, module->globals, MPY_QSTR___path__, MPY__OBJ(location.directories));
    mpy__dict_set(vm, vm->roots.modules, name, MPY__OBJ(module));
    execution job = { location.file, module->globals };
    mpy__obj exception = location.file ? mpy__protect(vm, execute, &job) : MPY__NULL;
    if (exception != MPY__NULL) {
        mpy__dict_remove(vm, vm->roots.modules, name);
        mpy__throw(vm, exception);
    }
    /* A module may put something else in its place. */
    mpy__obj registered = mpy__dict_get(vm, vm->roots.modules, name);
    return registered ? registered : MPY__OBJ(module);
}

static bool locate_file(mpy_vm *vm, mpy__obj parent, mpy__obj name, mpy__location *location)
{
    *location = (mpy__location){ 0 };
    mpy__obj directories = parent ? mpy__find_attr(vm, parent, MPY_QSTR___path__) : MPY__NULL;
    mpy__text text = mpy__str_text(vm, name);
    size_t start = last_part(text);
    return (!parent || directories) &&
           mpy__locate(vm, directories, (mpy__text){ text.bytes + start, text.size - start },
                       location);
}

static bool locate(mpy_vm *vm, mpy__obj parent, mpy__obj name, mpy__location *location)
{
    bool is_found = locate_file(vm, parent, name, location);
    return location->file || mpy__locate_frozen(vm, parent, name, location) || is_found;
}

/* A file that extends a built-in module reaches it by emptying sys.path for a moment. */
static bool is_passed_over(mpy_vm *vm, mpy__obj module)
{
    return !mpy__is_true(vm, mpy__search_path(vm)) && !vm->roots.files &&
           mpy__find_attr(vm, module, MPY_QSTR___file__);
}

/* The module with this full name in `parent`, which is MPY__NULL at the top. Or MPY__NULL. */
static mpy__obj import_one(mpy_vm *vm, mpy__obj parent, mpy__obj name)
{
    mpy__obj module = mpy__dict_get(vm, vm->roots.modules, name);
    if (!parent && (module == MPY__NULL || is_passed_over(vm, module))) {
        mpy__obj built_in = vm->library->module(vm, name, module != MPY__NULL);
        module = built_in ? built_in : module;
    }
    if (module != MPY__NULL)
        return module;
    mpy__location location;
    bool is_found = locate_file(vm, parent, name, &location);
    if (!parent && !location.file)
        module = vm->library->module(vm, name, true);
    if (module == MPY__NULL && !location.file)
        is_found |= mpy__locate_frozen(vm, parent, name, &location);
    if (module != MPY__NULL || !is_found)
        return module;
    module = load(vm, name, location);
    mpy__text text = mpy__str_text(vm, name);
    size_t start = last_part(text);
    if (parent)
        mpy__set_attr(vm, parent, name_from(vm, text.bytes + start, text.size - start), module);
    return module;
}

/* Imports each package on the way to `name`. Returns the last module, and the first in `*top`. */
static mpy__obj import_path(mpy_vm *vm, mpy__text name, mpy__obj *top)
{
    mpy__obj module = MPY__NULL;
    for (size_t end = 0; end <= name.size; end++) {
        if (end != name.size && name.bytes[end] != '.')
            continue;
        mpy__obj part = name_from(vm, name.bytes, end);
        bool is_top = module == MPY__NULL;
        module = import_one(vm, module, part);
        if (module == MPY__NULL)
            raise_missing(vm, part);
        if (is_top)
            *top = module;
    }
    return module;
}

/* The package `level - 1` above the one that has these globals. */
static mpy__obj enclosing_package(mpy_vm *vm, const mpy__dict *globals, int64_t level)
{
    mpy__obj package = mpy__dict_get(vm, globals, MPY_QSTR___package__);
    if (package != MPY__NULL && mpy__is_str(package)) {
        level--;
    } else {
        package = mpy__dict_get(vm, globals, MPY_QSTR___name__);
        level -= mpy__dict_get(vm, globals, MPY_QSTR___path__) != MPY__NULL;
    }
    mpy__text text = mpy__expect_str(vm, package ? package : MPY__EMPTY_STR);
    for (; level > 0 && text.size != 0; level--)
        text.size = MPY__MAX(last_part(text), 1) - 1;
    if (text.size == 0)
        mpy__raise(vm, &mpy__type_ImportError, "can't perform relative import");
    return name_from(vm, text.bytes, text.size);
}

mpy__obj mpy__import(mpy_vm *vm, mpy__obj name, const mpy__dict *globals, bool wants_last,
                     int64_t level)
{
    bool is_empty = mpy__expect_str(vm, name).size == 0;
    if (level < 0 || (level == 0 && is_empty))
        mpy__raise_value(vm, &mpy__type_ValueError, MPY__NULL);
    if (level > 0) {
        mpy__obj package = enclosing_package(vm, globals, level);
        name = is_empty ? package : dotted(vm, package, name);
    }
    mpy__text text = mpy__str_text(vm, name);
    if (last_part(text) == 0) {
        mpy__obj module = import_one(vm, MPY__NULL, mpy__name_of(vm, name));
        if (module == MPY__NULL)
            raise_missing(vm, name);
        return module;
    }
    mpy__obj top = MPY__NULL;
    mpy__obj last = import_path(vm, text, &top);
    return wants_last ? last : top;
}

mpy__obj mpy__import_module(mpy_vm *vm, mpy__obj name)
{
    return mpy__import(vm, name, NULL, true, 0);
}

mpy__obj mpy__import_name(mpy_vm *vm, mpy__obj name, mpy__obj from_list, mpy__obj level)
{
    mpy__obj importer = mpy__find_builtin(vm, MPY_QSTR___import__);
    if (!importer)
        mpy__raise(vm, &mpy__type_ImportError, "__import__ not found");
    mpy__obj arguments[] = { name, MPY__OBJ(mpy__current_globals(vm)), MPY__NONE, from_list,
                             level };
    return mpy__call(vm, importer, MPY__COUNT(arguments), arguments);
}

/* For a package, imports its submodule `name`. Otherwise MPY__NULL. */
static mpy__obj import_submodule(mpy_vm *vm, mpy__obj module, mpy__obj name)
{
    if (!mpy__find_attr(vm, module, MPY_QSTR___path__))
        return MPY__NULL;
    mpy__obj package = mpy__name_of(vm, mpy__get_attr(vm, module, MPY_QSTR___name__));
    mpy__obj full_name = dotted(vm, package, name);
    mpy__location location;
    if (!mpy__dict_get(vm, vm->roots.modules, full_name) &&
        !locate(vm, module, full_name, &location))
        return MPY__NULL;
    mpy__obj everything = mpy__tuple_new(vm, 1, (mpy__obj[]){ mpy__str_of_ascii('*') });
    return mpy__import_name(vm, full_name, everything, mpy__small(0));
}

mpy__obj mpy__import_from(mpy_vm *vm, mpy__obj module, mpy__obj name)
{
    mpy__obj value = mpy__find_attr(vm, module, name);
    if (value == MPY__NULL)
        value = import_submodule(vm, module, name);
    if (value == MPY__NULL)
        mpy__raise(vm, &mpy__type_ImportError, "can't import name %s", mpy__str_c_string(vm, name));
    return value;
}

/* A top level that awaits has no name space but its globals. */
static mpy__dict *names_of_importer(mpy_vm *vm)
{
    const mpy__function *importer = vm->frame->function;
    return mpy__code_flags(importer->code->raw) & MPY__CODE_COROUTINE ? importer->globals
                                                                      : vm->roots.names;
}

void mpy__import_star(mpy_vm *vm, mpy__obj module)
{
    mpy__obj listed = mpy__find_attr(vm, module, MPY_QSTR___all__);
    mpy__obj names = listed ? listed : mpy__find_attr(vm, module, MPY_QSTR___dict__);
    if (names == MPY__NULL)
        mpy__raise(vm, &mpy__type_ImportError, "the object has no __dict__ and no __all__");
    const mpy__tuple *all = mpy__tuple_from(vm, names);
    for (size_t i = 0; i < all->count; i++) {
        mpy__obj name = mpy__name_of(vm, all->items[i]);
        mpy__text text = mpy__str_text(vm, name);
        if (!listed && text.size != 0 && text.bytes[0] == '_')
            continue;
        mpy__obj value = mpy__find_attr(vm, module, name);
        if (value == MPY__NULL)
            value = import_submodule(vm, module, name);
        if (value == MPY__NULL)
            mpy__raise_no_attribute(vm, module, name);
        mpy__store_variable(vm, names_of_importer(vm), name, value);
    }
}

void mpy__import_as_main(mpy_vm *vm, mpy__obj name)
{
    mpy__text text = mpy__str_text(vm, name);
    size_t start = last_part(text);
    mpy__obj package = start ? name_from(vm, text.bytes, start - 1) : MPY__EMPTY_STR;
    mpy__obj parent = start ? mpy__import(vm, package, NULL, true, 0) : MPY__NULL;
    mpy__location location;
    if (!locate(vm, parent, name, &location))
        raise_missing(vm, name);
    if (location.directories) {
        mpy__check_stack(vm);
        mpy__import_as_main(vm, dotted(vm, name, MPY_QSTR___main__));
        return;
    }
    mpy__dict_set(vm, vm->roots.main_globals, MPY_QSTR___package__, package);
    execute(vm, &(execution){ location.file, vm->roots.main_globals });
}

/* Finds a module from the directories of its packages alone, so that none of them has to run. */
static mpy__location locate_without_running(mpy_vm *vm, mpy__text name)
{
    mpy__location location = { 0 };
    for (size_t start = 0, end = 0; end <= name.size; end++) {
        if (end != name.size && name.bytes[end] != '.')
            continue;
        mpy__list *parent = location.directories;
        mpy__obj full_name = name_from(vm, name.bytes, end);
        if (start != 0 && !parent)
            raise_missing(vm, full_name);
        bool is_found = mpy__locate(vm, parent ? MPY__OBJ(parent) : MPY__NULL,
                                    (mpy__text){ name.bytes + start, end - start }, &location);
        if (!location.file && !mpy__locate_frozen(vm, MPY__NULL, full_name, &location) && !is_found)
            raise_missing(vm, full_name);
        start = end + 1;
    }
    return location;
}

void mpy__check_main(mpy_vm *vm, mpy__obj name)
{
    mpy__location location;
    while ((location = locate_without_running(vm, mpy__str_text(vm, name))).directories)
        name = dotted(vm, name, MPY_QSTR___main__);
    mpy__load_file(vm, location.file);
}
