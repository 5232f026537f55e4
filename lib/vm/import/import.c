/* `import`: sys.modules, the fixed built-in modules, files, the other built-in ones, frozen ones.
 */
#include "vm/import/import.h"
#include "vm/variables.h"

#include "object/class/lookup.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "vm/continuation.h"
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
    size_t start = name.size;
    while (start > 0 && name.bytes[start - 1] != '.')
        start--;
    return start;
}

MPY__RAISES static void raise_missing(mpy_vm *vm, mpy__obj name)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__write_string(&out, mpy__wording(vm, "no module named ", "No module named "));
    mpy__print(vm, name, MPY__PRINT_REPR, &out);
    mpy__obj text = mpy__writer_str(&out);
    mpy__obj error = mpy__exception_new(vm, &mpy__type_ModuleNotFoundError, 1, &text);
    mpy__set_own_attribute(vm, error, MPY_QSTR_name, name);
    mpy__throw(vm, error);
}

static mpy__code *load_into(mpy_vm *vm, const mpy__location *location, mpy__dict *globals)
{
    mpy__dict_set(vm, globals, MPY_QSTR___file__, location->file);
    return mpy__load_located(vm, location);
}

static bool locate_file(mpy_vm *vm, mpy__obj parent, mpy__obj name, mpy__location *location)
{
    *location = (mpy__location){ 0 };
    mpy__obj directories = parent ? mpy__find_attr(vm, parent, MPY_QSTR___path__) : MPY__NULL;
    mpy__text text = mpy__str_text(vm, name);
    size_t start = last_part(text);
    if (parent && !directories)
        return false;
    return mpy__locate_supplied(vm, name, location) ||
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
    return !mpy__is_true(vm, mpy__search_path(vm)) && !vm->roots.files && !vm->has_importer &&
           mpy__find_attr(vm, module, MPY_QSTR___file__);
}

static mpy__obj find_built_in(mpy_vm *vm, mpy__obj name, bool is_last_resort)
{
    mpy__obj module = vm->library->module(vm, name, is_last_resort);
    if (module != MPY__NULL && mpy__dialect_lists_built_in_modules(vm->dialect))
        mpy__dict_set(vm, vm->roots.modules, name, module);
    return module;
}

/* A module that needs no search: one in sys.modules, or a built-in one that nothing replaces. */
static mpy__obj find_known(mpy_vm *vm, mpy__obj name, bool is_top)
{
    mpy__obj module = mpy__dict_get(vm, vm->roots.modules, name);
    if (module == MPY__NONE && mpy__dialect_lists_built_in_modules(vm->dialect))
        raise_missing(vm, name);
    if (!is_top || (module != MPY__NULL && !is_passed_over(vm, module)))
        return module;
    mpy__obj built_in = find_built_in(vm, name, module != MPY__NULL);
    return built_in ? built_in : module;
}

/* An import under way. It takes each package on the way to `name` in turn. */
typedef struct import {
    mpy__obj name;
    bool wants_last;
    size_t end;           /* Of the part of `name` that has been reached. */
    mpy__obj reached;     /* That part. */
    size_t written_start; /* In `name`, after the package that a relative import adds. */
    mpy__obj top;         /* The module for the first part that was written. */
    mpy__obj parent;      /* Of the module that is next. MPY__NULL at the top. */
    mpy__obj running;     /* The module whose body is running, or MPY__NULL. */
} import;

static import *import_of(const mpy__continuation *self)
{
    return mpy__pointer(self->state[0]);
}

/* A module that failed half way must not be found by the next import. */
static void forget_running(mpy_vm *vm, void *context)
{
    const import *job = import_of(context);
    if (job->running != MPY__NULL)
        mpy__dict_remove(vm, vm->roots.modules, job->reached);
}

static mpy__obj package_of(mpy_vm *vm, mpy__obj name, mpy__location location)
{
    mpy__text text = mpy__str_text(vm, name);
    return location.directories ? name : name_from(vm, text.bytes, last_part(text) - 1);
}

/* False if it has pushed the frame of the module's body. */
static bool start_module(mpy_vm *vm, import *job, mpy__location location)
{
    if (mpy__is_supplied_whole(&location)) {
        mpy__dict_set(vm, vm->roots.modules, job->reached, location.supplied);
        return true;
    }
    mpy__module_object *module = mpy__module_object_new(vm, job->reached);
    if (location.directories)
        mpy__dict_set(vm, module->globals, MPY_QSTR___path__, MPY__OBJ(location.directories));
    if (location.directories || job->parent)
        mpy__dict_set(vm, module->globals, MPY_QSTR___package__,
                      package_of(vm, job->reached, location));
    MPY__STORE(vm, job->running, MPY__OBJ(module));
    mpy__dict_set(vm, vm->roots.modules, job->reached, job->running);
    return !location.file || mpy__begin_code(vm, load_into(vm, &location, module->globals),
                                             module->globals, module->globals) != MPY__NULL;
}

/* Even a built-in module, which takes no other new attributes, gets one for its submodule. */
static void bind_submodule(mpy_vm *vm, mpy__obj parent, mpy__obj name, mpy__obj module)
{
    if (mpy__is_exactly(parent, &mpy__type_module))
        mpy__dict_set(vm, ((mpy__module_object *)mpy__pointer(parent))->globals, name, module);
    else
        mpy__set_attr(vm, parent, name, module);
}

static mpy__obj finish_module(mpy_vm *vm, import *job)
{
    /* A module may put something else in its place. */
    mpy__obj registered = mpy__dict_get(vm, vm->roots.modules, job->reached);
    mpy__obj module = registered ? registered : job->running;
    job->running = MPY__NULL;
    mpy__text text = mpy__str_text(vm, job->reached);
    size_t start = last_part(text);
    if (job->parent)
        bind_submodule(vm, job->parent, name_from(vm, text.bytes + start, text.size - start),
                       module);
    return module;
}

/* micropython-lib adds submodules to a built-in module in a directory that has no __init__. */
static mpy__obj extend_built_in(mpy_vm *vm, mpy__obj module, mpy__list *directories)
{
    if (directories)
        mpy__dict_set(vm, ((mpy__module_object *)mpy__pointer(module))->globals, MPY_QSTR___path__,
                      MPY__OBJ(directories));
    return module;
}

/* The module for the next part of the name, or MPY__NULL if its body has to run first. */
static mpy__obj reach_next(mpy_vm *vm, import *job)
{
    mpy__text name = mpy__str_text(vm, job->name);
    size_t start = job->parent ? job->end + 1 : 0;
    const char *dot = memchr(name.bytes + start, '.', name.size - start);
    job->end = dot ? (size_t)(dot - name.bytes) : name.size;
    MPY__STORE(vm, job->reached, name_from(vm, name.bytes, job->end));
    mpy__obj module = find_known(vm, job->reached, !job->parent);
    if (module != MPY__NULL)
        return module;
    mpy__location location;
    bool is_found = locate_file(vm, job->parent, job->reached, &location);
    if (!job->parent && !location.file && (module = find_built_in(vm, job->reached, true)))
        return extend_built_in(vm, module, location.directories);
    if (!location.file)
        is_found |= mpy__locate_frozen(vm, job->parent, job->reached, &location);
    if (!is_found)
        raise_missing(vm, job->reached);
    return start_module(vm, job, location) ? finish_module(vm, job) : MPY__NULL;
}

static mpy__obj continue_import(mpy_vm *vm, mpy__continuation *self, mpy__outcome outcome,
                                MPY__UNUSED mpy__obj value)
{
    import *job = import_of(self);
    mpy__obj module = outcome == MPY__STARTING ? reach_next(vm, job) : finish_module(vm, job);
    for (; module != MPY__NULL; module = reach_next(vm, job)) {
        if (last_part(mpy__str_text(vm, job->reached)) <= job->written_start)
            MPY__STORE(vm, job->top, module);
        if (job->end == mpy__str_text(vm, job->name).size)
            return job->wants_last ? module : job->top;
        MPY__STORE(vm, job->parent, module);
    }
    return MPY__NULL;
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
        mpy__raise(vm, &mpy__type_ImportError, "%s",
                   mpy__wording(vm, "can't perform relative import",
                                "attempted relative import with no known parent package"));
    return name_from(vm, text.bytes, text.size);
}

mpy__obj mpy__begin_import(mpy_vm *vm, mpy__obj name, const mpy__dict *globals, bool wants_last,
                           int64_t level)
{
    bool is_empty = mpy__expect_str(vm, name).size == 0;
    if (level < 0 || (level == 0 && is_empty))
        mpy__raise_value(vm, &mpy__type_ValueError, MPY__NULL);
    size_t written_start = 0;
    if (level > 0) {
        mpy__obj package = enclosing_package(vm, globals, level);
        wants_last |= mpy__dialect_relative_import_gives_last(vm->dialect);
        written_start = mpy__str_text(vm, package).size + 1;
        name = is_empty ? package : dotted(vm, package, name);
    }
    name = mpy__name_of(vm, name);
    mpy__obj known = last_part(mpy__str_text(vm, name)) == 0 ? find_known(vm, name, true) : 0;
    if (known != MPY__NULL)
        return known;
    import *job = mpy__new_internal(vm, sizeof *job);
    *job = (import){ .name = name, .wants_last = wants_last, .written_start = written_start };
    mpy__continuation *self = mpy__continuation_push(vm, continue_import);
    self->state[0] = MPY__OBJ(job);
    self->undo = forget_running;
    return MPY__NULL;
}

mpy__obj mpy__import(mpy_vm *vm, mpy__obj name, const mpy__dict *globals, bool wants_last,
                     int64_t level)
{
    mpy__check_stack(vm);
    mpy__obj module = mpy__begin_import(vm, name, globals, wants_last, level);
    return module ? module : mpy__continuation_run(vm);
}

mpy__obj mpy__import_module(mpy_vm *vm, mpy__obj name)
{
    return mpy__import(vm, name, NULL, true, 0);
}

/* mpy__begin_call() or mpy__method_call() */
typedef mpy__obj (*caller_fn)(mpy_vm *vm, mpy__method callee, const mpy__args *args);

static mpy__obj call_importer(mpy_vm *vm, caller_fn call, mpy__obj name, mpy__obj from_list,
                              mpy__obj level)
{
    mpy__obj importer = mpy__find_builtin_for(vm, mpy__current_globals(vm), MPY_QSTR___import__);
    if (!importer)
        mpy__raise(vm, &mpy__type_ImportError, "__import__ not found");
    mpy__obj arguments[] = { name, MPY__OBJ(mpy__current_globals(vm)), MPY__NONE, from_list,
                             level };
    return call(vm, (mpy__method){ importer, MPY__NULL },
                &(mpy__args){ .count = MPY__COUNT(arguments), .values = arguments });
}

mpy__obj mpy__import_name(mpy_vm *vm, mpy__obj name, mpy__obj from_list, mpy__obj level)
{
    return call_importer(vm, mpy__method_call, name, from_list, level);
}

mpy__obj mpy__begin_import_name(mpy_vm *vm, mpy__obj name, mpy__obj from_list, mpy__obj level)
{
    return call_importer(vm, mpy__begin_call, name, from_list, level);
}

/* With anything in its list, __import__ returns the last module of a dotted name. */
static mpy__obj import_last(mpy_vm *vm, caller_fn call, mpy__obj name)
{
    mpy__obj everything = mpy__tuple_new(vm, 1, (mpy__obj[]){ mpy__str_of_ascii('*') });
    return call_importer(vm, call, name, everything, mpy__small(0));
}

mpy__obj mpy__import_last(mpy_vm *vm, mpy__obj name)
{
    return import_last(vm, mpy__method_call, name);
}

/* The full name of the submodule `name`, if `module` is a package that has one. Or MPY__NULL. */
static mpy__obj submodule_name(mpy_vm *vm, mpy__obj module, mpy__obj name)
{
    if (!mpy__find_attr(vm, module, MPY_QSTR___path__))
        return MPY__NULL;
    mpy__obj package = mpy__name_of(vm, mpy__get_attr(vm, module, MPY_QSTR___name__));
    mpy__obj full_name = dotted(vm, package, name);
    mpy__location location;
    bool exists =
        mpy__dict_get(vm, vm->roots.modules, full_name) || locate(vm, module, full_name, &location);
    return exists ? full_name : MPY__NULL;
}

/* On a board the directory of extend_built_in() is the module, so each of its files is found. */
static bool is_hidden_by_part(mpy_vm *vm, mpy__obj module, mpy__obj name)
{
    const mpy__module_object *self = mpy__pointer(module);
    if (!mpy__is_exactly(module, &mpy__type_module) || !self->definition ||
        !mpy__dialect_parts_hide_built_in_names(vm->dialect))
        return false;
    mpy__obj directories = mpy__dict_get(vm, self->globals, MPY_QSTR___path__);
    mpy__location location;
    return directories && mpy__locate(vm, directories, mpy__str_text(vm, name), &location);
}

static mpy__obj import_from(mpy_vm *vm, caller_fn call, mpy__obj module, mpy__obj name)
{
    mpy__obj value =
        is_hidden_by_part(vm, module, name) ? MPY__NULL : mpy__find_attr(vm, module, name);
    if (value != MPY__NULL)
        return value;
    mpy__obj full_name = submodule_name(vm, module, name);
    if (full_name != MPY__NULL)
        return import_last(vm, call, full_name);
    mpy__obj title = mpy__find_attr(vm, module, MPY_QSTR___name__);
    if (!title || !mpy__is_str(title) || !mpy__dialect_prints_exceptions_as_cpython(vm->dialect))
        mpy__raise(vm, &mpy__type_ImportError, "can't import name %s", mpy__str_c_string(vm, name));
    mpy__raise_about(vm, &mpy__type_ImportError, title, MPY__NULL,
                     "cannot import name '%s' from '%s'", mpy__str_c_string(vm, name),
                     mpy__str_c_string(vm, title));
}

mpy__obj mpy__import_from(mpy_vm *vm, mpy__obj module, mpy__obj name)
{
    return import_from(vm, mpy__method_call, module, name);
}

mpy__obj mpy__begin_import_from(mpy_vm *vm, mpy__obj module, mpy__obj name)
{
    return import_from(vm, mpy__begin_call, module, name);
}

/* A board has no os.open(), so its programs count on keeping the built-in one. */
static bool would_hide_open(const mpy_vm *vm, mpy__obj module, mpy__obj name)
{
    if (name != MPY_QSTR_open || !mpy__has_layout(module, MPY__LAYOUT_MODULE))
        return false;
    const mpy__module_definition *definition =
        ((const mpy__module_object *)mpy__pointer(module))->definition;
    return definition && definition->name == MPY_QSTR_os &&
           mpy__dialect_star_leaves_out_os_open(vm->dialect);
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
        if ((!listed && text.size != 0 && text.bytes[0] == '_') ||
            would_hide_open(vm, module, name))
            continue;
        mpy__obj value = mpy__find_attr(vm, module, name);
        mpy__obj full_name = value ? MPY__NULL : submodule_name(vm, module, name);
        if (value == MPY__NULL && full_name == MPY__NULL)
            mpy__raise_no_attribute(vm, module, name);
        mpy__store_variable(vm, mpy__current_names(vm), name,
                            value ? value : mpy__import_last(vm, full_name));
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
    mpy__dict *globals = vm->roots.main_globals;
    mpy__run_code(vm, load_into(vm, &location, globals), globals, globals);
}

void mpy__reload(mpy_vm *vm, mpy__obj module)
{
    const mpy__module_object *self = mpy__pointer(module);
    if (self->definition)
        return;
    mpy__obj name = mpy__name_of(vm, mpy__get_attr(vm, module, MPY_QSTR___name__));
    mpy__text text = mpy__str_text(vm, name);
    size_t start = last_part(text);
    mpy__obj parent =
        start ? mpy__import_module(vm, name_from(vm, text.bytes, start - 1)) : MPY__NULL;
    mpy__location location;
    if (!locate(vm, parent, name, &location))
        raise_missing(vm, name);
    if (location.file)
        mpy__run_code(vm, load_into(vm, &location, self->globals), self->globals, self->globals);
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
        bool is_found = mpy__locate_supplied(vm, full_name, &location) ||
                        mpy__locate(vm, parent ? MPY__OBJ(parent) : MPY__NULL,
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
    mpy__load_located(vm, &location);
}
