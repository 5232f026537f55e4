/* mpyc compiles Python to .mpy files, with the options and the bytes of mpy-cross. */
#pragma once

#include <libmpy/compile.h>
#include <libmpy/edit.h>

#include "../common/command_line.h"

#define PROGRAM "mpyc"

/* What the command line asks for. Its text points into argv. */
typedef struct settings {
    mpy_compile_options compile;
    const char *output;
    char **inputs;
    size_t input_count;
    uint32_t target;   /* The sys.implementation._mpy that must load the results, or 0. */
    long thread_count; /* 0 for one on each processor. */
    bool is_quiet;
} settings;

/* Prints what --help or --version asks for, or what is wrong. It reorders `argv`. */
parse_result parse_command_line(int argc, char **argv, settings *chosen);

/* Compiles, and checks the result against the target. Free `*module` even after a failure. */
mpy_status compile_for_target(const settings *chosen, const file_contents *source,
                              mpy_module **module, mpy_error **error);

/* One source file, and how it went. It owns all its text. */
typedef struct job {
    char *input;
    char *output;
    char *source_name;
    mpy_error *error;
    const char *failed_path; /* If reading or writing failed, with `error_number`. */
    int error_number;
    const char *refusal; /* Why the job may not use `failed_path`, in place of `error_number`. */
} job;

typedef struct job_list {
    job *items;
    size_t count;
    size_t capacity;
    bool is_batch; /* Several inputs, or a directory. */
} job_list;

/* Makes a job for every input, and every source under those that are directories. */
bool plan_jobs(const settings *chosen, job_list *jobs);
void free_jobs(job_list *jobs);

/* Fails the jobs that would destroy a source, or make a batch wait on a pipe or a device. */
void refuse_unsafe_jobs(job_list *jobs);

/* Ends the program if an allocation gave NULL. */
void *checked(void *block);

void run_jobs(const settings *chosen, job_list *jobs);
