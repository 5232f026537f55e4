/* Plans the jobs, runs them, and reports on them in the order of their names. */
#include "mpyc.h"

#include <stdlib.h>
#include <string.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* Otherwise glibc returns each file's memory to the kernel, and faults it in for the next. */
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
    enum { KEPT = 32 << 20 };
    mallopt(M_MMAP_THRESHOLD, KEPT);
    mallopt(M_TRIM_THRESHOLD, 2 * KEPT);
#endif
}

void print_failure(const char *path, const mpy_error *error)
{
    if (mpy_error_status(error) == MPY_ERR_SYNTAX)
        print_error(error);
    else
        print_problem(PROGRAM, path, mpy_error_message(error));
}

/* Returns whether it succeeded. */
static bool report_job(const settings *chosen, const job *work)
{
    if (work->failed_path) {
        print_problem(PROGRAM, work->failed_path,
                      work->refusal ? work->refusal : strerror(work->error_number));
    } else if (work->error) {
        print_failure(work->input, work->error);
    } else if (work->was_written && chosen->is_verbose) {
        print_escaped(stdout, work->output);
        printf("\n");
    }
    return !work->failed_path && !work->error;
}

static bool report_jobs(const settings *chosen, const job_list *jobs)
{
    size_t compiled = 0, copied = 0, failed = 0;
    for (size_t i = 0; i < jobs->count; i++) {
        bool succeeded = report_job(chosen, &jobs->items[i]);
        compiled += succeeded && jobs->items[i].kind == JOB_COMPILE;
        copied += succeeded && jobs->items[i].kind == JOB_COPY;
        failed += !succeeded;
    }
    if (jobs->is_batch && !chosen->is_quiet) {
        printf("%zu compiled, ", compiled);
        if (copied != 0)
            printf("%zu copied, ", copied);
        printf("%zu failed\n", failed);
    }
    return failed == 0;
}

static bool compile_all(const settings *chosen, job_list *jobs)
{
    keep_freed_memory();
    defer_fatal_signals();
    if (!refuse_unsafe_jobs(chosen, jobs))
        return false;
    run_jobs(chosen, jobs);
    return report_jobs(chosen, jobs) && (!chosen->checks_imports || check_imports(chosen, jobs)) &&
           (!chosen->makes_image || write_image(chosen, jobs));
}

int main(int argc, char **argv)
{
    start_process();
    settings chosen;
    parse_result parsed = parse_command_line(argc, argv, &chosen);
    bool succeeded = parsed == PARSE_DONE;
    if (parsed == PARSE_GO_ON) {
        job_list jobs;
        succeeded = plan_jobs(&chosen, &jobs) && compile_all(&chosen, &jobs);
        free_jobs(&jobs);
    }
    return finish_output(PROGRAM) && succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
