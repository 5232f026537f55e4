/* What is done with one module: it is changed, shown, checked and written, in that order. */
#include "mpydump.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool show(const request *wanted, const char *path, const mpy_module *module)
{
    static const mpy_view order[] = { MPY_VIEW_SUMMARY, MPY_VIEW_HEX, MPY_VIEW_DISASSEMBLY,
                                      MPY_VIEW_JSON };
    if (wanted->views != 0 && wanted->has_many_files && stdout_is_for_people(wanted)) {
        printf("==> ");
        print_escaped(stdout, path);
        printf(" <==\n");
    }
    mpy_error *error = NULL;
    unsigned left = wanted->views;
    for (size_t i = 0; !error && left != 0; i++) {
        if (!(left & 1U << order[i]))
            continue;
        left &= ~(1U << order[i]);
        mpy_module_show(module, order[i], write_to_stream, stdout, &error);
        if ((left != 0 || wanted->has_many_files) && stdout_is_for_people(wanted))
            printf("\n");
    }
    return check_error(PROGRAM, path, error);
}

static bool give_verdict(const request *wanted, const char *path, mpy_error *error,
                         const char *verdict)
{
    if (!error && stdout_is_for_people(wanted)) {
        print_escaped(stdout, path);
        printf(": %s\n", verdict);
    }
    return check_error(PROGRAM, path, error);
}

static bool verify(const request *wanted, const char *path, const mpy_module *module)
{
    mpy_error *error;
    mpy_module_verify(module, &error);
    return give_verdict(wanted, path, error,
                        mpy_module_get(module, MPY_MODULE_ARCH) == MPY_ARCH_NONE
                            ? "the bytecode is valid"
                            : "the bytecode is valid; machine code cannot be verified");
}

static bool check_target(const request *wanted, const char *path, const mpy_module *module)
{
    mpy_error *error;
    mpy_module_check_target(module, wanted->target, &error);
    return give_verdict(wanted, path, error, "yes, it loads on that target");
}

static bool rewrite(const char *path, const mpy_module *module)
{
    file_contents contents = { 0 };
    mpy_error *error;
    mpy_module_write(module, append_to_contents, &contents, &error);
    bool ok = check_error(PROGRAM, path, error);
    if (ok && !(ok = write_file(path, contents.bytes, contents.size)))
        print_problem(PROGRAM, path, strerror(errno));
    free(contents.bytes);
    return ok;
}

static bool write_for_target(const request *wanted, const char *path, const mpy_module *module)
{
    mpy_module *converted;
    mpy_error *error;
    mpy_module_convert(module, wanted->target, &converted, &error);
    bool ok = check_error(PROGRAM, path, error) && rewrite(wanted->output, converted) &&
              check_target(wanted, converted == module ? path : wanted->output, converted);
    mpy_module_free(converted);
    return ok;
}

static bool use(const request *wanted, const char *path, const mpy_module *module)
{
    if (!show(wanted, path, module))
        return false;
    bool ok = !wanted->verify || verify(wanted, path, module);
    if (!wanted->output)
        return (wanted->target == 0 || check_target(wanted, path, module)) && ok;
    return ok && (wanted->target != 0 ? write_for_target(wanted, path, module)
                                      : rewrite(wanted->output, module));
}

bool process_module(const request *wanted, const char *path, const mpy_module *module)
{
    if (!asks_for_edits(wanted))
        return use(wanted, path, module);
    mpy_module *edited;
    mpy_error *error;
    mpy_module_edit(module, &wanted->edit, &edited, &error);
    bool ok = check_error(PROGRAM, path, error) && use(wanted, path, edited);
    mpy_module_free(edited);
    return ok;
}
