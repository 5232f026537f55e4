/*
 * Runs on the build machine: `compile PATH NAME <source >module` compiles and verifies one frozen
 * module. Errors name PATH, and tracebacks will show NAME.
 */
#include <libmpy/compile.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_SOURCE_SIZE = 1 << 20 };

static mpy_status write_to_stream(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size ? MPY_OK : MPY_ERR_IO;
}

static int freeze(const char *source, size_t size, const char *path, const char *name)
{
    mpy_compile_options options = {
        .size = sizeof options,
        .path = path,
        .source_name = name,
        .flags = MPY_COMPILE_FOR_LIBMPY | MPY_COMPILE_NO_DOCSTRINGS | MPY_COMPILE_NO_ANNOTATIONS,
    };
    mpy_module *module = NULL;
    mpy_error *error = NULL;
    bool ok = mpy_compile(source, size, &options, &module, &error) == MPY_OK &&
              mpy_module_verify(module, &error) == MPY_OK &&
              mpy_module_write(module, write_to_stream, stdout, &error) == MPY_OK;
    if (!ok)
        fprintf(stderr, "%s\n", mpy_error_report(error));
    mpy_error_free(error);
    mpy_module_free(module);
    return ok && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    static char source[MAX_SOURCE_SIZE];
    if (argc != 3) {
        fputs("usage: compile PATH NAME <source >module\n", stderr);
        return EXIT_FAILURE;
    }
    size_t size = fread(source, 1, sizeof source, stdin);
    if (!feof(stdin)) {
        fprintf(stderr, "%s: unreadable, or larger than %d bytes\n", argv[1], MAX_SOURCE_SIZE);
        return EXIT_FAILURE;
    }
    return freeze(source, size, argv[1], argv[2]);
}
