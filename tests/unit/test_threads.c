/* VMs on several threads. Only the main thread asserts, because cmocka is not thread-safe. */
#include "host_workload.h"
#include "vm_fixture.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

enum { THREADS = 6, VMS_PER_THREAD = 20 };

typedef struct job {
    pthread_t thread;
    mpy_vm *vm;
    const mpy_module *module;
    const char *source;
    mpy_status status;
} job;

static void *use_many_vms(void *argument)
{
    job *j = argument;
    for (int i = 0; i < VMS_PER_THREAD && j->status == MPY_OK; i++) {
        mpy_vm *vm;
        host_workload work;
        j->status = mpy_vm_new(NULL, &vm, NULL) || mpy_vm_run_module(vm, j->module, NULL) ||
                    mpy_vm_run(vm, j->source, strlen(j->source), NULL, NULL) ||
                    run_host_workload(vm, &work) || work.result != 42;
        mpy_vm_free(vm);
    }
    return NULL;
}

static void many_threads_share_one_module(void **state)
{
    mpy_module *module = compile_module(
        "class Cell:\n"
        "    def __init__(self, n): self.text = 'a constant shared by all threads %d' % n\n"
        "def work():\n"
        "    cells = {Cell(n).text: n * 1.5 for n in range(300)}\n"
        "    return len(str(7 ** 500)) + len(sorted(cells)) + (b'ab' in (b'ab', 1 << 80))\n");
    job jobs[THREADS];
    for (job *j = jobs; j < jobs + THREADS; j++) {
        *j = (job){ .module = module, .source = "assert work() == 423 + 300 + 1" };
        assert_int_equal(pthread_create(&j->thread, NULL, use_many_vms, j), 0);
    }
    for (job *j = jobs; j < jobs + THREADS; j++)
        pthread_join(j->thread, NULL);
    for (job *j = jobs; j < jobs + THREADS; j++)
        assert_ok(j->status);
    mpy_module_free(module);
}

static void *run_source(void *argument)
{
    job *j = argument;
    j->status = mpy_vm_run(j->vm, j->source, strlen(j->source), NULL, NULL);
    return NULL;
}

static mpy_status run_on_thread(mpy_vm *vm, const char *source, size_t stack_size)
{
    job j = { .vm = vm, .source = source };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    assert_int_equal(pthread_create(&j.thread, &attributes, run_source, &j), 0);
    pthread_join(j.thread, NULL);
    pthread_attr_destroy(&attributes);
    return j.status;
}

static void a_vm_may_move_between_threads(void **state)
{
    fixture *f = *state;
    run(f, "log = []");
    for (int i = 0; i < 3; i++)
        assert_ok(run_on_thread(f->vm, "log.append(str(len(log)) * 2)", MIB));
    assert_eval(f, "log", "['00', '11', '22']");
}

static void the_default_stack_limit_fits_a_small_thread(void **state)
{
    fixture *f = *state;
    assert_int_equal(run_on_thread(f->vm, "def f(n): sorted([n], key=f)\nf(1)", 256 * KIB),
                     MPY_ERR_RAISED);
    assert_int_not_equal(run_on_thread(f->vm, "eval('[' * 50000 + ']' * 50000)", 256 * KIB),
                         MPY_OK);
}

HOST_FUNCTION(announce)
{
    sem_post(userdata);
    return MPY_OK;
}

static void another_thread_can_interrupt(void **state)
{
    static const char *const endless[] = {
        "try:\n started()\n while True: pass\nfinally:\n while True: pass",
        "started()\nsum(range(10 ** 15))",
        "n = 7\nstarted()\nn ** 300000000",
        "import time\nstarted()\ntime.sleep(100000)",
    };
    fixture *f = *state;
    sem_t started;
    sem_init(&started, 0, 0);
    reopen(f, (mpy_vm_options){ .grants = MPY_GRANT_CLOCK, .heap_limit = 1024 * MIB });
    assert_ok(mpy_vm_define_function(f->vm, 0, "started", 0, announce, &started, NULL));
    for (size_t i = 0; i < sizeof endless / sizeof *endless; i++) {
        job j = { .vm = f->vm, .source = endless[i] };
        assert_int_equal(pthread_create(&j.thread, NULL, run_source, &j), 0);
        sem_wait(&started);
        mpy_vm_interrupt(f->vm, MPY_INTERRUPT_STOP);
        pthread_join(j.thread, NULL);
        assert_int_equal(j.status, MPY_ERR_INTERRUPTED);
        assert_eval(f, "6 * 7", "42");
    }
    sem_destroy(&started);
}

static mpy_vm *_Atomic alarmed_vm;

static void on_alarm(int signal_number)
{
    mpy_vm_interrupt(alarmed_vm, MPY_INTERRUPT_STOP);
}

static void a_signal_handler_can_interrupt(void **state)
{
    fixture *f = *state;
    alarmed_vm = f->vm;
#ifdef _WIN32
    skip(); /* Its handlers run on other threads, as in the test above. */
#else
    signal(SIGALRM, on_alarm);
    setitimer(ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = 5000 }, NULL);
    expect(f, "while True: pass", MPY_ERR_INTERRUPTED);
    signal(SIGALRM, SIG_DFL);
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_threads_share_one_module),
        WITH_STRESSED_VM(a_vm_may_move_between_threads),
        WITH_VM(the_default_stack_limit_fits_a_small_thread),
        WITH_VM(another_thread_can_interrupt),
        WITH_VM(a_signal_handler_can_interrupt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
