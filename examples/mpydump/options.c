/* The command line. */
#include "mpydump.h"

#include <stdlib.h>
#include <string.h>

/* The flags of the options are a bit for each mpy_view, and these. */
enum {
    ALL_VIEWS = 0xFF,
    FLAG_VERIFY = 1 << 8,
    FLAG_MERGE = 1 << 9,
    FLAG_NO_SOURCE_LINES = 1 << 10,
    FLAG_NO_DEBUG_INFO = 1 << 11,
};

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

static const char *set_source_name(void *context, const char *name)
{
    request *wanted = context;
    wanted->edit.source_name = name;
    return NULL;
}

static const char *set_extract_to(void *context, const char *path)
{
    request *wanted = context;
    wanted->extract_to = path;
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
              "else what differs and which options of the compiler fix it. With -o, convert the "
              "module for that board, back to MicroPython 1.12." },
    { 0, "source-name", "NAME", .take = set_source_name,
      .help = "Change the name that tracebacks show to NAME." },
    { 0, "no-source-lines", .flags = FLAG_NO_SOURCE_LINES, .help = "Drop line numbers." },
    { 0, "no-debug-info", .flags = FLAG_NO_DEBUG_INFO,
      .help = "Drop the names of locals from a file for a board." },
    { 0, "merge", .flags = FLAG_MERGE,
      .help = "Join all the files into one module, which runs them in turn." },
    { 'o', "output", "FILE", .take = set_output,
      .help = "Write the module out, if the checks that were asked for pass. Unless it was changed, "
              "the bytes are the same. FILE is replaced in one step, and - is standard output." },
    { 0, "extract", "DIRECTORY", .take = set_extract_to,
      .help = "Write the files of a ROMFS image under DIRECTORY, if the checks that were asked for "
              "pass. It replaces no file and follows no link there." },
    { 0 },
};
/* clang-format on */

static const program_spec program = {
    .name = PROGRAM,
    .introduction = "usage: " PROGRAM " [OPTION]... FILE...\n"
                    "Show, check and change MicroPython .mpy files, without running them.\n"
                    "FILE may be -. It may also be a ROMFS image, which is listed.\n",
    .conclusion = "Exit status: 0 on success; 1 if a file cannot be read or written, fails\n"
                  "verification or does not suit the target; 2 for a mistake in the options.\n",
    .options = options,
};

static bool writes_module_to_stdout(const request *wanted)
{
    return wanted->output && strcmp(wanted->output, "-") == 0;
}

bool stdout_is_for_people(const request *wanted)
{
    return !writes_module_to_stdout(wanted) && wanted->views != 1U << MPY_VIEW_JSON &&
           !wanted->is_silent;
}

bool asks_for_edits(const request *wanted)
{
    return wanted->edit.source_name || wanted->edit.flags != 0;
}

static void take_arguments(request *wanted, const parsed_arguments *parsed)
{
    wanted->inputs = parsed->operands;
    wanted->input_count = parsed->operand_count;
    wanted->views = parsed->flags & ALL_VIEWS;
    wanted->verify = parsed->flags & FLAG_VERIFY;
    wanted->merge = parsed->flags & FLAG_MERGE;
    wanted->edit.flags = (parsed->flags & FLAG_NO_SOURCE_LINES ? MPY_EDIT_NO_SOURCE_LINES : 0) |
                         (parsed->flags & FLAG_NO_DEBUG_INFO ? MPY_EDIT_NO_DEBUG_INFO : 0);
    wanted->has_many_files = parsed->operand_count > 1 && !wanted->merge;
}

static parse_result complete(request *wanted)
{
    if (wanted->input_count == 0)
        return refuse_usage(PROGRAM, NULL, "no file was given");
    if (wanted->output && wanted->has_many_files)
        return refuse_usage(PROGRAM, NULL, "-o takes one input file, unless they are merged");
    if (wanted->extract_to && wanted->merge)
        return refuse_usage(PROGRAM, NULL, "--extract is for images, and --merge for modules");
    if (writes_module_to_stdout(wanted) && wanted->views != 0)
        return refuse_usage(PROGRAM, NULL, "-o - cannot share standard output with a view");
    if ((asks_for_edits(wanted) || wanted->merge) && !wanted->output && wanted->views == 0)
        return refuse_usage(PROGRAM, NULL, "a change needs -o, or a view of its result");
    if (wanted->views == 0 && !wanted->verify && wanted->target == 0 && !wanted->output &&
        !wanted->extract_to)
        wanted->views = 1U << MPY_VIEW_SUMMARY;
    if (wanted->views & 1U << MPY_VIEW_JSON)
        wanted->views = 1U << MPY_VIEW_JSON; /* It holds all the others. */
    return PARSE_GO_ON;
}

parse_result parse_command_line(int argc, char **argv, request *wanted)
{
    *wanted = (request){ .edit.size = sizeof wanted->edit };
    parsed_arguments parsed;
    parse_result result = parse_arguments(&program, argc, argv, wanted, &parsed);
    if (result != PARSE_GO_ON)
        return result;
    take_arguments(wanted, &parsed);
    return complete(wanted);
}
