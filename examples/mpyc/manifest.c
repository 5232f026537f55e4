/*
 * Runs a manifest.py in a VM with no grants. manifest_functions.py has what a manifest calls. All
 * that either can do outside the VM is here: list directories, read .py files, and add jobs.
 */
#include "mpyc.h"

#include "manifest_functions.h"

#include <libmpy/extend.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS_PATH "<manifest functions>"

enum { HEAP_LIMIT = 64 << 20, STEP_LIMIT = 100 * 1000 * 1000, HIGHEST_LEVEL = 3 };

/* Jobs are outside the VM's heap, and so need limits of their own. */
enum { MOST_MANIFEST_FILES = 100 * 1000, LONGEST_APPENDIX = 200 };

typedef struct manifest_host {
    const settings *chosen;
    job_list *jobs;
} manifest_host;

/* NULL if the value is not a str, or holds NUL. */
static const char *text_in(mpy_vm *vm, mpy_value value)
{
    const char *text;
    size_t size;
    bool is_text = mpy_value_to_text(vm, value, &text, &size, NULL) == MPY_OK;
    return is_text && strlen(text) == size ? text : NULL;
}

static mpy_status raise_about(mpy_vm *vm, const char *path, const char *problem)
{
    if (!path)
        return mpy_vm_raise(vm, "TypeError", "a path must be a str without NUL");
    char *message = checked(malloc(strlen(path) + strlen(problem) + sizeof ": "));
    sprintf(message, "%s: %s", path, problem);
    mpy_status status = mpy_vm_raise(vm, "OSError", message);
    free(message);
    return status;
}

/* What keeps `path` from being read as a file with that suffix, or NULL. */
static const char *fault_in_file(const char *path, const char *suffix)
{
    path_kind kind = path ? status_of(path).kind : PATH_MISSING;
    if (kind == PATH_MISSING)
        return strerror(errno);
    if (kind == PATH_FILE && has_suffix(path, suffix))
        return NULL;
    return strcmp(suffix, ".py") == 0 ? "not a .py file" : "not a .mpy file";
}

/* read_source(path) -> bytes */
static mpy_status read_source(void *host, mpy_vm *vm, const mpy_value *arguments, size_t count,
                              mpy_value keywords, mpy_value *result)
{
    (void)host, (void)count, (void)keywords;
    const char *path = text_in(vm, arguments[0]), *fault = fault_in_file(path, ".py");
    file_contents source;
    if (fault || !read_file(path, &source))
        return raise_about(vm, path, fault ? fault : strerror(errno));
    mpy_status status = mpy_value_new_bytes(vm, source.bytes, source.size, result, NULL);
    free(source.bytes);
    return status;
}

/* read_directory(path) -> the names, joined by "/" */
static mpy_status read_directory(void *host, mpy_vm *vm, const mpy_value *arguments, size_t count,
                                 mpy_value keywords, mpy_value *result)
{
    (void)host, (void)count, (void)keywords;
    const char *path = text_in(vm, arguments[0]);
    name_list list;
    if (!path || !list_directory(path, &list))
        return raise_about(vm, path, strerror(errno));
    file_contents text = { 0 };
    mpy_status status = MPY_OK;
    for (size_t i = 0; i < list.count && status == MPY_OK; i++)
        if ((status = append_to_contents(&text, "/", i != 0)) == MPY_OK)
            status = append_to_contents(&text, list.names[i], strlen(list.names[i]));
    if (status == MPY_OK)
        status = mpy_value_new_bytes(vm, text.bytes, text.size, result, NULL);
    free(text.bytes);
    free_names(&list);
    return status;
}

/* directory_id(path) -> bytes that are equal for one directory, or None for anything else */
static mpy_status directory_id(void *host, mpy_vm *vm, const mpy_value *arguments, size_t count,
                               mpy_value keywords, mpy_value *result)
{
    (void)host, (void)count, (void)keywords;
    const char *path = text_in(vm, arguments[0]);
    if (!path)
        return raise_about(vm, NULL, NULL);
    path_status status = status_of(path);
    if (status.kind != PATH_DIRECTORY)
        return MPY_OK;
    return mpy_value_new_bytes(vm, &status.id, sizeof status.id, result, NULL);
}

/* What keeps the file at `path` from being the module at `name`, or NULL. */
static const char *fault_in_module(const manifest_host *host, const char *path, const char *name)
{
    if (host->jobs->count >= MOST_MANIFEST_FILES)
        return "the manifest has too many files";
    if (!name || !is_downward_path(name))
        return "a module's path must lead down from base_path";
    if (!has_suffix(name, ".py") && !has_suffix(name, ".mpy"))
        return "not a .py file";
    return fault_in_file(path, strrchr(name, '.'));
}

/*
 * add_file(path, name, level, appendix). A level of -1 leaves the choice to -O. The appendix goes
 * after a source that is compiled, and is None for one that is to stay source.
 */
static mpy_status add_file(void *userdata, mpy_vm *vm, const mpy_value *arguments, size_t count,
                           mpy_value keywords, mpy_value *result)
{
    (void)count, (void)keywords, (void)result;
    const manifest_host *host = userdata;
    const char *path = text_in(vm, arguments[0]), *name = text_in(vm, arguments[1]);
    const char *appendix = text_in(vm, arguments[3]), *fault = fault_in_module(host, path, name);
    int64_t level;
    if (fault)
        return raise_about(vm, path, fault);
    if (mpy_value_to_int(vm, arguments[2], &level, NULL) != MPY_OK)
        return mpy_vm_raise(vm, "TypeError", "opt must be a small int or None");
    if (appendix && strlen(appendix) > LONGEST_APPENDIX)
        return mpy_vm_raise(vm, "ValueError", "the version is too long");
    job_kind kind = appendix && has_suffix(name, ".py") ? JOB_COMPILE : JOB_COPY;
    job *added = add_batch_job(host->chosen, host->jobs, kind, path, name);
    if (!added->source_name)
        added->source_name = checked(strdup(name));
    if (added->kind == JOB_COMPILE && appendix)
        added->appendix = checked(strdup(appendix));
    if (level >= 0)
        added->opt_level = (uint32_t)(level < HIGHEST_LEVEL ? level : HIGHEST_LEVEL);
    return MPY_OK;
}

/* Running */

static mpy_status define_functions(mpy_vm *vm, manifest_host *host, mpy_error **error)
{
    static const struct {
        const char *name;
        uint32_t arity;
        mpy_function_fn call;
    } functions[] = {
        { "read_source", 1, read_source },
        { "read_directory", 1, read_directory },
        { "directory_id", 1, directory_id },
        { "add_file", 4, add_file },
    };
    mpy_status status =
        mpy_vm_run(vm, MANIFEST_FUNCTIONS, strlen(MANIFEST_FUNCTIONS), FUNCTIONS_PATH, error);
    for (size_t i = 0; i < sizeof functions / sizeof *functions && status == MPY_OK; i++)
        status = mpy_vm_define_function(vm, 0, functions[i].name, functions[i].arity,
                                        functions[i].call, host, error);
    return status;
}

/* run(path, *definitions). The handles end with the VM. */
static mpy_status call_run(mpy_vm *vm, const settings *chosen, mpy_error **error)
{
    mpy_value run, arguments[1 + MOST_DEFINITIONS];
    mpy_status status = mpy_vm_get_global(vm, "run", &run, error);
    for (size_t i = 0; i <= chosen->definition_count && status == MPY_OK; i++) {
        const char *text = i == 0 ? chosen->manifest : chosen->definitions[i - 1];
        status = mpy_value_new_str(vm, text, strlen(text), &arguments[i], error);
    }
    if (status == MPY_OK)
        status = mpy_value_call(vm, run, arguments, 1 + chosen->definition_count, 0, NULL, error);
    return status;
}

/* A traceback of the manifests alone: the functions that they call are not the user's to mend. */
static void report(const settings *chosen, const mpy_error *error)
{
    for (size_t i = 0; i < mpy_error_frame_count(error); i++) {
        if (strcmp(mpy_error_frame_file(error, i), FUNCTIONS_PATH) == 0)
            continue;
        (void)fputs("  File \"", stderr);
        print_escaped(stderr, mpy_error_frame_file(error, i));
        (void)fprintf(stderr, "\", line %u\n", mpy_error_frame_line(error, i));
    }
    if (mpy_error_status(error) == MPY_ERR_STEPS)
        print_problem(PROGRAM, chosen->manifest, "the manifest runs for too long");
    else
        print_problem(PROGRAM, *mpy_error_kind(error) ? mpy_error_kind(error) : NULL,
                      mpy_error_message(error));
}

bool add_manifest(const settings *chosen, job_list *jobs)
{
    /* Standard output may be carrying an image. */
    mpy_vm_options options = { .size = sizeof options,
                               .heap_limit = HEAP_LIMIT,
                               .dialect = MPY_DIALECT_PYTHON,
                               .write_output = write_to_stream,
                               .output_userdata = stderr,
                               .write_error = write_to_stream,
                               .error_userdata = stderr };
    manifest_host host = { chosen, jobs };
    mpy_vm *vm;
    mpy_error *error;
    bool ok = mpy_vm_new(&options, &vm, &error) == MPY_OK &&
              mpy_vm_set_steps(vm, STEP_LIMIT, &error) == MPY_OK &&
              define_functions(vm, &host, &error) == MPY_OK &&
              call_run(vm, chosen, &error) == MPY_OK;
    if (!ok)
        report(chosen, error);
    mpy_error_free(error);
    mpy_vm_free(vm);
    return ok;
}
