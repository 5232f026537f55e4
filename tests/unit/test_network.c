/* Sockets, polling and asyncio under a host's grants and limits. No socket here has an address. */
#include "vm_fixture.h"

#include <fcntl.h>
#include <pthread.h>
#include <time.h>

static void sockets_need_their_grant(void **state)
{
    static const char *const refused[] = {
        "socket.socket()",      "socket.socketpair()",       "socket.getaddrinfo('127.0.0.1', 0)",
        "socket.gethostname()", "select.poll().register(3)",
    };
    fixture *f = *state;
    reopen(f, (mpy_vm_options){ .grants = MPY_GRANT_NETWORK - 1 });
    run(f, "import select, socket");
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        expect_raised(f, refused[i], "OSError");
        assert_contains(mpy_error_report(f->error), "EPERM");
    }
}

static void polling_an_object_needs_a_grant_only_to_wait(void **state)
{
    fixture *f = *state;
    run(f, "import select\n"
           "class Device:\n"
           "    def ioctl(self, request, events): return events & select.POLLOUT\n"
           "device = Device()\n"
           "poller = select.poll()\n"
           "poller.register(device)");
    assert_eval(f, "poller.poll() == [(device, select.POLLOUT)]", "True");
    run(f, "poller.modify(device, select.POLLIN)");
    assert_eval(f, "poller.poll(0)", "[]");
    expect_raised(f, "poller.poll(1)", "OSError");
}

static void asyncio_needs_a_grant_only_to_sleep(void **state)
{
    fixture *f = *state;
    /* Unoptimised and with a sanitizer, loading a part of asyncio outgrows the default stack. */
    reopen(f, (mpy_vm_options){ .stack_limit = (size_t)1024 * 1024 });
    if (attempt(f, "import asyncio") != MPY_OK)
        skip(); /* The frozen modules were left out of the build. */
    run(f, "async def both():\n"
           "    return await asyncio.gather(asyncio.sleep(0, 1), asyncio.sleep(0, 2))");
    assert_eval(f, "asyncio.run(asyncio.wait_for(both(), 60))", "[1, 2]");
    expect_raised(f, "asyncio.run(asyncio.sleep(1))", "OSError");
}

static const char *const endless_waits[] = {
    "left.recv(1)",
    "left.readline()",
    "while True: left.sendall(bytes(1000))",
    "select.select([left], [], [])",
    "select.poll().poll()",
};

static void open_pair(fixture *f)
{
    reopen(f, (mpy_vm_options){ .grants = MPY_GRANT_NETWORK });
    run(f, "import select, socket\nleft, right = socket.socketpair()");
}

static void waiting_is_charged(void **state)
{
    fixture *f = *state;
    for (size_t i = 0; i < sizeof endless_waits / sizeof *endless_waits; i++) {
        open_pair(f);
        assert_ok(mpy_vm_set_steps(f->vm, 30000, NULL));
        expect(f, endless_waits[i], MPY_ERR_STEPS);
    }
}

static void *interrupt_soon(void *vm)
{
    nanosleep(&(struct timespec){ .tv_nsec = 20 * 1000 * 1000 }, NULL);
    mpy_vm_interrupt(vm, MPY_INTERRUPT_STOP);
    return NULL;
}

static void waiting_can_be_interrupted(void **state)
{
    fixture *f = *state;
    for (size_t i = 0; i < sizeof endless_waits / sizeof *endless_waits; i++) {
        open_pair(f);
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, interrupt_soon, f->vm), 0);
        expect(f, endless_waits[i], MPY_ERR_INTERRUPTED);
        pthread_join(thread, NULL);
    }
}

static void sockets_are_closed_with_their_vm(void **state)
{
    fixture *f = *state;
    open_pair(f);
    int descriptor = (int)strtol(repr_of(f, eval(f, "left.fileno()")), NULL, 10);
    assert_int_equal(fcntl(descriptor, F_GETFD), FD_CLOEXEC);
    reopen(f, (mpy_vm_options){ 0 });
    assert_int_equal(fcntl(descriptor, F_GETFD), -1);
}

static mpy_status read_two_bytes(void *userdata, char *bytes, size_t capacity, size_t *size)
{
    *size = capacity < 2 ? capacity : 2;
    memset(bytes, 'x', *size);
    *(int32_t *)userdata = 0;
    return MPY_OK;
}

static int32_t read_flag(void *userdata)
{
    return *(const int32_t *)userdata;
}

static void the_host_tells_whether_input_is_ready(void **state)
{
    fixture *f = *state;
    int32_t is_ready = 0;
    reopen(f, (mpy_vm_options){ .read_input = read_two_bytes,
                                .input_userdata = &is_ready,
                                .is_input_ready = read_flag });
    run(f, "import select, sys\ndef ready(): return select.select([sys.stdin, 0], [], [], 0)[0]");
    assert_eval(f, "len(ready())", "0");
    is_ready = 1;
    assert_eval(f, "len(ready())", "2");
    /* The second byte waits in the VM's buffer, of which the host knows nothing. */
    assert_eval(f, "sys.stdin.read(1), len(ready())", "('x', 2)");
    assert_eval(f, "sys.stdin.read(1), len(ready())", "('x', 0)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_VM(sockets_need_their_grant),
        WITH_STRESSED_VM(polling_an_object_needs_a_grant_only_to_wait),
        WITH_VM(asyncio_needs_a_grant_only_to_sleep),
        WITH_VM(waiting_is_charged),
        WITH_VM(waiting_can_be_interrupted),
        WITH_VM(sockets_are_closed_with_their_vm),
        WITH_VM(the_host_tells_whether_input_is_ready),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
