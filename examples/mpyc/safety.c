/* Finds the jobs that must not run, by what their paths lead to and not by how they are spelled. */
#include "mpyc.h"

#include <stdlib.h>
#include <string.h>

static const char overwrites_source[] = "the output would overwrite a source";

/* The path "-" stands for `stream`. */
static path_status identify(const char *path, FILE *stream)
{
    return strcmp(path, "-") == 0 ? status_of_stream(stream) : status_of(path);
}

static bool is_irregular(path_status status)
{
    return status.kind != PATH_MISSING && status.kind != PATH_FILE;
}

static void refuse(job *work, const char *path, const char *refusal)
{
    work->failed_path = path;
    work->refusal = refusal;
}

/* Fills `sources` with the inputs that are regular files, in order, and returns how many. */
static size_t check_inputs(job_list *jobs, file_id *sources)
{
    size_t count = 0;
    for (size_t i = 0; i < jobs->count; i++) {
        job *work = &jobs->items[i];
        if (!reads_input(work))
            continue;
        path_status input = identify(work->input, stdin);
        if (input.kind == PATH_FILE)
            sources[count++] = input.id;
        if (is_irregular(input) && jobs->is_batch)
            refuse(work, work->input, "a batch reads only regular files");
    }
    qsort(sources, count, sizeof *sources, compare_file_ids);
    return count;
}

static bool is_among(path_status output, const file_id *sources, size_t count)
{
    return output.kind == PATH_FILE &&
           bsearch(&output.id, sources, count, sizeof output.id, compare_file_ids);
}

static void check_outputs(job_list *jobs, const file_id *sources, size_t count)
{
    for (size_t i = 0; i < jobs->count; i++) {
        job *work = &jobs->items[i];
        if (work->failed_path || !work->output)
            continue;
        path_status output = identify(work->output, stdout);
        if (is_irregular(output) && jobs->is_batch)
            refuse(work, work->output, "a batch writes only regular files");
        else if (is_among(output, sources, count))
            refuse(work, work->output, overwrites_source);
    }
}

bool refuse_unsafe_jobs(const settings *chosen, job_list *jobs)
{
    file_id *sources = checked(calloc(jobs->count + 1, sizeof *sources));
    size_t count = check_inputs(jobs, sources);
    check_outputs(jobs, sources, count);
    /* No job reads a manifest, but each of those is a .py file. */
    bool is_unsafe =
        chosen->makes_image && (has_suffix(chosen->output, ".py") ||
                                is_among(identify(chosen->output, stdout), sources, count));
    if (is_unsafe)
        print_problem(PROGRAM, chosen->output, overwrites_source);
    free(sources);
    return !is_unsafe;
}
