/* Reads the inputs, and processes each of them or the module that they merge into. */
#include "mpydump.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static bool read_input(const char *path, file_contents *file)
{
    bool ok = read_file(path, file);
    if (!ok)
        print_problem(PROGRAM, path, strerror(errno));
    return ok;
}

/* NULL after a failure, which has been reported. It frees the file. */
static mpy_module *module_of(const char *path, file_contents file)
{
    mpy_module *module;
    mpy_error *error;
    mpy_module_read(file.bytes, file.size, NULL, &module, &error);
    free(file.bytes);
    return check_error(PROGRAM, path, error) ? module : NULL;
}

static mpy_module *read_module(const char *path)
{
    file_contents file;
    return read_input(path, &file) ? module_of(path, file) : NULL;
}

static bool process_file(const request *wanted, const char *path)
{
    file_contents file;
    if (!read_input(path, &file))
        return false;
    if (wanted->extract_to || is_image(&file)) {
        bool ok = process_image(wanted, path, &file);
        free(file.bytes);
        return ok;
    }
    mpy_module *module = module_of(path, file);
    bool ok = module && process_module(wanted, path, module);
    mpy_module_free(module);
    return ok;
}

static bool process_each(const request *wanted)
{
    bool ok = true;
    for (size_t i = 0; i < wanted->input_count; i++)
        ok &= process_file(wanted, wanted->inputs[i]);
    return ok;
}

/* Merging would verify them too, but could not say which file is at fault. */
static bool read_all(const request *wanted, mpy_module **modules)
{
    bool ok = true;
    for (size_t i = 0; i < wanted->input_count; i++) {
        mpy_error *error = NULL;
        modules[i] = read_module(wanted->inputs[i]);
        if (modules[i])
            mpy_module_verify(modules[i], &error);
        ok &= check_error(PROGRAM, wanted->inputs[i], error) && modules[i];
    }
    return ok;
}

static bool process_merged(const request *wanted)
{
    mpy_module **modules = calloc(wanted->input_count, sizeof(mpy_module *));
    if (!modules) {
        print_problem(PROGRAM, NULL, strerror(errno));
        return false;
    }
    mpy_module *merged = NULL;
    mpy_error *error = NULL;
    if (read_all(wanted, modules))
        mpy_module_merge((const mpy_module *const *)modules, wanted->input_count, NULL, &merged,
                         &error);
    const char *name = wanted->output ? wanted->output : wanted->inputs[0];
    bool ok = check_error(PROGRAM, NULL, error) && merged && process_module(wanted, name, merged);
    mpy_module_free(merged);
    for (size_t i = 0; i < wanted->input_count; i++)
        mpy_module_free(modules[i]);
    free(modules);
    return ok;
}

int main(int argc, char **argv)
{
    start_process();
    defer_fatal_signals();
    request wanted;
    parse_result result = parse_command_line(argc, argv, &wanted);
    if (result == PARSE_FAILED)
        return EXIT_USAGE;
    bool ok = result == PARSE_DONE || (wanted.merge ? process_merged : process_each)(&wanted);
    return finish_output(PROGRAM) && ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
