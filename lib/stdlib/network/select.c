/*
 * The select module.
 *
 * The system is asked about sockets and descriptors, a built-in stream knows whether it would wait,
 * and an object written in Python answers through its ioctl(). Only the system can end a wait, so
 * the others are asked again every millisecond.
 */
#include "base/dialect.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "stdlib/io/stream.h"
#include "stdlib/modules.h"
#include "stdlib/network/network.h"
#include "vm/continuation.h"
#include "vm/poll.h"

enum { MILLISECOND = 1000 * 1000, SECOND = 1000 * MILLISECOND, IOCTL_POLL = 3, ONE_SHOT = 1 };

/* One object that is watched. */
typedef struct watch {
    mpy__obj object; /* As the script gave it. */
    mpy__obj source; /* A socket, a descriptor, a built-in stream or an object with ioctl(). */
    mpy__descriptor number; /* What it had when it was registered, if any. */
    int wanted;
    int ready;
} watch;

static mpy__descriptor descriptor_of(mpy__obj source)
{
    if (mpy__is_small(source))
        return (mpy__descriptor)mpy__small_value(source);
    const mpy__socket *socket =
        mpy__is_instance(source, &mpy__type_socket) ? mpy__pointer(source) : NULL;
    return socket && socket->is_open ? socket->descriptor : MPY__NO_DESCRIPTOR;
}

/* An int, or what its fileno() returns. */
static mpy__descriptor expect_number(mpy_vm *vm, mpy__obj object)
{
    if (!mpy__is_int(object) && !mpy__find_attr(vm, object, MPY_QSTR_fileno))
        mpy__raise(vm, &mpy__type_TypeError,
                   "argument must be an int, or have a fileno() or ioctl() method");
    int number = mpy__expect_c_int(
        vm, mpy__is_int(object) ? object : mpy__call_method(vm, object, MPY_QSTR_fileno, 0, NULL));
    if (number < 0)
        mpy__raise(vm, &mpy__type_ValueError, "file descriptor cannot be a negative integer (%d)",
                   number);
    return number;
}

/* The first three numbers are the host's channels, whatever the process has open there. */
static mpy__obj source_of_number(mpy_vm *vm, mpy__descriptor number)
{
    if (number <= MPY__STDERR)
        return mpy__sys_stream(vm, (mpy__channel)number);
    mpy__require_grant(vm, MPY_GRANT_NETWORK);
    return mpy__small(number);
}

static watch *watch_new(mpy_vm *vm, mpy__obj object, int wanted)
{
    watch item = { object, object, MPY__NO_DESCRIPTOR, wanted, 0 };
    if (mpy__is_instance(object, &mpy__type_socket)) {
        item.number = descriptor_of(object);
    } else if (mpy__is_plain_stream(object)) {
        if (mpy__dialect_polls_descriptors(vm->dialect) &&
            !mpy__is_exactly(object, &mpy__type_RingIO))
            item.number = expect_number(vm, object);
    } else if (!mpy__find_attr(vm, object, MPY_QSTR_ioctl)) {
        item.number = expect_number(vm, object);
        item.source = source_of_number(vm, item.number);
    }
    watch *self = mpy__new(vm, sizeof *self);
    *self = item;
    return self;
}

/* Asking and waiting */

static int ask_stream(mpy_vm *vm, mpy__stream *stream, int wanted)
{
    if (stream->is_closed)
        return MPY__POLLNVAL;
    int ready = wanted & (MPY__POLLIN | MPY__POLLOUT);
    if (ready & MPY__POLLIN && mpy__stream_would_wait(vm, stream, false))
        ready &= ~MPY__POLLIN;
    if (ready & MPY__POLLOUT && mpy__stream_would_wait(vm, stream, true))
        ready &= ~MPY__POLLOUT;
    return ready;
}

/* For a source without a descriptor. */
static int ask(mpy_vm *vm, const watch *item)
{
    if (mpy__is_instance(item->source, &mpy__type_socket))
        return MPY__POLLNVAL;
    if (mpy__is_plain_stream(item->source))
        return ask_stream(vm, mpy__pointer(item->source), item->wanted);
    mpy__obj arguments[] = { mpy__small(IOCTL_POLL), mpy__small(item->wanted) };
    mpy__obj answer = mpy__call_method(vm, item->source, MPY_QSTR_ioctl, 2, arguments);
    int ready = answer == MPY__NONE ? 0 : mpy__expect_c_int(vm, answer);
    if (ready < 0)
        mpy__raise_os_error(vm, -MPY__MAX(ready, -INT32_MAX));
    return ready;
}

/* The watches of one call. It has its own array, as Python code may change a poller meanwhile. */
typedef struct survey {
    watch **items;
    size_t count;
    mpy__poll_request *requests;
    size_t request_count; /* Of the items with a descriptor, in their order. */
} survey;

static survey survey_start(mpy_vm *vm, size_t capacity)
{
    return (survey){ .items = mpy__new(vm, (capacity + 1) * sizeof(watch *)),
                     .requests = mpy__new_bytes(vm, (capacity + 1) * sizeof(mpy__poll_request)) };
}

static void survey_add(mpy_vm *vm, survey *self, watch *item)
{
    MPY__STORE(vm, self->items[self->count], item);
    self->count++;
}

/* Sets every `ready`, and returns whether any is not 0. */
static bool ask_all(mpy_vm *vm, survey *self)
{
    mpy__charge(vm, MPY__SYSTEM_CALL_STEPS + self->count);
    for (size_t i = 0; i < self->count; i++)
        self->items[i]->ready =
            descriptor_of(self->items[i]->source) < 0 ? ask(vm, self->items[i]) : 0;
    /* From here no Python code runs, so no socket is closed. */
    self->request_count = 0;
    for (size_t i = 0; i < self->count; i++) {
        mpy__poll_request request = { descriptor_of(self->items[i]->source),
                                      (int16_t)self->items[i]->wanted, 0 };
        if (request.descriptor >= 0)
            self->requests[self->request_count++] = request;
    }
    if (self->request_count != 0)
        mpy__check_errno(vm, mpy__platform_poll(self->requests, self->request_count, 0));
    bool is_any_ready = false;
    for (size_t i = 0, request = 0; i < self->count; i++) {
        if (descriptor_of(self->items[i]->source) >= 0)
            self->items[i]->ready = self->requests[request++].ready;
        is_any_ready |= self->items[i]->ready != 0;
    }
    return is_any_ready;
}

/* Returns whether any is ready. */
static bool wait_for_any(mpy_vm *vm, survey *self, mpy__patience patience)
{
    mpy__poll(vm);
    while (!ask_all(vm, self)) {
        if (patience == 0)
            return false;
        int64_t longest = self->request_count < self->count ? MILLISECOND : MPY__LONGEST_WAIT;
        mpy__wait_briefly(vm, self->requests, self->request_count, longest, &patience);
    }
    return true;
}

/* select(), poll() or ipoll(). Unless `is_last`, `run` gives MPY__NULL if nothing is ready. */
typedef struct waiting_call {
    mpy__retry retry;
    mpy__obj (*run)(mpy_vm *vm, size_t argc, const mpy__obj *argv, mpy__patience patience,
                    bool is_last);
} waiting_call;

static mpy__obj run_at_once(mpy_vm *vm, const mpy__retry *retry, size_t argc, const mpy__obj *argv,
                            bool is_last)
{
    return ((const waiting_call *)retry)->run(vm, argc, argv, 0, is_last);
}

static mpy__obj begin_waiting(mpy_vm *vm, const waiting_call *call, size_t argc,
                              const mpy__obj *argv, mpy__patience patience)
{
    if (patience == 0 || !mpy__waits_in_turns(vm))
        return call->run(vm, argc, argv, patience, true);
    return mpy__begin_retrying(vm, &call->retry, argc, argv, patience);
}

/* select() */

static mpy__obj ready_objects(mpy_vm *vm, watch *const *items, size_t count)
{
    mpy__list *list = mpy__list_new(vm, 0, NULL);
    for (size_t i = 0; i < count; i++) {
        if (items[i]->ready & MPY__POLLNVAL)
            mpy__raise_os_error(vm, MPY__EBADF);
        /* After a failure or a hang-up, reading and writing do not wait either. */
        if (items[i]->ready & (items[i]->wanted == MPY__POLLPRI ? MPY__POLLPRI : ~0))
            mpy__list_append(vm, list, items[i]->object);
    }
    return MPY__OBJ(list);
}

static mpy__obj run_select(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv,
                           mpy__patience patience, bool is_last)
{
    static const int events[] = { MPY__POLLIN, MPY__POLLOUT, MPY__POLLPRI };
    const mpy__tuple *groups[] = { mpy__tuple_from(vm, argv[0]), mpy__tuple_from(vm, argv[1]),
                                   mpy__tuple_from(vm, argv[2]) };
    survey all = survey_start(vm, groups[0]->count + groups[1]->count + groups[2]->count);
    for (size_t group = 0; group < 3; group++)
        for (size_t i = 0; i < groups[group]->count; i++)
            survey_add(vm, &all, watch_new(vm, groups[group]->items[i], events[group]));
    if (!wait_for_any(vm, &all, patience) && !is_last)
        return MPY__NULL;
    mpy__obj lists[3];
    for (size_t group = 0, first = 0; group < 3; first += groups[group++]->count)
        lists[group] = ready_objects(vm, all.items + first, groups[group]->count);
    return mpy__tuple_new(vm, 3, lists);
}

/* select(readers, writers, others[, timeout]) */
static mpy__obj select_select(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    static const waiting_call call = { { run_at_once }, run_select };
    mpy__obj timeout = argc > 3 ? argv[3] : MPY__NONE;
    mpy__patience patience = mpy__expect_patience(vm, timeout, SECOND);
    if (patience < 0 && timeout != MPY__NONE && mpy__dialect_polls_descriptors(vm->dialect))
        mpy__raise(vm, &mpy__type_ValueError, "timeout must be non-negative");
    /* An iterator could be read by the first attempt only. */
    mpy__obj groups[3];
    for (size_t i = 0; i < 3; i++)
        groups[i] = MPY__OBJ(mpy__tuple_from(vm, argv[i]));
    return begin_waiting(vm, &call, 3, groups, patience);
}

/* Pollers */

typedef struct poller {
    const mpy__type *type;
    mpy__dict *watches; /* By key_of() their object. The values are not Python objects. */
} poller;

static const mpy__type poller_type;

/* Objects count by identity. Descriptors get the negative keys. */
static mpy__obj key_of(mpy_vm *vm, mpy__obj object)
{
    return mpy__is_int(object) ? mpy__small(-1 - (int64_t)(unsigned)mpy__expect_c_int(vm, object))
                               : mpy__small((int64_t)(object >> 3));
}

/* In CPython a socket and its descriptor stand for each other. */
static watch *find_watch(mpy_vm *vm, const poller *self, mpy__obj object)
{
    watch *found = mpy__pointer(mpy__dict_get(vm, self->watches, key_of(vm, object)));
    mpy__descriptor number = found ? MPY__NO_DESCRIPTOR : descriptor_of(object);
    if (number < 0)
        return found;
    mpy__charge(vm, self->watches->count);
    size_t position = 0;
    for (const mpy__dict_entry *entry; (entry = mpy__dict_next(self->watches, &position));) {
        watch *item = mpy__pointer(entry->value);
        if (item->number == number && mpy__is_small(item->object) != mpy__is_small(object))
            return item;
    }
    return NULL;
}

/* register(object, events=POLLIN | POLLOUT) */
static mpy__obj poller_register(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    poller *self = mpy__expect(vm, argv[0], &poller_type);
    int wanted = argc > 2 ? mpy__expect_c_int(vm, argv[2]) : MPY__POLLIN | MPY__POLLOUT;
    watch *item = watch_new(vm, argv[1], wanted);
    mpy__dict_set(vm, self->watches, key_of(vm, argv[1]), MPY__OBJ(item));
    return MPY__NONE;
}

static mpy__obj poller_modify(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    int wanted = mpy__expect_c_int(vm, argv[2]);
    watch *item = find_watch(vm, mpy__expect(vm, argv[0], &poller_type), argv[1]);
    if (!item)
        mpy__raise_os_error(vm, MPY__ENOENT);
    item->wanted = wanted;
    return MPY__NONE;
}

static mpy__obj poller_unregister(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    poller *self = mpy__expect(vm, argv[0], &poller_type);
    const watch *item = find_watch(vm, self, argv[1]);
    if (item)
        mpy__dict_remove(vm, self->watches, key_of(vm, item->object));
    else if (mpy__dialect_polls_descriptors(vm->dialect))
        mpy__raise_value(vm, &mpy__type_KeyError, argv[1]);
    return MPY__NONE;
}

static survey survey_of(mpy_vm *vm, mpy__obj object)
{
    const poller *self = mpy__expect(vm, object, &poller_type);
    survey all = survey_start(vm, self->watches->count);
    size_t position = 0;
    for (const mpy__dict_entry *entry; (entry = mpy__dict_next(self->watches, &position));)
        survey_add(vm, &all, mpy__pointer(entry->value));
    return all;
}

static mpy__obj run_poll(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv,
                         mpy__patience patience, bool is_last)
{
    survey all = survey_of(vm, argv[0]);
    if (!wait_for_any(vm, &all, patience) && !is_last)
        return MPY__NULL;
    mpy__list *pairs = mpy__list_new(vm, 0, NULL);
    for (size_t i = 0; i < all.count; i++) {
        const watch *item = all.items[i];
        bool is_numbered = item->number >= 0 && mpy__dialect_polls_descriptors(vm->dialect);
        mpy__obj name = is_numbered ? mpy__small(item->number) : item->object;
        if (item->ready)
            mpy__list_append(vm, pairs, mpy__tuple2(vm, name, mpy__small(item->ready)));
    }
    return MPY__OBJ(pairs);
}

/* What ipoll() returns. As MicroPython documents, it yields one tuple again and again. */
typedef struct event_iterator {
    const mpy__type *type;
    survey all;
    size_t position;
    mpy__tuple *pair;
    bool is_one_shot;
} event_iterator;

static mpy__obj next_event(mpy_vm *vm, mpy__obj object)
{
    event_iterator *self = mpy__pointer(object);
    while (self->position < self->all.count) {
        watch *item = self->all.items[self->position++];
        if (!item->ready)
            continue;
        if (self->is_one_shot)
            item->wanted = 0;
        MPY__STORE(vm, self->pair->items[0], item->object);
        self->pair->items[1] = mpy__small(item->ready);
        return MPY__OBJ(self->pair);
    }
    return MPY__NULL;
}

static const mpy__type event_iterator_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_iterator,
    .next = next_event,
};

static mpy__obj run_ipoll(mpy_vm *vm, size_t argc, const mpy__obj *argv, mpy__patience patience,
                          bool is_last)
{
    bool is_one_shot = argc > 2 && mpy__expect_int(vm, argv[2]) & ONE_SHOT;
    survey all = survey_of(vm, argv[0]);
    if (!wait_for_any(vm, &all, patience) && !is_last)
        return MPY__NULL;
    mpy__tuple *pair = mpy__pointer(mpy__tuple2(vm, MPY__NONE, MPY__NONE));
    event_iterator *events = mpy__object_new(vm, &event_iterator_type, sizeof *events);
    *events = (event_iterator){ &event_iterator_type, all, 0, pair, is_one_shot };
    return MPY__OBJ(events);
}

static mpy__patience milliseconds_in(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return mpy__expect_patience(vm, argc > 1 ? argv[1] : MPY__NONE, MILLISECOND);
}

/* poll(milliseconds=-1) */
static mpy__obj poller_poll(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    static const waiting_call call = { { run_at_once }, run_poll };
    return begin_waiting(vm, &call, argc, argv, milliseconds_in(vm, argc, argv));
}

/* ipoll(milliseconds=-1, flags=0) */
static mpy__obj poller_ipoll(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    static const waiting_call call = { { run_at_once }, run_ipoll };
    return begin_waiting(vm, &call, argc, argv, milliseconds_in(vm, argc, argv));
}

static const mpy__builtin poller_methods[] = {
    MPY__METHOD(MPY_QSTR_register, poller_register, 2, 3),
    MPY__METHOD(MPY_QSTR_modify, poller_modify, 3, 3),
    MPY__METHOD(MPY_QSTR_unregister, poller_unregister, 2, 2),
    MPY__PUSHING_METHOD(MPY_QSTR_poll, poller_poll, 1, 2),
    MPY__PUSHING_METHOD(MPY_QSTR_ipoll, poller_ipoll, 1, 3),
    { 0 },
};

static const mpy__type poller_type = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_poll,
    .module = MPY_QSTR_select,
    .methods = poller_methods,
};

static mpy__obj select_poll(mpy_vm *vm, MPY__UNUSED size_t argc, MPY__UNUSED const mpy__obj *argv)
{
    mpy__dict *watches = mpy__dict_new(vm, 0);
    poller *self = mpy__object_new(vm, &poller_type, sizeof *self);
    self->watches = watches;
    return MPY__OBJ(self);
}

/* The module */

static void add_members(mpy_vm *vm, mpy__dict *globals)
{
    mpy__dict_set(vm, globals, MPY_QSTR_POLLIN, mpy__small(MPY__POLLIN));
    mpy__dict_set(vm, globals, MPY_QSTR_POLLPRI, mpy__small(MPY__POLLPRI));
    mpy__dict_set(vm, globals, MPY_QSTR_POLLOUT, mpy__small(MPY__POLLOUT));
    mpy__dict_set(vm, globals, MPY_QSTR_POLLERR, mpy__small(MPY__POLLERR));
    mpy__dict_set(vm, globals, MPY_QSTR_POLLHUP, mpy__small(MPY__POLLHUP));
    mpy__dict_set(vm, globals, MPY_QSTR_POLLNVAL, mpy__small(MPY__POLLNVAL));
    mpy__dict_set(vm, globals, MPY_QSTR_error, MPY__OBJ(&mpy__type_OSError));
}

static const mpy__builtin functions[] = {
    MPY__FUNCTION(MPY_QSTR_poll, select_poll, 0, 0),
    MPY__PUSHING_FUNCTION(MPY_QSTR_select, select_select, NULL, 3, 4),
    { 0 },
};

const mpy__module_definition mpy__module_select = {
    .name = MPY_QSTR_select,
    .functions = functions,
    .add_members = add_members,
};
