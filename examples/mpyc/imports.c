/* Reports the imports that neither the project nor the target provides. */
#include "module_set.h"
#include "mpyc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct import_check {
    module_set project;
    module_set files; /* Those of the project that are not merely directories. */
    module_set board;
    mpy_vm *vm; /* In place of `board`, if the target is libmpy. */
    const job *importer;
    char *last_reported; /* `from a import b, c` is visited twice. */
    uint32_t last_line;
    bool has_failed;
} import_check;

/* The project */

static bool is_module(const job *work)
{
    return work->kind != JOB_DIRECTORY &&
           (has_suffix(work->name, ".py") || has_suffix(work->name, ".mpy"));
}

static void add_to_project(import_check *check, const char *name)
{
    size_t size = (size_t)(strrchr(name, '.') - name);
    add_module(&check->files, name, size);
    add_module_and_packages(&check->project, name, size);
}

/* A board looks for modules at the top, and in lib. */
static void list_project(import_check *check, const job_list *jobs)
{
    for (size_t i = 0; i < jobs->count; i++) {
        const char *name = jobs->items[i].name;
        if (!is_module(&jobs->items[i]))
            continue;
        add_to_project(check, name);
        if (strncmp(name, "lib/", 4) == 0)
            add_to_project(check, name + 4);
    }
    sort_modules(&check->project);
    sort_modules(&check->files);
}

/* The target */

static bool load_target(import_check *check, const settings *chosen)
{
    bool is_libmpy = chosen->compile.flags & MPY_COMPILE_FOR_LIBMPY ||
                     chosen->compile.dialect != MPY_DIALECT_MICROPYTHON;
    if (!is_libmpy || chosen->module_list)
        return read_board_modules(chosen->module_list, &check->board);
    check->vm = open_library_modules(chosen);
    return check->vm != NULL;
}

/* `uos` and the like are older names of built-in modules. */
static bool target_provides(const import_check *check, const char *path)
{
    if (check->vm)
        return libmpy_provides(check->vm, path);
    return has_module(&check->board, path) ||
           (path[0] == 'u' && has_module(&check->board, path + 1));
}

/* Imports */

/* From malloc(). NULL if a relative import goes above the top. */
static char *path_of(const job *importer, const mpy_import *imported)
{
    char *package = checked(strdup(imported->level != 0 ? importer->name : ""));
    for (uint32_t i = 0; i < imported->level; i++) {
        char *slash = strrchr(package, '/');
        if (!slash) {
            free(package);
            return NULL;
        }
        *slash = '\0';
    }
    char *name = copy_of(imported->name, imported->name_size);
    replace_all(name, '.', '/');
    char *path = checked(*name ? join_path(package, name) : strdup(package));
    free(name);
    free(package);
    return path;
}

/* In a package without an __init__, a member can only be a module. From malloc(), or NULL. */
static char *missing_member(const import_check *check, const char *path, const mpy_import *imported)
{
    char *member = copy_of(imported->member, imported->member_size);
    char *inner = checked(join_path(path, member)), *init = checked(join_path(path, "__init__"));
    bool is_missing = strcmp(member, "*") != 0 && !has_module(&check->project, inner) &&
                      !has_module(&check->files, path) && !has_module(&check->files, init);
    free(member);
    free(init);
    if (!is_missing)
        free(inner);
    return is_missing ? inner : NULL;
}

static void report(import_check *check, char *path, const mpy_import *imported)
{
    replace_all(path, '/', '.');
    bool is_repeat = check->last_reported && check->last_line == imported->line &&
                     strcmp(check->last_reported, path) == 0;
    free(check->last_reported);
    check->last_reported = path;
    check->last_line = imported->line;
    check->has_failed |= !imported->is_guarded;
    if (is_repeat)
        return;
    print_escaped(stderr, check->importer->input);
    (void)fprintf(stderr, ":%u: %snothing provides '", imported->line,
                  imported->is_guarded ? "note: " : "");
    print_escaped(stderr, path);
    (void)fprintf(stderr, "'%s\n", imported->is_guarded ? ", but the import is in a try" : "");
}

/* What the import needs and nothing provides, from malloc(); or NULL. */
static char *missing_module(const import_check *check, const mpy_import *imported)
{
    char *path = path_of(check->importer, imported), *missing = NULL;
    if (!path)
        return checked(strdup("<parent package>"));
    if (imported->level != 0 || !target_provides(check, path)) {
        if (!has_module(&check->project, path))
            return path;
        missing = imported->member ? missing_member(check, path, imported) : NULL;
    }
    free(path);
    return missing;
}

static mpy_status check_import(void *check, const mpy_import *imported)
{
    char *missing = missing_module(check, imported);
    if (missing)
        report(check, missing, imported);
    return MPY_OK;
}

/* Sources are compiled anew, since the real output may lack lines or be machine code. */
static mpy_module *module_of(const settings *chosen, const job *work, const file_contents *file)
{
    mpy_compile_options options = chosen->compile;
    options.flags &= ~(uint32_t)MPY_COMPILE_NO_SOURCE_LINES;
    options.opt_level = work->opt_level != 0; /* That decides `if __debug__`. */
    options.emit = MPY_CODE_BYTECODE;
    options.path = options.source_name = work->input;
    mpy_module *module;
    mpy_error *error;
    if (has_suffix(work->input, ".mpy"))
        mpy_module_read(file->bytes, file->size, NULL, &module, &error);
    else
        mpy_compile(file->bytes, file->size, &options, &module, &error);
    if (error)
        print_failure(work->input, error);
    mpy_error_free(error);
    return module;
}

static void check_job(import_check *check, const settings *chosen, const job *work)
{
    file_contents file;
    mpy_module *module = NULL;
    if (read_file(work->input, &file))
        module = module_of(chosen, work, &file);
    else
        print_problem(PROGRAM, work->input, strerror(errno));
    check->importer = work;
    check->last_line = 0;
    check->has_failed |= mpy_module_each_import(module, check_import, check) != MPY_OK;
    mpy_module_free(module);
    free(file.bytes);
}

bool check_imports(const settings *chosen, const job_list *jobs)
{
    import_check check = { 0 };
    if (!load_target(&check, chosen))
        return false;
    list_project(&check, jobs);
    for (size_t i = 0; i < jobs->count; i++)
        if (is_module(&jobs->items[i]) && reads_input(&jobs->items[i]))
            check_job(&check, chosen, &jobs->items[i]);
    free_modules(&check.project);
    free_modules(&check.files);
    free_modules(&check.board);
    close_library_modules(check.vm);
    free(check.last_reported);
    return !check.has_failed;
}
