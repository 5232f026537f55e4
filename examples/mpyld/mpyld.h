/* What the parts of mpyld share. */
#pragma once

#include "../common/command_line.h"

#include <libmpy/link.h>

#define PROGRAM "mpyld"

typedef struct request {
    mpy_link_options options;
    bool preprocesses;
    unsigned verbosity;
    const char *output; /* These three are NULL if they were not given. */
    const char *header;
    const char *script;
    const char **libraries; /* With room for as many as there are arguments. */
    size_t library_count;
    char **files;
    size_t file_count;
} request;

/* options.c */
parse_result parse_request(int argc, char **argv, request *wanted);

/* inputs.c. These print what went wrong and return false. */

bool read_input(const char *path, file_contents *contents);
bool add_inputs(const request *wanted, mpy_linker *linker);
