/* mpydump shows, checks and changes .mpy files without running them. */
#pragma once

#include <libmpy/edit.h>

#include "../common/command_line.h"

#define PROGRAM "mpydump"

/* What the command line asks for. Its text points into argv. */
typedef struct request {
    char **inputs;
    size_t input_count;
    unsigned views; /* A bit for each mpy_view. */
    bool verify;
    bool merge;
    mpy_edit_options edit;
    uint32_t target; /* 0 for none. */
    const char *output;
    const char *extract_to; /* The directory for the files of an image. */
    bool has_many_files;    /* So each is shown under its name. */
    bool is_silent;         /* It is for a module in an image, whose JSON has been printed. */
} request;

/* Prints what --help or --version asks for, or what is wrong. It reorders `argv`. */
parse_result parse_command_line(int argc, char **argv, request *wanted);

bool asks_for_edits(const request *wanted);

/* False if standard output carries JSON or a module, and so must carry nothing else. */
bool stdout_is_for_people(const request *wanted);

/* Changes, shows, checks and writes a module, as far as that is wanted. */
bool process_module(const request *wanted, const char *path, const mpy_module *module);

/* Whether the file starts as a ROMFS image does. */
bool is_image(const file_contents *file);

/* Lists, checks and extracts an image, as far as that is wanted. */
bool process_image(const request *wanted, const char *path, const file_contents *file);
