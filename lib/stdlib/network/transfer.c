/*
 * Sending and receiving.
 *
 * send() and recv() move what one system call does, and raise EAGAIN if they may not wait.
 * MicroPython's write() and read() go on until all is moved, and give None in place of that error.
 * Nothing is read ahead, so the two kinds can be mixed, and polling tells the truth.
 */
#include "object/container/sequence.h"
#include "object/number/int.h"
#include "stdlib/network/network.h"

/* Any datagram fits in one piece. */
enum { LARGEST_PIECE = 256 * 1024, READ_PIECE = 4096, LINE_PIECE = 256 };

/* One call of a method. Its time limit covers all of its system calls. */
typedef struct transfer {
    const mpy__socket *socket;
    mpy__patience patience;
    int flags;
    bool is_blocked; /* It has met EAGAIN, and may not wait. */
    mpy__address peer;
    bool has_receiver;
} transfer;

static transfer begin(mpy_vm *vm, size_t argc, const mpy__obj *argv, size_t flags_index)
{
    const mpy__socket *socket = mpy__expect(vm, argv[0], &mpy__type_socket);
    int flags = flags_index < argc ? mpy__expect_c_int(vm, argv[flags_index]) : 0;
    return (transfer){ .socket = socket, .patience = socket->timeout, .flags = flags };
}

/* Returns whether to try again. */
static bool recover(mpy_vm *vm, transfer *job, mpy__errno error, int event)
{
    if (error == 0)
        return false;
    job->is_blocked = (error == MPY__EAGAIN && job->flags & MPY__MSG_DONTWAIT) ||
                      !mpy__socket_recover(vm, job->socket, error, event, &job->patience);
    return !job->is_blocked;
}

static void expect_unblocked(mpy_vm *vm, const transfer *job)
{
    if (job->is_blocked)
        mpy__raise_os_error(vm, MPY__EAGAIN);
}

/* An optional count, which if it is absent, None or negative is `most`, and is never more. */
static size_t count_at(mpy_vm *vm, size_t argc, const mpy__obj *argv, size_t index, size_t most)
{
    int64_t count =
        index < argc && argv[index] != MPY__NONE ? mpy__expect_clamped_int(vm, argv[index]) : -1;
    return count < 0 || (uint64_t)count > most ? most : (size_t)count;
}

/* Sending */

static mpy__text data_of(mpy_vm *vm, mpy__obj value)
{
    mpy__view view = mpy__expect_data_view(vm, value);
    return (mpy__text){ (const char *)view.bytes, view.size };
}

static size_t send_piece(mpy_vm *vm, transfer *job, mpy__text data)
{
    data.size = MPY__MIN(data.size, (size_t)LARGEST_PIECE);
    size_t size = 0;
    mpy__errno error;
    do {
        error = mpy__platform_send(mpy__socket_descriptor(vm, job->socket), data, job->flags,
                                   job->has_receiver ? &job->peer : NULL, &size);
    } while (recover(vm, job, error, MPY__POLLOUT));
    mpy__charge_bytes(vm, size);
    return size;
}

static size_t send_all(mpy_vm *vm, transfer *job, mpy__text data)
{
    size_t done = 0;
    do
        done += send_piece(vm, job, (mpy__text){ data.bytes + done, data.size - done });
    while (done < data.size && !job->is_blocked);
    return done;
}

/* send(data[, flags]) */
mpy__obj mpy__socket_send(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    transfer job = begin(vm, argc, argv, 2);
    size_t size = send_piece(vm, &job, data_of(vm, argv[1]));
    expect_unblocked(vm, &job);
    return mpy__small((int64_t)size);
}

/* sendall(data[, flags]) */
mpy__obj mpy__socket_sendall(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    transfer job = begin(vm, argc, argv, 2);
    send_all(vm, &job, data_of(vm, argv[1]));
    expect_unblocked(vm, &job);
    return MPY__NONE;
}

/* sendto(data[, flags], address) */
mpy__obj mpy__socket_sendto(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    transfer job = begin(vm, argc - 1, argv, 2);
    job.peer = mpy__expect_address(vm, argv[argc - 1], job.socket->kind.family);
    job.has_receiver = true;
    size_t size = send_piece(vm, &job, data_of(vm, argv[1]));
    expect_unblocked(vm, &job);
    return mpy__small((int64_t)size);
}

/* write(data[[, offset], size]) */
mpy__obj mpy__socket_write(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    transfer job = begin(vm, argc, argv, argc);
    mpy__text data = data_of(vm, argv[1]);
    size_t offset = argc == 4 ? count_at(vm, argc, argv, 2, data.size) : 0;
    size_t size = count_at(vm, argc, argv, argc == 4 ? 3 : 2, data.size - offset);
    size_t done = send_all(vm, &job, (mpy__text){ data.bytes + offset, size });
    return done == 0 && job.is_blocked ? MPY__NONE : mpy__small((int64_t)done);
}

/* Receiving */

/* 0 at the end, or if it is blocked. */
static size_t receive_piece(mpy_vm *vm, transfer *job, char *bytes, size_t capacity)
{
    if (capacity == 0)
        return 0;
    size_t size = MPY__MIN(capacity, (size_t)LARGEST_PIECE);
    mpy__errno error;
    do {
        error = mpy__platform_receive(mpy__socket_descriptor(vm, job->socket), bytes, &size,
                                      job->flags, &job->peer);
    } while (recover(vm, job, error, MPY__POLLIN));
    size = error ? 0 : size;
    mpy__charge_bytes(vm, size);
    return size;
}

static size_t receive_more(mpy_vm *vm, transfer *job, mpy__writer *out, size_t capacity)
{
    size_t size = receive_piece(vm, job, mpy__writer_extend(out, capacity), capacity);
    out->size -= capacity - size;
    return size;
}

static size_t expect_size(mpy_vm *vm, mpy__obj value)
{
    int64_t size = mpy__expect_clamped_int(vm, value);
    if (size < 0)
        mpy__raise(vm, &mpy__type_ValueError, "negative buffersize in recv");
    return (size_t)MPY__MIN(size, (int64_t)LARGEST_PIECE);
}

static mpy__obj receive_bytes(mpy_vm *vm, transfer *job, mpy__obj size)
{
    mpy__writer out;
    mpy__writer_start(vm, &out);
    receive_more(vm, job, &out, expect_size(vm, size));
    expect_unblocked(vm, job);
    return mpy__bytes_new(vm, mpy__writer_text(&out));
}

/* recv(size[, flags]) */
mpy__obj mpy__socket_recv(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    transfer job = begin(vm, argc, argv, 2);
    return receive_bytes(vm, &job, argv[1]);
}

mpy__obj mpy__socket_recvfrom(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    transfer job = begin(vm, argc, argv, 2);
    mpy__obj data = receive_bytes(vm, &job, argv[1]);
    return mpy__tuple2(vm, data, mpy__address_new(vm, &job.peer));
}

static mpy__obj receive_into(mpy_vm *vm, transfer *job, size_t argc, const mpy__obj *argv)
{
    size_t wanted = argc > 2 ? expect_size(vm, argv[2]) : 0;
    mpy__view buffer = mpy__expect_writable_view(vm, argv[1]);
    if (wanted > buffer.size)
        mpy__raise(vm, &mpy__type_ValueError, "buffer too small for requested bytes");
    size_t size = receive_piece(vm, job, (char *)buffer.bytes, wanted ? wanted : buffer.size);
    expect_unblocked(vm, job);
    return mpy__small((int64_t)size);
}

/* recv_into(buffer[, size[, flags]]) */
mpy__obj mpy__socket_recv_into(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    transfer job = begin(vm, argc, argv, 3);
    return receive_into(vm, &job, argc, argv);
}

mpy__obj mpy__socket_recvfrom_into(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    transfer job = begin(vm, argc, argv, 3);
    mpy__obj size = receive_into(vm, &job, argc, argv);
    return mpy__tuple2(vm, size, mpy__address_new(vm, &job.peer));
}

static mpy__obj bytes_or_none(const transfer *job, mpy__writer *out)
{
    return out->size == 0 && job->is_blocked ? MPY__NONE : mpy__writer_bytes(out);
}

/* read([size]) */
mpy__obj mpy__socket_read(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    transfer job = begin(vm, argc, argv, argc);
    size_t limit = count_at(vm, argc, argv, 1, SIZE_MAX);
    /* What does not fit of a datagram is lost. */
    size_t piece = job.socket->kind.type == MPY__SOCK_STREAM ? READ_PIECE : LARGEST_PIECE;
    mpy__writer out;
    mpy__writer_start(vm, &out);
    while (receive_more(vm, &job, &out, MPY__MIN(limit - out.size, piece)) != 0)
        ;
    return bytes_or_none(&job, &out);
}

/* readinto(buffer[, size]) */
mpy__obj mpy__socket_readinto(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    transfer job = begin(vm, argc, argv, argc);
    mpy__view buffer = mpy__expect_writable_view(vm, argv[1]);
    size_t limit = count_at(vm, argc, argv, 2, buffer.size);
    size_t done = 0;
    for (size_t size; (size = receive_piece(vm, &job, (char *)buffer.bytes + done, limit - done));)
        done += size;
    return done == 0 && job.is_blocked ? MPY__NONE : mpy__small((int64_t)done);
}

/* readline([size]) looks at what has arrived, and then takes only the line. */
mpy__obj mpy__socket_readline(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    transfer job = begin(vm, argc, argv, argc);
    size_t limit = count_at(vm, argc, argv, 1, SIZE_MAX);
    mpy__writer out;
    mpy__writer_start(vm, &out);
    for (;;) {
        char ahead[LINE_PIECE];
        job.flags = MPY__MSG_PEEK;
        size_t size = receive_piece(vm, &job, ahead, MPY__MIN(limit - out.size, sizeof ahead));
        const char *end = memchr(ahead, '\n', size);
        job.flags = 0;
        if (receive_more(vm, &job, &out, end ? (size_t)(end + 1 - ahead) : size) == 0 || end)
            return bytes_or_none(&job, &out);
    }
}
