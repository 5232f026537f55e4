/* The command line: that of micropython, with more -X options. */
#include "mpyrun.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_HEAP_LIMIT = 1024 * 1024 * 1024 };
enum {
    FLAG_INSPECT = 1,
    FLAG_SANDBOX = 2,
    FLAG_COMPILE_ONLY = 4,
    FLAG_GC_STRESS = 8,
    FLAG_BOARD = 16,
    FLAG_DAP = 32,
    FLAG_GC_CHECK = 64
};

/* Each of these functions returns what is wrong with the value, or NULL. */

/* Reads the digits at `*text`, and moves past them. */
static const char *take_number(const char **text, uint64_t *number)
{
    if (!isdigit((unsigned char)**text))
        return "expected a number";
    char *end;
    errno = 0;
    *number = strtoull(*text, &end, strncmp(*text, "0x", 2) == 0 ? 16 : 10);
    *text = end;
    return errno == 0 ? NULL : "the number is too large";
}

static const char *parse_number(const char *text, uint64_t least, uint64_t most, uint64_t *number)
{
    const char *problem = take_number(&text, number);
    if (problem || *text != '\0')
        return problem ? problem : "expected a number";
    return *number < least || *number > most ? "the number is out of range" : NULL;
}

/* A number, then optionally w for words, then optionally K, M or G. */
const char *parse_size(const char *text, size_t *size)
{
    static const char units[] = "KMG";
    uint64_t number;
    const char *problem = take_number(&text, &number);
    if (problem)
        return problem;
    bool is_in_words = tolower((unsigned char)*text) == 'w';
    text += is_in_words;
    uint64_t scale = is_in_words ? sizeof(uint64_t) : 1;
    const char *unit = *text ? strchr(units, toupper((unsigned char)*text)) : NULL;
    if (unit)
        scale <<= 10 * (unit - units + 1);
    if (text[unit != NULL] != '\0')
        return "expected a size such as 65536, 512K or 16M";
    if (number == 0 || __builtin_mul_overflow(number, scale, size))
        return "the number is out of range";
    return NULL;
}

static const char *set_heap_size(void *context, const char *text)
{
    command_line *line = context;
    return parse_size(text, &line->vm.heap_limit);
}

static const char *set_steps(void *context, const char *text)
{
    command_line *line = context;
    return parse_number(text, 1, UINT64_MAX, &line->steps);
}

/* A number, or else as many Os as the level is high. */
static const char *set_level(void *context, const char *text)
{
    command_line *line = context;
    uint64_t level = 1 + strspn(text, "O");
    const char *problem = text[level - 1] ? parse_number(text, 0, UINT8_MAX, &level) : NULL;
    line->vm.opt_level = (uint32_t)level;
    return problem;
}

static const char *set_emit(void *context, const char *name)
{
    command_line *line = context;
    return parse_code_kind(name, &line->vm.emit);
}

static const char *set_dialect(void *context, const char *name)
{
    command_line *line = context;
    return parse_dialect(name, &line->vm.dialect);
}

static const char *set_command(void *context, const char *source)
{
    command_line *line = context;
    line->kind = PROGRAM_COMMAND;
    line->program = source;
    return NULL;
}

static const char *set_module(void *context, const char *name)
{
    command_line *line = context;
    line->kind = PROGRAM_MODULE;
    line->program = name;
    return NULL;
}

static const char *set_coverage_file(void *context, const char *path)
{
    command_line *line = context;
    line->coverage_file = path;
    return *path ? NULL : "expected a path";
}

static const char *set_profile_file(void *context, const char *path)
{
    command_line *line = context;
    line->profile_file = path;
    return *path ? NULL : "expected a path";
}

/* clang-format off */
static const option_spec options[] = {
    { 'c', NULL, "COMMAND", .take = set_command, .style = OPTION_LAST,
      .help = "Run this source." },
    { 'm', NULL, "MODULE", .take = set_module, .style = OPTION_LAST,
      .help = "Find a module along sys.path and run it as __main__." },
    { 'i', .flags = FLAG_INSPECT, .help = "Start the prompt afterwards." },
    { 'O', NULL, "LEVEL", .take = set_level, .style = OPTION_OPTIONAL,
      .help = "Optimise: 1 drops assertions, 2 also docstrings, and 3 also line numbers." },
    { 0, "mount", "AT=SOURCE", .take = add_mount,
      .help = "Show the script a SOURCE at the absolute path AT, even in a sandbox: DIRECTORY "
              "(read-only), rw:DIRECTORY, memory:SIZE, or image:FILE for ROMFS, which also goes on "
              "sys.path." },
    { 'X', "dialect", "NAME", .take = set_dialect, .style = OPTION_KEYWORD,
      .help = "Behave as micropython (the default) or as python where the two disagree." },
    { 'X', "heapsize", "N", .take = set_heap_size, .style = OPTION_KEYWORD,
      .help = "Limit the heap to N bytes, by default 1G. N may end in K, M or G, with w before "
              "that for words. Memory is taken only as needed." },
    { 'X', "steps", "N", .take = set_steps, .style = OPTION_KEYWORD,
      .help = "Stop after N steps, with status 1. At the prompt, each statement gets N." },
    { 'X', "sandbox", .flags = FLAG_SANDBOX, .style = OPTION_KEYWORD,
      .help = "Grant output only: no input, files but those of --mount, clock, entropy, "
              "environment, network or machine code." },
    { 'X', "emit", "KIND", .take = set_emit, .style = OPTION_KEYWORD,
      .help = "Compile what has no decorator to bytecode (the default), native or viper code." },
    { 'X', "board", .flags = FLAG_BOARD, .style = OPTION_KEYWORD,
      .help = "Run on a virtual board, with all of machine and a virtual clock." },
    { 'X', "compile-only", .flags = FLAG_COMPILE_ONLY, .style = OPTION_KEYWORD,
      .help = "Compile or verify the program, and run nothing." },
    { 'X', "gcstress", .flags = FLAG_GC_STRESS, .style = OPTION_KEYWORD,
      .help = "Collect garbage at every allocation." },
    { 'X', "gccheck", .flags = FLAG_GC_CHECK, .style = OPTION_KEYWORD,
      .help = "Check the collector's write barrier all the time." },
    { 'X', "coverage", "FILE", .take = set_coverage_file, .style = OPTION_KEYWORD,
      .help = "Write to FILE how often each line ran, in the format of lcov." },
    { 'X', "profile", "FILE", .take = set_profile_file, .style = OPTION_KEYWORD,
      .help = "Write to FILE where the time went, as folded stacks for a flame graph." },
    { 0, "dap", .flags = FLAG_DAP,
      .help = "Be an editor's debugger: speak the Debug Adapter Protocol on standard input and "
              "output. The editor names the program." },
    { 'v', .help = "Do nothing, but accept this option of micropython." },
    { 0 },
};
/* clang-format on */

static const program_spec program = {
    .name = "mpyrun",
    .introduction = "usage: mpyrun [OPTION]... [-c COMMAND | -m MODULE | FILE] [ARGUMENT]...\n"
                    "Run Python source or a .mpy file. With no program, start a prompt on a\n"
                    "terminal, and otherwise read one from standard input.\n",
    .conclusion = "MICROPYPATH lists the directories to import from, separated by colons.\n"
                  "MICROPYINSPECT, unless it is empty, acts as -i.\n",
    .options = options,
    .options_come_first = true,
};

parse_result parse_command_line(int argc, char **argv, command_line *line)
{
    *line = (command_line){ .vm = { .size = sizeof line->vm, .heap_limit = DEFAULT_HEAP_LIMIT } };
    parsed_arguments parsed;
    parse_result result = parse_arguments(&program, argc, argv, line, &parsed);
    if (result != PARSE_GO_ON)
        return result;
    line->arguments = parsed.operands;
    if (line->kind == PROGRAM_NONE && *line->arguments) {
        line->kind = PROGRAM_FILE;
        line->program = *line->arguments++;
    }
    const char *inspect = getenv("MICROPYINSPECT");
    line->speaks_dap = parsed.flags & FLAG_DAP;
    line->inspects = (parsed.flags & FLAG_INSPECT) || (inspect && *inspect && !line->speaks_dap);
    line->is_sandboxed = parsed.flags & FLAG_SANDBOX;
    line->has_board = parsed.flags & FLAG_BOARD;
    line->only_compiles = parsed.flags & FLAG_COMPILE_ONLY;
    line->vm.flags = (parsed.flags & FLAG_GC_STRESS ? MPY_VM_GC_STRESS : 0) |
                     (parsed.flags & FLAG_GC_CHECK ? MPY_VM_GC_CHECK : 0);
    if (line->is_sandboxed && line->vm.emit != MPY_CODE_BYTECODE)
        return refuse_usage(program.name, "-X sandbox", "does not allow machine code");
    if (line->speaks_dap && (line->kind != PROGRAM_NONE || line->inspects))
        return refuse_usage(program.name, "--dap", "takes neither a program nor -i");
    return PARSE_GO_ON;
}
