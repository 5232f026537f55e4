/* Decides which files to compile, and where each result goes. */
#include "mpyc.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct planner {
    const settings *chosen;
    job_list *jobs;
} planner;

void *checked(void *block)
{
    if (!block) {
        print_problem(PROGRAM, NULL, "out of memory");
        exit(EXIT_FAILURE);
    }
    return block;
}

/* Paths. Each result is from malloc(). */

static char *join_path(const char *directory, const char *name)
{
    size_t size = strlen(directory);
    char *path = checked(malloc(size + strlen(name) + 2));
    sprintf(path, "%s%s%s", directory, size == 0 || directory[size - 1] == '/' ? "" : "/", name);
    return path;
}

/* As in mpy-cross, so that build scripts written on Windows work anywhere. */
static char *with_forward_slashes(const char *path)
{
    char *copy = checked(strdup(path));
    for (char *slash = copy; (slash = strchr(slash, '\\'));)
        *slash = '/';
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

static job *add_job(job_list *jobs, const char *input)
{
    if (jobs->count == jobs->capacity) {
        jobs->capacity = 2 * jobs->capacity + 16;
        jobs->items = checked(realloc(jobs->items, jobs->capacity * sizeof *jobs->items));
    }
    job *added = &jobs->items[jobs->count++];
    *added = (job){ .input = checked(strdup(input)) };
    return added;
}

static void add_single_job(const planner *plan, const char *input)
{
    const char *output = plan->chosen->output, *name = plan->chosen->compile.source_name;
    job *added = add_job(plan->jobs, input);
    if (!output && strcmp(input, "-") == 0)
        output = "-";
    added->output = output ? checked(strdup(output)) : compiled_name(input);
    added->source_name = name ? with_forward_slashes(name) : NULL;
}

/* `relative` is the file's name under the directories of -o and -s. */
static void add_batch_job(const planner *plan, const char *input, const char *relative)
{
    const char *directory = plan->chosen->output, *prefix = plan->chosen->compile.source_name;
    job *added = add_job(plan->jobs, input);
    char *source = directory ? join_path(directory, relative) : checked(strdup(input));
    added->output = compiled_name(source);
    added->source_name = prefix ? join_path(prefix, relative) : NULL;
    free(source);
}

/* Directories */

static bool is_source_name(const char *name)
{
    size_t size = strlen(name);
    return size > 3 && strcmp(name + size - 3, ".py") == 0;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static void add_directory(const planner *plan, const char *path, size_t root_size);

/* Links to directories are not followed, so that there are no cycles. Pipes are not sources. */
static void add_entry(const planner *plan, const char *path, size_t root_size)
{
    struct stat status = { 0 };
    const char *relative = path + root_size + (path[root_size] == '/');
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
        add_directory(plan, path, root_size);
    else if (is_source_name(path) &&
             (S_ISREG(status.st_mode) || stat(path, &status) != 0 || S_ISREG(status.st_mode)))
        add_batch_job(plan, path, relative);
}

static void add_directory(const planner *plan, const char *path, size_t root_size)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, alphasort);
    if (count < 0) {
        int error_number = errno;
        job *failed = add_job(plan->jobs, path);
        failed->failed_path = failed->input;
        failed->error_number = error_number;
        return;
    }
    for (int i = 0; i < count; i++) {
        char *child = join_path(path, entries[i]->d_name);
        add_entry(plan, child, root_size);
        free(child);
        free(entries[i]);
    }
    free(entries);
}

static void add_input(const planner *plan, const char *path)
{
    struct stat status = { 0 };
    const char *slash = strrchr(path, '/');
    if (strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        plan->jobs->is_batch = true;
        add_directory(plan, path, strlen(path));
    } else if (plan->jobs->is_batch) {
        add_batch_job(plan, path, slash ? slash + 1 : path);
    } else {
        add_single_job(plan, path);
    }
}

/* Checks */

static int compare_outputs(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool outputs_differ(const job_list *jobs)
{
    const char **outputs = checked(calloc(jobs->count, sizeof *outputs));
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
    bool uses_streams = chosen->output && strcmp(chosen->output, "-") == 0;
    for (size_t i = 0; i < chosen->input_count; i++)
        uses_streams |= strcmp(chosen->inputs[i], "-") == 0;
    if (uses_streams)
        print_problem(PROGRAM, "-", "standard input and output serve only a single file");
    else if (jobs->count == 0)
        print_problem(PROGRAM, NULL, "found no .py files");
    return !uses_streams && jobs->count != 0 && outputs_differ(jobs);
}

bool plan_jobs(const settings *chosen, job_list *jobs)
{
    *jobs = (job_list){ .is_batch = chosen->input_count > 1 };
    planner plan = { chosen, jobs };
    for (size_t i = 0; i < chosen->input_count; i++) {
        char *path = with_forward_slashes(chosen->inputs[i]);
        add_input(&plan, path);
        free(path);
    }
    return !jobs->is_batch || check_batch(chosen, jobs);
}

void free_jobs(job_list *jobs)
{
    for (size_t i = 0; i < jobs->count; i++) {
        free(jobs->items[i].input);
        free(jobs->items[i].output);
        free(jobs->items[i].source_name);
        mpy_error_free(jobs->items[i].error);
    }
    free(jobs->items);
}
