/* What socket.c, which all systems share, needs of each. Constants here are the system's own. */
#pragma once

#include "platform/socket.h"

#ifdef _WIN32
#include "platform/windows/berkeley.h"
#else
#include "platform/posix/berkeley.h"
#endif

/* The sockets that these make never block, and child processes do not inherit them. */
mpy__errno mpy__make_socket(int family, int type, int protocol, mpy__descriptor *made);
mpy__errno mpy__make_socket_pair(int type, mpy__descriptor sockets[2]);
mpy__errno mpy__accept_socket(mpy__descriptor socket, struct sockaddr *peer, socklen_t size,
                              mpy__descriptor *connection);

/* In milliseconds, rounded up. */
static inline int mpy__poll_timeout(int64_t nanoseconds)
{
    enum { MILLISECOND = 1000 * 1000 };
    return (int)((nanoseconds + MILLISECOND - 1) / MILLISECOND);
}
