/* The command line. Options may follow the inputs, and the last of a kind wins. */
#include "mpyc.h"

#include <libmpy/inspect.h>

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1024 };

static const char help[] =
    "usage: mpyc [OPTION]... FILE|DIRECTORY...\n"
    "Compile Python source to .mpy files for MicroPython, byte for byte as mpy-cross 1.29 does.\n"
    "FILE may be - for standard input. A DIRECTORY stands for every .py file under it.\n"
    "\n"
    "Output:\n"
    "  -o PATH              write to PATH, or to standard output for -; with several inputs or a\n"
    "                       directory, PATH is a directory (default: beside each source)\n"
    "  -s NAME              the source name for tracebacks; with several inputs or a directory,\n"
    "                       a prefix for each file's relative name (default: the path as given)\n"
    "  -O[LEVEL]            1 drops assertions, 2 also docstrings, 3 also line numbers\n"
    "  -X no-source-lines   drop line numbers (-X source-lines keeps them)\n"
    "  --for-libmpy         make the module that libmpy compiles for itself\n"
    "  --dialect=NAME       micropython, or python, which implies --for-libmpy\n"
    "  --no-docstrings      leave docstrings out of a module for libmpy\n"
    "  --no-annotations     leave annotations out of a module for libmpy\n"
    "  -g, --debug-info     add the names of locals to a file for a board, which ignores them\n"
    "  --strict             refuse the valid Python that mpy-cross refuses\n"
    "\n"
    "Target:\n"
    "  --target=NUMBER      set the architecture from a board's sys.implementation._mpy\n"
    "  -march=ARCH          for native code: x86, x64, armv6, armv6m, armv7m, armv7em, armv7emsp,\n"
    "                       armv7emdp, xtensa, xtensawin, rv32imc, rv64imc or host\n"
    "  -march-flags=FLAGS   for rv32imc: a number, or a list such as zba,zcmp\n"
    "  -msmall-int-bits=N   the width of the target's small integers (default: 31)\n"
    "  -X emit=KIND         bytecode, native or viper, for code without a decorator\n"
    "\n"
    "Other:\n"
    "  -j N, --jobs=N       compile N files at once (default: one on each processor)\n"
    "  -q, --quiet          print no summary\n"
    "  -v, -X heapsize=N    accepted for mpy-cross's sake, and ignored\n"
    "  --version            print the version\n"
    "  -h, --help           print this help\n"
    "\n"
    "Example: mpyc -O2 -o build src\n"
    "The exit status is 0 if every file compiled, and otherwise 1.\n";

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

static const char *set_arch(settings *chosen, const char *name)
{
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

static const char *set_arch_flags(settings *chosen, const char *text)
{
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

static const char *set_small_int_bits(settings *chosen, const char *text)
{
    uint32_t *bits = &chosen->compile.small_int_bits;
    return parse_number(text, 64, bits) && *bits != 0 ? NULL : "expected a number from 1 to 64";
}

static const char *set_thread_count(settings *chosen, const char *text)
{
    uint32_t count;
    if (!parse_number(text, MOST_THREADS, &count) || count == 0)
        return "expected a number from 1 to 1024";
    chosen->thread_count = count;
    return NULL;
}

static const char *set_target(settings *chosen, const char *text)
{
    uint32_t number;
    if (!parse_number(text, UINT32_MAX, &number))
        return "expected the number that the board prints for sys.implementation._mpy";
    mpy_error *error;
    if (mpy_compile_options_set_target(&chosen->compile, number, &error) == MPY_OK)
        return NULL;
    print_problem(PROGRAM, NULL, mpy_error_message(error));
    mpy_error_free(error);
    return "cannot compile for this board";
}

static bool is_heap_size(const char *text)
{
    char *end;
    (void)strtoul(text, &end, 0);
    const char *unit = end + (*end == 'w' || *end == 'W');
    return end != text && (*unit == '\0' || (strchr("kKmM", *unit) && unit[1] == '\0'));
}

static const char *set_extra(settings *chosen, const char *text)
{
    mpy_compile_options *options = &chosen->compile;
    if (strcmp(text, "emit=bytecode") == 0)
        options->emit = MPY_CODE_BYTECODE;
    else if (strcmp(text, "emit=native") == 0)
        options->emit = MPY_CODE_NATIVE;
    else if (strcmp(text, "emit=viper") == 0)
        options->emit = MPY_CODE_VIPER;
    else if (strcmp(text, "source-lines") == 0)
        options->flags &= ~(uint32_t)MPY_COMPILE_NO_SOURCE_LINES;
    else if (strcmp(text, "no-source-lines") == 0)
        options->flags |= MPY_COMPILE_NO_SOURCE_LINES;
    else if (!after(text, "heapsize=") || !is_heap_size(after(text, "heapsize=")))
        return "expected emit=KIND, source-lines, no-source-lines or heapsize=N";
    return NULL;
}

/* As in mpy-cross, one digit counts, or else the number of Os. */
static const char *set_level(settings *chosen, const char *text)
{
    bool has_digit = isdigit((unsigned char)text[0]);
    chosen->compile.opt_level =
        (uint32_t)(has_digit ? (size_t)text[0] - '0' : 1 + strspn(text, "O"));
    return NULL;
}

static const char *set_output(settings *chosen, const char *path)
{
    chosen->output = path;
    return *path ? NULL : "the path is empty";
}

static const char *set_source_name(settings *chosen, const char *name)
{
    chosen->compile.source_name = name;
    return NULL;
}

/* A name is followed by its value, in the same argument or, if `is_separate`, in the next. */
static const struct {
    const char *name;
    bool is_separate;
    const char *(*set)(settings *chosen, const char *value);
} valued_options[] = {
    { "-o", true, set_output },
    { "-s", true, set_source_name },
    { "-X", true, set_extra },
    { "-j", true, set_thread_count },
    { "--target", true, set_target },
    { "-j", false, set_thread_count },
    { "--jobs=", false, set_thread_count },
    { "--target=", false, set_target },
    { "-O", false, set_level },
    { "-march=", false, set_arch },
    { "-march-flags=", false, set_arch_flags },
    { "-msmall-int-bits=", false, set_small_int_bits },
};

static parse_result refuse(const char *subject, const char *problem)
{
    print_problem(PROGRAM, subject, problem);
    fputs("Try 'mpyc --help'.\n", stderr);
    return PARSE_FAILED;
}

/* Moves `*arguments` past a separate value. */
static parse_result parse_valued_option(char ***arguments, settings *chosen)
{
    const char *option = **arguments;
    for (size_t i = 0; i < sizeof valued_options / sizeof *valued_options; i++) {
        const char *value = after(option, valued_options[i].name);
        if (!value || (valued_options[i].is_separate && *value != '\0'))
            continue;
        if (valued_options[i].is_separate)
            value = *++*arguments;
        const char *problem = value ? valued_options[i].set(chosen, value) : "needs a value";
        return problem ? refuse(option, problem) : PARSE_GO_ON;
    }
    return refuse(option, "unknown option");
}

static parse_result parse_option(char ***arguments, settings *chosen)
{
    const char *option = **arguments;
    if (strcmp(option, "-h") == 0 || strcmp(option, "--help") == 0) {
        fputs(help, stdout);
        return PARSE_DONE;
    }
    if (strcmp(option, "--version") == 0) {
        /* Tools find the version of the format by the words that mpy-cross ends with. */
        printf("mpyc (libmpy) %s; mpy-cross emitting mpy v6.3\n", mpy_version());
        return PARSE_DONE;
    }
    if (strcmp(option, "--strict") == 0)
        chosen->compile.flags |= MPY_COMPILE_STRICT;
    else if (strcmp(option, "--for-libmpy") == 0)
        chosen->compile.flags |= MPY_COMPILE_FOR_LIBMPY;
    else if (strcmp(option, "--no-docstrings") == 0)
        chosen->compile.flags |= MPY_COMPILE_NO_DOCSTRINGS;
    else if (strcmp(option, "--no-annotations") == 0)
        chosen->compile.flags |= MPY_COMPILE_NO_ANNOTATIONS;
    else if (strcmp(option, "-g") == 0 || strcmp(option, "--debug-info") == 0)
        chosen->compile.flags |= MPY_COMPILE_DEBUG_INFO;
    else if (strcmp(option, "--dialect=micropython") == 0)
        chosen->compile.dialect = MPY_DIALECT_MICROPYTHON;
    else if (strcmp(option, "--dialect=python") == 0)
        chosen->compile.dialect = MPY_DIALECT_PYTHON;
    else if (strcmp(option, "-q") == 0 || strcmp(option, "--quiet") == 0)
        chosen->is_quiet = true;
    else if (strcmp(option, "-v") != 0)
        return parse_valued_option(arguments, chosen);
    return PARSE_GO_ON;
}

/* Compiling nothing shows whether the options go together. */
static parse_result check_combination(const settings *chosen)
{
    mpy_module *module;
    mpy_error *error;
    mpy_compile_options options = chosen->compile;
    options.source_name = NULL;
    mpy_status status = mpy_compile("", 0, &options, &module, &error);
    parse_result result = status == MPY_OK ? PARSE_GO_ON : refuse(NULL, mpy_error_message(error));
    mpy_module_free(module);
    mpy_error_free(error);
    return result;
}

parse_result parse_command_line(int argc, char **argv, settings *chosen)
{
    *chosen = (settings){ .compile.size = sizeof chosen->compile, .inputs = argv };
    bool takes_options = true;
    for (char **next = argv + 1; next < argv + argc; next++) {
        parse_result result = PARSE_GO_ON;
        if (!takes_options || (*next)[0] != '-' || (*next)[1] == '\0')
            chosen->inputs[chosen->input_count++] = *next;
        else if (strcmp(*next, "--") == 0)
            takes_options = false;
        else
            result = parse_option(&next, chosen);
        if (result != PARSE_GO_ON)
            return result;
    }
    if (chosen->compile.arch == MPY_ARCH_NONE)
        chosen->compile.arch_flags = 0;
    return chosen->input_count == 0 ? refuse(NULL, "no input file") : check_combination(chosen);
}
