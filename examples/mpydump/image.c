/* What is done with a ROMFS image: it is listed, its modules are looked at, and it is extracted. */
#include "mpydump.h"

#include "../common/paths.h"

#include <libmpy/image.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { SUMMARY = 1U << MPY_VIEW_SUMMARY, JSON = 1U << MPY_VIEW_JSON };

typedef struct image_visit {
    const request *wanted;
    const char *path;
    const file_contents *file;
    size_t entry_count;
    bool has_failed;
} image_visit;

bool is_image(const file_contents *file)
{
    return mpy_image_check(file->bytes, file->size, NULL) != MPY_ERR_INCOMPATIBLE;
}

/* The image has been checked, so only `visit` can fail, and it says why itself. */
static bool visit_all(image_visit visit, mpy_image_entry_fn each)
{
    return mpy_image_each_entry(visit.file->bytes, visit.file->size, each, &visit, NULL) ==
               MPY_OK &&
           !visit.has_failed;
}

static mpy_status fail_on(const char *path, const char *problem)
{
    print_problem(PROGRAM, path, problem);
    return MPY_ERR_IO;
}

/* Listing */

static mpy_status list_entry(void *visit, const mpy_image_entry *entry)
{
    (void)visit;
    if (entry->kind == MPY_IMAGE_DIRECTORY)
        printf("%10s  ", "");
    else
        printf("%10zu  ", entry->size);
    print_escaped(stdout, entry->path);
    printf(entry->kind == MPY_IMAGE_DIRECTORY ? "/\n" : "\n");
    return MPY_OK;
}

static void list(image_visit visit)
{
    if (visit.wanted->has_many_files) {
        printf("==> ");
        print_escaped(stdout, visit.path);
        printf(" <==\n");
    }
    visit_all(visit, list_entry);
}

/* `text` is UTF-8. Every control character is escaped, as the other views do. */
static void print_json_string(const char *text)
{
    putchar('"');
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        bool is_c1_control = next[0] == 0xC2 && next[1] < 0xA0;
        next += is_c1_control;
        if (is_c1_control || *next < ' ' || *next == 0x7F || *next == '"' || *next == '\\')
            printf("\\u%04x", *next);
        else
            putchar(*next);
    }
    putchar('"');
}

static mpy_status list_entry_as_json(void *userdata, const mpy_image_entry *entry)
{
    image_visit *visit = userdata;
    printf("%s{\"path\":", visit->entry_count++ == 0 ? "" : ",");
    print_json_string(entry->path);
    printf(",\"kind\":\"%s\",\"size\":%zu}",
           entry->kind == MPY_IMAGE_DIRECTORY ? "directory" : "file", entry->size);
    return MPY_OK;
}

static void list_as_json(image_visit visit)
{
    printf("{\"format\":\"romfs\",\"entries\":[");
    visit_all(visit, list_entry_as_json);
    printf("]}\n");
}

/* Modules */

/* Each goes by the path that it would have if the image were a directory. */
static mpy_status process_entry(void *userdata, const mpy_image_entry *entry)
{
    image_visit *visit = userdata;
    if (entry->kind != MPY_IMAGE_FILE || !has_suffix(entry->path, ".mpy"))
        return MPY_OK;
    char *path = join_path(visit->path, entry->path);
    if (!path)
        return fail_on(NULL, strerror(errno));
    mpy_module *module;
    mpy_error *error;
    mpy_module_read(entry->contents, entry->size, NULL, &module, &error);
    visit->has_failed |=
        !check_error(PROGRAM, path, error) || !process_module(visit->wanted, path, module);
    mpy_module_free(module);
    free(path);
    return MPY_OK;
}

static bool process_modules(image_visit visit)
{
    request for_each = *visit.wanted;
    bool is_for_people = stdout_is_for_people(&for_each);
    for_each.views &= ~(unsigned)(SUMMARY | JSON);
    for_each.has_many_files = true;
    for_each.is_silent = !is_for_people;
    if (for_each.views == 0 && !for_each.verify && for_each.target == 0)
        return true;
    visit.wanted = &for_each;
    bool ok = visit_all(visit, process_entry);
    if (ok && for_each.verify && is_for_people) {
        print_escaped(stdout, visit.path);
        printf(": the image is valid\n");
    }
    return ok;
}

/* Extracting */

/*
 * Each directory is visited before what it holds, and is made or found to be no link. So, as the
 * path leads down and the file must be new, nothing is written elsewhere and nothing is lost.
 */
static mpy_status extract_entry(void *userdata, const mpy_image_entry *entry)
{
    const image_visit *visit = userdata;
    if (!is_downward_path(entry->path))
        return fail_on(entry->path, "this system cannot have a file of that name");
    char *path = join_path(visit->wanted->extract_to, entry->path);
    bool done = path && (entry->kind == MPY_IMAGE_DIRECTORY
                             ? make_directory(path)
                             : create_file(path, entry->contents, entry->size));
    mpy_status status = done ? MPY_OK : fail_on(path, strerror(errno));
    free(path);
    return status;
}

static bool extract(image_visit visit)
{
    const char *directory = visit.wanted->extract_to;
    if (status_of(directory).kind != PATH_DIRECTORY && !make_directory(directory)) {
        print_problem(PROGRAM, directory, strerror(errno));
        return false;
    }
    return visit_all(visit, extract_entry);
}

bool process_image(const request *wanted, const char *path, const file_contents *file)
{
    mpy_error *error;
    mpy_image_check(file->bytes, file->size, &error);
    if (!check_error(PROGRAM, path, error))
        return false;
    if (wanted->output || asks_for_edits(wanted)) {
        print_problem(PROGRAM, path, "an image cannot be changed: extract it, and build it again");
        return false;
    }
    image_visit visit = { .wanted = wanted, .path = path, .file = file };
    if (wanted->views & SUMMARY)
        list(visit);
    if (wanted->views & JSON)
        list_as_json(visit);
    return process_modules(visit) && (!wanted->extract_to || extract(visit));
}
