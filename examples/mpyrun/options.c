/* The command line: that of micropython, with more -X options. */
#include "mpyrun.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_HEAP_LIMIT = 1024 * 1024 * 1024 };

static const char help[] =
    "usage: mpyrun [OPTION]... [-c COMMAND | -m MODULE | FILE] [ARGUMENT]...\n"
    "Runs Python source or a .mpy file. With no program it starts a prompt on a\n"
    "terminal, and otherwise reads one from standard input.\n"
    "\n"
    "  -c COMMAND          run this source\n"
    "  -m MODULE           find a module along sys.path and run it\n"
    "  -i                  start the prompt afterwards\n"
    "  -O[N]               optimise: 1 drops assertions, 3 also line numbers\n"
    "  -X dialect=NAME     behave as micropython or as python (micropython)\n"
    "  -X heapsize=N       limit the heap to N bytes, or with a suffix K, M or G (1G)\n"
    "  -X steps=N          stop after N steps, with status 1\n"
    "  -X sandbox          grant output only: no input, files, clock or machine code\n"
    "  -X emit=KIND        compile to bytecode, native or viper (bytecode)\n"
    "  -X compile-only     check the program without running it\n"
    "  -X gcstress         collect garbage at every allocation\n"
    "  -h, --help          print this\n"
    "  --version           print the version\n"
    "\n"
    "MICROPYPATH lists the directories to import from, separated by colons.\n";

__attribute__((noreturn)) static void refuse(const char *argument, const char *problem)
{
    print_problem("mpyrun", argument, problem);
    (void)fputs("Try 'mpyrun --help'.\n", stderr);
    exit(EXIT_USAGE);
}

static const char *after_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* Reads the digits at `*text`, which is part of `option`, and moves past them. */
static uint64_t take_number(const char *option, const char **text)
{
    if (!isdigit((unsigned char)**text))
        refuse(option, "expected a number");
    char *end;
    errno = 0;
    uint64_t number = strtoull(*text, &end, after_prefix(*text, "0x") ? 16 : 10);
    if (errno != 0)
        refuse(option, "the number is too large");
    *text = end;
    return number;
}

static uint64_t parse_number(const char *option, const char *text, uint64_t least, uint64_t most)
{
    uint64_t number = take_number(option, &text);
    if (*text != '\0')
        refuse(option, "expected a number");
    if (number < least || number > most)
        refuse(option, "the number is out of range");
    return number;
}

/* A number, then optionally w for words, then optionally K, M or G. */
static size_t parse_size(const char *option, const char *text)
{
    static const char units[] = "KMG";
    uint64_t number = take_number(option, &text);
    size_t scale = 1;
    if (tolower((unsigned char)*text) == 'w') {
        scale = sizeof(void *);
        text++;
    }
    const char *unit = *text ? strchr(units, toupper((unsigned char)*text)) : NULL;
    if (unit)
        scale <<= 10 * (unit - units + 1);
    if (text[unit != NULL] != '\0')
        refuse(option, "expected a size such as 65536, 512K or 16M");
    size_t size;
    if (number == 0 || __builtin_mul_overflow(number, scale, &size))
        refuse(option, "the number is out of range");
    return size;
}

static mpy_code_kind parse_emitter(const char *option, const char *name)
{
    if (strcmp(name, "bytecode") == 0)
        return MPY_CODE_BYTECODE;
    if (strcmp(name, "native") == 0)
        return MPY_CODE_NATIVE;
    if (strcmp(name, "viper") == 0)
        return MPY_CODE_VIPER;
    refuse(option, "expected bytecode, native or viper");
}

static void parse_extension(command_line *line, const char *option)
{
    const char *value;
    if ((value = after_prefix(option, "heapsize=")))
        line->vm.heap_limit = parse_size(option, value);
    else if ((value = after_prefix(option, "steps=")))
        line->steps = parse_number(option, value, 1, UINT64_MAX);
    else if ((value = after_prefix(option, "emit=")))
        line->vm.emit = parse_emitter(option, value);
    else if (strcmp(option, "dialect=micropython") == 0)
        line->vm.dialect = MPY_DIALECT_MICROPYTHON;
    else if (strcmp(option, "dialect=python") == 0)
        line->vm.dialect = MPY_DIALECT_PYTHON;
    else if (strcmp(option, "sandbox") == 0)
        line->is_sandboxed = true;
    else if (strcmp(option, "compile-only") == 0)
        line->only_compiles = true;
    else if (strcmp(option, "gcstress") == 0)
        line->vm.flags |= MPY_VM_GC_STRESS;
    else
        refuse(option, "unknown -X option");
}

/* The value of a one-letter option: the rest of its word, or else the next argument. */
static const char *take_value(command_line *line, const char *option)
{
    if (option[2] != '\0')
        return option + 2;
    if (!*line->arguments)
        refuse(option, "needs a value");
    return *line->arguments++;
}

static void choose_program(command_line *line, program_kind kind, const char *program)
{
    line->kind = kind;
    line->program = program;
}

static void parse_long_option(command_line *line, const char *option)
{
    if (strcmp(option, "--") == 0) {
        if (*line->arguments)
            choose_program(line, PROGRAM_FILE, *line->arguments++);
        return;
    }
    if (strcmp(option, "--help") == 0 || strcmp(option, "-h") == 0)
        (void)fputs(help, stdout);
    else if (strcmp(option, "--version") == 0)
        (void)printf("mpyrun (libmpy) %s\n", mpy_version());
    else
        refuse(option, "unknown option");
    exit(finish_output("mpyrun") ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void parse_argument(command_line *line, const char *word)
{
    if (word[0] != '-' || word[1] == '\0')
        choose_program(line, PROGRAM_FILE, word);
    else if (word[1] == 'c')
        choose_program(line, PROGRAM_COMMAND, take_value(line, word));
    else if (word[1] == 'm')
        choose_program(line, PROGRAM_MODULE, take_value(line, word));
    else if (word[1] == 'X')
        parse_extension(line, take_value(line, word));
    else if (word[1] == 'O' && word[2] != '\0' && word[2] != 'O')
        line->vm.opt_level = (uint32_t)parse_number(word, word + 2, 0, UINT8_MAX);
    else if (word[1 + strspn(word + 1, "O")] == '\0')
        line->vm.opt_level = (uint32_t)strlen(word + 1);
    else if (strcmp(word, "-i") == 0)
        line->inspects = true;
    else if (strcmp(word, "-v") != 0) /* It only traces debugging builds of micropython. */
        parse_long_option(line, word);
}

command_line parse_command_line(char **argv)
{
    command_line line = {
        .arguments = argv + (*argv != NULL),
        .vm = { .size = sizeof line.vm, .heap_limit = DEFAULT_HEAP_LIMIT },
    };
    while (*line.arguments && line.kind == PROGRAM_NONE)
        parse_argument(&line, *line.arguments++);
    if (line.is_sandboxed && line.vm.emit != MPY_CODE_BYTECODE)
        refuse("-X sandbox", "does not allow machine code");
    if (line.only_compiles && line.kind == PROGRAM_MODULE)
        refuse("-X compile-only", "needs a file or -c");
    return line;
}
