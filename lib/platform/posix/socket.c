/* Sockets on POSIX. */
#include "platform/socket.h"

#include "platform/posix/result.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

/* Our numbers and the system's */

typedef struct constant {
    int ours;
    int system;
} constant;

#define CONSTANT(name, number) { number, name },
static const constant families[] = { MPY__SOCKET_FAMILIES(CONSTANT) };
static const constant types[] = { { 0, 0 }, MPY__SOCKET_TYPES(CONSTANT) };
static const constant shutdown_modes[] = { MPY__SHUTDOWN_MODES(CONSTANT) };
static const constant message_flags[] = { MPY__MESSAGE_FLAGS(CONSTANT) };
static const constant lookup_flags[] = { MPY__LOOKUP_FLAGS(CONSTANT) };
static const constant lookup_errors[] = { MPY__LOOKUP_ERRORS(CONSTANT) };

#define TABLE(rows) (rows), MPY__COUNT(rows)

/* An unknown number becomes -1, which the system then refuses. */
static int to_system(const constant *rows, size_t count, int ours)
{
    for (size_t i = 0; i < count; i++)
        if (rows[i].ours == ours)
            return rows[i].system;
    return -1;
}

static int from_system(const constant *rows, size_t count, int system, int otherwise)
{
    for (size_t i = 0; i < count; i++)
        if (rows[i].system == system)
            return rows[i].ours;
    return otherwise;
}

static int system_flags(const constant *rows, size_t count, int ours)
{
    int flags = 0;
    for (size_t i = 0; i < count; i++)
        flags |= ours & rows[i].ours ? rows[i].system : 0;
    return flags;
}

/* Addresses */

typedef union system_address {
    struct sockaddr_storage storage;
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} system_address;

static socklen_t encode(const mpy__address *address, system_address *out)
{
    *out = (system_address){ 0 };
    if (address->family == MPY__AF_INET6) {
        out->v6.sin6_family = AF_INET6;
        out->v6.sin6_port = htons(address->port);
        out->v6.sin6_flowinfo = htonl(address->flow);
        out->v6.sin6_scope_id = address->scope;
        memcpy(&out->v6.sin6_addr, address->host, sizeof out->v6.sin6_addr);
        return sizeof out->v6;
    }
    out->v4.sin_family = AF_INET;
    out->v4.sin_port = htons(address->port);
    memcpy(&out->v4.sin_addr, address->host, sizeof out->v4.sin_addr);
    return sizeof out->v4;
}

static mpy__address decode(const system_address *in)
{
    mpy__address address = { .family = from_system(TABLE(families), in->any.sa_family, 0) };
    if (address.family == MPY__AF_INET6) {
        address.port = ntohs(in->v6.sin6_port);
        address.flow = ntohl(in->v6.sin6_flowinfo);
        address.scope = in->v6.sin6_scope_id;
        memcpy(address.host, &in->v6.sin6_addr, sizeof in->v6.sin6_addr);
    } else if (address.family == MPY__AF_INET) {
        address.port = ntohs(in->v4.sin_port);
        memcpy(address.host, &in->v4.sin_addr, sizeof in->v4.sin_addr);
    }
    return address;
}

bool mpy__platform_parse_host(const char *text, mpy__address *address)
{
    return inet_pton(to_system(TABLE(families), address->family), text, address->host) == 1;
}

void mpy__platform_format_host(const mpy__address *address, char text[MPY__HOST_TEXT_SIZE])
{
    if (!inet_ntop(to_system(TABLE(families), address->family), address->host, text,
                   MPY__HOST_TEXT_SIZE))
        text[0] = '\0';
}

int mpy__platform_look_up(const char *host, const char *service, mpy__socket_kind wanted, int flags,
                          mpy__endpoints *found)
{
    struct addrinfo *first, hints = {
        .ai_flags = system_flags(TABLE(lookup_flags), flags),
        .ai_family = to_system(TABLE(families), wanted.family),
        .ai_socktype = to_system(TABLE(types), wanted.type),
        .ai_protocol = wanted.protocol,
    };
    int error = getaddrinfo(host, service, &hints, &first);
    if (error != 0)
        return from_system(TABLE(lookup_errors), error, MPY__EAI_FAIL);
    found->count = 0;
    for (const struct addrinfo *at = first; at && found->count < MPY__MOST_ENDPOINTS;
         at = at->ai_next) {
        system_address raw = { 0 };
        memcpy(&raw, at->ai_addr, MPY__MIN((size_t)at->ai_addrlen, sizeof raw));
        mpy__address address = decode(&raw);
        int type = from_system(TABLE(types), at->ai_socktype, 0);
        found->items[found->count++] =
            (struct mpy__endpoint){ { address.family, type, at->ai_protocol }, address };
    }
    freeaddrinfo(first);
    return 0;
}

mpy__errno mpy__platform_host_name(char *name, size_t capacity)
{
    name[capacity - 1] = '\0';
    return mpy__errno_of(gethostname(name, capacity - 1));
}

/* Making sockets */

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

mpy__errno mpy__platform_socket(mpy__socket_kind kind, mpy__descriptor *made)
{
    if (kind.family != MPY__AF_INET && kind.family != MPY__AF_INET6)
        return MPY__EAFNOSUPPORT;
    int type = to_system(TABLE(types), kind.type) | CREATION_FLAGS;
    return adopt(socket(to_system(TABLE(families), kind.family), type, kind.protocol), made);
}

mpy__errno mpy__platform_socket_pair(int type, mpy__descriptor sockets[2])
{
    int pair[2];
    if (socketpair(AF_UNIX, to_system(TABLE(types), type) | CREATION_FLAGS, 0, pair) != 0)
        return mpy__last_errno();
    adopt(pair[0], &sockets[0]);
    return adopt(pair[1], &sockets[1]);
}

mpy__errno mpy__platform_socket_copy(mpy__descriptor socket, mpy__descriptor *copy)
{
    return adopt(fcntl(socket, F_DUPFD_CLOEXEC, 0), copy);
}

mpy__errno mpy__platform_accept(mpy__descriptor socket, mpy__descriptor *connection,
                                mpy__address *peer)
{
    system_address raw = { 0 };
    mpy__errno error = adopt(ACCEPT(socket, &raw.any, &(socklen_t){ sizeof raw }), connection);
    *peer = decode(&raw);
    return error;
}

/* Using them */

mpy__errno mpy__platform_bind(mpy__descriptor socket, const mpy__address *address)
{
    system_address raw;
    socklen_t size = encode(address, &raw);
    return mpy__errno_of(bind(socket, &raw.any, size));
}

mpy__errno mpy__platform_listen(mpy__descriptor socket, int backlog)
{
    return mpy__errno_of(listen(socket, backlog));
}

mpy__errno mpy__platform_shutdown(mpy__descriptor socket, int mode)
{
    return mpy__errno_of(shutdown(socket, to_system(TABLE(shutdown_modes), mode)));
}

mpy__errno mpy__platform_connect(mpy__descriptor socket, const mpy__address *address)
{
    system_address raw;
    socklen_t size = encode(address, &raw);
    return mpy__errno_of(connect(socket, &raw.any, size));
}

mpy__errno mpy__platform_connect_outcome(mpy__descriptor socket)
{
    int outcome = 0;
    int result = getsockopt(socket, SOL_SOCKET, SO_ERROR, &outcome, &(socklen_t){ sizeof outcome });
    return result < 0 ? mpy__last_errno() : mpy__errno_from_system(outcome);
}

mpy__errno mpy__platform_socket_address(mpy__descriptor socket, bool of_peer, mpy__address *address)
{
    system_address raw = { 0 };
    socklen_t size = sizeof raw;
    mpy__errno error = mpy__errno_of(of_peer ? getpeername(socket, &raw.any, &size)
                                             : getsockname(socket, &raw.any, &size));
    *address = decode(&raw);
    return error;
}

mpy__errno mpy__platform_send(mpy__descriptor socket, mpy__text data, int flags,
                              const mpy__address *receiver, size_t *size)
{
    system_address raw;
    socklen_t raw_size = receiver ? encode(receiver, &raw) : 0;
    flags = system_flags(TABLE(message_flags), flags) | MSG_NOSIGNAL;
    ssize_t count =
        sendto(socket, data.bytes, data.size, flags, receiver ? &raw.any : NULL, raw_size);
    *size = (size_t)MPY__MAX(count, 0);
    return mpy__errno_of(count);
}

mpy__errno mpy__platform_receive(mpy__descriptor socket, char *bytes, size_t *size, int flags,
                                 mpy__address *sender)
{
    system_address raw = { 0 };
    flags = system_flags(TABLE(message_flags), flags);
    ssize_t count = recvfrom(socket, bytes, *size, flags, &raw.any, &(socklen_t){ sizeof raw });
    if (count < 0)
        return mpy__last_errno();
    *size = (size_t)count;
    *sender = decode(&raw);
    return 0;
}

/* Options */

static bool translate_option(int *level, int *option)
{
#define OPTION(name, number, level) { { MPY__##level, level }, { number, name } },
    static const struct {
        constant level;
        constant option;
    } rows[] = { MPY__SOCKET_OPTIONS(OPTION) };
    for (size_t i = 0; i < MPY__COUNT(rows); i++) {
        if (rows[i].level.ours == *level && rows[i].option.ours == *option) {
            *level = rows[i].level.system;
            *option = rows[i].option.system;
            return true;
        }
    }
    return false;
}

mpy__errno mpy__platform_set_option(mpy__descriptor socket, int level, int option, mpy__text value)
{
    if (!translate_option(&level, &option))
        return MPY__ENOPROTOOPT;
    /* Lingering would block close(). Without it, the system sends the rest in the background. */
    struct linger linger;
    if (level == SOL_SOCKET && option == SO_LINGER && value.size >= sizeof linger) {
        memcpy(&linger, value.bytes, sizeof linger);
        linger.l_onoff = linger.l_onoff && linger.l_linger == 0;
        value = (mpy__text){ (const char *)&linger, sizeof linger };
    }
    return mpy__errno_of(setsockopt(socket, level, option, value.bytes, (socklen_t)value.size));
}

mpy__errno mpy__platform_get_option(mpy__descriptor socket, int level, int option, void *value,
                                    size_t *size)
{
    if (!translate_option(&level, &option))
        return MPY__ENOPROTOOPT;
    socklen_t length = (socklen_t)*size;
    int result = getsockopt(socket, level, option, value, &length);
    *size = length;
    if (result == 0 && level == SOL_SOCKET && option == SO_ERROR && length == sizeof(int)) {
        int number;
        memcpy(&number, value, sizeof number);
        memcpy(value, &(int){ mpy__errno_from_system(number) }, sizeof number);
    }
    return mpy__errno_of(result);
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
    enum { MILLISECOND = 1000 * 1000 };
    for (size_t i = 0; i < count; i++)
        requests[i].ready = 0;
    int milliseconds = (int)((nanoseconds + MILLISECOND - 1) / MILLISECOND);
    mpy__errno error = mpy__errno_of(poll((struct pollfd *)requests, (nfds_t)count, milliseconds));
    return error == MPY__EINTR ? 0 : error;
}
