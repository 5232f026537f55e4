/* mpyc compiles Python to .mpy files, with the options and the bytes of mpy-cross. */
#pragma once

#include <libmpy/compile.h>
#include <libmpy/edit.h>
#include <libmpy/vm.h>

#include "../common/command_line.h"
#include "../common/paths.h"

#define PROGRAM "mpyc"

enum { MOST_DEFINITIONS = 32, LONGEST_ARRAY_NAME = 100 };

/* What the command line asks for. Its text points into argv. */
typedef struct settings {
    mpy_compile_options compile;
    const char *output;
    char **inputs;
    size_t input_count;
    uint32_t target;   /* The sys.implementation._mpy that must load the results, or 0. */
    long thread_count; /* 0 for one on each processor. */
    const char *manifest;
    const char *definitions[MOST_DEFINITIONS]; /* Its variables, each as NAME=VALUE. */
    size_t definition_count;
    const char *array_name;  /* If the image is to be written as C. */
    const char *module_list; /* The file that says which modules the board has. */
    bool makes_image;
    bool keeps_sources;
    bool checks_imports;
    bool is_quiet;
    bool is_verbose;
} settings;

/* Prints what --help or --version asks for, or what is wrong. It reorders `argv`. */
parse_result parse_command_line(int argc, char **argv, settings *chosen);

/* Compiles, and checks the result against the target. Free `*module` even after a failure. */
mpy_status compile_for_target(const settings *chosen, const file_contents *source,
                              mpy_module **module, mpy_error **error);

typedef enum job_kind {
    JOB_COMPILE,
    JOB_COPY,
    JOB_DIRECTORY, /* Of an image. */
    JOB_NOTHING,   /* It stands for a failure, or for a module that may be imported. */
} job_kind;

/* One file of the project, and how it went. It owns all its text. */
typedef struct job {
    job_kind kind;
    uint32_t opt_level;
    char *input;
    char *name;   /* The path of the result within the project. */
    char *output; /* NULL if the result is no file of its own. */
    char *source_name;
    char *appendix;       /* If not NULL, it is compiled as the end of the source. */
    file_contents result; /* It is kept only for an image. */
    bool was_written;
    mpy_error *error;
    const char *failed_path; /* If reading or writing failed, with `error_number`. */
    int error_number;
    const char *refusal; /* Why the job may not use `failed_path`, in place of `error_number`. */
} job;

static inline bool reads_input(const job *work)
{
    return !work->failed_path && (work->kind == JOB_COMPILE || work->kind == JOB_COPY);
}

typedef struct job_list {
    job *items;
    size_t count;
    size_t capacity;
    bool is_batch; /* Anything but one file to one file. */
} job_list;

/* The functions below that return false have printed why. */

/* Makes a job for every input, every file that counts under those, and each of the manifest's. */
bool plan_jobs(const settings *chosen, job_list *jobs);
void free_jobs(job_list *jobs);

/* `name` is the input's own path within the project. The result lasts until the next is added. */
job *add_batch_job(const settings *chosen, job_list *jobs, job_kind kind, const char *input,
                   const char *name);

bool add_manifest(const settings *chosen, job_list *jobs);

/* The modules that libmpy itself has. NULL, after printing why, in a build without the VM. */
mpy_vm *open_library_modules(const settings *chosen);
bool libmpy_provides(mpy_vm *vm, const char *path);
void close_library_modules(mpy_vm *vm);

/*
 * Fails the jobs that would destroy a source, or make a batch wait on a pipe or a device. Returns
 * false if the image would destroy one.
 */
bool refuse_unsafe_jobs(const settings *chosen, job_list *jobs);

void run_jobs(const settings *chosen, job_list *jobs);

/*
 * Whether the file at `path` holds `wanted` already. If so, and it is older than `source_time`, it
 * is given a new time, so that a build tool does not ask for it again.
 */
bool is_up_to_date(const char *path, const file_contents *wanted, int64_t source_time);

bool write_image(const settings *chosen, const job_list *jobs);

/* Whether `path` is the image that an earlier run wrote, and this one is to replace. */
bool is_earlier_output(const settings *chosen, const char *path);

bool check_imports(const settings *chosen, const job_list *jobs);

/* Prints why the file at `path` did not compile, or could not be used. */
void print_failure(const char *path, const mpy_error *error);

/* Ends the program if an allocation gave NULL. */
void *checked(void *block);

/* From malloc(), and ending in NUL. */
char *copy_of(const char *text, size_t size);

void replace_all(char *text, char old, char replacement);
