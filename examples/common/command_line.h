/*
 * Command lines, parsed by getopt_long() from a table of options.
 *
 * The table is the one description of each option: --help prints it, and tools/options copies that
 * into the man page and the manual.
 */
#pragma once

#include "support.h"

#include <libmpy/module.h>

typedef enum option_style {
    OPTION_USUAL,    /* -j N, -jN, --jobs=N or --jobs N */
    OPTION_SEPARATE, /* -s NAME alone, so that "-strict" is an error and not a name */
    OPTION_OPTIONAL, /* -O or -O2 */
    OPTION_LAST,     /* -c COMMAND, after which everything is an operand */
    OPTION_KEYWORD,  /* -X name or -X name=VALUE: several options share the letter */
    OPTION_JOINED,   /* -mname=VALUE: the same, but written as one word */
} option_style;

/* Records an option in `settings`. Returns what is wrong with `value`, or NULL. */
typedef const char *option_handler(void *settings, const char *value);

typedef struct option_spec {
    char letter;       /* Or 0. */
    const char *name;  /* The long name or the keyword, or NULL. */
    const char *value; /* What --help calls the value, or NULL if there is none. */
    const char *help;
    option_handler *take; /* If NULL, the option sets `flags`. */
    uint32_t flags;
    option_style style;
} option_spec;

typedef struct program_spec {
    const char *name;
    const char *introduction; /* What --help prints before the options, and after them. */
    const char *conclusion;
    const char *version_note;   /* What --version prints after the number. */
    const option_spec *options; /* Ends in one with no help. --help and --version are implied. */
    bool options_come_first;    /* The first operand ends them. */
} program_spec;

typedef struct parsed_arguments {
    uint32_t flags;  /* Those of all the options that were given. */
    char **operands; /* Within argv, and ending in NULL. */
    size_t operand_count;
} parsed_arguments;

typedef enum parse_result { PARSE_GO_ON, PARSE_DONE, PARSE_FAILED } parse_result;

/* Prints what --help or --version asks for, or what is wrong. It reorders `argv`. */
parse_result parse_arguments(const program_spec *program, int argc, char **argv, void *settings,
                             parsed_arguments *parsed);

/* Reports a mistake in the command line. `subject` may be NULL. Returns PARSE_FAILED. */
parse_result refuse_usage(const char *program, const char *subject, const char *problem);

/* Values that more than one program takes. Each returns what is wrong with `name`, or NULL. */
const char *parse_dialect(const char *name, mpy_dialect *dialect);
const char *parse_code_kind(const char *name, mpy_code_kind *kind);
