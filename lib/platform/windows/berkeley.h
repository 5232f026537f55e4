/* Winsock, as the shared code of platform/socket.c needs it. */
#pragma once

#include "platform/windows/system.h"

#include <winsock2.h>
#include <ws2tcpip.h>

enum { MPY__IS_WINSOCK = true };

/* Sockets never block, and Windows has no signal to hold back. */
enum { MSG_DONTWAIT = 0, MSG_NOSIGNAL = 0 };
enum { SHUT_RD = SD_RECEIVE, SHUT_WR = SD_SEND, SHUT_RDWR = SD_BOTH };
enum { SO_REUSEPORT = SO_REUSEADDR };

static inline SOCKET mpy__socket_of(mpy__descriptor descriptor)
{
    return mpy__is_socket(descriptor) ? (SOCKET)mpy__handle_of(descriptor) : INVALID_SOCKET;
}

static inline mpy__errno mpy__errno_of(int64_t result)
{
    return result < 0 ? mpy__errno_from_system(WSAGetLastError()) : 0;
}

/* Winsock must be started before a socket is made or a name looked up. */
void mpy__start_sockets(void);
