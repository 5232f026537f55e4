/* Turning a module's tables into values, each when it is first needed. */
#include "vm/code.h"

#include "object/buffer/bytes.h"
#include "object/container/sequence.h"
#include "object/number/float.h"
#include "object/number/int.h"
#include "runtime/identity.h"
#include "vm/introspect/introspect.h"
#include "vm/native/native.h"
#include "vm/translate/eviction.h"

/* Literals compare fastest as qstrs, but those are never freed, so only so many become one. */
enum { MAX_INTERNED_LITERALS = 4096, HEAP_PER_INTERNED_LITERAL = 4096, MAX_LITERAL_SIZE = 40 };

static mpy__obj intern(mpy_vm *vm, mpy__text text)
{
    if (text.size > MPY__QSTR_MAX_SIZE)
        mpy__raise(vm, &mpy__type_RuntimeError, "name too long");
    mpy_qstr qstr = mpy__qstr_intern(&vm->qstrs, text);
    if (qstr == 0)
        mpy__raise_memory_error(vm);
    return MPY__QSTR_VALUE(qstr);
}

mpy__obj mpy__loaded_name(mpy_vm *vm, mpy__loaded_module *loaded, size_t index)
{
    if (mpy__is_qstr(loaded->strings[index]))
        return loaded->strings[index];
    mpy__obj str = mpy__loaded_string(vm, loaded, index);
    return mpy__is_qstr(str) ? str : intern(vm, loaded->module->qstrs[index]);
}

mpy__obj mpy__literal_str(mpy_vm *vm, mpy__text text)
{
    mpy_qstr qstr = mpy__qstr_find(&vm->qstrs, text, mpy__text_hash(text));
    if (qstr != 0)
        return MPY__QSTR_VALUE(qstr);
    mpy__obj str = mpy__str_decode(vm, text);
    size_t allowed = MPY__MIN(vm->heap.limit / HEAP_PER_INTERNED_LITERAL, MAX_INTERNED_LITERALS);
    return text.size <= MAX_LITERAL_SIZE && vm->qstrs.count < allowed ? intern(vm, text) : str;
}

mpy__obj mpy__loaded_string(mpy_vm *vm, mpy__loaded_module *loaded, size_t index)
{
    if (loaded->strings[index] == MPY__NULL)
        MPY__STORE(vm, loaded->strings[index], mpy__literal_str(vm, loaded->module->qstrs[index]));
    return loaded->strings[index];
}

/* A string stays in a file that runs in place, unless a copy would take less of the heap. */
static bool stays_in_place(const mpy__loaded_module *loaded, mpy__text text)
{
    mpy__text file = loaded->module->file;
    return loaded->is_in_place && offsetof(mpy__string, bytes) + text.size > MPY__BLOCK_SIZE &&
           (uintptr_t)text.bytes - (uintptr_t)file.bytes < file.size;
}

static mpy__obj str_value(mpy_vm *vm, const mpy__loaded_module *loaded, mpy__text text)
{
    bool can_stay = stays_in_place(loaded, text) &&
                    mpy__bulk_valid_prefix(vm, text, false) == text.size &&
                    mpy__bulk_length(vm, text) == text.size;
    return can_stay ? mpy__string_borrow(vm, &mpy__type_str, text, loaded->file_owner)
                    : mpy__literal_str(vm, text);
}

static mpy__obj constant_value(mpy_vm *vm, const mpy__loaded_module *loaded,
                               const mpy__constant *constant)
{
    switch (constant->tag) {
    case MPY__CONSTANT_FUNCTION_TABLE: /* Verified bytecode never loads it. */
    case MPY__CONSTANT_NONE:
        return MPY__NONE;
    case MPY__CONSTANT_FALSE:
        return MPY__FALSE;
    case MPY__CONSTANT_TRUE:
        return MPY__TRUE;
    case MPY__CONSTANT_ELLIPSIS:
        return MPY__ELLIPSIS;
    case MPY__CONSTANT_STR:
        return str_value(vm, loaded, constant->text);
    case MPY__CONSTANT_BYTES:
        return stays_in_place(loaded, constant->text)
                   ? mpy__string_borrow(vm, &mpy__type_bytes, constant->text, loaded->file_owner)
                   : mpy__bytes_new(vm, constant->text);
    case MPY__CONSTANT_INT:
        return mpy__int_parse(vm, constant->text, 10);
    case MPY__CONSTANT_FLOAT:
        return mpy__float_parse(vm, constant->text);
    case MPY__CONSTANT_COMPLEX:
        return mpy__complex_parse(vm, constant->text);
    case MPY__CONSTANT_TUPLE:
        break;
    }
    if (constant->tuple.count == 0)
        return MPY__OBJ(&mpy__empty_tuple);
    mpy__check_stack(vm);
    mpy__tuple *tuple = mpy__tuple_allocate(vm, constant->tuple.count);
    for (size_t i = 0; i < tuple->count; i++)
        tuple->items[i] = constant_value(vm, loaded, &constant->tuple.items[i]);
    return MPY__OBJ(tuple);
}

mpy__obj mpy__loaded_constant(mpy_vm *vm, mpy__loaded_module *loaded, size_t index)
{
    if (loaded->constants[index] == MPY__NULL)
        MPY__STORE(vm, loaded->constants[index],
                   constant_value(vm, loaded, &loaded->module->constants[index]));
    return loaded->constants[index];
}

static void unit_release(MPY__UNUSED mpy_vm *vm, void *self)
{
    mpy__native_close(self);
    mpy_module_free(((mpy__loaded_module *)self)->module);
}

const mpy__type mpy__type_loaded_module = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_unit,
    .release = unit_release,
};

mpy__code *mpy__code_new(mpy_vm *vm, mpy__loaded_module *loaded, const mpy__raw_code *raw,
                         uint32_t free_count)
{
    mpy__code *code = mpy__new(vm, sizeof *code);
    code->origin.type = &mpy__type_code;
    code->origin.file = mpy__loaded_string(vm, loaded, 0);
    code->origin.name = mpy__loaded_string(vm, loaded, raw->prelude.name);
    code->origin.prelude = &raw->prelude;
    code->direct_count = MPY__NOT_DIRECT;
    code->loaded = loaded;
    code->raw = raw;
    code->free_count = free_count;
    if (raw->kind != MPY_CODE_BYTECODE)
        mpy__native_prepare(vm, code);
    return code;
}

mpy__code_extras *mpy__code_extras_of(mpy_vm *vm, const mpy__code *code)
{
    if (!code->extras)
        MPY__STORE(vm, ((mpy__code *)code)->extras, mpy__new_internal(vm, sizeof *code->extras));
    return code->extras;
}

uint32_t mpy__code_direct_count(const mpy__code *code)
{
    const mpy__prelude *prelude = &code->raw->prelude;
    if (mpy__parameter_count(prelude) != prelude->positional_count)
        return MPY__NOT_DIRECT;
    return MPY__MIN(prelude->positional_count - code->free_count, (uint32_t)MPY__NOT_DIRECT);
}

void mpy__code_name_parameters(mpy_vm *vm, mpy__code *code)
{
    const mpy__prelude *prelude = &code->raw->prelude;
    size_t named = (size_t)prelude->positional_count + prelude->keyword_only_count;
    named -= code->free_count;
    mpy__obj *names = named ? mpy__new_bytes(vm, named * sizeof *names) : NULL;
    for (size_t i = 0; i < named; i++)
        names[i] =
            mpy__loaded_name(vm, code->loaded, prelude->parameter_names[code->free_count + i]);
    MPY__STORE(vm, code->parameter_names, names);
    code->direct_count = mpy__code_direct_count(code);
}

static void code_print(mpy_vm *vm, mpy__obj self, MPY__UNUSED mpy__print_style style,
                       mpy__writer *out)
{
    const mpy__code *code = mpy__pointer(self);
    mpy__write_string(out, "<code object ");
    mpy__write(out, mpy__str_text(vm, code->origin.name));
    mpy__write_format(out, " at 0x%zx, file \"", (size_t)mpy__identity(vm, self));
    mpy__write(out, mpy__str_text(vm, code->origin.file));
    mpy__write_string(out, "\", line ");
    mpy__print(vm, mpy__code_get_attr(vm, self, MPY_QSTR_co_firstlineno), MPY__PRINT_REPR, out);
    mpy__write_byte(out, '>');
}

const mpy__type mpy__type_code = {
    .type = &mpy__type_type,
    .name = MPY_QSTR_code,
    .print = code_print,
    .get_attr = mpy__code_get_attr,
    .release = mpy__code_release,
};
