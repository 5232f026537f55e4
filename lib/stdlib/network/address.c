/* The socket module: addresses, looking up names, and the constants. */
#include "base/dialect.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "object/text/str.h"
#include "stdlib/modules.h"
#include "stdlib/network/network.h"
#include "vm/poll.h"

enum { LOOKUP_STEPS = 1000, LONGEST_NAME = 255, LARGEST_FLOW = 0xFFFFF };

int mpy__expect_c_int(mpy_vm *vm, mpy__obj value)
{
    int64_t number = mpy__expect_int(vm, value);
    if (number != (int)number)
        mpy__raise(vm, &mpy__type_OverflowError, "Python int too large to convert to C int");
    return (int)number;
}

/* Looking up */

static const mpy__type *lookup_error(mpy_vm *vm)
{
    static const mpy__error_class error = { .module = MPY_QSTR_socket,
                                            .name = MPY_QSTR_gaierror,
                                            .base = &mpy__type_OSError };
    return mpy__dialect_has_bare_os_errors(vm->dialect) ? &mpy__type_OSError
                                                        : mpy__error_class_of(vm, &error);
}

static MPY__RAISES void raise_lookup_error(mpy_vm *vm, int number)
{
    const char *text = number == MPY__EAI_NONAME  ? "Name or service not known"
                       : number == MPY__EAI_AGAIN ? "Temporary failure in name resolution"
                                                  : "Name resolution failed";
    mpy__obj arguments[] = { mpy__small(number), mpy__str_new(vm, mpy__text_of(text)) };
    size_t count = mpy__dialect_has_bare_os_errors(vm->dialect) ? 1 : 2;
    mpy__throw(vm, mpy__call(vm, MPY__OBJ(lookup_error(vm)), count, arguments));
}

/* A str or bytes as a C string, or NULL for None. */
static const char *name_of(mpy_vm *vm, mpy__obj value)
{
    if (value == MPY__NONE)
        return NULL;
    mpy__text text = mpy__expect_data(vm, value);
    if (text.size > LONGEST_NAME || (text.size != 0 && memchr(text.bytes, '\0', text.size)))
        raise_lookup_error(vm, MPY__EAI_NONAME);
    return mpy__str_c_string(vm, mpy__str_decode(vm, text));
}

static void look_up(mpy_vm *vm, const char *host, const char *service, mpy__socket_kind wanted,
                    int flags, mpy__endpoints *found)
{
    mpy__require_grant(vm, MPY_GRANT_NETWORK);
    mpy__charge(vm, LOOKUP_STEPS);
    int error = mpy__platform_look_up(host, service, wanted, flags, found);
    mpy__poll(vm);
    if (error != 0)
        raise_lookup_error(vm, error);
}

/* getaddrinfo(host, port, family=0, type=0, proto=0, flags=0) */
static mpy__obj socket_getaddrinfo(mpy_vm *vm, const mpy__args *args)
{
    static const mpy__signature signature = { .required = 2,
                                              .count = 6,
                                              .names = { MPY_QSTR_host, MPY_QSTR_port,
                                                         MPY_QSTR_family, MPY_QSTR_type,
                                                         MPY_QSTR_proto, MPY_QSTR_flags } };
    mpy__obj values[] = { MPY__NONE,     MPY__NONE,     mpy__small(0),
                          mpy__small(0), mpy__small(0), mpy__small(0) };
    mpy__bind_args(vm, args, &signature, values);
    mpy__socket_kind wanted = { mpy__expect_c_int(vm, values[2]), mpy__expect_c_int(vm, values[3]),
                                mpy__expect_c_int(vm, values[4]) };
    mpy__obj port = values[1];
    if (mpy__is_int(port))
        port = mpy__to_str(vm, mpy__small(mpy__expect_c_int(vm, port)), MPY__PRINT_STR);
    mpy__endpoints found;
    look_up(vm, name_of(vm, values[0]), name_of(vm, port), wanted, mpy__expect_c_int(vm, values[5]),
            &found);
    mpy__list *list = mpy__list_new(vm, 0, NULL);
    for (const struct mpy__endpoint *at = found.items; at < found.items + found.count; at++) {
        mpy__obj items[] = { mpy__small(at->kind.family), mpy__small(at->kind.type),
                             mpy__small(at->kind.protocol), MPY__EMPTY_STR,
                             mpy__address_new(vm, &at->address) };
        mpy__list_append(vm, list, mpy__tuple_new(vm, MPY__COUNT(items), items));
    }
    return MPY__OBJ(list);
}

static mpy__obj socket_gethostname(mpy_vm *vm, MPY__UNUSED size_t argc,
                                   MPY__UNUSED const mpy__obj *argv)
{
    mpy__require_grant(vm, MPY_GRANT_NETWORK);
    char name[LONGEST_NAME + 2];
    mpy__check_errno(vm, mpy__platform_host_name(name, sizeof name));
    return mpy__str_decode_lossy(vm, mpy__text_of(name));
}

/* Addresses as tuples */

static mpy__address host_of(mpy_vm *vm, mpy__obj value, int family)
{
    mpy__address address = { .family = family };
    const char *name = name_of(vm, value);
    if (!name)
        mpy__raise_wrong_type(vm, &mpy__type_str, value);
    if (name[0] == '\0' || mpy__platform_parse_host(name, &address))
        return address;
    if (family == MPY__AF_INET && strcmp(name, "<broadcast>") == 0) {
        memset(address.host, UINT8_MAX, sizeof address.host);
        return address;
    }
    mpy__endpoints found;
    look_up(vm, name, NULL, (mpy__socket_kind){ family, MPY__SOCK_STREAM, 0 }, 0, &found);
    return found.items[0].address;
}

static uint32_t field_of(mpy_vm *vm, mpy__obj value, const char *name, uint32_t most)
{
    int64_t number = mpy__expect_clamped_int(vm, value);
    if (number < 0 || number > most)
        mpy__raise(vm, &mpy__type_OverflowError, "%s must be 0-%u.", name, (unsigned)most);
    return (uint32_t)number;
}

mpy__address mpy__expect_address(mpy_vm *vm, mpy__obj value, int family)
{
    bool is_sequence = mpy__is_tuple(value) || mpy__is_list(value);
    const mpy__tuple *fields = is_sequence ? mpy__tuple_from(vm, value) : &mpy__empty_tuple;
    if (fields->count < 2 || fields->count > (family == MPY__AF_INET6 ? 4 : 2))
        mpy__raise(vm, &mpy__type_TypeError, "address must be a tuple (host, port)");
    uint32_t port = field_of(vm, fields->items[1], "port", UINT16_MAX);
    mpy__address address = host_of(vm, fields->items[0], family);
    address.port = (uint16_t)port;
    if (fields->count > 2)
        address.flow = field_of(vm, fields->items[2], "flowinfo", LARGEST_FLOW);
    if (fields->count > 3)
        address.scope = field_of(vm, fields->items[3], "scope_id", UINT32_MAX);
    return address;
}

static mpy__obj host_text(mpy_vm *vm, const mpy__address *address)
{
    char text[MPY__HOST_TEXT_SIZE];
    mpy__platform_format_host(address, text);
    return mpy__str_new(vm, mpy__text_of(text));
}

mpy__obj mpy__address_new(mpy_vm *vm, const mpy__address *address)
{
    if (address->family != MPY__AF_INET && address->family != MPY__AF_INET6)
        return MPY__NONE;
    mpy__obj items[] = { host_text(vm, address), mpy__small(address->port),
                         mpy__small(address->flow), mpy__small(address->scope) };
    return mpy__tuple_new(vm, address->family == MPY__AF_INET ? 2 : 4, items);
}

/* Hosts as bytes */

static size_t host_size(mpy_vm *vm, int family)
{
    if (family != MPY__AF_INET && family != MPY__AF_INET6)
        mpy__raise_os_error(vm, MPY__EAFNOSUPPORT);
    return family == MPY__AF_INET ? 4 : 16;
}

static mpy__obj socket_inet_pton(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__address address = { .family = mpy__expect_c_int(vm, argv[0]) };
    size_t size = host_size(vm, address.family);
    mpy__expect_str(vm, argv[1]);
    if (!mpy__platform_parse_host(mpy__str_c_string(vm, argv[1]), &address))
        mpy__raise_os_error(vm, MPY__EINVAL);
    return mpy__bytes_new(vm, (mpy__text){ (const char *)address.host, size });
}

static mpy__obj socket_inet_ntop(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__address address = { .family = mpy__expect_c_int(vm, argv[0]) };
    mpy__view packed = mpy__expect_view(vm, argv[1]);
    if (packed.size != host_size(vm, address.family))
        mpy__raise(vm, &mpy__type_ValueError, "invalid length of packed IP address string");
    memcpy(address.host, packed.bytes, packed.size);
    return host_text(vm, &address);
}

/* The module */

static void add_members(mpy_vm *vm, mpy__dict *globals)
{
#define CONSTANT(name, number) { #name, number },
#define OPTION(name, number, level) { #name, number },
    static const struct {
        char name[20];
        int number;
    } constants[] = { { "IPPROTO_ICMP", 1 },
                      { "IPPROTO_UDP", 17 },
                      { "SOMAXCONN", 4096 },
                      MPY__SOCKET_CONSTANTS(CONSTANT) MPY__SOCKET_OPTIONS(OPTION) };
    for (size_t i = 0; i < MPY__COUNT(constants); i++) {
        mpy__obj name = mpy__name_of(vm, mpy__str_new(vm, mpy__text_of(constants[i].name)));
        mpy__dict_set(vm, globals, name, mpy__small(constants[i].number));
    }
    mpy__dict_set(vm, globals, MPY_QSTR_socket, MPY__OBJ(&mpy__type_socket));
    mpy__dict_set(vm, globals, MPY_QSTR_error, MPY__OBJ(&mpy__type_OSError));
    mpy__dict_set(vm, globals, MPY_QSTR_timeout, MPY__OBJ(&mpy__type_TimeoutError));
    mpy__dict_set(vm, globals, MPY_QSTR_gaierror, MPY__OBJ(lookup_error(vm)));
}

static const mpy__builtin functions[] = {
    MPY__KEYWORD_FUNCTION(MPY_QSTR_getaddrinfo, socket_getaddrinfo, 0, 6),
    MPY__FUNCTION(MPY_QSTR_gethostname, socket_gethostname, 0, 0),
    MPY__FUNCTION(MPY_QSTR_inet_ntop, socket_inet_ntop, 2, 2),
    MPY__FUNCTION(MPY_QSTR_inet_pton, socket_inet_pton, 2, 2),
    MPY__FUNCTION(MPY_QSTR_socketpair, mpy__socket_pair, 0, 2),
    { 0 },
};

const mpy__module_definition mpy__module_socket = {
    .name = MPY_QSTR_socket,
    .functions = functions,
    .add_members = add_members,
};
