/* POSIX's sockets, as the shared code of platform/socket.c needs them. */
#pragma once

#include "platform/file.h"
#include "platform/posix/result.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MPY__IS_WINSOCK = false };

static inline int mpy__socket_of(mpy__descriptor descriptor)
{
    return descriptor;
}

static inline void mpy__start_sockets(void)
{
}
