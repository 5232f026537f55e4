/* Decides which files to compile or copy, and where each result goes. */
#include "mpyc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The directories that the walk is inside, the innermost first. */
typedef struct ancestor {
    file_id id;
    const struct ancestor *outer;
} ancestor;

typedef struct tree_walk {
    const settings *chosen;
    job_list *jobs;
    size_t root_size; /* Of the path of the input, which is not part of the names under it. */
    const ancestor *inside;
} tree_walk;

/* Paths. Each result is from malloc(). */

/* As in mpy-cross, so that build scripts written on Windows work anywhere. */
static char *with_forward_slashes(const char *path)
{
    char *copy = checked(strdup(path));
    replace_all(copy, '\\', '/');
    return copy;
}

/* mpy-cross replaces the last two bytes, whatever they are. */
static char *compiled_name(const char *path)
{
    size_t size = strlen(path), kept = size < 2 ? 0 : size - 2;
    char *name = checked(malloc(kept + sizeof "mpy"));
    sprintf(name, "%.*smpy", (int)kept, path);
    return name;
}

/* Jobs */

static job *add_job(const settings *chosen, job_list *jobs, job_kind kind, const char *input,
                    const char *name)
{
    if (jobs->count == jobs->capacity) {
        jobs->capacity = 2 * jobs->capacity + 16;
        jobs->items = checked(realloc(jobs->items, jobs->capacity * sizeof *jobs->items));
    }
    job *added = &jobs->items[jobs->count++];
    *added = (job){ .kind = kind,
                    .input = checked(strdup(input)),
                    .name = kind == JOB_COMPILE ? compiled_name(name) : checked(strdup(name)),
                    .opt_level = chosen->compile.opt_level };
    return added;
}

static bool writes_files(const settings *chosen)
{
    return !chosen->makes_image && (chosen->output || !chosen->checks_imports);
}

static void add_single_job(const settings *chosen, job_list *jobs, const char *input)
{
    const char *output = chosen->output, *name = chosen->compile.source_name;
    job *added = add_job(chosen, jobs, JOB_COMPILE, input, last_name(input));
    if (!output && strcmp(input, "-") == 0)
        output = "-";
    if (writes_files(chosen))
        added->output = output ? checked(strdup(output)) : compiled_name(input);
    added->source_name = name ? with_forward_slashes(name) : NULL;
}

job *add_batch_job(const settings *chosen, job_list *jobs, job_kind kind, const char *input,
                   const char *name)
{
    const char *directory = chosen->output, *prefix = chosen->compile.source_name;
    if (kind == JOB_COMPILE && chosen->keeps_sources)
        kind = JOB_COPY;
    job *added = add_job(chosen, jobs, kind, input, name);
    if (writes_files(chosen) && kind != JOB_NOTHING)
        added->output =
            directory ? checked(join_path(directory, added->name)) : compiled_name(input);
    added->source_name = prefix ? checked(join_path(prefix, name)) : NULL;
    return added;
}

/* With `refusal`, or else with errno. */
static void add_failure(const tree_walk *walk, const char *path, const char *refusal)
{
    int error_number = errno;
    job *failed = add_job(walk->chosen, walk->jobs, JOB_NOTHING, path, "");
    failed->failed_path = failed->input;
    failed->error_number = error_number;
    failed->refusal = refusal;
}

/* Directories */

static bool is_source_name(const char *path)
{
    return has_suffix(path, ".py");
}

static void add_directory(const tree_walk *walk, const char *path);

/* Links to directories are not followed, so that there are no cycles. Pipes are not sources. */
static void add_to_batch(const tree_walk *walk, const char *path, const char *name)
{
    if (last_name(name)[0] == '.')
        return;
    path_kind kind = status_of(path).kind;
    if (kind == PATH_DIRECTORY && !is_link(path))
        add_directory(walk, path);
    else if (is_source_name(path) && (kind == PATH_FILE || kind == PATH_MISSING))
        add_batch_job(walk->chosen, walk->jobs, JOB_COMPILE, path, name);
    else if (walk->chosen->checks_imports && has_suffix(path, ".mpy"))
        add_batch_job(walk->chosen, walk->jobs, JOB_NOTHING, path, name);
}

/* As in mpremote, a source stays one if its compiled name is taken. */
static job_kind kind_in_image(const settings *chosen, const char *path)
{
    if (!is_source_name(path) || chosen->keeps_sources)
        return JOB_COPY;
    char *compiled = compiled_name(path);
    bool is_taken = status_of(compiled).kind != PATH_MISSING;
    free(compiled);
    if (is_taken)
        print_problem(PROGRAM, path, "warning: stored as source, since a .mpy file is beside it");
    return is_taken ? JOB_COPY : JOB_COMPILE;
}

/* As in mpremote, an image has every name and follows every link. */
static void add_to_image(const tree_walk *walk, const char *path, const char *name)
{
    if (status_of(path).kind == PATH_DIRECTORY) {
        add_batch_job(walk->chosen, walk->jobs, JOB_DIRECTORY, path, name);
        add_directory(walk, path);
    } else if (!is_earlier_output(walk->chosen, path)) {
        add_batch_job(walk->chosen, walk->jobs, kind_in_image(walk->chosen, path), path, name);
    }
}

static bool is_among(const ancestor *directories, file_id id)
{
    while (directories && compare_file_ids(&directories->id, &id) != 0)
        directories = directories->outer;
    return directories != NULL;
}

static void add_directory(const tree_walk *walk, const char *path)
{
    ancestor self = { status_of(path).id, walk->inside };
    tree_walk inner = { walk->chosen, walk->jobs, walk->root_size, &self };
    name_list list;
    if (is_among(walk->inside, self.id))
        return add_failure(walk, path, "this link leads back to a directory around it");
    if (!list_directory(path, &list))
        return add_failure(walk, path, NULL);
    for (size_t i = 0; i < list.count; i++) {
        char *child = checked(join_path(path, list.names[i]));
        const char *name = child + walk->root_size + (child[walk->root_size] == '/');
        (walk->chosen->makes_image ? add_to_image : add_to_batch)(&inner, child, name);
        free(child);
    }
    free_names(&list);
}

static void add_input(const settings *chosen, job_list *jobs, const char *path)
{
    if (strcmp(path, "-") != 0 && status_of(path).kind == PATH_DIRECTORY) {
        jobs->is_batch = true;
        add_directory(&(tree_walk){ chosen, jobs, strlen(path), NULL }, path);
    } else if (jobs->is_batch) {
        bool is_data = chosen->makes_image && !is_source_name(path);
        add_batch_job(chosen, jobs, is_data ? JOB_COPY : JOB_COMPILE, path, last_name(path));
    } else {
        add_single_job(chosen, jobs, path);
    }
}

/* Checks */

static int compare_outputs(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool outputs_differ(const job_list *jobs)
{
    const char **outputs = checked(calloc(jobs->count + 1, sizeof *outputs));
    size_t count = 0, i = 1;
    for (size_t j = 0; j < jobs->count; j++)
        if (jobs->items[j].output)
            outputs[count++] = jobs->items[j].output;
    qsort(outputs, count, sizeof *outputs, compare_outputs);
    while (i < count && strcmp(outputs[i - 1], outputs[i]) != 0)
        i++;
    if (i < count)
        print_problem(PROGRAM, outputs[i], "two sources would be compiled to this file");
    free(outputs);
    return i >= count;
}

static bool check_batch(const settings *chosen, const job_list *jobs)
{
    bool uses_streams = !chosen->makes_image && chosen->output && strcmp(chosen->output, "-") == 0;
    bool may_be_empty = chosen->makes_image || chosen->manifest;
    for (size_t i = 0; i < chosen->input_count; i++)
        uses_streams |= strcmp(chosen->inputs[i], "-") == 0;
    if (uses_streams)
        print_problem(PROGRAM, "-", "standard input and output serve only a single file");
    else if (jobs->count == 0 && !may_be_empty)
        print_problem(PROGRAM, NULL, "found no .py files");
    else
        return outputs_differ(jobs);
    return false;
}

bool plan_jobs(const settings *chosen, job_list *jobs)
{
    *jobs = (job_list){ .is_batch =
                            chosen->input_count > 1 || chosen->makes_image || chosen->manifest };
    if (chosen->manifest && !add_manifest(chosen, jobs))
        return false;
    for (size_t i = 0; i < chosen->input_count; i++) {
        char *path = with_forward_slashes(chosen->inputs[i]);
        add_input(chosen, jobs, path);
        free(path);
    }
    return !jobs->is_batch || check_batch(chosen, jobs);
}

void free_jobs(job_list *jobs)
{
    for (size_t i = 0; i < jobs->count; i++) {
        job *work = &jobs->items[i];
        free(work->input);
        free(work->name);
        free(work->output);
        free(work->source_name);
        free(work->appendix);
        free(work->result.bytes);
        mpy_error_free(work->error);
    }
    free(jobs->items);
}
