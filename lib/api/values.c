/* Making values and reading them. Those that fit in a word need no entry into the VM. */
#include "api/host.h"
#include "base/utf8.h"
#include "object/buffer/bytes.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/number/float.h"
#include "object/number/int.h"

#include <math.h>

/* The object, or MPY__NULL for any misuse. */
static mpy__obj peek(const mpy_vm *vm, mpy_value value)
{
    const mpy__handle_slot *slot = vm ? mpy__handle_find(vm, value) : NULL;
    return slot ? slot->value : MPY__NULL;
}

int32_t mpy_value_is(const mpy_vm *vm, mpy_value first, mpy_value second)
{
    return peek(vm, first) != MPY__NULL && peek(vm, first) == peek(vm, second);
}

mpy_kind mpy_value_kind(const mpy_vm *vm, mpy_value value)
{
    static const mpy_kind kinds[] = {
        [MPY__LAYOUT_INT] = MPY_KIND_INT,     [MPY__LAYOUT_FLOAT] = MPY_KIND_FLOAT,
        [MPY__LAYOUT_STR] = MPY_KIND_STR,     [MPY__LAYOUT_BYTES] = MPY_KIND_BYTES,
        [MPY__LAYOUT_TUPLE] = MPY_KIND_TUPLE, [MPY__LAYOUT_LIST] = MPY_KIND_LIST,
        [MPY__LAYOUT_DICT] = MPY_KIND_DICT,
    };
    mpy__obj object = peek(vm, value);
    if (object == MPY__NULL)
        return MPY_KIND_INVALID;
    if (object == MPY__NONE || mpy__is_bool(object))
        return object == MPY__NONE ? MPY_KIND_NONE : MPY_KIND_BOOL;
    size_t layout = mpy__type_of(object)->layout;
    mpy_kind kind = layout < MPY__COUNT(kinds) ? kinds[layout] : MPY_KIND_OTHER;
    return kind != MPY_KIND_INVALID ? kind : MPY_KIND_OTHER;
}

static mpy__obj make_word(MPY__UNUSED mpy_vm *vm, const void *arguments)
{
    const mpy__obj *word = arguments;
    return *word;
}

mpy_status mpy__hand_out(mpy_vm *vm, mpy__obj word, mpy_value *value, mpy_error **error)
{
    if (MPY__UNLIKELY(!vm || !value || mpy__host_of(vm)->state.free_count == 0 ||
                      vm->heap.is_collecting))
        return mpy__produce(vm, make_word, &word, value, error);
    mpy__error_reset(error);
    *value = mpy__handle_new(vm, word);
    return MPY_OK;
}

mpy_status mpy_value_new_none(mpy_vm *vm, mpy_value *value, mpy_error **error)
{
    return mpy__hand_out(vm, MPY__NONE, value, error);
}

mpy_status mpy_value_new_bool(mpy_vm *vm, int32_t truth, mpy_value *value, mpy_error **error)
{
    return mpy__hand_out(vm, mpy__bool(truth != 0), value, error);
}

static mpy__obj make_int(mpy_vm *vm, const void *arguments)
{
    const int64_t *number = arguments;
    return mpy__int_new(vm, *number);
}

mpy_status mpy_value_new_int(mpy_vm *vm, int64_t number, mpy_value *value, mpy_error **error)
{
    if (MPY__LIKELY(mpy__fits_small(number)))
        return mpy__hand_out(vm, mpy__small(number), value, error);
    return mpy__produce(vm, make_int, &(int64_t){ number }, value, error);
}

static mpy__obj make_big_int(mpy_vm *vm, const void *digits)
{
    return mpy__int_parse(vm, mpy__str_text(vm, mpy__host_name(vm, digits)), 0);
}

mpy_status mpy_value_new_big_int(mpy_vm *vm, const char *digits, mpy_value *value,
                                 mpy_error **error)
{
    return mpy__produce(vm, make_big_int, digits, value, error);
}

static mpy__obj make_float(mpy_vm *vm, const void *arguments)
{
    const double *number = arguments;
    return mpy__float_new(vm, *number);
}

mpy_status mpy_value_new_float(mpy_vm *vm, double number, mpy_value *value, mpy_error **error)
{
    mpy__obj word;
    if (MPY__LIKELY(mpy__try_immediate_float(number, &word)))
        return mpy__hand_out(vm, word, value, error);
    return mpy__produce(vm, make_float, &(double){ number }, value, error);
}

static mpy__obj make_str(mpy_vm *vm, const void *arguments)
{
    const mpy__text *text = arguments;
    return mpy__str_decode(vm, mpy__host_text(vm, text->bytes, text->size));
}

mpy_status mpy_value_new_str(mpy_vm *vm, const char *text, size_t size, mpy_value *value,
                             mpy_error **error)
{
    return mpy__produce(vm, make_str, &(mpy__text){ text, size }, value, error);
}

static mpy__obj make_bytes(mpy_vm *vm, const void *arguments)
{
    const mpy__text *text = arguments;
    return mpy__bytes_new(vm, mpy__host_text(vm, text->bytes, text->size));
}

mpy_status mpy_value_new_bytes(mpy_vm *vm, const void *bytes, size_t size, mpy_value *value,
                               mpy_error **error)
{
    return mpy__produce(vm, make_bytes, &(mpy__text){ bytes, size }, value, error);
}

void mpy__handle_objects(mpy_vm *vm, const mpy_value *handles, size_t count, mpy__obj *objects)
{
    if (count != 0)
        mpy__require(vm, handles, "the array of handles");
    for (size_t i = 0; i < count; i++)
        objects[i] = mpy__handle_object(vm, handles[i]);
}

typedef struct handle_array {
    const mpy_value *items;
    size_t count;
} handle_array;

static mpy__obj make_list(mpy_vm *vm, const void *arguments)
{
    const handle_array *array = arguments;
    mpy__list *list = mpy__list_new(vm, array->count, NULL);
    mpy__handle_objects(vm, array->items, list->count, list->items);
    return MPY__OBJ(list);
}

mpy_status mpy_value_new_list(mpy_vm *vm, const mpy_value *items, size_t count, mpy_value *value,
                              mpy_error **error)
{
    return mpy__produce(vm, make_list, &(handle_array){ items, count }, value, error);
}

static mpy__obj make_tuple(mpy_vm *vm, const void *arguments)
{
    const handle_array *array = arguments;
    mpy__tuple *tuple = mpy__tuple_allocate(vm, array->count);
    mpy__handle_objects(vm, array->items, tuple->count, tuple->items);
    return MPY__OBJ(tuple);
}

mpy_status mpy_value_new_tuple(mpy_vm *vm, const mpy_value *items, size_t count, mpy_value *value,
                               mpy_error **error)
{
    return mpy__produce(vm, make_tuple, &(handle_array){ items, count }, value, error);
}

static mpy__obj make_dict(mpy_vm *vm, MPY__UNUSED const void *unused)
{
    return MPY__OBJ(mpy__dict_new(vm, 0));
}

mpy_status mpy_value_new_dict(mpy_vm *vm, mpy_value *value, mpy_error **error)
{
    return mpy__produce(vm, make_dict, NULL, value, error);
}

/* Reading */

typedef struct reading {
    mpy_value handle;
    void *output;
    size_t *size;
    bool is_writable;
} reading;

static mpy__obj object_to_read(mpy_vm *vm, const reading *job)
{
    mpy__require(vm, job->output, "the output");
    return mpy__handle_object(vm, job->handle);
}

MPY__RAISES static void refuse_type(mpy_vm *vm, const char *wanted, mpy__obj value)
{
    mpy__writer message;
    mpy__writer_start(vm, &message);
    mpy__write_format(&message, "expected %s, not '%s'%c", wanted, mpy__type_name_of(vm, value),
                      '\0');
    mpy__refuse(vm, MPY_ERR_TYPE, message.bytes);
}

static mpy_status read_value(mpy_vm *vm, mpy__protected_fn reader, reading job, size_t output_size,
                             mpy_error **error)
{
    if (job.output)
        memset(job.output, 0, output_size);
    if (job.size)
        *job.size = 0;
    return mpy__enter(vm, reader, &job, error);
}

static void read_bool(mpy_vm *vm, void *context)
{
    const reading *job = context;
    bool truth = mpy__is_true(vm, object_to_read(vm, job));
    *(int32_t *)job->output = truth;
}

mpy_status mpy_value_to_bool(mpy_vm *vm, mpy_value value, int32_t *truth, mpy_error **error)
{
    return read_value(vm, read_bool, (reading){ value, .output = truth }, sizeof *truth, error);
}

static void read_int(mpy_vm *vm, void *context)
{
    const reading *job = context;
    mpy__obj value = object_to_read(vm, job);
    int64_t number;
    if (!mpy__is_int(value))
        refuse_type(vm, "an int", value);
    if (!mpy__int_try_int64(value, &number))
        mpy__refuse(vm, MPY_ERR_RANGE, "the int does not fit in 64 bits");
    *(int64_t *)job->output = number;
}

mpy_status mpy_value_to_int(mpy_vm *vm, mpy_value value, int64_t *number, mpy_error **error)
{
    mpy__obj object = peek(vm, value);
    if (MPY__UNLIKELY(!mpy__is_small(object) || !number))
        return read_value(vm, read_int, (reading){ value, .output = number }, sizeof *number,
                          error);
    mpy__error_reset(error);
    *number = mpy__small_value(object);
    return MPY_OK;
}

static void convert_to_float(mpy_vm *vm, void *context)
{
    const reading *job = context;
    mpy__obj value = object_to_read(vm, job);
    double number = mpy__expect_float(vm, value);
    /* The default dialect makes an infinity of an int that is too large. */
    if (isinf(number) && mpy__is_int(value))
        mpy__raise_value(vm, &mpy__type_OverflowError, MPY__NULL);
    *(double *)job->output = number;
}

static void read_float(mpy_vm *vm, void *context)
{
    mpy__obj value = object_to_read(vm, context);
    if (!mpy__is_float(value) && !mpy__is_int(value))
        refuse_type(vm, "a float", value);
    if (mpy__catch(vm, &mpy__type_OverflowError, convert_to_float, context))
        mpy__refuse(vm, MPY_ERR_RANGE, "the int is too large for a float");
}

mpy_status mpy_value_to_float(mpy_vm *vm, mpy_value value, double *number, mpy_error **error)
{
    mpy__obj object = peek(vm, value);
    if (MPY__UNLIKELY(!mpy__is_immediate_float(object) || !number))
        return read_value(vm, read_float, (reading){ value, .output = number }, sizeof *number,
                          error);
    mpy__error_reset(error);
    *number = mpy__immediate_float_value(object);
    return MPY_OK;
}

/* Keeps `memory` alive as long as the handle, along with all that was lent through it before. */
static void lend(mpy_vm *vm, mpy_value handle, const void *memory)
{
    void *const *latest = mpy__handle_find(vm, handle)->borrowed;
    if (latest && latest[0] == memory)
        return;
    const void **link = mpy__new_internal(vm, 2 * sizeof *link);
    link[0] = memory;
    link[1] = latest;
    /* A finaliser of the host's may have released it meanwhile. */
    mpy__handle_object(vm, handle);
    MPY__STORE(vm, mpy__handle_find(vm, handle)->borrowed, (void *)link);
}

static void read_text(mpy_vm *vm, void *context)
{
    const reading *job = context;
    mpy__obj value = object_to_read(vm, job);
    if (!mpy__is_str(value))
        refuse_type(vm, "a str", value);
    mpy__text text = mpy__str_text(vm, value);
    if (text.size != mpy__str_length(vm, value) && mpy__utf8_valid_prefix(text, false) != text.size)
        mpy__raise(vm, &mpy__type_UnicodeError, "the str has a character that UTF-8 cannot encode");
    const char *terminated = mpy__str_c_string(vm, value);
    if (terminated != text.bytes)
        lend(vm, job->handle, terminated);
    *(const char **)job->output = terminated;
    if (job->size)
        *job->size = text.size;
}

mpy_status mpy_value_to_text(mpy_vm *vm, mpy_value value, const char **text, size_t *size,
                             mpy_error **error)
{
    return read_value(vm, read_text, (reading){ value, (void *)text, size, false }, sizeof *text,
                      error);
}

static void read_memory(mpy_vm *vm, void *context)
{
    const reading *job = context;
    mpy__obj value = object_to_read(vm, job);
    mpy__require(vm, job->size, "size");
    mpy__view view;
    if (mpy__is_str(value) || !mpy__try_view(vm, value, &view) ||
        (job->is_writable && !view.writable))
        refuse_type(vm, job->is_writable ? "a writable buffer" : "a buffer", value);
    lend(vm, job->handle, view.owner);
    *(void **)job->output = view.bytes;
    *job->size = view.size;
}

mpy_status mpy_value_borrow(mpy_vm *vm, mpy_value value, const void **bytes, size_t *size,
                            mpy_error **error)
{
    return read_value(vm, read_memory, (reading){ value, (void *)bytes, size, false },
                      sizeof *bytes, error);
}

mpy_status mpy_value_borrow_writable(mpy_vm *vm, mpy_value value, void **bytes, size_t *size,
                                     mpy_error **error)
{
    return read_value(vm, read_memory, (reading){ value, (void *)bytes, size, true }, sizeof *bytes,
                      error);
}

static void read_length(mpy_vm *vm, void *context)
{
    const reading *job = context;
    uint64_t length = mpy__length(vm, object_to_read(vm, job));
    if ((size_t)length != length)
        mpy__raise(vm, &mpy__type_OverflowError, "length does not fit in size_t");
    *(size_t *)job->output = (size_t)length;
}

mpy_status mpy_value_length(mpy_vm *vm, mpy_value value, size_t *length, mpy_error **error)
{
    return read_value(vm, read_length, (reading){ value, .output = length }, sizeof *length, error);
}
