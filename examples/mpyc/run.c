/* Does the jobs, on several threads. They share only a counter, and print nothing. */
#include "mpyc.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

/* A failure shows when the file is written. */
static void make_parent_directories(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        (void)mkdir(path, 0777);
        *slash = '/';
    }
}

/* Replacing a file makes some file systems flush it, so one that is right only gets a new time. */
static bool refresh_if_same(const char *path, const file_contents *compiled)
{
    struct stat status;
    file_contents old;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (size_t)status.st_size != compiled->size || !read_file(path, &old))
        return false;
    bool is_same = old.size == compiled->size && memcmp(old.bytes, compiled->bytes, old.size) == 0;
    free(old.bytes);
    return is_same && utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

static bool save_in_batch(char *path, const file_contents *compiled)
{
    if (refresh_if_same(path, compiled) || write_file(path, compiled->bytes, compiled->size))
        return true;
    if (errno != ENOENT)
        return false;
    make_parent_directories(path);
    return write_file(path, compiled->bytes, compiled->size);
}

/* Tools open a single output before they run the compiler, and so must not have it replaced. */
static void save(job *work, const file_contents *compiled, bool is_batch)
{
    bool saved = is_batch ? save_in_batch(work->output, compiled)
                          : overwrite_file(work->output, compiled->bytes, compiled->size);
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

static void run_job(const queue *shared, job *work)
{
    file_contents source = { 0 }, compiled = { 0 };
    if (!read_file(work->input, &source)) {
        fail_on(work, work->input);
        return;
    }
    settings own = *shared->chosen;
    own.compile.path = strcmp(work->input, "-") == 0 ? NULL : work->input;
    own.compile.source_name = work->source_name;
    mpy_module *module;
    if (compile_for_target(&own, &source, &module, &work->error) == MPY_OK &&
        mpy_module_write(module, append_to_contents, &compiled, &work->error) == MPY_OK)
        save(work, &compiled, shared->jobs->is_batch);
    mpy_module_free(module);
    free(source.bytes);
    free(compiled.bytes);
}

static void *work_through(void *argument)
{
    queue *shared = argument;
    for (size_t i; (i = atomic_fetch_add(&shared->next, 1)) < shared->jobs->count;)
        if (!shared->jobs->items[i].failed_path)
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
    long wanted = chosen->thread_count ? chosen->thread_count : sysconf(_SC_NPROCESSORS_ONLN);
    size_t workers = wanted < 1 ? 1 : (size_t)wanted < jobs->count ? (size_t)wanted : jobs->count;
    queue shared = { chosen, jobs, 0 };
    pthread_t *threads = calloc(workers, sizeof *threads);
    size_t started = start_threads(&shared, threads, workers - 1);
    work_through(&shared);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    free(threads);
}
