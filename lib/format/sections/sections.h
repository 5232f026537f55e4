/*
 * The sections that follow the last byte of a version 6 module, and hold what it has no room for.
 * doc/format.md gives their layout.
 */
#pragma once

#include "format/reader.h"

#define MPY__SECTIONS_MAGIC MPY__TEXT("\x89LMS")

/* A module for libmpy cannot run without a section whose tag is odd. */
typedef enum mpy__section_tag {
    MPY__END_OF_SECTIONS = 0,
    MPY__MODULE_SECTION = 1,
    MPY__NAMES_SECTION = 3,
    MPY__SCOPES_SECTION = 5,
    MPY__DOCSTRINGS_SECTION = 6,
} mpy__section_tag;

/* Each section has a version of its own. So far they all have this one. */
enum { MPY__SECTION_VERSION = 1 };

/* Reads the sections, if what is left of the file starts with them. */
bool mpy__read_sections(mpy__reader *reader);

/* Appends the sections of a module that has details. */
void mpy__write_sections(const mpy_module *module, mpy__buffer *file);

/* The rule that the details of `code`, which it must have, break. Or NULL. */
const char *mpy__details_fault(const mpy_module *module, const mpy__raw_code *code);
