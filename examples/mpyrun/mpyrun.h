/* The parts of mpyrun: its command line and its prompt. */
#pragma once

#include "../common/command_line.h"
#include "console.h"

enum { EXIT_USAGE = 2 };

typedef enum program_kind {
    PROGRAM_NONE,
    PROGRAM_FILE,
    PROGRAM_COMMAND,
    PROGRAM_MODULE,
} program_kind;

typedef struct mount_option {
    enum { MOUNT_READ_ONLY, MOUNT_WRITABLE, MOUNT_MEMORY, MOUNT_IMAGE } kind;
    char *at;
    const char *source; /* The path of the directory or image. */
    size_t quota;
    file_contents image;
} mount_option;

typedef struct command_line {
    program_kind kind;
    const char *program; /* The path, source or module name. */
    char **arguments;    /* Those after the program, ending in NULL. */
    mpy_vm_options vm;
    uint64_t steps;
    mount_option *mounts;
    size_t mount_count;
    bool inspects;
    bool is_sandboxed;
    bool has_board;
    bool only_compiles;
    bool speaks_dap;
    const char *coverage_file; /* These two are NULL unless they are wanted. */
    const char *profile_file;
    struct observers *observers; /* What those three have started, during a run. */
} command_line;

/* Prints what --help or --version asks for, or what is wrong. It reorders `argv`. */
parse_result parse_command_line(int argc, char **argv, command_line *line);

/* Reads a size such as 512K. Returns what is wrong with it, or NULL. */
const char *parse_size(const char *text, size_t *size);

/* The option_handler of --mount. */
const char *add_mount(void *settings, const char *text);

/* Returns false once it has printed why one of the mounts failed. */
bool mount_all(mpy_vm *vm, const command_line *line);

/* Extends sys.path for them. */
mpy_status add_mounted_paths(mpy_vm *vm, const command_line *line, mpy_error **error);

/* Call it after the VM is freed, as that borrows the images. */
void free_mounts(command_line *line);

/* Reads and runs statements, each with a budget of its own. Returns the exit status. */
int run_prompt(mpy_vm *vm, const command_line *line);

/* Adds help() to the builtins. */
void define_help(mpy_vm *vm);
