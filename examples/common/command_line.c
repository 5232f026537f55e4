/* Drives getopt_long() from a table of options, and prints that table as --help. */
#include "command_line.h"

#include <assert.h>
#include <getopt.h>
#include <string.h>

enum { MOST_OPTIONS = 64, SPELLING_SIZE = 64, HELP_COLUMN = 24, HELP_WIDTH = 80 };

/* What getopt_long() returns for an operand, and for the long name of the first option. */
enum { CODE_OPERAND = 1, CODE_FIRST_LONG = 256 };

static const option_spec help_option = { 'h', "help", .help = "Print the options." };
static const option_spec version_option = { 0, "version", .help = "Print the version." };

typedef struct parser {
    const program_spec *program;
    void *settings;
    parsed_arguments *parsed;
    const option_spec *options[MOST_OPTIONS];
    size_t count;
    char letters[3 * MOST_OPTIONS + 3];
    struct option long_names[MOST_OPTIONS + 1];
    bool options_have_ended;
} parser;

static bool is_keyword(const option_spec *option)
{
    return option->style == OPTION_KEYWORD || option->style == OPTION_JOINED;
}

/* --help */

static void spell_keyword(const option_spec *option, char text[SPELLING_SIZE])
{
    (void)snprintf(text, SPELLING_SIZE, "%s%s%s", option->name, option->value ? "=" : "",
                   option->value ? option->value : "");
}

/* Returns its width. */
static int print_spelling(const option_spec *option)
{
    int width = option->letter ? printf("-%c", option->letter) : 0;
    if (option->letter && option->value && !is_keyword(option))
        width += printf(option->style == OPTION_OPTIONAL ? "[%s]" : " %s", option->value);
    if (!option->name)
        return width;
    char keyword[SPELLING_SIZE];
    spell_keyword(option, keyword);
    if (is_keyword(option))
        return width + printf("%s%s", option->style == OPTION_KEYWORD ? " " : "", keyword);
    return width + printf("%s--%s", option->letter ? ", " : "", keyword);
}

static void print_option(const option_spec *option)
{
    int column = printf("  ");
    column += print_spelling(option);
    column += printf("%*s", column < HELP_COLUMN ? HELP_COLUMN - 1 - column : 1, "");
    for (const char *word = option->help; *word; word += strspn(word, " ")) {
        int size = (int)strcspn(word, " ");
        if (column + 1 + size > HELP_WIDTH)
            column = printf("\n%*s", HELP_COLUMN - 1, "") - 1;
        column += printf(" %.*s", size, word);
        word += size;
    }
    printf("\n");
}

static void print_help(const parser *self)
{
    printf("%s\n", self->program->introduction);
    for (size_t i = 0; i < self->count; i++)
        print_option(self->options[i]);
    printf("\n%s", self->program->conclusion);
}

/* The tables of getopt_long() */

static void add_option(parser *self, const option_spec *option)
{
    assert(self->count < MOST_OPTIONS);
    if (option->letter && !strchr(self->letters, option->letter)) {
        const char *colons = option->value || is_keyword(option) ? ":" : "";
        sprintf(self->letters + strlen(self->letters), "%c%s", option->letter,
                option->style == OPTION_OPTIONAL ? "::" : colons);
    }
    struct option *free_entry = self->long_names;
    while (free_entry->name)
        free_entry++;
    if (option->name && !is_keyword(option))
        *free_entry = (struct option){ .name = option->name,
                                       .has_arg = option->value ? required_argument : no_argument,
                                       .val = CODE_FIRST_LONG + (int)self->count };
    self->options[self->count++] = option;
}

static void add_options(parser *self)
{
    /* Operands come back in order whatever the environment says, and we word the errors. */
    strcpy(self->letters, "-:");
    for (const option_spec *option = self->program->options; option->help; option++)
        add_option(self, option);
    add_option(self, &help_option);
    add_option(self, &version_option);
}

/* Mistakes */

parse_result refuse_usage(const char *program, const char *subject, const char *problem)
{
    print_problem(program, subject, problem);
    (void)fprintf(stderr, "Try '%s --help'.\n", program);
    return PARSE_FAILED;
}

static parse_result refuse_keyword(const parser *self, int letter, const char *word)
{
    char problem[MOST_OPTIONS * (SPELLING_SIZE + 2)] = "expected";
    const char *separator = " ";
    for (size_t i = 0; i < self->count; i++) {
        if (self->options[i]->letter != letter)
            continue;
        char keyword[SPELLING_SIZE];
        spell_keyword(self->options[i], keyword);
        sprintf(problem + strlen(problem), "%s%s", separator, keyword);
        separator = ", ";
    }
    return refuse_usage(self->program->name, word, problem);
}

/* `code` is how getopt_long() complained of `word`. */
static parse_result refuse_option(const parser *self, int code, const char *word)
{
    char letter[] = { '-', (char)optopt, '\0' };
    bool is_long = strncmp(word, "--", 2) == 0;
    const char *problem = code == ':'                 ? "this option needs a value"
                          : optopt >= CODE_FIRST_LONG ? "this option takes no value"
                                                      : "unknown option";
    return refuse_usage(self->program->name, is_long ? word : letter, problem);
}

/* Parsing */

/* Moves `*value` past the keyword, if it is that of `option`. */
static bool take_keyword(const option_spec *option, const char **value)
{
    size_t size = strlen(option->name);
    if (strncmp(*value, option->name, size) != 0 || (*value)[size] != (option->value ? '=' : '\0'))
        return false;
    *value += size + (option->value != NULL);
    return true;
}

/* NULL for an unknown keyword. */
static const option_spec *find_option(const parser *self, int code, const char **value)
{
    if (code >= CODE_FIRST_LONG)
        return self->options[code - CODE_FIRST_LONG];
    for (size_t i = 0; i < self->count; i++) {
        const option_spec *option = self->options[i];
        if (option->letter == code && (!is_keyword(option) || take_keyword(option, value)))
            return option;
    }
    return NULL;
}

static parse_result print_information(const parser *self, const option_spec *option)
{
    const char *note = self->program->version_note;
    if (option == &help_option)
        print_help(self);
    else
        printf("%s (libmpy) %s%s\n", self->program->name, mpy_version(), note ? note : "");
    return PARSE_DONE;
}

/* The option is in `word`. Its value, if it has one, ends `last_word`, which may be the same. */
static parse_result take_option(parser *self, int code, const char *word, const char *last_word)
{
    const char *value = optarg ? optarg : "";
    const option_spec *option = find_option(self, code, &value);
    if (!option)
        return refuse_keyword(self, code, last_word);
    if (option == &help_option || option == &version_option)
        return print_information(self, option);
    if (option->style == OPTION_SEPARATE && word == last_word)
        return refuse_usage(self->program->name, word, "unknown option");
    self->parsed->flags |= option->flags;
    self->options_have_ended = option->style == OPTION_LAST;
    const char *problem = option->take ? option->take(self->settings, value) : NULL;
    if (problem)
        return refuse_usage(self->program->name, is_keyword(option) ? last_word : word, problem);
    return PARSE_GO_ON;
}

static void add_operand(parsed_arguments *parsed, char *operand)
{
    parsed->operands[parsed->operand_count++] = operand;
}

parse_result parse_arguments(const program_spec *program, int argc, char **argv, void *settings,
                             parsed_arguments *parsed)
{
    /* Operands are gathered at the start of argv, over the words that have been read. */
    *parsed = (parsed_arguments){ .operands = argv };
    parser self = { .program = program, .settings = settings, .parsed = parsed };
    add_options(&self);
    parse_result result = PARSE_GO_ON;
    while (result == PARSE_GO_ON && !self.options_have_ended && optind < argc) {
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, self.letters, self.long_names, NULL);
        if (code == CODE_OPERAND)
            add_operand(parsed, optarg);
        if (code == CODE_OPERAND || code == -1)
            self.options_have_ended = code == -1 || program->options_come_first;
        else if (code == '?' || code == ':')
            result = refuse_option(&self, code, word);
        else
            result = take_option(&self, code, word, argv[optind - 1]);
    }
    for (int i = optind; i < argc; i++)
        add_operand(parsed, argv[i]);
    parsed->operands[parsed->operand_count] = NULL;
    return result;
}

/* Shared values */

const char *parse_dialect(const char *name, mpy_dialect *dialect)
{
    if (strcmp(name, "micropython") == 0)
        *dialect = MPY_DIALECT_MICROPYTHON;
    else if (strcmp(name, "python") == 0)
        *dialect = MPY_DIALECT_PYTHON;
    else
        return "expected micropython or python";
    return NULL;
}

const char *parse_code_kind(const char *name, mpy_code_kind *kind)
{
    if (strcmp(name, "bytecode") == 0)
        *kind = MPY_CODE_BYTECODE;
    else if (strcmp(name, "native") == 0)
        *kind = MPY_CODE_NATIVE;
    else if (strcmp(name, "viper") == 0)
        *kind = MPY_CODE_VIPER;
    else
        return "expected bytecode, native or viper";
    return NULL;
}
