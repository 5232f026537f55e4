/* -X coverage: how often each line has run, in the format of lcov. */
#include "reports.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct line_record {
    uint64_t runs;
    bool has_code;
} line_record;

typedef struct covered_file {
    const char *path;
    line_record *lines; /* Indexed by their numbers. */
    size_t capacity;
} covered_file;

typedef struct spelling {
    const char *name;
    covered_file *file;
} spelling;

static mpy_status note_line(covered_file *file, size_t line, uint64_t runs)
{
    line_record *lines = array_reaching(file->lines, &file->capacity, line, sizeof *lines);
    if (!lines)
        return MPY_ERR_NOMEM;
    file->lines = lines;
    lines[line] = (line_record){ lines[line].runs + runs, true };
    return MPY_OK;
}

static mpy_status note_lines(covered_file *file, mpy_vm *vm, mpy_value lines)
{
    mpy_value iterator, item;
    mpy_status status = mpy_value_iter(vm, lines, &iterator, NULL);
    while (status == MPY_OK && (status = mpy_value_next(vm, iterator, &item, NULL)) == MPY_OK &&
           item != 0) {
        int64_t line;
        status = mpy_value_to_int(vm, item, &line, NULL);
        mpy_value_release(vm, item);
        if (status == MPY_OK)
            status = note_line(file, (size_t)line, 0);
    }
    mpy_value_release(vm, iterator);
    return status;
}

mpy_status coverage_add_module(coverage *self, mpy_vm *vm, const module_start *module)
{
    if (strpbrk(module->path, "\r\n")) /* The format has no way to write it. */
        return MPY_OK;
    covered_file *file = table_add(&self->files, module->path, sizeof *file);
    spelling *name = file ? table_add(&self->spellings, module->name, sizeof *name) : NULL;
    if (!name)
        return MPY_ERR_NOMEM;
    name->file = file;
    return note_lines(file, vm, module->lines);
}

mpy_status coverage_count_line(coverage *self, mpy_vm *vm, mpy_value frame)
{
    const char *file;
    uint32_t line;
    mpy_status status = mpy_frame_place(vm, frame, &file, NULL, &line, NULL);
    const spelling *name = status == MPY_OK ? table_find(&self->spellings, file) : NULL;
    return name ? note_line(name->file, line, 1) : status;
}

static bool format_file(const covered_file *file, file_contents *text)
{
    char entry[96];
    size_t found = 0, hit = 0;
    bool ok = append_string(text, "TN:\nSF:") && append_string(text, file->path);
    for (size_t line = 1; ok && line < file->capacity; line++) {
        if (!file->lines[line].has_code)
            continue;
        found++;
        hit += file->lines[line].runs != 0;
        (void)snprintf(entry, sizeof entry, "\nDA:%zu,%" PRIu64, line, file->lines[line].runs);
        ok = append_string(text, entry);
    }
    (void)snprintf(entry, sizeof entry, "\nLF:%zu\nLH:%zu\nend_of_record\n", found, hit);
    return ok && append_string(text, entry);
}

bool coverage_format(const coverage *self, file_contents *text)
{
    size_t position = 0;
    for (const covered_file *file; (file = table_next(&self->files, &position));)
        if (file->lines && !format_file(file, text))
            return false;
    return true;
}

void coverage_clear(coverage *self)
{
    size_t position = 0;
    for (covered_file *file; (file = table_next(&self->files, &position));)
        free(file->lines);
    table_clear(&self->files);
    table_clear(&self->spellings);
}
