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

static size_t report_failures(const job_list *jobs)
{
    size_t count = 0;
    for (const job *work = jobs->items; work < jobs->items + jobs->count; work++) {
        if (work->failed_path)
            print_problem(PROGRAM, work->failed_path,
                          work->refusal ? work->refusal : strerror(work->error_number));
        else if (work->error && mpy_error_status(work->error) == MPY_ERR_SYNTAX)
            print_error(work->error);
        else if (work->error)
            print_problem(PROGRAM, work->input, mpy_error_message(work->error));
        count += work->failed_path || work->error;
    }
    return count;
}

static bool compile_all(const settings *chosen, job_list *jobs)
{
    keep_freed_memory();
    defer_fatal_signals();
    refuse_unsafe_jobs(jobs);
    run_jobs(chosen, jobs);
    size_t failed = report_failures(jobs);
    if (jobs->is_batch && !chosen->is_quiet)
        printf("%zu compiled, %zu failed\n", jobs->count - failed, failed);
    return failed == 0;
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
