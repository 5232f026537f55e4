/* The entries for raw memory: allocation, buffers and the elements of arrays. */
#include "object/buffer/array.h"
#include "object/buffer/bytes.h"
#include "vm/c_module/runtime.h"

typedef mpy__c_value value;

/* Allocation */

typedef struct request {
    mpy__c_runtime *runtime;
    size_t size;
    void *block;
} request;

static void allocate(MPY__UNUSED mpy_vm *vm, void *context)
{
    request *self = context;
    self->block = mpy__c_allocate(self->runtime, self->size);
}

/*
 * What C frees or outgrows is left to the collector, because a wrapper or a bytearray may still
 * point to it. It gives NULL for want of memory, and C raises the error.
 */
static void *reallocate(mpy__c_runtime *runtime, void *block, size_t size, bool may_move)
{
    if (size == 0)
        return NULL;
    size_t old_size = block ? mpy__gc_size(&runtime->vm->heap, block) : 0;
    if (size <= old_size && (size > old_size / 2 || !may_move))
        return block;
    request wanted = { runtime, size, NULL };
    if (!block || may_move)
        mpy__catch(runtime->vm, &mpy__type_MemoryError, allocate, &wanted);
    if (wanted.block && old_size != 0)
        memcpy(wanted.block, block, MPY__MIN(size, old_size));
    return wanted.block;
}

/* Buffers */

static bool find_view(mpy__c_runtime *runtime, mpy__obj object, mpy__view *view)
{
    if (!mpy__is_str(object) && !mpy__is_bytes(object))
        return mpy__try_view(runtime->vm, object, view);
    mpy__text text = mpy__c_text(runtime, object);
    *view = (mpy__view){ .bytes = (uint8_t *)text.bytes, .size = text.size, .typecode = 'B' };
    return true;
}

static bool get_buffer(mpy__c_runtime *runtime, value given, mpy__c_buffer *buffer, unsigned flags)
{
    mpy__obj object = mpy__c_expect(runtime, given);
    mpy__view view;
    if (find_view(runtime, object, &view) && (view.writable || !(flags & MPY__C_WRITE))) {
        int typecode = mpy__is_bytearray(object) ? MPY__C_BYTEARRAY_TYPECODE : view.typecode;
        *buffer = (mpy__c_buffer){ view.bytes, view.size, typecode };
        return true;
    }
    if (flags & MPY__C_RAISE_IF_ABSENT)
        mpy__raise(runtime->vm, &mpy__type_TypeError, "object with buffer protocol required");
    return false;
}

static value bytearray_over(mpy__c_runtime *runtime, size_t size, uint8_t *bytes)
{
    mpy__view view = { bytes, size, bytes, 'B', true };
    return mpy__to_c(runtime, bytes ? mpy__bytearray_borrow(runtime->vm, &view)
                                    : mpy__bytearray_new(runtime->vm, MPY__TEXT("")));
}

/* Elements */

enum { OBJECT_TYPECODE = 'O' };

static size_t native_size(mpy_vm *vm, char *typecode)
{
    if (*typecode == MPY__C_BYTEARRAY_TYPECODE)
        *typecode = 'B';
    size_t size = *typecode == OBJECT_TYPECODE ? sizeof(value) : mpy__typecode_size(*typecode);
    if (size == 0)
        mpy__raise(vm, &mpy__type_ValueError, "bad typecode");
    return size;
}

/* As in the module struct, whose formats other than '@' have no padding and a long of 4 bytes. */
static size_t item_size(mpy__c_runtime *runtime, char format, char typecode, size_t *alignment)
{
    size_t size = native_size(runtime->vm, &typecode);
    if (format != '@' && (typecode == 'l' || typecode == 'L'))
        size = sizeof(int32_t);
    if (alignment)
        *alignment = format == '@' ? size : 1;
    return size;
}

static value load_element(mpy__c_runtime *runtime, char typecode, const uint8_t *bytes,
                          size_t index)
{
    bytes += index * native_size(runtime->vm, &typecode);
    return typecode == OBJECT_TYPECODE
               ? mpy__element_read(bytes, sizeof(value))
               : mpy__to_c(runtime, mpy__typecode_load(runtime->vm, typecode, bytes));
}

static void store_element(mpy__c_runtime *runtime, char typecode, uint8_t *bytes, size_t index,
                          value item)
{
    size_t size = native_size(runtime->vm, &typecode);
    uint64_t bits = typecode == OBJECT_TYPECODE
                        ? item
                        : mpy__typecode_encode(runtime->vm, typecode, mpy__c_expect(runtime, item));
    mpy__element_write(bytes + index * size, size, bits);
}

void mpy__c_provide_memory(mpy__c_runtime *runtime)
{
    runtime->table[MPY__ENTRY_MEMSET] = (uintptr_t)memset;
    runtime->table[MPY__ENTRY_MEMMOVE] = (uintptr_t)memmove;
    MPY__C_PROVIDE(MPY__ENTRY_REALLOCATE, reallocate);
    MPY__C_PROVIDE(MPY__ENTRY_GET_BUFFER, get_buffer);
    MPY__C_PROVIDE(MPY__ENTRY_BYTEARRAY_OVER, bytearray_over);
    MPY__C_PROVIDE(MPY__ENTRY_ITEM_SIZE, item_size);
    MPY__C_PROVIDE(MPY__ENTRY_LOAD_ELEMENT, load_element);
    MPY__C_PROVIDE(MPY__ENTRY_STORE_ELEMENT, store_element);
}
