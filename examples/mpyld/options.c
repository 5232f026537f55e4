/* The command line of mpyld, which is that of MicroPython's mpy_ld.py. */
#include "mpyld.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { FLAG_PREPROCESS = 1 };

static const char *set_arch(void *context, const char *name)
{
    request *wanted = context;
    for (mpy_arch arch = MPY_ARCH_X86; mpy_arch_name(arch); arch++) {
        if (strcmp(name, mpy_arch_name(arch)) == 0 && arch != MPY_ARCH_ARMV6 &&
            arch != MPY_ARCH_ARMV7EM) {
            wanted->options.arch = arch;
            return NULL;
        }
    }
    return "expected x86, x64, armv6m, armv7m, armv7emsp, armv7emdp, xtensa, xtensawin, rv32imc "
           "or rv64imc";
}

static bool parse_number(const char *text, uint32_t *number)
{
    int base = strncmp(text, "0x", 2) == 0 ? 16 : strncmp(text, "0b", 2) == 0 ? 2 : 10;
    const char *digits = base == 10 ? text : text + 2;
    char *end;
    unsigned long long value = strtoull(digits, &end, base);
    *number = (uint32_t)value;
    return isxdigit((unsigned char)*digits) && *end == '\0' && value <= UINT32_MAX;
}

static bool is_word(const char *text, size_t size, const char *lower_case)
{
    for (size_t i = 0; i < size; i++)
        if (tolower((unsigned char)text[i]) != lower_case[i])
            return false;
    return lower_case[size] == '\0';
}

static const char *set_arch_flags(void *context, const char *text)
{
    uint32_t *flags = &((request *)context)->options.arch_flags;
    if (parse_number(text, flags))
        return NULL;
    for (*flags = 0;; text++) {
        size_t size = strcspn(text, ",");
        if (is_word(text, size, "zba"))
            *flags |= MPY_ARCH_FLAG_ZBA;
        else if (is_word(text, size, "zcmp"))
            *flags |= MPY_ARCH_FLAG_ZCMP;
        else
            return "expected a number, or a list of zba and zcmp";
        text += size;
        if (*text == '\0')
            return NULL;
    }
}

static const char *set_path(const char **place, const char *path)
{
    *place = path;
    return *path ? NULL : "the path is empty";
}

static const char *set_output(void *context, const char *path)
{
    return set_path(&((request *)context)->output, path);
}

static const char *set_header(void *context, const char *path)
{
    return set_path(&((request *)context)->header, path);
}

static const char *set_script(void *context, const char *path)
{
    return set_path(&((request *)context)->script, path);
}

static const char *add_library(void *context, const char *path)
{
    request *wanted = context;
    return set_path(&wanted->libraries[wanted->library_count++], path);
}

static const char *set_source_name(void *context, const char *name)
{
    ((request *)context)->options.source_name = name;
    return NULL;
}

static const char *say_more(void *context, const char *value)
{
    (void)value;
    ((request *)context)->verbosity++;
    return NULL;
}

/* clang-format off */
static const option_spec options[] = {
    { 0, "preprocess", .flags = FLAG_PREPROCESS,
      .help = "Do not link. Read C sources, and write the header that numbers their qstrs." },
    { 0, "arch", "ARCH", .take = set_arch,
      .help = "Link for x86, x64 (the default), armv6m, armv7m, armv7emsp, armv7emdp, xtensa, "
              "xtensawin, rv32imc or rv64imc." },
    { 0, "arch-flags", "FLAGS", .take = set_arch_flags,
      .help = "For rv32imc, the extensions that a board must have: a list of zba and zcmp, or a "
              "number." },
    { 0, "qstrs", "HEADER", .take = set_header,
      .help = "Take the qstrs from the header that the objects were compiled with." },
    { 'l', "libs", "PATH", .take = add_library,
      .help = "Take what is still undefined from this archive, or from the group of archives that "
              "this linker script names. It may be repeated." },
    { 'e', "externs", "SCRIPT", .take = set_script,
      .help = "Take the fixed addresses of symbols from this linker script." },
    { 'o', "output", "FILE", .take = set_output,
      .help = "Write FILE, in one step. The default is the first input, with .mpy or .config.h in "
              "place of its extension." },
    { 0, "source-name", "NAME", .take = set_source_name,
      .help = "What the module calls itself. The default is the last part of the output's path." },
    { 'v', "verbose", .take = say_more,
      .help = "Print the map of the module as well as its sizes. Given twice, print each relocation "
              "too." },
    { 0 },
};
/* clang-format on */

static const program_spec program = {
    .name = PROGRAM,
    .introduction = "usage: " PROGRAM " [OPTION]... OBJECT...\n"
                    "   or: " PROGRAM " --preprocess [OPTION]... SOURCE...\n"
                    "Link a MicroPython module that is written in C into a .mpy file.\n",
    .conclusion = "Exit status: 0 on success; 1 if a file cannot be read or written, or the\n"
                  "objects cannot be linked; 2 for a mistake in the options.\n",
    .options = options,
};

parse_result parse_request(int argc, char **argv, request *wanted)
{
    parsed_arguments parsed;
    parse_result result = parse_arguments(&program, argc, argv, wanted, &parsed);
    if (result != PARSE_GO_ON)
        return result;
    wanted->preprocesses = parsed.flags & FLAG_PREPROCESS;
    wanted->files = parsed.operands;
    wanted->file_count = parsed.operand_count;
    if (wanted->file_count == 0)
        return refuse_usage(PROGRAM, NULL, "no file was given");
    if (wanted->options.arch_flags != 0 && wanted->options.arch != MPY_ARCH_RV32IMC)
        return refuse_usage(PROGRAM, "--arch-flags", "only rv32imc has any");
    return PARSE_GO_ON;
}
