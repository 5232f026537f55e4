/* Streams in both directions: Python's behind C's protocol, and C's behind the usual methods. */
#include "object/buffer/bytes.h"
#include "object/number/int.h"
#include "vm/c_module/runtime.h"

typedef mpy__c_value value;

#define FAILED UINTPTR_MAX

enum { NEEDS_READ = 1, NEEDS_WRITE = 2, NEEDS_CONTROL = 4 };
enum { FLUSH = 1, SEEK = 2, CLOSE = 4 };

/* A Python object as a stream, by way of its methods. */

typedef struct transfer {
    mpy__obj stream;
    void *memory; /* For a request, its argument. */
    size_t size;  /* For a request, its number. */
    mpy__obj result;
} transfer;

/* Python code gets a copy, as it may keep what it is given. */
static void read_some(mpy_vm *vm, void *context)
{
    transfer *job = context;
    mpy__obj size = mpy__small((int64_t)job->size), data;
    bool fills_buffer = mpy__find_attr(vm, job->stream, MPY_QSTR_readinto) != MPY__NULL;
    if (fills_buffer) {
        data = mpy__call(vm, MPY__OBJ(&mpy__type_bytearray), 1, &size);
        job->result = mpy__call_method(vm, job->stream, MPY_QSTR_readinto, 1, &data);
    } else {
        job->result = data = mpy__call_method(vm, job->stream, MPY_QSTR_read, 1, &size);
    }
    int64_t count = fills_buffer && job->result != MPY__NONE ? mpy__expect_int(vm, job->result) : 0;
    if (job->result == MPY__NONE || count < 0)
        return;
    mpy__view view = mpy__expect_data_view(vm, data);
    size_t taken = fills_buffer ? (size_t)count : view.size;
    if (taken > job->size || taken > view.size)
        mpy__raise_os_error(vm, MPY__EIO);
    mpy__bulk_copy(vm, job->memory, view.bytes, taken);
    job->result = mpy__small((int64_t)taken);
}

static void write_some(mpy_vm *vm, void *context)
{
    transfer *job = context;
    mpy__obj data = mpy__bytearray_new(vm, (mpy__text){ job->memory, job->size });
    job->result = mpy__call_method(vm, job->stream, MPY_QSTR_write, 1, &data);
}

static void seek(mpy_vm *vm, const transfer *job)
{
    struct {
        int64_t offset;
        int whence;
    } *request = job->memory;
    const mpy__obj argv[] = { mpy__int_new(vm, request->offset), mpy__small(request->whence) };
    request->offset =
        mpy__expect_int(vm, mpy__call_method(vm, job->stream, MPY_QSTR_seek, 2, argv));
}

static void control(mpy_vm *vm, void *context)
{
    transfer *job = context;
    mpy__obj name = job->size == FLUSH   ? MPY_QSTR_flush
                    : job->size == SEEK  ? MPY_QSTR_seek
                    : job->size == CLOSE ? MPY_QSTR_close
                                         : MPY__NULL;
    mpy__obj result = MPY__NONE;
    if (mpy__find_attr(vm, job->stream, MPY_QSTR_ioctl))
        result = mpy__call_method(vm, job->stream, MPY_QSTR_ioctl, 2,
                                  (mpy__obj[]){ mpy__small((int64_t)job->size),
                                                mpy__int_new(vm, (intptr_t)job->memory) });
    else if (!name || !mpy__find_attr(vm, job->stream, name))
        mpy__raise_os_error(vm, MPY__EINVAL);
    else if (job->size == SEEK)
        seek(vm, job);
    else
        mpy__call_method(vm, job->stream, name, 0, NULL);
    job->result = result == MPY__NONE ? MPY__SMALL(0) : result;
}

/* C expects a failure as an error number. A method reports one by OSError, by None or negated. */
static uintptr_t run_transfer(mpy__c_runtime *runtime, mpy__protected_fn body, transfer job,
                              int *error)
{
    mpy_vm *vm = runtime->vm;
    mpy__obj raised = mpy__catch(vm, &mpy__type_OSError, body, &job);
    mpy__obj number = raised ? mpy__exception_value(raised) : MPY__NULL;
    if (raised && !mpy__is_small(number))
        mpy__throw(vm, raised);
    int64_t count = raised                    ? -mpy__small_value(number)
                    : job.result == MPY__NONE ? -MPY__EAGAIN
                                              : mpy__expect_clamped_int(vm, job.result);
    if (count >= 0 && !raised)
        return (uintptr_t)count;
    *error = (int)-count;
    return FAILED;
}

static uintptr_t read_any(mpy__c_runtime *runtime, value stream, void *bytes, size_t size,
                          int *error)
{
    transfer job = { mpy__c_expect(runtime, stream), bytes, size, MPY__NONE };
    return run_transfer(runtime, read_some, job, error);
}

static uintptr_t write_any(mpy__c_runtime *runtime, value stream, void *bytes, size_t size,
                           int *error)
{
    transfer job = { mpy__c_expect(runtime, stream), bytes, size, MPY__NONE };
    return run_transfer(runtime, write_some, job, error);
}

static uintptr_t control_any(mpy__c_runtime *runtime, value stream, size_t request, void *argument,
                             int *error)
{
    transfer job = { mpy__c_expect(runtime, stream), argument, request, MPY__NONE };
    return run_transfer(runtime, control, job, error);
}

static bool has_methods(mpy_vm *vm, mpy__obj object, unsigned needs)
{
    bool reads =
        mpy__find_attr(vm, object, MPY_QSTR_readinto) || mpy__find_attr(vm, object, MPY_QSTR_read);
    bool writes = mpy__find_attr(vm, object, MPY_QSTR_write);
    return (reads || writes) && (reads || !(needs & NEEDS_READ)) &&
           (writes || !(needs & NEEDS_WRITE));
}

static const mpy__c_stream *get_stream(mpy__c_runtime *runtime, value object, unsigned needs)
{
    mpy_vm *vm = runtime->vm;
    const mpy__c_stream *stream =
        mpy__is_pointer(object)
            ? mpy__c_pointer(mpy__c_slot_of(mpy__c_class_of(object), MPY__C_PROTOCOL))
            : NULL;
    if (!stream || (needs & NEEDS_READ && !stream->read) ||
        (needs & NEEDS_WRITE && !stream->write) || (needs & NEEDS_CONTROL && !stream->control) ||
        (stream == &runtime->any_stream && !has_methods(vm, mpy__from_c(runtime, object), needs)))
        mpy__raise(vm, &mpy__type_OSError, "stream operation not supported");
    return stream;
}

/* The methods that C puts into a class that has the protocol. */

/*
 * Calls `code` until all is done or the stream ends, and returns how much that was. FAILED means
 * that the stream would have blocked before the first byte.
 */
static uintptr_t move_bytes(mpy__c_runtime *runtime, uintptr_t code, value stream, void *bytes,
                            size_t size)
{
    size_t done = 0;
    for (uintptr_t count = 1; done < size && count != 0; done += count) {
        int error = 0;
        mpy__charge(runtime->vm, 1);
        count = mpy__c_invoke(runtime, code, stream, (uintptr_t)bytes + done, size - done,
                              (uintptr_t)&error);
        if (count == FAILED && error == MPY__EAGAIN)
            return done != 0 ? done : FAILED;
        if (count > size - done)
            mpy__raise_os_error(runtime->vm, count == FAILED ? error : MPY__EIO);
    }
    return done;
}

static mpy__obj read_data(mpy__c_runtime *runtime, value self, size_t limit, bool stops_at_line)
{
    enum { PIECE_SIZE = 256 };
    const mpy__c_stream *stream = get_stream(runtime, self, NEEDS_READ);
    mpy__writer out;
    mpy__writer_start(runtime->vm, &out);
    for (bool goes_on = true; goes_on && out.size < limit;) {
        size_t wanted = MPY__MIN(limit - out.size, stops_at_line ? 1 : PIECE_SIZE + out.size);
        char *piece = mpy__writer_extend(&out, wanted);
        uintptr_t count = move_bytes(runtime, stream->read, self, piece, wanted);
        out.size -= count == FAILED ? wanted : wanted - count;
        if (count == FAILED && out.size == 0)
            return MPY__NONE;
        goes_on = count == wanted && !(stops_at_line && *piece == '\n');
    }
    return stream->flags & 1 ? mpy__str_decode(runtime->vm, mpy__writer_text(&out))
                             : mpy__writer_bytes(&out);
}

mpy__obj mpy__c_next_line(mpy__c_runtime *runtime, mpy__c_value stream)
{
    mpy__obj line = read_data(runtime, stream, SIZE_MAX, true);
    return mpy__is_true(runtime->vm, line) ? line : MPY__NULL;
}

/* An optional size. If it is absent, None or negative, there is no limit. */
static size_t limit_at(mpy_vm *vm, const mpy__args *args, size_t index)
{
    bool is_given = index < args->count && args->values[index] != MPY__NONE;
    int64_t limit = is_given ? mpy__expect_clamped_int(vm, args->values[index]) : -1;
    return limit < 0 ? SIZE_MAX : (size_t)limit;
}

/* readinto(buffer[, size]) and write(buffer[, [offset,] size]) */
static mpy__obj move_buffer(mpy__c_runtime *runtime, value self, bool writes, const mpy__args *args)
{
    mpy_vm *vm = runtime->vm;
    const mpy__c_stream *stream = get_stream(runtime, self, writes ? NEEDS_WRITE : NEEDS_READ);
    size_t offset = args->count == 4 ? limit_at(vm, args, 2) : 0;
    size_t limit = limit_at(vm, args, MPY__MAX(args->count - 1, (size_t)2));
    mpy__view view = writes ? mpy__expect_data_view(vm, args->values[1])
                            : mpy__expect_writable_view(vm, args->values[1]);
    offset = MPY__MIN(offset, view.size);
    uintptr_t count = move_bytes(runtime, writes ? stream->write : stream->read, self,
                                 view.bytes + offset, MPY__MIN(limit, view.size - offset));
    return count == FAILED ? MPY__NONE : mpy__small((int64_t)count);
}

static mpy__obj run_method(mpy__c_runtime *runtime, const void *subject, const mpy__args *args)
{
    mpy__obj name = *(const mpy__obj *)subject;
    value self = mpy__c_self(runtime, args->values[0], &mpy__type_c_instance);
    if (name == MPY_QSTR_read || name == MPY_QSTR_readline)
        return read_data(runtime, self, limit_at(runtime->vm, args, 1), name == MPY_QSTR_readline);
    return move_buffer(runtime, self, name == MPY_QSTR_write, args);
}

static mpy__obj call_method(mpy_vm *vm, mpy__obj name, size_t argc, const mpy__obj *argv)
{
    return mpy__c_enter(vm, run_method, &name, &(mpy__args){ .count = argc, .values = argv });
}

static mpy__obj stream_read(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return call_method(vm, MPY_QSTR_read, argc, argv);
}

static mpy__obj stream_readinto(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return call_method(vm, MPY_QSTR_readinto, argc, argv);
}

static mpy__obj stream_readline(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return call_method(vm, MPY_QSTR_readline, argc, argv);
}

static mpy__obj stream_write(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return call_method(vm, MPY_QSTR_write, argc, argv);
}

void mpy__c_provide_streams(mpy__c_runtime *runtime)
{
    /* In the order of their entries. */
    static const mpy__builtin methods[] = {
        MPY__METHOD(MPY_QSTR_read, stream_read, 1, 2),
        MPY__METHOD(MPY_QSTR_readinto, stream_readinto, 2, 3),
        MPY__METHOD(MPY_QSTR_readline, stream_readline, 1, 2),
        MPY__METHOD(MPY_QSTR_write, stream_write, 2, 4),
    };
    for (size_t i = 0; i < MPY__COUNT(methods); i++)
        MPY__STORE(runtime->vm, runtime->table[MPY__ENTRY_STREAM_READ + i],
                   mpy__to_c(runtime, MPY__OBJ(&methods[i])));
    MPY__C_PROVIDE(MPY__ENTRY_GET_STREAM, get_stream);
    MPY__C_PROVIDE(MPY__C_READ_ANY, read_any);
    MPY__C_PROVIDE(MPY__C_WRITE_ANY, write_any);
    MPY__C_PROVIDE(MPY__C_CONTROL_ANY, control_any);
    runtime->any_stream =
        (mpy__c_stream){ runtime->table[MPY__C_READ_ANY], runtime->table[MPY__C_WRITE_ANY],
                         runtime->table[MPY__C_CONTROL_ANY], 0 };
}
