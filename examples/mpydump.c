/* mpydump: shows, checks and rewrites .mpy files without running them. */
#include "common/command_line.h"

#include <libmpy/inspect.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define PROGRAM "mpydump"

enum { EXIT_USAGE = 2 };

/* The flags of the options are a bit for each mpy_view, and this one. */
enum { FLAG_VERIFY = 1 << 30 };

typedef struct request {
    unsigned views; /* A bit for each mpy_view. */
    bool verify;
    uint32_t target; /* 0 for none. */
    const char *output;
    bool has_many_files;
} request;

static const char *set_target(void *context, const char *text)
{
    request *wanted = context;
    char *end;
    unsigned long long number = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    if (*end != '\0' || text[0] == '-' || number == 0 || number > UINT32_MAX)
        return "expected the number that the board prints for sys.implementation._mpy";
    wanted->target = (uint32_t)number;
    return NULL;
}

static const char *set_output(void *context, const char *path)
{
    request *wanted = context;
    wanted->output = path;
    return *path ? NULL : "the path is empty";
}

/* clang-format off */
static const option_spec options[] = {
    { 's', "summary", .flags = 1 << MPY_VIEW_SUMMARY,
      .help = "Show the header, where the bytes go, the imports and the tree of signatures. This "
              "is the default." },
    { 'x', "hexdump", .flags = 1 << MPY_VIEW_HEX,
      .help = "Show every byte, beside what it is part of." },
    { 'd', "disassemble", .flags = 1 << MPY_VIEW_DISASSEMBLY,
      .help = "Show the qstrs, the constants and each function's instructions. The columns are "
              "source line, offset, bytes, name and operand." },
    { 0, "json", .flags = 1 << MPY_VIEW_JSON,
      .help = "Show all of these, as one line of JSON for each file." },
    { 0, "verify", .flags = FLAG_VERIFY,
      .help = "Prove that the bytecode is safe to run, or name the function, offset and rule at "
              "fault." },
    { 0, "target", "NUMBER", .take = set_target,
      .help = "Say whether the file loads on a board whose sys.implementation._mpy is NUMBER, or "
              "else what differs and which options of the compiler fix it." },
    { 'o', "output", "FILE", .take = set_output,
      .help = "Write the module out again, byte for byte, if the checks that were asked for pass. "
              "FILE is replaced in one step, and - is standard output." },
    { 0 },
};
/* clang-format on */

static const program_spec program = {
    .name = PROGRAM,
    .introduction =
        "usage: " PROGRAM " [OPTION]... FILE...\n"
        "Show what is in MicroPython .mpy files, without running them. FILE may be -.\n",
    .conclusion = "Exit status: 0 on success; 1 if a file cannot be read or written, fails\n"
                  "verification or does not suit the target; 2 for a mistake in the options.\n",
    .options = options,
};

static bool writes_module_to_stdout(const request *wanted)
{
    return wanted->output && strcmp(wanted->output, "-") == 0;
}

static parse_result complete(request *wanted, const parsed_arguments *parsed)
{
    wanted->views = parsed->flags & ~(uint32_t)FLAG_VERIFY;
    wanted->verify = parsed->flags & FLAG_VERIFY;
    wanted->has_many_files = parsed->operand_count > 1;
    if (parsed->operand_count == 0)
        return refuse_usage(PROGRAM, NULL, "no file was given");
    if (wanted->output && wanted->has_many_files)
        return refuse_usage(PROGRAM, NULL, "-o takes one input file");
    if (writes_module_to_stdout(wanted) && wanted->views != 0)
        return refuse_usage(PROGRAM, NULL, "-o - cannot share standard output with a view");
    if (parsed->flags == 0 && wanted->target == 0 && !wanted->output)
        wanted->views = 1U << MPY_VIEW_SUMMARY;
    if (wanted->views & 1U << MPY_VIEW_JSON)
        wanted->views = 1U << MPY_VIEW_JSON; /* It holds all the others. */
    return PARSE_GO_ON;
}

/* Reports and frees `error`, if there is one. */
static bool succeeded(const char *path, mpy_error *error)
{
    if (!error)
        return true;
    (void)fflush(stdout);
    /* A failure to write standard output is reported once, at the end. */
    if (mpy_error_status(error) != MPY_ERR_IO)
        print_problem(PROGRAM, path, mpy_error_message(error));
    mpy_error_free(error);
    return false;
}

static bool stdout_is_for_people(const request *wanted)
{
    return !writes_module_to_stdout(wanted) && wanted->views != 1U << MPY_VIEW_JSON;
}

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
    return succeeded(path, error);
}

static bool give_verdict(const request *wanted, const char *path, mpy_error *error,
                         const char *verdict)
{
    if (!error && stdout_is_for_people(wanted)) {
        print_escaped(stdout, path);
        printf(": %s\n", verdict);
    }
    return succeeded(path, error);
}

static bool check(const request *wanted, const char *path, const mpy_module *module)
{
    bool ok = true;
    mpy_error *error;
    if (wanted->verify) {
        mpy_module_verify(module, &error);
        ok = give_verdict(wanted, path, error,
                          mpy_module_get(module, MPY_MODULE_ARCH) == MPY_ARCH_NONE
                              ? "the bytecode is valid"
                              : "the bytecode is valid; machine code cannot be verified");
    }
    if (wanted->target != 0) {
        mpy_module_check_target(module, wanted->target, &error);
        ok &= give_verdict(wanted, path, error, "yes, it loads on that target");
    }
    return ok;
}

static bool rewrite(const char *path, const mpy_module *module)
{
    file_contents contents = { 0 };
    mpy_error *error;
    mpy_module_write(module, append_to_contents, &contents, &error);
    bool ok = succeeded(path, error);
    if (ok && !(ok = write_file(path, contents.bytes, contents.size)))
        print_problem(PROGRAM, path, strerror(errno));
    free(contents.bytes);
    return ok;
}

static bool process(const request *wanted, const char *path)
{
    file_contents contents;
    if (!read_file(path, &contents)) {
        print_problem(PROGRAM, path, strerror(errno));
        return false;
    }
    mpy_module *module;
    mpy_error *error;
    mpy_module_read(contents.bytes, contents.size, NULL, &module, &error);
    free(contents.bytes);
    bool ok = succeeded(path, error) && show(wanted, path, module) && check(wanted, path, module) &&
              (!wanted->output || rewrite(wanted->output, module));
    mpy_module_free(module);
    return ok;
}

int main(int argc, char **argv)
{
    start_process();
    defer_fatal_signals();
    request wanted = { 0 };
    parsed_arguments parsed;
    parse_result result = parse_arguments(&program, argc, argv, &wanted, &parsed);
    if (result == PARSE_GO_ON)
        result = complete(&wanted, &parsed);
    if (result == PARSE_FAILED)
        return EXIT_USAGE;
    bool ok = true;
    for (size_t i = 0; result == PARSE_GO_ON && i < parsed.operand_count; i++)
        ok &= process(&wanted, parsed.operands[i]);
    return finish_output(PROGRAM) && ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
