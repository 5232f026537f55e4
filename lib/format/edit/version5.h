/* Writing version 5, for MicroPython 1.12 to 1.18. format/read_version5.c reads it. */
#pragma once

#include "format/edit/sequence.h"

/* Appends the file for the editor's draft, which is verified bytecode. */
bool mpy__write_version5(mpy__editor *editor, uint8_t features, mpy__buffer *file);

/*
 * The instructions of `code`, with each call that has * or ** as version 5 has it. `update` is the
 * qstr of that name. `added_slots` receives how much the frame must grow. If it fails, the
 * sequence's items say so.
 */
mpy__sequence mpy__version5_calls(mpy__editor *editor, const mpy__raw_code *code, uint32_t update,
                                  uint32_t *added_slots);
