/* What the modules socket and select share. */
#pragma once

#include "platform/socket.h"
#include "stdlib/support.h"

MPY__DECLARE_TYPE(socket);

enum { MPY__NO_DESCRIPTOR = -1, MPY__SYSTEM_CALL_STEPS = 16 };

/* Waiting */

/* A time limit in nanoseconds. It is negative if there is none. */
typedef int64_t mpy__patience;

enum { MPY__ENDLESS_PATIENCE = -1 };

/* `number` is in units of so many nanoseconds. It may be None, or negative, for no limit. */
mpy__patience mpy__expect_patience(mpy_vm *vm, mpy__obj number, double unit);

/*
 * Waits for a request to be ready, but for at most `longest` nanoseconds, and takes the time out of
 * `*patience`. It is charged as sleeping is. Python code may run at its end.
 */
void mpy__wait_briefly(mpy_vm *vm, mpy__poll_request *requests, size_t count, int64_t longest,
                       mpy__patience *patience);

/* The most for `longest` that lets an interrupt act in time. */
enum { MPY__LONGEST_WAIT = 10 * 1000 * 1000 };

/*
 * A thread cannot be set aside inside a built-in. So while there are threads, a call that may wait
 * is a series of attempts that do not, between which the others run.
 */
typedef struct mpy__retry {
    /* The result, or MPY__NULL for another attempt. The last one has to give a result or raise. */
    mpy__obj (*attempt)(mpy_vm *vm, const struct mpy__retry *self, size_t argc,
                        const mpy__obj *argv, bool is_last);
} mpy__retry;

/* As mpy__begin_call(). `retry` must be static. */
mpy__obj mpy__begin_retrying(mpy_vm *vm, const mpy__retry *retry, size_t argc, const mpy__obj *argv,
                             mpy__patience patience);

static inline bool mpy__waits_in_turns(const mpy_vm *vm)
{
    return vm->switch_at != UINT64_MAX || vm->roots.task;
}

/* Sockets */

/* The system's socket never blocks. One that seems to, waits with mpy__wait_briefly(). */
typedef struct mpy__socket {
    const mpy__type *type;
    mpy__socket_kind kind;
    mpy__descriptor descriptor;
    bool is_open;
    mpy__patience timeout;
} mpy__socket;

/* Raises EBADF if it is closed. Ask again whenever Python code may have run. */
mpy__descriptor mpy__socket_descriptor(mpy_vm *vm, const mpy__socket *self);

/*
 * After a call has failed with `error`: waits for `event` and returns true if the call should be
 * made again, or returns false if it would block and may not. Raises any other error.
 */
bool mpy__socket_recover(mpy_vm *vm, const mpy__socket *self, mpy__errno error, int event,
                         mpy__patience *patience);

/* The methods that send and receive. */
mpy__obj mpy__socket_send(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__socket_sendall(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__socket_sendto(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__socket_write(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__socket_recv(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__socket_recvfrom(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__socket_recv_into(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__socket_recvfrom_into(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__socket_read(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__socket_readinto(mpy_vm *vm, size_t argc, const mpy__obj *argv);
mpy__obj mpy__socket_readline(mpy_vm *vm, size_t argc, const mpy__obj *argv);

/* socket.socketpair() */
mpy__obj mpy__socket_pair(mpy_vm *vm, size_t argc, const mpy__obj *argv);

/* Addresses */

/* A tuple such as ("127.0.0.1", 80). A host that is a name is looked up. */
mpy__address mpy__expect_address(mpy_vm *vm, mpy__obj value, int family);

/* That tuple, or None for an address of neither Internet family. */
mpy__obj mpy__address_new(mpy_vm *vm, const mpy__address *address);

/* An argument that the system takes as an int. */
int mpy__expect_c_int(mpy_vm *vm, mpy__obj value);
