/*
 * Internet sockets, and waiting for descriptors.
 *
 * No call here blocks, except for polling and for looking up a name: one that would gives EAGAIN.
 * Constants have Linux's numbers on every system, as programs for boards write some of them out.
 */
#pragma once

#include "platform/file.h"

/* clang-format off */

/* Each list has X(name, number). */
#define MPY__SOCKET_FAMILIES(X) \
    X(AF_UNSPEC, 0) X(AF_UNIX, 1) X(AF_INET, 2) X(AF_INET6, 10)
#define MPY__SOCKET_TYPES(X) \
    X(SOCK_STREAM, 1) X(SOCK_DGRAM, 2) X(SOCK_RAW, 3)
#define MPY__SOCKET_LEVELS(X) \
    X(IPPROTO_IP, 0) X(SOL_SOCKET, 1) X(IPPROTO_TCP, 6) X(IPPROTO_IPV6, 41)
#define MPY__SHUTDOWN_MODES(X) \
    X(SHUT_RD, 0) X(SHUT_WR, 1) X(SHUT_RDWR, 2)
#define MPY__MESSAGE_FLAGS(X) \
    X(MSG_OOB, 1) X(MSG_PEEK, 2) X(MSG_DONTROUTE, 4) X(MSG_DONTWAIT, 64)
#define MPY__LOOKUP_FLAGS(X) \
    X(AI_PASSIVE, 1) X(AI_NUMERICHOST, 4) X(AI_V4MAPPED, 8) X(AI_ADDRCONFIG, 32) \
    X(AI_NUMERICSERV, 1024)
#define MPY__LOOKUP_ERRORS(X) \
    X(EAI_NONAME, -2) X(EAI_AGAIN, -3) X(EAI_FAIL, -4) X(EAI_FAMILY, -6) X(EAI_SERVICE, -8)
#define MPY__POLL_EVENTS(X) \
    X(POLLIN, 1) X(POLLPRI, 2) X(POLLOUT, 4) X(POLLERR, 8) X(POLLHUP, 16) X(POLLNVAL, 32)

/* X(name, number, level). No other option is passed on, as some hold addresses in the process. */
#define MPY__SOCKET_OPTIONS(X) \
    X(SO_REUSEADDR, 2, SOL_SOCKET) X(SO_TYPE, 3, SOL_SOCKET) X(SO_ERROR, 4, SOL_SOCKET) \
    X(SO_BROADCAST, 6, SOL_SOCKET) X(SO_SNDBUF, 7, SOL_SOCKET) X(SO_RCVBUF, 8, SOL_SOCKET) \
    X(SO_KEEPALIVE, 9, SOL_SOCKET) X(SO_LINGER, 13, SOL_SOCKET) \
    X(SO_REUSEPORT, 15, SOL_SOCKET) X(TCP_NODELAY, 1, IPPROTO_TCP) X(IP_TOS, 1, IPPROTO_IP) \
    X(IP_TTL, 2, IPPROTO_IP) X(IP_MULTICAST_IF, 32, IPPROTO_IP) \
    X(IP_MULTICAST_TTL, 33, IPPROTO_IP) X(IP_MULTICAST_LOOP, 34, IPPROTO_IP) \
    X(IP_ADD_MEMBERSHIP, 35, IPPROTO_IP) X(IP_DROP_MEMBERSHIP, 36, IPPROTO_IP) \
    X(IPV6_V6ONLY, 26, IPPROTO_IPV6)

#define MPY__SOCKET_CONSTANTS(X) \
    MPY__SOCKET_FAMILIES(X) MPY__SOCKET_TYPES(X) MPY__SOCKET_LEVELS(X) MPY__SHUTDOWN_MODES(X) \
    MPY__MESSAGE_FLAGS(X) MPY__LOOKUP_FLAGS(X) MPY__LOOKUP_ERRORS(X)

/* clang-format on */

#define MPY__ENUMERATOR(name, number) MPY__##name = (number),
enum { MPY__SOCKET_CONSTANTS(MPY__ENUMERATOR) MPY__POLL_EVENTS(MPY__ENUMERATOR) };
#undef MPY__ENUMERATOR

typedef struct mpy__address {
    int family; /* Only one of the two Internet families has the other fields. */
    uint16_t port;
    uint32_t flow;
    uint32_t scope;
    uint8_t host[16]; /* In network order. IPv4 uses the first four. */
} mpy__address;

typedef struct mpy__socket_kind {
    int family;
    int type;
    int protocol;
} mpy__socket_kind;

mpy__errno mpy__platform_socket(mpy__socket_kind kind, mpy__descriptor *made);
mpy__errno mpy__platform_socket_pair(int type, mpy__descriptor sockets[2]);
mpy__errno mpy__platform_socket_copy(mpy__descriptor socket, mpy__descriptor *copy);
mpy__errno mpy__platform_bind(mpy__descriptor socket, const mpy__address *address);
mpy__errno mpy__platform_listen(mpy__descriptor socket, int backlog);
mpy__errno mpy__platform_accept(mpy__descriptor socket, mpy__descriptor *connection,
                                mpy__address *peer);
mpy__errno mpy__platform_shutdown(mpy__descriptor socket, int mode);

/* After EINPROGRESS the socket becomes writable, and then the second function has the outcome. */
mpy__errno mpy__platform_connect(mpy__descriptor socket, const mpy__address *address);
mpy__errno mpy__platform_connect_outcome(mpy__descriptor socket);

mpy__errno mpy__platform_socket_address(mpy__descriptor socket, bool of_peer,
                                        mpy__address *address);

/* `receiver` may be NULL. A closed connection gives EPIPE, and no signal. */
mpy__errno mpy__platform_send(mpy__descriptor socket, mpy__text data, int flags,
                              const mpy__address *receiver, size_t *size);

/* `*size` is the capacity before, and the count after. */
mpy__errno mpy__platform_receive(mpy__descriptor socket, char *bytes, size_t *size, int flags,
                                 mpy__address *sender);

mpy__errno mpy__platform_set_option(mpy__descriptor socket, int level, int option, mpy__text value);
mpy__errno mpy__platform_get_option(mpy__descriptor socket, int level, int option, void *value,
                                    size_t *size);

/* Names and addresses */

enum { MPY__HOST_TEXT_SIZE = 46, MPY__MOST_ENDPOINTS = 48 };

/* These two use `family` and `host`. */
bool mpy__platform_parse_host(const char *text, mpy__address *address);
void mpy__platform_format_host(const mpy__address *address, char text[MPY__HOST_TEXT_SIZE]);

typedef struct mpy__endpoints {
    size_t count;
    struct mpy__endpoint {
        mpy__socket_kind kind;
        mpy__address address;
    } items[MPY__MOST_ENDPOINTS];
} mpy__endpoints;

/* Returns 0 with at least one endpoint, or one of MPY__LOOKUP_ERRORS. Either text may be NULL. */
int mpy__platform_look_up(const char *host, const char *service, mpy__socket_kind wanted, int flags,
                          mpy__endpoints *found);

mpy__errno mpy__platform_host_name(char *name, size_t capacity);

/* Waiting */

typedef struct mpy__poll_request {
    mpy__descriptor descriptor; /* If it is negative, the request is skipped. */
    int16_t wanted;             /* MPY__POLLIN and so on. */
    int16_t ready;
} mpy__poll_request;

/* Sets each `ready`, once one is not 0 or the time is up. A signal ends the wait early. */
mpy__errno mpy__platform_poll(mpy__poll_request *requests, size_t count, int64_t nanoseconds);
