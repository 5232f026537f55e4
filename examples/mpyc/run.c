/* Does the jobs, on several threads. They share only a counter, and print nothing. */
#include "mpyc.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { THREAD_STACK_SIZE = 1 << 20 };

typedef struct queue {
    const settings *chosen;
    job_list *jobs;
    atomic_size_t next;
} queue;

static void fail_on(job *work, const char *path)
{
    work->failed_path = path;
    work->error_number = errno;
}

bool is_up_to_date(const char *path, const file_contents *wanted, int64_t source_time)
{
    path_status status = status_of(path);
    file_contents old;
    if (strcmp(path, "-") == 0 || status.kind != PATH_FILE || status.size != wanted->size ||
        !read_file(path, &old))
        return false;
    bool is_same = old.size == wanted->size && memcmp(old.bytes, wanted->bytes, old.size) == 0;
    free(old.bytes);
    return is_same && (status.modified >= source_time || touch_file(path));
}

static bool save_in_batch(job *work)
{
    const file_contents *result = &work->result;
    if (is_up_to_date(work->output, result, status_of(work->input).modified))
        return true;
    work->was_written = write_file(work->output, result->bytes, result->size);
    if (!work->was_written && errno == ENOENT) {
        make_parent_directories(work->output);
        work->was_written = write_file(work->output, result->bytes, result->size);
    }
    return work->was_written;
}

/* Tools open a single output before they run the compiler, and so must not have it replaced. */
static void save(job *work, bool is_batch)
{
    bool saved = is_batch ? save_in_batch(work)
                          : overwrite_file(work->output, work->result.bytes, work->result.size);
    if (!saved)
        fail_on(work, work->output);
}

/* No Python source starts as a .mpy file of version 6 does. */
static bool is_compiled(const file_contents *source)
{
    return source->size >= 2 && memcmp(source->bytes, "M\6", 2) == 0;
}

static mpy_status convert(const file_contents *file, uint32_t target, mpy_module **module,
                          mpy_error **error)
{
    mpy_module *original;
    mpy_status status = mpy_module_read(file->bytes, file->size, NULL, &original, error);
    *module = NULL;
    if (status == MPY_OK)
        status = mpy_module_convert(original, target, module, error);
    mpy_module_free(original);
    return status;
}

mpy_status compile_for_target(const settings *chosen, const file_contents *source,
                              mpy_module **module, mpy_error **error)
{
    if (chosen->target != 0 && is_compiled(source))
        return convert(source, chosen->target, module, error);
    mpy_status status = mpy_compile(source->bytes, source->size, &chosen->compile, module, error);
    if (status == MPY_OK && chosen->target != 0)
        status = mpy_module_check_target(*module, chosen->target, error);
    return status;
}

/* A .mpy file that is copied must suit the target too. */
static void compile_job(const settings *chosen, job *work, const file_contents *source)
{
    settings own = *chosen;
    own.compile.path = strcmp(work->input, "-") == 0 ? NULL : work->input;
    own.compile.source_name = work->source_name;
    own.compile.opt_level = work->opt_level;
    mpy_module *module;
    mpy_status status = work->kind == JOB_COPY
                            ? convert(source, chosen->target, &module, &work->error)
                            : compile_for_target(&own, source, &module, &work->error);
    if (status == MPY_OK)
        mpy_module_write(module, append_to_contents, &work->result, &work->error);
    mpy_module_free(module);
}

/* Reading leaves much spare room, which would add up over the many small files of an image. */
static file_contents trimmed(file_contents file)
{
    char *bytes = realloc(file.bytes, file.size + 1);
    return bytes ? (file_contents){ bytes, file.size, file.size + 1 } : file;
}

static void run_job(const queue *shared, job *work)
{
    const settings *chosen = shared->chosen;
    file_contents source;
    if (!read_file(work->input, &source))
        return fail_on(work, work->input);
    if (work->appendix &&
        append_to_contents(&source, work->appendix, strlen(work->appendix)) != MPY_OK)
        checked(NULL);
    if (work->kind == JOB_COMPILE || (chosen->target != 0 && has_suffix(work->name, ".mpy"))) {
        compile_job(chosen, work, &source);
        free(source.bytes);
    } else {
        work->result = trimmed(source);
    }
    if (work->output && !work->error)
        save(work, shared->jobs->is_batch);
    if (!chosen->makes_image) {
        free(work->result.bytes);
        work->result = (file_contents){ 0 };
    }
}

static void *work_through(void *argument)
{
    queue *shared = argument;
    for (size_t i; (i = atomic_fetch_add(&shared->next, 1)) < shared->jobs->count;)
        if (reads_input(&shared->jobs->items[i]))
            run_job(shared, &shared->jobs->items[i]);
    return NULL;
}

/* Returns how many it could start. */
static size_t start_threads(queue *shared, pthread_t *threads, size_t count)
{
    pthread_attr_t attributes;
    size_t started = 0;
    if (!threads || pthread_attr_init(&attributes) != 0)
        return 0;
    pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
    while (started < count &&
           pthread_create(&threads[started], &attributes, work_through, shared) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    return started;
}

void run_jobs(const settings *chosen, job_list *jobs)
{
    long wanted = chosen->thread_count ? chosen->thread_count : (long)processor_count();
    if (jobs->count == 0)
        return;
    size_t workers = wanted < 1 ? 1 : (size_t)wanted < jobs->count ? (size_t)wanted : jobs->count;
    queue shared = { chosen, jobs, 0 };
    pthread_t *threads = calloc(workers, sizeof *threads);
    size_t started = start_threads(&shared, threads, workers - 1);
    work_through(&shared);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    free(threads);
}
