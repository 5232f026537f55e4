/* The command line. Options may follow the inputs, and the last of a kind wins. */
#include "mpyc.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1024 };

/* Shares the options' flags with the MPY_COMPILE_ bits. */
enum {
    FLAG_QUIET = 1 << 30,
    FLAG_VERBOSE = 1 << 29,
    FLAG_ROMFS = 1 << 28,
    FLAG_NO_MPY = 1 << 27,
    FLAG_CHECK_IMPORTS = 1 << 26,
    COMPILE_FLAGS = FLAG_CHECK_IMPORTS - 1,
};

/* The text after `prefix`, or NULL if `text` does not start with it. */
static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* Takes C's spellings and Python's. */
static bool parse_number(const char *text, unsigned long most, uint32_t *number)
{
    int base = after(text, "0b") ? 2 : after(text, "0o") ? 8 : 0;
    const char *digits = base ? text + 2 : text;
    char *end;
    errno = 0;
    unsigned long value = strtoul(digits, &end, base);
    *number = (uint32_t)value;
    return isdigit((unsigned char)digits[0]) && *end == '\0' && errno == 0 && value <= most;
}

/* Each of these returns what is wrong with the value, or NULL. */

static mpy_arch host_arch(void)
{
#if defined(__x86_64__)
    return MPY_ARCH_X64;
#elif defined(__i386__)
    return MPY_ARCH_X86;
#else
    return MPY_ARCH_NONE;
#endif
}

static const char *set_arch(void *context, const char *name)
{
    settings *chosen = context;
    /* mpy-cross lists machine code for "debug", and otherwise ignores it. */
    if (strcmp(name, "debug") == 0) {
        chosen->compile.arch = MPY_ARCH_NONE;
        return NULL;
    }
    chosen->compile.arch = strcmp(name, "host") == 0 ? host_arch() : MPY_ARCH_NONE;
    for (mpy_arch arch = MPY_ARCH_X86; arch <= MPY_ARCH_RV64IMC; arch++)
        if (strcmp(name, mpy_arch_name(arch)) == 0)
            chosen->compile.arch = arch;
    return chosen->compile.arch ? NULL : "not an architecture that mpyc knows";
}

static const char *set_arch_flags(void *context, const char *text)
{
    settings *chosen = context;
    uint32_t *flags = &chosen->compile.arch_flags;
    if (parse_number(text, UINT32_MAX, flags))
        return NULL;
    for (*flags = 0;; text++) {
        const char *zba = after(text, "zba"), *zcmp = after(text, "zcmp");
        *flags |= zba ? MPY_ARCH_FLAG_ZBA : MPY_ARCH_FLAG_ZCMP;
        text = zba ? zba : zcmp;
        if (!text || *text != ',')
            return text && *text == '\0' ? NULL : "unrecognised arch flags";
    }
}

static const char *set_small_int_bits(void *context, const char *text)
{
    settings *chosen = context;
    uint32_t *bits = &chosen->compile.small_int_bits;
    return parse_number(text, 64, bits) && *bits != 0 ? NULL : "expected a number from 1 to 64";
}

static const char *set_thread_count(void *context, const char *text)
{
    settings *chosen = context;
    uint32_t count;
    if (!parse_number(text, MOST_THREADS, &count) || count == 0)
        return "expected a number from 1 to 1024";
    chosen->thread_count = count;
    return NULL;
}

static const char *set_target(void *context, const char *text)
{
    settings *chosen = context;
    if (!parse_number(text, UINT32_MAX, &chosen->target))
        return "expected the number that the board prints for sys.implementation._mpy";
    mpy_error *error;
    if (mpy_compile_options_set_target(&chosen->compile, chosen->target, &error) == MPY_OK)
        return NULL;
    print_problem(PROGRAM, NULL, mpy_error_message(error));
    mpy_error_free(error);
    return "cannot compile for this board";
}

static const char *check_heap_size(void *context, const char *text)
{
    (void)context;
    char *end;
    (void)strtoul(text, &end, 0);
    const char *unit = end + (*end == 'w' || *end == 'W');
    bool is_size = end != text && (*unit == '\0' || (strchr("kKmM", *unit) && unit[1] == '\0'));
    return is_size ? NULL : "expected a size such as 65536, 512K or 16M";
}

static const char *set_emit(void *context, const char *name)
{
    settings *chosen = context;
    return parse_code_kind(name, &chosen->compile.emit);
}

static const char *set_dialect(void *context, const char *name)
{
    settings *chosen = context;
    return parse_dialect(name, &chosen->compile.dialect);
}

static const char *drop_source_lines(void *context, const char *nothing)
{
    settings *chosen = context;
    (void)nothing;
    chosen->compile.flags |= MPY_COMPILE_NO_SOURCE_LINES;
    return NULL;
}

static const char *keep_source_lines(void *context, const char *nothing)
{
    settings *chosen = context;
    (void)nothing;
    chosen->compile.flags &= ~(uint32_t)MPY_COMPILE_NO_SOURCE_LINES;
    return NULL;
}

/* As in mpy-cross, one digit counts, or else the number of Os. */
static const char *set_level(void *context, const char *text)
{
    settings *chosen = context;
    bool has_digit = isdigit((unsigned char)text[0]);
    chosen->compile.opt_level =
        (uint32_t)(has_digit ? (size_t)text[0] - '0' : 1 + strspn(text, "O"));
    return NULL;
}

static const char *set_output(void *context, const char *path)
{
    settings *chosen = context;
    chosen->output = path;
    return *path ? NULL : "the path is empty";
}

static const char *set_source_name(void *context, const char *name)
{
    settings *chosen = context;
    chosen->compile.source_name = name;
    return NULL;
}

static const char *set_manifest(void *context, const char *path)
{
    settings *chosen = context;
    chosen->manifest = path;
    return *path ? NULL : "the path is empty";
}

static const char *add_definition(void *context, const char *text)
{
    settings *chosen = context;
    const char *equals = strchr(text, '=');
    if (!equals || equals == text || equals[1] == '\0')
        return "expected NAME=VALUE";
    if (chosen->definition_count == MOST_DEFINITIONS)
        return "there may be at most 32 of these";
    chosen->definitions[chosen->definition_count++] = text;
    return NULL;
}

static const char *set_array_name(void *context, const char *name)
{
    settings *chosen = context;
    size_t size = 0;
    while (isalnum((unsigned char)name[size]) || name[size] == '_')
        size++;
    chosen->array_name = name;
    bool is_identifier = size != 0 && name[size] == '\0' && !isdigit((unsigned char)name[0]);
    return is_identifier && size <= LONGEST_ARRAY_NAME ? NULL : "expected a C identifier";
}

static const char *set_module_list(void *context, const char *path)
{
    settings *chosen = context;
    chosen->module_list = path;
    return *path ? NULL : "the path is empty";
}

/* clang-format off */
static const option_spec options[] = {
    { 'o', NULL, "PATH", .take = set_output, .style = OPTION_SEPARATE,
      .help = "Write to PATH, or to standard output for -. In a batch PATH is a directory, which "
              "is created and mirrors the inputs. By default each output goes beside its source." },
    { 's', NULL, "NAME", .take = set_source_name, .style = OPTION_SEPARATE,
      .help = "Store NAME for tracebacks, and not the path as given. In a batch it is a prefix for "
              "each file's relative name, and may be empty." },
    { 'O', NULL, "LEVEL", .take = set_level, .style = OPTION_OPTIONAL,
      .help = "Optimise: 1 drops assertions, 2 also docstrings, and 3 also line numbers." },
    { 'X', "emit", "KIND", .take = set_emit, .style = OPTION_KEYWORD,
      .help = "Compile what has no decorator to bytecode (the default), native or viper code." },
    { 'X', "no-source-lines", .take = drop_source_lines, .style = OPTION_KEYWORD,
      .help = "Drop line numbers." },
    { 'X', "source-lines", .take = keep_source_lines, .style = OPTION_KEYWORD,
      .help = "Keep line numbers, which is the default." },
    { 0, "strict", .flags = MPY_COMPILE_STRICT,
      .help = "Refuse the valid Python that mpy-cross refuses." },
    { 'g', "debug-info", .flags = MPY_COMPILE_DEBUG_INFO,
      .help = "Add the names of locals to a file for a board, which ignores them." },

    { 0, "for-libmpy", .flags = MPY_COMPILE_FOR_LIBMPY,
      .help = "Make the module that libmpy compiles for itself. It behaves exactly as its source "
              "does, and no board loads it." },
    { 0, "dialect", "NAME", .take = set_dialect,
      .help = "Compile for VMs of the dialect micropython (the default) or python, which implies "
              "--for-libmpy." },
    { 0, "no-docstrings", .flags = MPY_COMPILE_NO_DOCSTRINGS,
      .help = "Leave docstrings out of a module for libmpy." },
    { 0, "no-annotations", .flags = MPY_COMPILE_NO_ANNOTATIONS,
      .help = "Leave annotations out of a module for libmpy." },

    { 0, "target", "NUMBER", .take = set_target,
      .help = "Compile for the board whose sys.implementation._mpy is NUMBER, back to "
              "MicroPython 1.12. A file that it would not load is an error. An input that is a "
              ".mpy file is converted." },
    { 'm', "arch", "ARCH", .take = set_arch, .style = OPTION_JOINED,
      .help = "Make machine code for x86, x64, armv6, armv6m, armv7m, armv7em, armv7emsp, "
              "armv7emdp, xtensa, xtensawin, rv32imc or host. rv64imc and debug are accepted for "
              "sources that have no such code." },
    { 'm', "arch-flags", "FLAGS", .take = set_arch_flags, .style = OPTION_JOINED,
      .help = "Use extensions of rv32imc: a number, or a list such as zba,zcmp." },
    { 'm', "small-int-bits", "N", .take = set_small_int_bits, .style = OPTION_JOINED,
      .help = "Set the width of the target's small integers, from 1 to 64. The default is 31 for a "
              "board and 63 for libmpy." },

    { 0, "romfs", .flags = FLAG_ROMFS,
      .help = "Write one ROMFS image to the path of -o. It has every file of the inputs, with the "
              "sources compiled." },
    { 0, "c-array", "NAME", .take = set_array_name,
      .help = "Write that image as C source, which defines the array NAME and its size." },
    { 0, "no-mpy", .flags = FLAG_NO_MPY, .help = "Put sources into the image as they are." },
    { 0, "manifest", "FILE", .take = set_manifest,
      .help = "Also take the modules that the manifest FILE lists. It runs in a sandbox." },
    { 'D', "define", "NAME=VALUE", .take = add_definition,
      .help = "Give a variable of the manifest's paths its VALUE. require() needs MPY_LIB_DIR, the "
              "directory of micropython-lib." },
    { 0, "check-imports", .flags = FLAG_CHECK_IMPORTS,
      .help = "Fail for an import that neither the inputs nor the target provide. Without -o, "
              "nothing is written." },
    { 0, "board-modules", "FILE", .take = set_module_list,
      .help = "Check imports, for the board that printed FILE when asked for help('modules')." },

    { 'j', "jobs", "N", .take = set_thread_count,
      .help = "Compile N files at once. The default is one on each processor." },
    { 'q', "quiet", .flags = FLAG_QUIET, .help = "Print no summary of a batch." },
    { 'v', .flags = FLAG_VERBOSE,
      .help = "Name each file that a batch writes. It leaves alone those that would not change." },
    { 'X', "heapsize", "N", .take = check_heap_size, .style = OPTION_KEYWORD,
      .help = "Do nothing, but accept this option of mpy-cross." },
    { 0 },
};
/* clang-format on */

static const program_spec program = {
    .name = PROGRAM,
    .introduction =
        "usage: mpyc [OPTION]... FILE|DIRECTORY...\n"
        "       mpyc [OPTION]... --manifest=FILE -o PATH\n"
        "Compile Python source to .mpy files, byte for byte as mpy-cross 1.29 does.\n"
        "FILE may be - for standard input. A DIRECTORY stands for every .py file under\n"
        "it. Several inputs, or a directory, make a batch.\n",
    .conclusion = "Example: mpyc -O2 -o build src\n"
                  "The exit status is 0 if every file compiled, and otherwise 1.\n",
    /* Tools find the version of the format by the words that mpy-cross ends with. */
    .version_note = "; mpy-cross emitting mpy v6.3",
    .options = options,
};

/* Compiling nothing shows whether the options go together. */
static parse_result check_combination(settings chosen)
{
    mpy_module *module;
    mpy_error *error;
    chosen.compile.source_name = NULL;
    parse_result result = PARSE_GO_ON;
    if (compile_for_target(&chosen, &(file_contents){ 0 }, &module, &error) != MPY_OK)
        result = refuse_usage(PROGRAM, NULL, mpy_error_message(error));
    mpy_module_free(module);
    mpy_error_free(error);
    return result;
}

static void take_arguments(settings *chosen, const parsed_arguments *parsed)
{
    chosen->inputs = parsed->operands;
    chosen->input_count = parsed->operand_count;
    chosen->makes_image = parsed->flags & FLAG_ROMFS || chosen->array_name;
    chosen->keeps_sources = parsed->flags & FLAG_NO_MPY;
    chosen->checks_imports = parsed->flags & FLAG_CHECK_IMPORTS || chosen->module_list;
    chosen->is_quiet =
        parsed->flags & FLAG_QUIET || (chosen->output && strcmp(chosen->output, "-") == 0);
    chosen->is_verbose = parsed->flags & FLAG_VERBOSE;
    chosen->compile.flags |= parsed->flags & COMPILE_FLAGS;
    if (chosen->compile.arch == MPY_ARCH_NONE)
        chosen->compile.arch_flags = 0;
}

static const char *mistake_in(const settings *chosen)
{
    if (chosen->input_count == 0 && !chosen->manifest)
        return "no input file";
    if (chosen->makes_image && !chosen->output)
        return "an image needs -o";
    if (chosen->manifest && !chosen->output && !chosen->checks_imports)
        return "--manifest needs -o";
    if (chosen->keeps_sources && !chosen->makes_image)
        return "--no-mpy needs --romfs";
    if (chosen->definition_count != 0 && !chosen->manifest)
        return "-D needs --manifest";
    if (chosen->checks_imports && chosen->input_count == 1 && strcmp(chosen->inputs[0], "-") == 0)
        return "the imports of standard input cannot be checked";
    return NULL;
}

parse_result parse_command_line(int argc, char **argv, settings *chosen)
{
    *chosen = (settings){ .compile.size = sizeof chosen->compile };
    parsed_arguments parsed;
    parse_result result = parse_arguments(&program, argc, argv, chosen, &parsed);
    if (result != PARSE_GO_ON)
        return result;
    take_arguments(chosen, &parsed);
    const char *mistake = mistake_in(chosen);
    return mistake ? refuse_usage(PROGRAM, NULL, mistake) : check_combination(*chosen);
}
