/* The socket type: making, connecting and closing sockets, and their settings. */
#include "base/dialect.h"
#include "object/container/sequence.h"
#include "object/number/float.h"
#include "object/number/int.h"
#include "stdlib/network/network.h"
#include "vm/continuation.h"

enum { SECOND = 1000 * 1000 * 1000, DEFAULT_BACKLOG = 128, LARGEST_OPTION = 256 };

static mpy__socket *self_of(mpy_vm *vm, const mpy__obj *argv)
{
    return mpy__expect(vm, argv[0], &mpy__type_socket);
}

mpy__descriptor mpy__socket_descriptor(mpy_vm *vm, const mpy__socket *self)
{
    mpy__charge(vm, MPY__SYSTEM_CALL_STEPS);
    if (!self->is_open)
        mpy__raise_os_error(vm, MPY__EBADF);
    return self->descriptor;
}

static MPY__RAISES void raise_timeout(mpy_vm *vm)
{
    if (mpy__dialect_has_bare_os_errors(vm->dialect))
        mpy__raise_os_error(vm, MPY__ETIMEDOUT);
    mpy__raise(vm, &mpy__type_TimeoutError, "timed out");
}

static void wait_for(mpy_vm *vm, const mpy__socket *self, int event, mpy__patience *patience)
{
    mpy__poll_request request = { .wanted = (int16_t)event };
    while (!request.ready) {
        if (*patience == 0)
            raise_timeout(vm);
        request.descriptor = mpy__socket_descriptor(vm, self);
        mpy__wait_briefly(vm, &request, 1, MPY__LONGEST_WAIT, patience);
    }
}

bool mpy__socket_recover(mpy_vm *vm, const mpy__socket *self, mpy__errno error, int event,
                         mpy__patience *patience)
{
    if (error != MPY__EAGAIN)
        mpy__raise_os_error(vm, error);
    if (self->timeout == 0)
        return false;
    wait_for(vm, self, event, patience);
    return true;
}

/* Making and closing */

/* It is made before its descriptor, which would leak if there were no memory for it afterwards. */
static mpy__socket *closed_socket_new(mpy_vm *vm, const mpy__type *type, mpy__socket_kind kind)
{
    mpy__socket *self = mpy__object_new(vm, type, sizeof *self);
    self->kind = kind;
    self->timeout = MPY__ENDLESS_PATIENCE;
    return self;
}

static mpy__obj socket_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    return MPY__OBJ(closed_socket_new(vm, type, (mpy__socket_kind){ 0 }));
}

static void socket_release(MPY__UNUSED mpy_vm *vm, void *object)
{
    mpy__socket *self = object;
    if (self->is_open)
        mpy__platform_close(self->descriptor);
    self->is_open = false;
}

/* socket(family=AF_INET, type=SOCK_STREAM, proto=0) */
static void socket_init(mpy_vm *vm, mpy__obj object, const mpy__args *args)
{
    static const mpy__signature signature = {
        .count = 3, .names = { MPY_QSTR_family, MPY_QSTR_type, MPY_QSTR_proto }
    };
    mpy__obj values[] = { mpy__small(MPY__AF_INET), mpy__small(MPY__SOCK_STREAM), mpy__small(0) };
    mpy__bind_args(vm, args, &signature, values);
    mpy__socket_kind kind = { mpy__expect_c_int(vm, values[0]), mpy__expect_c_int(vm, values[1]),
                              mpy__expect_c_int(vm, values[2]) };
    mpy__require_grant(vm, MPY_GRANT_NETWORK);
    mpy__charge(vm, MPY__SYSTEM_CALL_STEPS);
    mpy__socket *self = mpy__pointer(object);
    socket_release(vm, self);
    mpy__errno error = mpy__platform_socket(kind, &self->descriptor);
    if (error == MPY__EMFILE) {
        mpy__gc_collect(&vm->heap); /* Garbage may hold the descriptors. */
        error = mpy__platform_socket(kind, &self->descriptor);
    }
    mpy__check_errno(vm, error);
    self->kind = kind;
    self->is_open = true;
}

mpy__obj mpy__socket_pair(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    mpy__socket_kind kind = { argc > 0 ? mpy__expect_c_int(vm, argv[0]) : MPY__AF_UNIX,
                              argc > 1 ? mpy__expect_c_int(vm, argv[1]) : MPY__SOCK_STREAM, 0 };
    mpy__require_grant(vm, MPY_GRANT_NETWORK);
    mpy__charge(vm, MPY__SYSTEM_CALL_STEPS);
    if (kind.family != MPY__AF_UNIX)
        mpy__raise_os_error(vm, MPY__EOPNOTSUPP);
    mpy__socket *ends[] = { closed_socket_new(vm, &mpy__type_socket, kind),
                            closed_socket_new(vm, &mpy__type_socket, kind) };
    mpy__descriptor descriptors[2];
    mpy__check_errno(vm, mpy__platform_socket_pair(kind.type, descriptors));
    for (size_t i = 0; i < 2; i++) {
        ends[i]->descriptor = descriptors[i];
        ends[i]->is_open = true;
    }
    return mpy__tuple2(vm, MPY__OBJ(ends[0]), MPY__OBJ(ends[1]));
}

static mpy__obj socket_dup(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__socket *self = self_of(vm, argv);
    mpy__socket *copy = closed_socket_new(vm, &mpy__type_socket, self->kind);
    mpy__check_errno(
        vm, mpy__platform_socket_copy(mpy__socket_descriptor(vm, self), &copy->descriptor));
    copy->is_open = true;
    copy->timeout = self->timeout;
    return MPY__OBJ(copy);
}

/* Also __exit__. */
static mpy__obj socket_close(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    socket_release(vm, self_of(vm, argv));
    return MPY__NONE;
}

/* Connections */

static mpy__obj socket_bind(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__socket *self = self_of(vm, argv);
    mpy__address address = mpy__expect_address(vm, argv[1], self->kind.family);
    mpy__check_errno(vm, mpy__platform_bind(mpy__socket_descriptor(vm, self), &address));
    return MPY__NONE;
}

static mpy__obj socket_listen(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    const mpy__socket *self = self_of(vm, argv);
    int backlog = argc > 1 ? mpy__expect_c_int(vm, argv[1]) : DEFAULT_BACKLOG;
    mpy__check_errno(vm,
                     mpy__platform_listen(mpy__socket_descriptor(vm, self), MPY__MAX(backlog, 0)));
    return MPY__NONE;
}

static mpy__obj socket_accept(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__socket *self = self_of(vm, argv);
    mpy__socket *connection = closed_socket_new(vm, &mpy__type_socket, self->kind);
    mpy__patience patience = self->timeout;
    mpy__address peer;
    for (mpy__errno error; (error = mpy__platform_accept(mpy__socket_descriptor(vm, self),
                                                         &connection->descriptor, &peer));) {
        if (error == MPY__EMFILE)
            mpy__gc_collect(&vm->heap); /* So that the next try can succeed. */
        if (!mpy__socket_recover(vm, self, error, MPY__POLLIN, &patience))
            mpy__raise_os_error(vm, MPY__EAGAIN);
    }
    connection->is_open = true;
    return mpy__tuple2(vm, MPY__OBJ(connection), mpy__address_new(vm, &peer));
}

static mpy__errno try_connect(mpy_vm *vm, const mpy__obj *argv)
{
    const mpy__socket *self = self_of(vm, argv);
    mpy__address address = mpy__expect_address(vm, argv[1], self->kind.family);
    mpy__errno error = mpy__platform_connect(mpy__socket_descriptor(vm, self), &address);
    if (error != MPY__EINPROGRESS || self->timeout == 0)
        return error;
    wait_for(vm, self, MPY__POLLOUT, &(mpy__patience){ self->timeout });
    return mpy__platform_connect_outcome(mpy__socket_descriptor(vm, self));
}

static mpy__obj socket_connect(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__check_errno(vm, try_connect(vm, argv));
    return MPY__NONE;
}

static mpy__obj socket_connect_ex(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__small(try_connect(vm, argv));
}

static mpy__obj socket_shutdown(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    int mode = mpy__expect_c_int(vm, argv[1]);
    mpy__check_errno(vm,
                     mpy__platform_shutdown(mpy__socket_descriptor(vm, self_of(vm, argv)), mode));
    return MPY__NONE;
}

static mpy__obj address_of(mpy_vm *vm, const mpy__socket *self, bool of_peer)
{
    mpy__address address;
    mpy__check_errno(
        vm, mpy__platform_socket_address(mpy__socket_descriptor(vm, self), of_peer, &address));
    return address.family == MPY__AF_UNIX ? MPY__EMPTY_STR : mpy__address_new(vm, &address);
}

static mpy__obj socket_getsockname(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return address_of(vm, self_of(vm, argv), false);
}

static mpy__obj socket_getpeername(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return address_of(vm, self_of(vm, argv), true);
}

/* Settings */

/* setsockopt(level, option, an int or a buffer) */
static mpy__obj socket_setsockopt(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    int level = mpy__expect_c_int(vm, argv[1]);
    int option = mpy__expect_c_int(vm, argv[2]);
    int number = mpy__is_int(argv[3]) ? mpy__expect_c_int(vm, argv[3]) : 0;
    mpy__text value = mpy__is_int(argv[3]) ? (mpy__text){ (const char *)&number, sizeof number }
                                           : mpy__expect_data(vm, argv[3]);
    value.size = MPY__MIN(value.size, (size_t)LARGEST_OPTION);
    mpy__descriptor descriptor = mpy__socket_descriptor(vm, self_of(vm, argv));
    mpy__check_errno(vm, mpy__platform_set_option(descriptor, level, option, value));
    return MPY__NONE;
}

/* getsockopt(level, option[, size]) gives bytes if there is a size, and otherwise an int. */
static mpy__obj socket_getsockopt(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    int level = mpy__expect_c_int(vm, argv[1]);
    int option = mpy__expect_c_int(vm, argv[2]);
    int value[LARGEST_OPTION / sizeof(int)] = { 0 };
    size_t size = argc > 3 ? (size_t)mpy__expect_c_int(vm, argv[3]) : sizeof(int);
    size = MPY__MIN(size, sizeof value);
    mpy__descriptor descriptor = mpy__socket_descriptor(vm, self_of(vm, argv));
    mpy__check_errno(vm, mpy__platform_get_option(descriptor, level, option, value, &size));
    return argc > 3 ? mpy__bytes_new(vm, (mpy__text){ (char *)value, size }) : mpy__small(value[0]);
}

static mpy__obj socket_settimeout(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__patience timeout = mpy__expect_patience(vm, argv[1], SECOND);
    if (timeout < 0 && argv[1] != MPY__NONE && !mpy__dialect_sockets_are_files(vm->dialect))
        mpy__raise(vm, &mpy__type_ValueError, "Timeout value out of range");
    self_of(vm, argv)->timeout = timeout;
    return MPY__NONE;
}

static mpy__obj socket_gettimeout(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__patience timeout = self_of(vm, argv)->timeout;
    return timeout < 0 ? MPY__NONE : mpy__float_new(vm, (double)timeout / SECOND);
}

static mpy__obj socket_setblocking(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    mpy__socket *self = self_of(vm, argv);
    self->timeout = mpy__is_true(vm, argv[1]) ? MPY__ENDLESS_PATIENCE : 0;
    return MPY__NONE;
}

static mpy__obj socket_getblocking(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__bool(self_of(vm, argv)->timeout != 0);
}

/* As an object */

static mpy__obj socket_fileno(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    const mpy__socket *self = self_of(vm, argv);
    return mpy__small(self->is_open ? self->descriptor : MPY__NO_DESCRIPTOR);
}

static mpy__obj socket_enter(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return MPY__OBJ(self_of(vm, argv));
}

static mpy__obj socket_makefile(mpy_vm *vm, const mpy__args *args)
{
    mpy__obj self = MPY__OBJ(self_of(vm, args->values));
    if (mpy__dialect_sockets_are_files(vm->dialect))
        return self;
    mpy__obj module = vm->services->import_module(vm, MPY_QSTR__socket_file);
    return mpy__call_with(vm, mpy__get_attr(vm, module, MPY_QSTR_makefile), args);
}

static mpy__obj socket_get_attr(MPY__UNUSED mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const mpy__socket_kind *kind = &((const mpy__socket *)mpy__pointer(object))->kind;
    return name == MPY_QSTR_family  ? mpy__small(kind->family)
           : name == MPY_QSTR_type  ? mpy__small(kind->type)
           : name == MPY_QSTR_proto ? mpy__small(kind->protocol)
                                    : MPY__NULL;
}

static void socket_print(MPY__UNUSED mpy_vm *vm, mpy__obj object,
                         MPY__UNUSED mpy__print_style style, mpy__writer *out)
{
    const mpy__socket *self = mpy__pointer(object);
    mpy__write_format(out, "<socket fd=%d, family=%d, type=%d, proto=%d>",
                      self->is_open ? self->descriptor : MPY__NO_DESCRIPTOR, self->kind.family,
                      self->kind.type, self->kind.protocol);
}

/* Among threads, a method that may block is called only once its socket is ready. */

typedef struct blocking_method {
    mpy__retry retry;
    mpy__function_fn function;
    int16_t event;
    uint8_t flags_index; /* Of its MSG_ flags among the arguments, or 0 if it takes none. */
} blocking_method;

static mpy__obj call_if_ready(mpy_vm *vm, const mpy__retry *retry, size_t argc,
                              const mpy__obj *argv, bool is_last)
{
    const blocking_method *method = (const blocking_method *)retry;
    mpy__poll_request request = { mpy__socket_descriptor(vm, self_of(vm, argv)), method->event, 0 };
    mpy__check_errno(vm, mpy__platform_poll(&request, 1, 0));
    if (!request.ready && is_last)
        raise_timeout(vm);
    return request.ready ? method->function(vm, argc, argv) : MPY__NULL;
}

static mpy__obj begin_blocking(mpy_vm *vm, const blocking_method *method, size_t argc,
                               const mpy__obj *argv)
{
    mpy__patience timeout = self_of(vm, argv)->timeout;
    size_t index = method->flags_index;
    bool has_flags = index != 0 && index < argc && mpy__is_small(argv[index]);
    bool wants_nothing = argc > 1 && argv[1] == mpy__small(0);
    if (!mpy__waits_in_turns(vm) || timeout == 0 || wants_nothing ||
        (has_flags && mpy__small_value(argv[index]) & MPY__MSG_DONTWAIT))
        return method->function(vm, argc, argv);
    return mpy__begin_retrying(vm, &method->retry, argc, argv, timeout);
}

#define BLOCKING(name, function, event, flags_index)                                               \
    static mpy__obj name(mpy_vm *vm, size_t argc, const mpy__obj *argv)                            \
    {                                                                                              \
        static const blocking_method method = { { call_if_ready }, function, event, flags_index }; \
        return begin_blocking(vm, &method, argc, argv);                                            \
    }

BLOCKING(accept_in_turn, socket_accept, MPY__POLLIN, 0)
BLOCKING(read_in_turn, mpy__socket_read, MPY__POLLIN, 0)
BLOCKING(readinto_in_turn, mpy__socket_readinto, MPY__POLLIN, 0)
BLOCKING(readline_in_turn, mpy__socket_readline, MPY__POLLIN, 0)
BLOCKING(recv_in_turn, mpy__socket_recv, MPY__POLLIN, 2)
BLOCKING(recv_into_in_turn, mpy__socket_recv_into, MPY__POLLIN, 3)
BLOCKING(recvfrom_in_turn, mpy__socket_recvfrom, MPY__POLLIN, 2)
BLOCKING(recvfrom_into_in_turn, mpy__socket_recvfrom_into, MPY__POLLIN, 3)
BLOCKING(send_in_turn, mpy__socket_send, MPY__POLLOUT, 2)
BLOCKING(sendall_in_turn, mpy__socket_sendall, MPY__POLLOUT, 2)
BLOCKING(write_in_turn, mpy__socket_write, MPY__POLLOUT, 0)

static const mpy__builtin methods[] = {
    MPY__METHOD(MPY_QSTR___enter__, socket_enter, 1, 1),
    MPY__METHOD(MPY_QSTR___exit__, socket_close, 4, 4),
    MPY__PUSHING_METHOD(MPY_QSTR_accept, accept_in_turn, 1, 1),
    MPY__METHOD(MPY_QSTR_bind, socket_bind, 2, 2),
    MPY__METHOD(MPY_QSTR_close, socket_close, 1, 1),
    MPY__METHOD(MPY_QSTR_connect, socket_connect, 2, 2),
    MPY__METHOD(MPY_QSTR_connect_ex, socket_connect_ex, 2, 2),
    MPY__METHOD(MPY_QSTR_dup, socket_dup, 1, 1),
    MPY__METHOD(MPY_QSTR_fileno, socket_fileno, 1, 1),
    MPY__METHOD(MPY_QSTR_getblocking, socket_getblocking, 1, 1),
    MPY__METHOD(MPY_QSTR_getpeername, socket_getpeername, 1, 1),
    MPY__METHOD(MPY_QSTR_getsockname, socket_getsockname, 1, 1),
    MPY__METHOD(MPY_QSTR_getsockopt, socket_getsockopt, 3, 4),
    MPY__METHOD(MPY_QSTR_gettimeout, socket_gettimeout, 1, 1),
    MPY__METHOD(MPY_QSTR_listen, socket_listen, 1, 2),
    MPY__KEYWORD_METHOD(MPY_QSTR_makefile, socket_makefile, 1, 3),
    MPY__PUSHING_METHOD(MPY_QSTR_read, read_in_turn, 1, 2),
    MPY__PUSHING_METHOD(MPY_QSTR_readinto, readinto_in_turn, 2, 3),
    MPY__PUSHING_METHOD(MPY_QSTR_readline, readline_in_turn, 1, 2),
    MPY__PUSHING_METHOD(MPY_QSTR_recv, recv_in_turn, 2, 3),
    MPY__PUSHING_METHOD(MPY_QSTR_recv_into, recv_into_in_turn, 2, 4),
    MPY__PUSHING_METHOD(MPY_QSTR_recvfrom, recvfrom_in_turn, 2, 3),
    MPY__PUSHING_METHOD(MPY_QSTR_recvfrom_into, recvfrom_into_in_turn, 2, 4),
    MPY__PUSHING_METHOD(MPY_QSTR_send, send_in_turn, 2, 3),
    MPY__PUSHING_METHOD(MPY_QSTR_sendall, sendall_in_turn, 2, 3),
    MPY__METHOD(MPY_QSTR_sendto, mpy__socket_sendto, 3, 4),
    MPY__METHOD(MPY_QSTR_setblocking, socket_setblocking, 2, 2),
    MPY__METHOD(MPY_QSTR_setsockopt, socket_setsockopt, 4, 4),
    MPY__METHOD(MPY_QSTR_settimeout, socket_settimeout, 2, 2),
    MPY__METHOD(MPY_QSTR_shutdown, socket_shutdown, 2, 2),
    MPY__PUSHING_METHOD(MPY_QSTR_write, write_in_turn, 2, 4),
    { 0 },
};

const mpy__type mpy__type_socket = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_socket,
    .module = MPY_QSTR_socket,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .methods = methods,
    .make = socket_make,
    .init = socket_init,
    .release = socket_release,
    .print = socket_print,
    .get_attr = socket_get_attr,
};
