/* system.h on POSIX. */
#include "paths.h"
#include "system.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NEW_DIRECTORY_MODE = 0777, NANOSECONDS = 1000000000 };

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

/* The process */

static void catch_signal(int signal_number, signal_handler handler, int flags)
{
    struct sigaction action;
    if (sigaction(signal_number, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
        return;
    action = (struct sigaction){ .sa_handler = handler, .sa_flags = flags };
    (void)sigaction(signal_number, &action, NULL);
}

/* Unlike SIG_IGN, a handler is not inherited by the programs that this one starts. */
static void do_nothing(int signal_number)
{
    (void)signal_number;
}

void start_process(void)
{
    /* open() returns the lowest free number. The wrong direction makes each use fail. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            (void)open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    catch_signal(SIGXFSZ, do_nothing, SA_RESTART);
}

void survive_closed_pipes(void)
{
    catch_signal(SIGPIPE, do_nothing, SA_RESTART);
}

void catch_fatal_signals(signal_handler handler)
{
    static const int signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGXCPU };
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        catch_signal(signals[i], handler, SA_RESTART);
}

void catch_interrupt(signal_handler handler)
{
    catch_signal(SIGINT, handler ? handler : SIG_DFL, 0);
}

size_t processor_count(void)
{
    int64_t count = sysconf(_SC_NPROCESSORS_ONLN);
    return count < 0 ? 0 : (size_t)count;
}

size_t main_stack_size(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0)
        return 0;
    return limit.rlim_cur < PTRDIFF_MAX ? (size_t)limit.rlim_cur : PTRDIFF_MAX;
}

bool fill_with_entropy(uint64_t *number)
{
    return getentropy(number, sizeof *number) == 0;
}

size_t first_entry_size(const char *entries)
{
    return strcspn(entries, ":");
}

/* Files */

static path_status status_from(const struct stat *found)
{
    /* Unsigned, so that a time beyond the year 2262 is merely wrong. */
    uint64_t time =
        (uint64_t)found->st_mtim.tv_sec * NANOSECONDS + (uint64_t)found->st_mtim.tv_nsec;
    return (path_status){
        .kind = S_ISREG(found->st_mode)   ? PATH_FILE
                : S_ISDIR(found->st_mode) ? PATH_DIRECTORY
                                          : PATH_SPECIAL,
        .id = { found->st_dev, found->st_ino },
        .size = (uint64_t)found->st_size,
        .modified = (int64_t)time,
    };
}

path_status status_of(const char *path)
{
    struct stat found;
    return stat(path, &found) == 0 ? status_from(&found) : (path_status){ .kind = PATH_MISSING };
}

path_status status_of_stream(FILE *stream)
{
    struct stat found;
    return fstat(fileno(stream), &found) == 0 ? status_from(&found)
                                              : (path_status){ .kind = PATH_MISSING };
}

bool is_link(const char *path)
{
    struct stat found;
    return lstat(path, &found) == 0 && S_ISLNK(found.st_mode);
}

bool touch_file(const char *path)
{
    return utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

char *real_path(const char *path)
{
    return realpath(path, NULL);
}

bool create_directory(const char *path)
{
    return mkdir(path, NEW_DIRECTORY_MODE) == 0;
}

bool rename_over(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

void set_permissions(int descriptor, mode_t mode)
{
    (void)fchmod(descriptor, mode & (S_IRWXU | S_IRWXG | S_IRWXO));
}

bool reserve_space(int descriptor, size_t size)
{
#ifdef __APPLE__
    (void)descriptor;
    (void)size;
    return true;
#else
    errno = posix_fallocate(descriptor, 0, (off_t)size);
    return errno != ENOSPC && errno != EDQUOT && errno != EFBIG;
#endif
}

/* The standard streams */

void lock_stream(FILE *stream)
{
    flockfile(stream);
}

void unlock_stream(FILE *stream)
{
    funlockfile(stream);
}

ssize_t read_standard_input(char *bytes, size_t capacity)
{
    return read(STDIN_FILENO, bytes, capacity);
}

bool has_standard_input(void)
{
    return poll(&(struct pollfd){ .fd = STDIN_FILENO, .events = POLLIN }, 1, 0) > 0;
}

/* The signal is held back until the wait has begun, so that none is missed. */
void wait_for_standard_input(bool (*is_interrupted)(void))
{
    sigset_t held, usual;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigprocmask(SIG_BLOCK, &held, &usual);
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(STDIN_FILENO, &readable);
    if (!is_interrupted())
        (void)pselect(STDIN_FILENO + 1, &readable, NULL, NULL, NULL, &usual);
    sigprocmask(SIG_SETMASK, &usual, NULL);
}

size_t terminal_width(void)
{
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}
