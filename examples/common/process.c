/* Keeps closed descriptors and signals from damaging a program's files. */
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

/* Each side writes one of these and then reads the other, so one of them sees both. */
static atomic_int open_sections;
static atomic_int fatal_signal;

/* A signal that the process was started to ignore stays ignored. */
static void catch_signal(int signal_number, void (*handler)(int))
{
    struct sigaction action;
    if (sigaction(signal_number, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
        return;
    action = (struct sigaction){ .sa_handler = handler, .sa_flags = SA_RESTART };
    (void)sigaction(signal_number, &action, NULL);
}

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

/* Unlike SIG_IGN, a handler is not inherited by the programs that this one starts. */
void survive_signal(int signal_number)
{
    catch_signal(signal_number, do_nothing);
}

void start_process(void)
{
    /* open() returns the lowest free number. The wrong direction makes each use fail. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            (void)open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    survive_signal(SIGXFSZ);
}

static void die_if_due(void)
{
    if (fatal_signal == 0 || open_sections != 0)
        return;
    (void)signal(fatal_signal, SIG_DFL);
    (void)raise(fatal_signal);
}

static void on_fatal_signal(int signal_number)
{
    fatal_signal = signal_number;
    die_if_due();
}

void defer_fatal_signals(void)
{
    static const int signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGXCPU };
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        catch_signal(signals[i], on_fatal_signal);
}

bool begin_critical_section(void)
{
    open_sections++;
    if (fatal_signal == 0)
        return true;
    end_critical_section();
    errno = EINTR;
    return false;
}

void end_critical_section(void)
{
    open_sections--;
    die_if_due();
}
