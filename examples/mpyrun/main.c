/* mpyrun: runs Python source or a .mpy file, with the command line of micropython. */
#include "mpyrun.h"
#include "observe/observers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_STACK = 2 * 1024 * 1024, LONGEST_PATH = 4096 };

static const char default_search_path[] = ".frozen:~/.micropython/lib:/usr/lib/micropython";

/* Half of the real stack, which leaves room for what runs between the VM's checks. */
static size_t stack_limit(void)
{
    size_t size = main_stack_size();
    return (size < LARGEST_STACK ? size : LARGEST_STACK) / 2;
}

static mpy_status make_vm(const command_line *line, mpy_vm **vm, mpy_error **error)
{
    mpy_vm_options options = line->vm;
    options.stack_limit = stack_limit();
    if (!line->has_board && !fill_with_entropy(&options.hash_seed))
        options.hash_seed = (uintptr_t)&options;
    if (!line->is_sandboxed)
        options.grants = MPY_GRANT_FILES | MPY_GRANT_CLOCK | MPY_GRANT_ENTROPY |
                         MPY_GRANT_ENVIRONMENT | MPY_GRANT_NATIVE | MPY_GRANT_NETWORK;
    console_connect(&options, !line->is_sandboxed);
    observers_connect(line->observers, &options);
    return mpy_vm_new(&options, vm, error);
}

static mpy_status add_program_directory(mpy_vm *vm, const command_line *line, mpy_error **error)
{
    char *path = line->kind == PROGRAM_FILE ? real_path(line->program) : NULL;
    if (!path)
        return mpy_vm_add_path(vm, "", error);
    char *slash = strrchr(path, '/');
    slash[slash == path] = '\0';
    mpy_status status = mpy_vm_add_path(vm, path, error);
    free(path);
    return status;
}

static mpy_status add_search_path(mpy_vm *vm, const char *entries, mpy_error **error)
{
    const char *home = getenv("HOME");
    mpy_status status = MPY_OK;
    for (bool has_more = *entries != '\0'; has_more && status == MPY_OK;) {
        bool is_in_home = home && strncmp(entries, "~/", 2) == 0;
        entries += is_in_home;
        size_t size = first_entry_size(entries);
        char path[LONGEST_PATH];
        if (snprintf(path, LONGEST_PATH, "%s%.*s", is_in_home ? home : "", (int)size, entries) <
            LONGEST_PATH)
            status = mpy_vm_add_path(vm, path, error);
        has_more = entries[size] != '\0';
        entries += size + has_more;
    }
    return status;
}

static mpy_status append_text(mpy_vm *vm, mpy_value append, const char *text, mpy_error **error)
{
    mpy_value item;
    mpy_status status = mpy_value_new_str(vm, text, strlen(text), &item, error);
    if (status == MPY_OK)
        status = mpy_value_call(vm, append, &item, 1, 0, NULL, error);
    mpy_value_release(vm, item);
    return status;
}

static mpy_status fill_argv(mpy_vm *vm, const command_line *line, mpy_error **error)
{
    mpy_value sys = 0, argv = 0, append = 0;
    mpy_status status = mpy_vm_import(vm, "sys", &sys, error);
    if (status == MPY_OK)
        status = mpy_value_get_attr(vm, sys, "argv", &argv, error);
    if (status == MPY_OK)
        status = mpy_value_get_attr(vm, argv, "append", &append, error);
    if (status == MPY_OK && line->kind != PROGRAM_NONE)
        status =
            append_text(vm, append, line->kind == PROGRAM_COMMAND ? "-c" : line->program, error);
    for (char **argument = line->arguments; status == MPY_OK && *argument; argument++)
        status = append_text(vm, append, *argument, error);
    mpy_value_release(vm, sys);
    mpy_value_release(vm, argv);
    mpy_value_release(vm, append);
    return status;
}

static mpy_status start_board(mpy_vm *vm, mpy_error **error)
{
    mpy_value module;
    mpy_status status = mpy_vm_import(vm, "virtualboard", &module, error);
    mpy_value_release(vm, module);
    return status;
}

static mpy_status prepare(mpy_vm *vm, const command_line *line, mpy_error **error)
{
    const char *search_path = getenv("MICROPYPATH");
    mpy_status status = fill_argv(vm, line, error);
    if (status == MPY_OK && line->has_board)
        status = start_board(vm, error);
    if (status == MPY_OK && !line->is_sandboxed)
        status = add_program_directory(vm, line, error);
    if (status == MPY_OK)
        status = add_mounted_paths(vm, line, error);
    if (status == MPY_OK && !line->is_sandboxed)
        status = add_search_path(vm, search_path ? search_path : default_search_path, error);
    return status == MPY_OK ? mpy_vm_set_steps(vm, line->steps, error) : status;
}

static mpy_status load_mpy(mpy_vm *vm, const file_contents *file, mpy_value *function,
                           mpy_error **error)
{
    mpy_module *module;
    mpy_status status = mpy_module_read(file->bytes, file->size, NULL, &module, error);
    if (status == MPY_OK)
        status = mpy_vm_load(vm, module, function, error);
    mpy_module_free(module);
    return status;
}

static mpy_status load(mpy_vm *vm, const command_line *line, const file_contents *file,
                       mpy_value *function, mpy_error **error)
{
    if (line->kind == PROGRAM_COMMAND)
        return mpy_vm_compile(vm, line->program, strlen(line->program), "<stdin>", MPY_SOURCE_FILE,
                              function, error);
    const char *path = strcmp(line->program, "-") == 0 ? "<stdin>" : line->program;
    mpy_value name;
    if (mpy_value_new_str(vm, path, strlen(path), &name, NULL) == MPY_OK)
        (void)mpy_vm_set_global(vm, "__file__", name, NULL);
    mpy_value_release(vm, name);
    const char *suffix = strrchr(path, '.');
    if (suffix && strcmp(suffix, ".mpy") == 0)
        return load_mpy(vm, file, function, error);
    return mpy_vm_compile(vm, file->bytes, file->size, path, MPY_SOURCE_FILE, function, error);
}

static mpy_status run_program(mpy_vm *vm, const command_line *line, const file_contents *file,
                              mpy_error **error)
{
    if (line->kind == PROGRAM_MODULE)
        return (line->only_compiles ? mpy_vm_check_main : mpy_vm_run_main)(vm, line->program,
                                                                           error);
    mpy_value function = 0;
    mpy_status status = load(vm, line, file, &function, error);
    if (status == MPY_OK && !line->only_compiles)
        status = mpy_value_call(vm, function, NULL, 0, 0, NULL, error);
    mpy_value_release(vm, function);
    return status;
}

/* The program, then the prompt, then sys.atexit(). Returns the exit status. */
static int run(mpy_vm *vm, const command_line *line, const file_contents *file)
{
    mpy_error *error;
    if (observers_attach(line->observers, vm, &error) != MPY_OK ||
        prepare(vm, line, &error) != MPY_OK)
        return console_report(vm, error);
    mpy_status status = line->kind == PROGRAM_NONE ? MPY_OK : run_program(vm, line, file, &error);
    int exit_status = observers_report(line->observers, vm, error);
    if (line->inspects || line->kind == PROGRAM_NONE)
        exit_status = run_prompt(vm, line);
    else if (status == MPY_ERR_STEPS)
        return exit_status;
    return mpy_vm_run_at_exit(vm, &error) == MPY_OK ? exit_status : console_report(vm, error);
}

static int run_in_new_vm(const command_line *line, const file_contents *file)
{
    mpy_vm *vm;
    mpy_error *error;
    if (make_vm(line, &vm, &error) != MPY_OK)
        return console_report(NULL, error);
    console_attach(vm);
    int status = mount_all(vm, line) ? run(vm, line, file) : EXIT_USAGE;
    console_attach(NULL);
    mpy_vm_free(vm);
    return status;
}

static int read_and_run(command_line *line)
{
    if (line->kind == PROGRAM_NONE && !line->inspects && !isatty(STDIN_FILENO)) {
        line->kind = PROGRAM_FILE;
        line->program = "-";
    }
    file_contents file = { 0 };
    if (line->kind == PROGRAM_FILE && !read_file(line->program, &file)) {
        print_problem("mpyrun", line->program, strerror(errno));
        return EXIT_USAGE;
    }
    int status = run_in_new_vm(line, &file);
    free(file.bytes);
    return status;
}

static int observe_and_run(command_line *line)
{
    observers all;
    line->observers = &all;
    int status =
        observers_finish(&all, observers_start(&all, line) ? read_and_run(line) : EXIT_USAGE);
    line->observers = NULL;
    return status;
}

int main(int argc, char **argv)
{
    start_process();
    /* A write to a closed pipe raises OSError, so that the script can clean up. */
    survive_closed_pipes();
    command_line line;
    parse_result parsed = parse_command_line(argc, argv, &line);
    int status = parsed == PARSE_GO_ON ? observe_and_run(&line) : EXIT_SUCCESS;
    free_mounts(&line);
    if (parsed == PARSE_FAILED)
        return EXIT_USAGE;
    return finish_output("mpyrun") || status != 0 ? status : EXIT_FAILURE;
}
