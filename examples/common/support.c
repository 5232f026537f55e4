/* Files and streams for the command-line programs. */
#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_PATH = 4096, READ_SIZE = 64 * 1024, NEW_FILE_MODE = 0666, TEMPORARY_ATTEMPTS = 100 };

static bool reserve(file_contents *contents, size_t extra)
{
    if (extra < contents->capacity - contents->size)
        return true;
    size_t capacity = contents->capacity * 2 + extra + 1;
    char *bytes = realloc(contents->bytes, capacity);
    if (!bytes)
        return false;
    contents->bytes = bytes;
    contents->capacity = capacity;
    return true;
}

mpy_status append_to_contents(void *contents, const char *bytes, size_t size)
{
    file_contents *target = contents;
    if (!reserve(target, size))
        return MPY_ERR_NOMEM;
    memcpy(target->bytes + target->size, bytes, size);
    target->size += size;
    return MPY_OK;
}

mpy_status write_to_stream(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size ? MPY_OK : MPY_ERR_IO;
}

static bool read_all(int descriptor, file_contents *contents)
{
    while (reserve(contents, READ_SIZE)) {
        size_t room = contents->capacity - contents->size;
        ssize_t count = read(descriptor, contents->bytes + contents->size, room);
        if (count > 0)
            contents->size += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return count == 0;
    }
    return false;
}

bool read_file(const char *path, file_contents *contents)
{
    *contents = (file_contents){ 0 };
    bool is_stdin = strcmp(path, "-") == 0;
    int descriptor = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool done = read_all(descriptor, contents);
    int cause = errno;
    if (!is_stdin)
        close(descriptor);
    if (!done) {
        free(contents->bytes);
        *contents = (file_contents){ 0 };
    }
    errno = cause;
    return done;
}

static bool write_all(int descriptor, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

/* Whether both the writing and the closing succeeded. errno describes the first that did not. */
static bool close_after(int descriptor, bool was_written)
{
    if (was_written)
        return close(descriptor) == 0;
    int cause = errno;
    close(descriptor);
    errno = cause;
    return false;
}

static bool write_and_close(int descriptor, const char *bytes, size_t size)
{
    return close_after(descriptor, write_all(descriptor, bytes, size));
}

/* Creates a file beside `path`. mkstemp() would ignore the umask. */
static int open_temporary(const char *path, char temporary[LONGEST_PATH])
{
    static atomic_uint serial;
    int folder_size = (int)(last_name(path) - path);
    for (int attempt = 0; attempt < TEMPORARY_ATTEMPTS; attempt++) {
        if (snprintf(temporary, LONGEST_PATH, "%.*s.mpy-%ld-%u", folder_size, path, (long)getpid(),
                     atomic_fetch_add(&serial, 1)) >= LONGEST_PATH) {
            errno = ENAMETOOLONG;
            break;
        }
        int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
    return -1;
}

/* `old` describes the file that is being replaced, if there is one. */
static bool write_and_rename(const char *path, const struct stat *old, const char *bytes,
                             size_t size)
{
    char temporary[LONGEST_PATH];
    int descriptor = open_temporary(path, temporary);
    if (descriptor < 0)
        return false;
    if (old)
        set_permissions(descriptor, old->st_mode);
    if (write_and_close(descriptor, bytes, size) && rename_over(temporary, path))
        return true;
    int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

static bool replace_file(const char *path, const struct stat *old, const char *bytes, size_t size)
{
    if (!begin_critical_section())
        return false;
    bool done = write_and_rename(path, old, bytes, size);
    end_critical_section();
    return done;
}

bool write_file(const char *path, const char *bytes, size_t size)
{
    if (strcmp(path, "-") == 0)
        return fflush(stdout) == 0 && write_all(STDOUT_FILENO, bytes, size);
    struct stat old;
    if (stat(path, &old) != 0)
        return replace_file(path, NULL, bytes, size);
    char *resolved = S_ISREG(old.st_mode) ? real_path(path) : NULL;
    if (resolved) {
        bool done = replace_file(resolved, &old, bytes, size);
        free(resolved);
        return done;
    }
    /* Devices and pipes cannot be replaced. */
    int descriptor = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    return descriptor >= 0 && write_and_close(descriptor, bytes, size);
}

static bool fill(int descriptor, const char *bytes, size_t size)
{
    return reserve_space(descriptor, size) && write_all(descriptor, bytes, size) &&
           ftruncate(descriptor, (off_t)size) == 0;
}

static bool fill_and_close(int descriptor, const char *bytes, size_t size)
{
    bool done = false;
    if (begin_critical_section()) {
        done = fill(descriptor, bytes, size);
        end_critical_section();
    }
    return close_after(descriptor, done);
}

bool overwrite_file(const char *path, const char *bytes, size_t size)
{
    struct stat old;
    bool is_file = strcmp(path, "-") != 0 && stat(path, &old) == 0 && S_ISREG(old.st_mode);
    /* A file that cannot be opened for writing may still be replaced. */
    int descriptor = is_file ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    return descriptor < 0 ? write_file(path, bytes, size) : fill_and_close(descriptor, bytes, size);
}

bool create_file(const char *path, const char *bytes, size_t size)
{
    if (!begin_critical_section())
        return false;
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
    bool done = descriptor >= 0 && write_and_close(descriptor, bytes, size);
    int cause = errno;
    if (descriptor >= 0 && !done)
        unlink(path);
    end_critical_section();
    errno = cause;
    return done;
}

/* The size of the UTF-8 character at `text` if it is safe to show, and otherwise 0. */
static size_t printable_size(const unsigned char *text)
{
    if (text[0] < 0x80)
        return (text[0] >= ' ' && text[0] != 0x7F) || text[0] == '\n' || text[0] == '\t';
    bool is_c1_control = text[0] == 0xC2 && text[1] < 0xA0;
    if (text[0] < 0xC2 || text[0] > 0xF4 || is_c1_control)
        return 0;
    size_t size = (size_t)2 + (text[0] >= 0xE0) + (text[0] >= 0xF0);
    for (size_t i = 1; i < size; i++)
        if ((text[i] & 0xC0) != 0x80)
            return 0;
    return size;
}

void print_escaped(FILE *stream, const char *text)
{
    const unsigned char *next = (const unsigned char *)text;
    while (*next) {
        const unsigned char *start = next;
        for (size_t size; (size = printable_size(next)) != 0;)
            next += size;
        (void)fwrite(start, 1, (size_t)(next - start), stream);
        if (*next)
            (void)fprintf(stream, "\\x%02x", *next++);
    }
}

void print_problem(const char *program, const char *subject, const char *problem)
{
    lock_stream(stderr);
    (void)fprintf(stderr, "%s: ", program);
    if (subject) {
        print_escaped(stderr, subject);
        (void)fputs(": ", stderr);
    }
    print_escaped(stderr, problem);
    (void)fputc('\n', stderr);
    unlock_stream(stderr);
}

bool check_error(const char *program, const char *subject, mpy_error *error)
{
    if (!error)
        return true;
    (void)fflush(stdout);
    /* A failure to write standard output is reported once, at the end. */
    if (mpy_error_status(error) != MPY_ERR_IO)
        print_problem(program, subject, mpy_error_message(error));
    mpy_error_free(error);
    return false;
}

void print_error(const mpy_error *error)
{
    lock_stream(stderr);
    print_escaped(stderr, mpy_error_report(error));
    unlock_stream(stderr);
}

bool finish_output(const char *program)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    print_problem(program, "standard output", strerror(errno));
    return false;
}
