/* Making sockets and waiting for them on Windows. platform/socket.c has the rest. */
#include "platform/berkeley.h"
#include "platform/clock.h"

#include <stdlib.h>

/* Winsock counts its starts, and after the first only counts. It stays until the process ends. */
void mpy__start_sockets(void)
{
    (void)WSAStartup(MAKEWORD(2, 2), &(WSADATA){ 0 });
}

static mpy__errno adopt(SOCKET made, mpy__descriptor *socket)
{
    if (made == INVALID_SOCKET)
        return mpy__errno_of(-1);
    /* These cannot fail for a new socket. */
    (void)ioctlsocket(made, (LONG)FIONBIO, &(u_long){ 1 });
    (void)SetHandleInformation((HANDLE)made, HANDLE_FLAG_INHERIT, 0);
    *socket = mpy__descriptor_of((HANDLE)made) | MPY__SOCKET_BIT;
    return 0;
}

static SOCKET new_socket(int family, int type, int protocol)
{
    mpy__start_sockets();
    return WSASocketW(family, type, protocol, NULL, 0,
                      WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
}

mpy__errno mpy__make_socket(int family, int type, int protocol, mpy__descriptor *made)
{
    return adopt(new_socket(family, type, protocol), made);
}

mpy__errno mpy__accept_socket(mpy__descriptor socket, struct sockaddr *peer, socklen_t size,
                              mpy__descriptor *connection)
{
    return adopt(accept(mpy__socket_of(socket), peer, &size), connection);
}

mpy__errno mpy__platform_socket_copy(mpy__descriptor socket, mpy__descriptor *copy)
{
    WSAPROTOCOL_INFOW info;
    if (WSADuplicateSocketW(mpy__socket_of(socket), GetCurrentProcessId(), &info) != 0)
        return mpy__errno_of(-1);
    return adopt(WSASocketW(FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, &info, 0,
                            WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT),
                 copy);
}

/* Windows has no pairs of sockets, so these meet on the loopback interface. */

static bool bind_to_loopback(SOCKET socket, struct sockaddr_in *address)
{
    *address =
        (struct sockaddr_in){ .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    return bind(socket, (struct sockaddr *)address, sizeof *address) == 0 &&
           getsockname(socket, (struct sockaddr *)address, &(int){ sizeof *address }) == 0;
}

static bool connect_to(SOCKET socket, const struct sockaddr_in *address)
{
    return connect(socket, (const struct sockaddr *)address, sizeof *address) == 0;
}

/* For a stream, the first socket listens, and is then replaced by what it accepts. */
static bool join(SOCKET pair[2], int type)
{
    struct sockaddr_in first, second, caller;
    if (!bind_to_loopback(pair[0], &first) || !bind_to_loopback(pair[1], &second))
        return false;
    if (type != SOCK_STREAM)
        return connect_to(pair[0], &second) && connect_to(pair[1], &first);
    if (listen(pair[0], 1) != 0 || !connect_to(pair[1], &first))
        return false;
    SOCKET accepted = accept(pair[0], (struct sockaddr *)&caller, &(int){ sizeof caller });
    if (accepted == INVALID_SOCKET)
        return false;
    closesocket(pair[0]);
    pair[0] = accepted;
    WSASetLastError(WSAECONNABORTED); /* For the case that another process got in first. */
    return caller.sin_port == second.sin_port && caller.sin_addr.s_addr == second.sin_addr.s_addr;
}

mpy__errno mpy__make_socket_pair(int type, mpy__descriptor sockets[2])
{
    SOCKET pair[2] = { new_socket(AF_INET, type, 0), new_socket(AF_INET, type, 0) };
    if (pair[0] != INVALID_SOCKET && pair[1] != INVALID_SOCKET && join(pair, type)) {
        adopt(pair[0], &sockets[0]);
        return adopt(pair[1], &sockets[1]);
    }
    mpy__errno error = mpy__errno_of(-1);
    closesocket(pair[0]);
    closesocket(pair[1]);
    return error;
}

/* Waiting */

static SHORT system_events(int events)
{
    return (SHORT)((events & MPY__POLLIN ? POLLRDNORM : 0) |
                   (events & MPY__POLLPRI ? POLLRDBAND : 0) |
                   (events & MPY__POLLOUT ? POLLWRNORM : 0));
}

/* Where Windows reports only a hang-up or an error, POSIX adds that a call would not block. */
static int16_t own_events(SHORT events, int wanted)
{
    int ready = (events & (POLLRDNORM | POLLHUP | POLLERR) ? MPY__POLLIN : 0) |
                (events & POLLRDBAND ? MPY__POLLPRI : 0) |
                (events & (POLLWRNORM | POLLERR) ? MPY__POLLOUT : 0);
    return (int16_t)((ready & wanted) | (events & POLLERR ? MPY__POLLERR : 0) |
                     (events & POLLHUP ? MPY__POLLHUP : 0) |
                     (events & POLLNVAL ? MPY__POLLNVAL : 0));
}

static mpy__errno poll_sockets(mpy__poll_request *requests, size_t count, size_t socket_count,
                               int64_t nanoseconds)
{
    WSAPOLLFD *sockets = calloc(socket_count, sizeof *sockets);
    if (!sockets)
        return MPY__ENOMEM;
    for (size_t i = 0, next = 0; i < count; i++)
        if (mpy__is_socket(requests[i].descriptor))
            sockets[next++] = (WSAPOLLFD){ mpy__socket_of(requests[i].descriptor),
                                           system_events(requests[i].wanted), 0 };
    mpy__errno error =
        mpy__errno_of(WSAPoll(sockets, (ULONG)socket_count, mpy__poll_timeout(nanoseconds)));
    for (size_t i = 0, next = 0; i < count; i++)
        if (mpy__is_socket(requests[i].descriptor))
            requests[i].ready = own_events(sockets[next++].revents, requests[i].wanted);
    free(sockets);
    return error == MPY__ENOTSOCK ? 0 : error; /* Then each has POLLNVAL. */
}

/* Whatever is not a socket counts as ready, as a regular file does on POSIX. */
mpy__errno mpy__platform_poll(mpy__poll_request *requests, size_t count, int64_t nanoseconds)
{
    size_t socket_count = 0;
    for (mpy__poll_request *request = requests; request < requests + count; request++) {
        bool is_file = request->descriptor >= 0 && !mpy__is_socket(request->descriptor);
        request->ready = (int16_t)(is_file ? request->wanted & (MPY__POLLIN | MPY__POLLOUT) : 0);
        socket_count += mpy__is_socket(request->descriptor);
        nanoseconds = request->ready ? 0 : nanoseconds;
    }
    if (socket_count > 0)
        return poll_sockets(requests, count, socket_count, nanoseconds);
    mpy__platform_sleep(nanoseconds);
    return 0;
}
