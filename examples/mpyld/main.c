/* mpyld: links a module that is written in C into a .mpy file. */
#include "mpyld.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static bool out_of_memory(void)
{
    print_problem(PROGRAM, NULL, strerror(ENOMEM));
    return false;
}

/* The first input with another extension, in `path`. */
static bool choose_output(request *wanted, file_contents *path)
{
    const char *input = wanted->files[0], *dot = strrchr(last_name(input), '.');
    const char *extension = wanted->preprocesses ? ".config.h" : ".mpy";
    if (append_to_contents(path, input, dot ? (size_t)(dot - input) : strlen(input)) != MPY_OK ||
        append_to_contents(path, extension, strlen(extension) + 1) != MPY_OK)
        return out_of_memory();
    wanted->output = path->bytes;
    return true;
}

static bool append_source(file_contents *sources, const char *path)
{
    file_contents source;
    if (!read_input(path, &source))
        return false;
    bool ok = append_to_contents(sources, source.bytes, source.size) == MPY_OK &&
              append_to_contents(sources, "\n", 1) == MPY_OK;
    free(source.bytes);
    return ok || out_of_memory();
}

static bool preprocess(const request *wanted, file_contents *header)
{
    file_contents sources = { 0 };
    bool ok = true;
    for (size_t i = 0; ok && i < wanted->file_count; i++)
        ok = append_source(&sources, wanted->files[i]);
    mpy_error *error = NULL;
    if (ok)
        mpy_link_preprocess(sources.bytes, sources.size, NULL, append_to_contents, header, &error);
    free(sources.bytes);
    return ok && check_error(PROGRAM, NULL, error);
}

static bool describe(const request *wanted, const mpy_linker *linker)
{
    FILE *stream = strcmp(wanted->output, "-") == 0 ? stderr : stdout;
    mpy_error *error = NULL;
    if (wanted->verbosity >= 1)
        mpy_linker_show(linker, MPY_LINK_VIEW_MAP, write_to_stream, stream, &error);
    if (!error && wanted->verbosity >= 2)
        mpy_linker_show(linker, MPY_LINK_VIEW_RELOCATIONS, write_to_stream, stream, &error);
    if (!error)
        mpy_linker_show(linker, MPY_LINK_VIEW_SIZES, write_to_stream, stream, &error);
    return check_error(PROGRAM, NULL, error);
}

static bool link_objects(request *wanted, file_contents *file)
{
    if (!wanted->options.source_name)
        wanted->options.source_name = last_name(wanted->output);
    mpy_linker *linker;
    mpy_module *module = NULL;
    mpy_error *error;
    mpy_linker_new(&wanted->options, &linker, &error);
    bool ok = check_error(PROGRAM, NULL, error) && add_inputs(wanted, linker);
    if (ok) {
        if (mpy_linker_link(linker, &module, &error) == MPY_OK)
            mpy_module_write(module, append_to_contents, file, &error);
        ok = check_error(PROGRAM, NULL, error) && describe(wanted, linker);
    }
    mpy_module_free(module);
    mpy_linker_free(linker);
    return ok;
}

static bool run(request *wanted)
{
    file_contents path = { 0 }, result = { 0 };
    bool ok = (wanted->output || choose_output(wanted, &path)) &&
              (wanted->preprocesses ? preprocess(wanted, &result) : link_objects(wanted, &result));
    if (ok && !(ok = write_file(wanted->output, result.bytes, result.size)))
        print_problem(PROGRAM, wanted->output, strerror(errno));
    free(path.bytes);
    free(result.bytes);
    return ok;
}

int main(int argc, char **argv)
{
    start_process();
    defer_fatal_signals();
    request wanted = { .options.size = sizeof wanted.options,
                       .libraries = calloc((size_t)argc + 1, sizeof *wanted.libraries) };
    if (!wanted.libraries) {
        out_of_memory();
        return EXIT_FAILURE;
    }
    parse_result result = parse_request(argc, argv, &wanted);
    bool ok = result != PARSE_GO_ON || run(&wanted);
    free(wanted.libraries);
    if (result == PARSE_FAILED)
        return EXIT_USAGE;
    return finish_output(PROGRAM) && ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
