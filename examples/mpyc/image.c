/* Puts the results of the jobs into one ROMFS image, and writes that as it is or as C. */
#include "mpyc.h"

#include <libmpy/image.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define C_HEADING "/* A ROMFS image, written by mpyc. */\n"

enum { BYTES_IN_A_LINE = 16 };

static bool starts_as_c_array(const file_contents *file)
{
    return file->size >= strlen(C_HEADING) &&
           memcmp(file->bytes, C_HEADING, strlen(C_HEADING)) == 0;
}

bool is_earlier_output(const settings *chosen, const char *path)
{
    bool is_stdout = strcmp(chosen->output, "-") == 0;
    path_status output = is_stdout ? status_of_stream(stdout) : status_of(chosen->output);
    path_status status = status_of(path);
    file_contents old;
    if (output.kind != PATH_FILE || status.kind != PATH_FILE ||
        compare_file_ids(&output.id, &status.id) != 0 || !read_file(path, &old))
        return false;
    bool is_ours = old.size == 0 || starts_as_c_array(&old) ||
                   mpy_image_check(old.bytes, old.size, NULL) != MPY_ERR_INCOMPATIBLE;
    free(old.bytes);
    return is_ours;
}

static void append(file_contents *source, const char *text)
{
    if (append_to_contents(source, text, strlen(text)) != MPY_OK)
        checked(NULL);
}

static file_contents as_c_array(const char *name, const file_contents *image)
{
    file_contents source = { 0 };
    char text[4 * LONGEST_ARRAY_NAME + 200];
    /* Without the declarations, C++ would keep the definitions to itself. */
    (void)snprintf(text, sizeof text,
                   C_HEADING "#include <stddef.h>\n\n"
                             "extern const unsigned char %s[];\nextern const size_t %s_size;\n\n"
                             "const size_t %s_size = %zu;\nconst unsigned char %s[] = {",
                   name, name, name, image->size, name);
    append(&source, text);
    for (size_t i = 0; i < image->size; i++) {
        (void)snprintf(text, sizeof text, "%s0x%02x,", i % BYTES_IN_A_LINE == 0 ? "\n    " : " ",
                       (unsigned char)image->bytes[i]);
        append(&source, text);
    }
    append(&source, "\n};\n");
    return source;
}

static mpy_status build_image(const job_list *jobs, file_contents *image, mpy_error **error)
{
    mpy_image_builder *builder;
    mpy_status status = mpy_image_builder_new(NULL, &builder, error);
    for (size_t i = 0; i < jobs->count && status == MPY_OK; i++) {
        const job *work = &jobs->items[i];
        status = work->kind == JOB_DIRECTORY
                     ? mpy_image_builder_add_directory(builder, work->name, error)
                     : mpy_image_builder_add_file(builder, work->name, work->result.bytes,
                                                  work->result.size, error);
    }
    if (status == MPY_OK)
        status = mpy_image_builder_write(builder, append_to_contents, image, error);
    mpy_image_builder_free(builder);
    return status;
}

/* A build tool expects the output to be no older than anything that it was made from. */
static int64_t newest_input(const settings *chosen, const job_list *jobs)
{
    int64_t newest = chosen->manifest ? status_of(chosen->manifest).modified : INT64_MIN;
    for (size_t i = 0; i < jobs->count; i++) {
        int64_t time = status_of(jobs->items[i].input).modified;
        newest = time > newest ? time : newest;
    }
    return newest;
}

static bool save(const settings *chosen, const job_list *jobs, const file_contents *image)
{
    file_contents source = { 0 };
    if (chosen->array_name)
        source = as_c_array(chosen->array_name, image);
    const file_contents *result = chosen->array_name ? &source : image;
    bool saved = is_up_to_date(chosen->output, result, newest_input(chosen, jobs)) ||
                 write_file(chosen->output, result->bytes, result->size);
    if (!saved)
        print_problem(PROGRAM, chosen->output, strerror(errno));
    free(source.bytes);
    return saved;
}

bool write_image(const settings *chosen, const job_list *jobs)
{
    file_contents image = { 0 };
    mpy_error *error;
    bool written = build_image(jobs, &image, &error) == MPY_OK && save(chosen, jobs, &image);
    if (error)
        print_problem(PROGRAM, chosen->output, mpy_error_message(error));
    if (written && !chosen->is_quiet)
        printf("the image has %zu bytes\n", image.size);
    mpy_error_free(error);
    free(image.bytes);
    return written;
}
