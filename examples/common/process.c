/* Keeps signals from damaging a program's files. */
#include "process.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>

/* Each side writes one of these and then reads the other, so one of them sees both. */
static atomic_int open_sections;
static atomic_int fatal_signal;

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
    catch_fatal_signals(on_fatal_signal);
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
