/* Finds the jobs that must not run, by what their paths lead to and not by how they are spelled. */
#include "mpyc.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct file_id {
    dev_t device;
    ino_t inode;
} file_id;

typedef enum file_kind { MISSING, REGULAR, SPECIAL } file_kind;

static int compare_ids(const void *first, const void *second)
{
    const file_id *a = first, *b = second;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

/* The path "-" stands for `stream`. */
static file_kind identify(const char *path, int stream, file_id *id)
{
    struct stat status;
    if ((strcmp(path, "-") == 0 ? fstat(stream, &status) : stat(path, &status)) != 0)
        return MISSING;
    *id = (file_id){ status.st_dev, status.st_ino };
    return S_ISREG(status.st_mode) ? REGULAR : SPECIAL;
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
    for (job *work = jobs->items; work < jobs->items + jobs->count; work++) {
        file_kind kind = identify(work->input, STDIN_FILENO, &sources[count]);
        count += kind == REGULAR;
        if (kind == SPECIAL && jobs->is_batch && !work->failed_path)
            refuse(work, work->input, "a batch reads only regular files");
    }
    qsort(sources, count, sizeof *sources, compare_ids);
    return count;
}

void refuse_unsafe_jobs(job_list *jobs)
{
    file_id *sources = checked(calloc(jobs->count, sizeof *sources));
    size_t count = check_inputs(jobs, sources);
    for (job *work = jobs->items; work < jobs->items + jobs->count; work++) {
        file_id output;
        file_kind kind =
            work->failed_path ? MISSING : identify(work->output, STDOUT_FILENO, &output);
        if (kind == SPECIAL && jobs->is_batch)
            refuse(work, work->output, "a batch writes only regular files");
        else if (kind == REGULAR && bsearch(&output, sources, count, sizeof output, compare_ids))
            refuse(work, work->output, "the output would overwrite a source");
    }
    free(sources);
}
