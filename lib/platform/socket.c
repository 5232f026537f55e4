/* Sockets, as far as Winsock and POSIX agree on them. berkeley.h has what differs. */
#include "platform/berkeley.h"

enum { LARGEST_TRANSFER = 1 << 30 }; /* Winsock's sizes are ints. */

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
    mpy__start_sockets();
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
        /* Winsock leaves the usual protocol unsaid. */
        int usual = type == MPY__SOCK_STREAM  ? IPPROTO_TCP
                    : type == MPY__SOCK_DGRAM ? IPPROTO_UDP
                                              : 0;
        mpy__socket_kind kind = { address.family, type, at->ai_protocol ? at->ai_protocol : usual };
        found->items[found->count++] = (struct mpy__endpoint){ kind, address };
    }
    freeaddrinfo(first);
    return 0;
}

mpy__errno mpy__platform_host_name(char *name, size_t capacity)
{
    mpy__start_sockets();
    name[capacity - 1] = '\0';
    return mpy__errno_of(gethostname(name, capacity - 1));
}

/* Making sockets */

mpy__errno mpy__platform_socket(mpy__socket_kind kind, mpy__descriptor *made)
{
    if (kind.family != MPY__AF_INET && kind.family != MPY__AF_INET6)
        return MPY__EAFNOSUPPORT;
    return mpy__make_socket(to_system(TABLE(families), kind.family),
                            to_system(TABLE(types), kind.type), kind.protocol, made);
}

mpy__errno mpy__platform_socket_pair(int type, mpy__descriptor sockets[2])
{
    return mpy__make_socket_pair(to_system(TABLE(types), type), sockets);
}

mpy__errno mpy__platform_accept(mpy__descriptor socket, mpy__descriptor *connection,
                                mpy__address *peer)
{
    system_address raw = { 0 };
    mpy__errno error = mpy__accept_socket(socket, &raw.any, sizeof raw, connection);
    *peer = decode(&raw);
    return error;
}

/* Using them */

mpy__errno mpy__platform_bind(mpy__descriptor socket, const mpy__address *address)
{
    system_address raw;
    socklen_t size = encode(address, &raw);
    return mpy__errno_of(bind(mpy__socket_of(socket), &raw.any, size));
}

mpy__errno mpy__platform_listen(mpy__descriptor socket, int backlog)
{
    return mpy__errno_of(listen(mpy__socket_of(socket), backlog));
}

mpy__errno mpy__platform_shutdown(mpy__descriptor socket, int mode)
{
    return mpy__errno_of(shutdown(mpy__socket_of(socket), to_system(TABLE(shutdown_modes), mode)));
}

mpy__errno mpy__platform_connect(mpy__descriptor socket, const mpy__address *address)
{
    system_address raw;
    socklen_t size = encode(address, &raw);
    mpy__errno error = mpy__errno_of(connect(mpy__socket_of(socket), &raw.any, size));
    return error == MPY__EAGAIN && MPY__IS_WINSOCK ? MPY__EINPROGRESS : error;
}

mpy__errno mpy__platform_connect_outcome(mpy__descriptor socket)
{
    int outcome = 0;
    int result = getsockopt(mpy__socket_of(socket), SOL_SOCKET, SO_ERROR, (void *)&outcome,
                            &(socklen_t){ sizeof outcome });
    return result < 0 ? mpy__errno_of(result) : mpy__errno_from_system(outcome);
}

mpy__errno mpy__platform_socket_address(mpy__descriptor socket, bool of_peer, mpy__address *address)
{
    system_address raw = { 0 };
    socklen_t size = sizeof raw;
    mpy__errno error =
        mpy__errno_of(of_peer ? getpeername(mpy__socket_of(socket), &raw.any, &size)
                              : getsockname(mpy__socket_of(socket), &raw.any, &size));
    *address = decode(&raw);
    return error;
}

mpy__errno mpy__platform_send(mpy__descriptor socket, mpy__text data, int flags,
                              const mpy__address *receiver, size_t *size)
{
    system_address raw;
    socklen_t raw_size = receiver ? encode(receiver, &raw) : 0;
    flags = system_flags(TABLE(message_flags), flags) | MSG_NOSIGNAL;
    int64_t count =
        sendto(mpy__socket_of(socket), data.bytes, MPY__MIN(data.size, LARGEST_TRANSFER), flags,
               receiver ? &raw.any : NULL, raw_size);
    *size = (size_t)MPY__MAX(count, 0);
    return mpy__errno_of(count);
}

mpy__errno mpy__platform_receive(mpy__descriptor socket, char *bytes, size_t *size, int flags,
                                 mpy__address *sender)
{
    system_address raw = { 0 };
    flags = system_flags(TABLE(message_flags), flags);
    int64_t count = recvfrom(mpy__socket_of(socket), bytes, MPY__MIN(*size, LARGEST_TRANSFER),
                             flags, &raw.any, &(socklen_t){ sizeof raw });
    mpy__errno error = mpy__errno_of(count);
    if (error && error != MPY__EMSGSIZE) /* That is how Winsock cuts a long datagram short. */
        return error;
    *size = error ? *size : (size_t)count;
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
    int32_t fields[2];
    if (level == SOL_SOCKET && option == SO_LINGER && value.size >= sizeof fields) {
        memcpy(fields, value.bytes, sizeof fields);
        linger = (struct linger){ .l_onoff = fields[0] && fields[1] == 0, .l_linger = fields[1] };
        value = (mpy__text){ (const char *)&linger, sizeof linger };
    }
    return mpy__errno_of(
        setsockopt(mpy__socket_of(socket), level, option, value.bytes, (socklen_t)value.size));
}

mpy__errno mpy__platform_get_option(mpy__descriptor socket, int level, int option, void *value,
                                    size_t *size)
{
    if (!translate_option(&level, &option))
        return MPY__ENOPROTOOPT;
    socklen_t length = (socklen_t)*size;
    int result = getsockopt(mpy__socket_of(socket), level, option, value, &length);
    *size = length;
    if (result == 0 && level == SOL_SOCKET && option == SO_ERROR && length == sizeof(int)) {
        int number;
        memcpy(&number, value, sizeof number);
        memcpy(value, &(int){ mpy__errno_from_system(number) }, sizeof number);
    }
    return mpy__errno_of(result);
}
