/* Making sockets and waiting for them on POSIX. platform/socket.c has the rest. */
#include "platform/berkeley.h"

#include <fcntl.h>
#include <poll.h>

/* Where the system can, a socket is closed on exec from the start: another thread may fork. */
#ifdef SOCK_CLOEXEC
enum { CREATION_FLAGS = SOCK_CLOEXEC };
#define ACCEPT(socket, address, size) accept4(socket, address, size, SOCK_CLOEXEC)
#else
enum { CREATION_FLAGS = 0 };
#define ACCEPT accept
#endif

static mpy__errno adopt(int descriptor, mpy__descriptor *socket)
{
    if (descriptor < 0)
        return mpy__last_errno();
    /* These cannot fail for a new descriptor. */
    (void)fcntl(descriptor, F_SETFL, O_NONBLOCK);
#ifndef SOCK_CLOEXEC
    (void)fcntl(descriptor, F_SETFD, FD_CLOEXEC);
#endif
    *socket = descriptor;
    return 0;
}

mpy__errno mpy__make_socket(int family, int type, int protocol, mpy__descriptor *made)
{
    return adopt(socket(family, type | CREATION_FLAGS, protocol), made);
}

mpy__errno mpy__make_socket_pair(int type, mpy__descriptor sockets[2])
{
    int pair[2];
    if (socketpair(AF_UNIX, type | CREATION_FLAGS, 0, pair) != 0)
        return mpy__last_errno();
    adopt(pair[0], &sockets[0]);
    return adopt(pair[1], &sockets[1]);
}

mpy__errno mpy__platform_socket_copy(mpy__descriptor socket, mpy__descriptor *copy)
{
    return adopt(fcntl(socket, F_DUPFD_CLOEXEC, 0), copy);
}

mpy__errno mpy__accept_socket(mpy__descriptor socket, struct sockaddr *peer, socklen_t size,
                              mpy__descriptor *connection)
{
    return adopt(ACCEPT(socket, peer, &size), connection);
}

/* Waiting. Requests go to the system as they are, which spares a copy of any length. */

#define SAME_NUMBER(name, number) _Static_assert((name) == (number), #name " has another number");
MPY__POLL_EVENTS(SAME_NUMBER)
_Static_assert(sizeof(mpy__poll_request) == sizeof(struct pollfd) &&
                   offsetof(mpy__poll_request, wanted) == offsetof(struct pollfd, events) &&
                   offsetof(mpy__poll_request, ready) == offsetof(struct pollfd, revents),
               "struct pollfd has another layout");

mpy__errno mpy__platform_poll(mpy__poll_request *requests, size_t count, int64_t nanoseconds)
{
    for (size_t i = 0; i < count; i++)
        requests[i].ready = 0;
    int milliseconds = mpy__poll_timeout(nanoseconds);
    mpy__errno error = mpy__errno_of(poll((struct pollfd *)requests, (nfds_t)count, milliseconds));
    return error == MPY__EINTR ? 0 : error;
}
