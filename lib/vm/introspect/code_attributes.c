/* The attributes of code objects. A board's module gives what its preludes hold. */
#include "format/instruction.h"
#include "format/sections/details.h"
#include "object/container/dict.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "vm/introspect/introspect.h"

/* The bits of co_flags, which are CPython's. */
enum {
    CO_OPTIMIZED = 0x1,
    CO_NEWLOCALS = 0x2,
    CO_VARARGS = 0x4,
    CO_VARKEYWORDS = 0x8,
    CO_NESTED = 0x10,
    CO_GENERATOR = 0x20,
    CO_COROUTINE = 0x80,
    CO_ITERABLE_COROUTINE = 0x100,
    CO_ASYNC_GENERATOR = 0x200,
    CO_FUTURE_ANNOTATIONS = 0x1000000,
    CO_HAS_DOCSTRING = 0x4000000,
    CO_METHOD = 0x8000000,
};

static mpy__obj qualified_name_of(mpy_vm *vm, const mpy__code *code)
{
    const mpy_module *module = code->loaded->module;
    size_t size = mpy__qualified_name(module, code->raw, NULL, 0);
    if (!mpy__code_has_prelude(code->raw) || size == module->qstrs[code->raw->prelude.name].size)
        return code->origin.name;
    mpy__writer out;
    mpy__writer_start(vm, &out);
    mpy__qualified_name(module, code->raw, mpy__writer_extend(&out, size), size);
    return mpy__writer_str(&out);
}

mpy__obj mpy__code_qualified_name(mpy_vm *vm, const mpy__code *code)
{
    mpy__code_extras *extras = mpy__code_extras_of(vm, code);
    if (!extras->qualified_name)
        MPY__STORE(vm, extras->qualified_name, qualified_name_of(vm, code));
    return extras->qualified_name;
}

static const mpy__tuple *names_from_prelude(mpy_vm *vm, const mpy__code *code)
{
    const mpy__prelude *prelude = &code->raw->prelude;
    mpy__tuple *names = mpy__tuple_allocate(vm, mpy__parameter_count(prelude));
    size_t count = 0;
    for (; count < mpy__named_parameter_count(prelude); count++)
        MPY__STORE(vm, names->items[count],
                   mpy__loaded_string(vm, code->loaded, prelude->parameter_names[count]));
    if (prelude->flags & MPY__SCOPE_VAR_POSITIONAL)
        names->items[count++] = MPY_QSTR_args;
    if (prelude->flags & MPY__SCOPE_VAR_KEYWORDS)
        names->items[count] = MPY_QSTR_kwargs;
    return names;
}

static const mpy__tuple *names_from_details(mpy_vm *vm, const mpy__code *code)
{
    mpy__tuple *names = mpy__tuple_allocate(vm, code->raw->details->local_count);
    mpy__input input = mpy__local_names(code->raw->details);
    for (size_t i = 0; i < names->count; i++) {
        mpy__text name = mpy__next_local_name(code->loaded->module, &input);
        mpy__charge(vm, 1 + name.size / 64);
        MPY__STORE(vm, names->items[i], mpy__literal_str(vm, name));
    }
    return names;
}

const mpy__tuple *mpy__code_local_names(mpy_vm *vm, const mpy__code *code)
{
    mpy__code_extras *extras = mpy__code_extras_of(vm, code);
    if (!extras->local_names)
        MPY__STORE(vm, extras->local_names,
                   code->raw->details ? names_from_details(vm, code)
                                      : names_from_prelude(vm, code));
    return extras->local_names;
}

bool mpy__is_hidden_name(mpy_vm *vm, mpy__obj name)
{
    mpy__text text = mpy__str_text(vm, name);
    return text.size == 0 || (uint8_t)text.bytes[0] < 'A';
}

/* co_varnames has the parameters, and the other locals that are not cells. */
static mpy__obj select_names(mpy_vm *vm, const mpy__code *code, bool wants_cells)
{
    const mpy__tuple *names = mpy__code_local_names(vm, code);
    const mpy__prelude *prelude = &code->raw->prelude;
    mpy__list *selected = mpy__list_new(vm, 0, NULL);
    mpy__charge(vm, names->count);
    for (size_t local = code->free_count; local < names->count; local++) {
        bool is_cell = mpy__prelude_has_cell(prelude, local);
        bool is_variable = local < mpy__parameter_count(prelude) ||
                           (!is_cell && !mpy__is_hidden_name(vm, names->items[local]));
        if (wants_cells ? is_cell : is_variable)
            mpy__list_append(vm, selected, names->items[local]);
    }
    return mpy__tuple_new(vm, selected->count, selected->items);
}

static mpy__obj free_names(mpy_vm *vm, const mpy__code *code)
{
    const mpy__tuple *names = mpy__code_local_names(vm, code);
    return mpy__tuple_new(vm, MPY__MIN(names->count, (size_t)code->free_count), names->items);
}

/* co_names: the globals, attributes and modules that the code mentions, each once. */
static mpy__obj mentioned_names(mpy_vm *vm, const mpy__code *code)
{
    mpy__dict *names = mpy__dict_new(vm, 0);
    mpy__input input = mpy__input_over(code->raw->prelude.instructions);
    while (code->raw->kind == MPY_CODE_BYTECODE && mpy__input_left(&input) != 0) {
        mpy__decoded_instruction next = mpy__decode(&input);
        mpy__charge(vm, 1);
        if (mpy__opcodes[mpy__opcode_general(next.opcode)].operand == MPY__OPERAND_QSTR &&
            next.opcode != MPY__BC_LOAD_CONST_STRING)
            mpy__dict_set(vm, names, mpy__loaded_name(vm, code->loaded, (size_t)next.operand),
                          MPY__NONE);
    }
    return MPY__OBJ(mpy__tuple_from(vm, MPY__OBJ(names)));
}

static int64_t flags_of_scope(const mpy__raw_code *raw)
{
    const mpy__code_details *details = raw->details;
    bool is_function = details->scope > MPY__SCOPE_OF_CLASS;
    int64_t flags = is_function ? CO_OPTIMIZED | CO_NEWLOCALS : 0;
    const mpy__raw_code *outer = is_function ? details->parent : NULL;
    flags |= outer && outer->details->scope == MPY__SCOPE_OF_CLASS ? CO_METHOD : 0;
    for (; outer; outer = outer->details->parent)
        flags |= outer->details->scope > MPY__SCOPE_OF_CLASS ? CO_NESTED : 0;
    return flags | (details->docstring.bytes ? CO_HAS_DOCSTRING : 0);
}

static int64_t flags_of(const mpy__code *code)
{
    const mpy__raw_code *raw = code->raw;
    const mpy_module *module = code->loaded->module;
    int64_t flags = raw->details           ? flags_of_scope(raw)
                    : raw == &module->body ? 0
                                           : CO_OPTIMIZED | CO_NEWLOCALS;
    flags |= raw->prelude.flags & MPY__SCOPE_VAR_POSITIONAL ? CO_VARARGS : 0;
    flags |= raw->prelude.flags & MPY__SCOPE_VAR_KEYWORDS ? CO_VARKEYWORDS : 0;
    flags |= code->is_awaitable ? CO_ITERABLE_COROUTINE : 0;
    flags |= module->futures & MPY__FUTURE_ANNOTATIONS ? CO_FUTURE_ANNOTATIONS : 0;
    if (mpy__code_flags(raw) & MPY__CODE_COROUTINE)
        return flags | CO_COROUTINE;
    if (mpy__code_flags(raw) & MPY__CODE_ASYNC_GENERATOR)
        return flags | CO_ASYNC_GENERATOR;
    return flags | (raw->prelude.flags & MPY__SCOPE_GENERATOR ? CO_GENERATOR : 0);
}

mpy__obj mpy__code_get_attr(mpy_vm *vm, mpy__obj self, mpy__obj name)
{
    const mpy__code *code = mpy__pointer(self);
    const mpy__prelude *prelude = &code->raw->prelude;
    const mpy__code_details *details = code->raw->details;
    switch (name) {
    case MPY_QSTR_co_name:
        return code->origin.name;
    case MPY_QSTR_co_qualname:
        return mpy__code_qualified_name(vm, code);
    case MPY_QSTR_co_filename:
        return code->origin.file;
    case MPY_QSTR_co_firstlineno:
        mpy__charge_bytes(vm, prelude->line_table.size);
        return mpy__small(details ? details->first_line : mpy__prelude_line(prelude, 0));
    case MPY_QSTR_co_argcount:
        return mpy__small(MPY__MAX(prelude->positional_count, code->free_count) - code->free_count);
    case MPY_QSTR_co_posonlyargcount:
        return mpy__small(details ? details->positional_only_count : 0);
    case MPY_QSTR_co_kwonlyargcount:
        return mpy__small(prelude->keyword_only_count);
    case MPY_QSTR_co_nlocals:
        return mpy__small((int64_t)mpy__length(vm, select_names(vm, code, false)));
    case MPY_QSTR_co_varnames:
    case MPY_QSTR_co_cellvars:
        return select_names(vm, code, name == MPY_QSTR_co_cellvars);
    case MPY_QSTR_co_names:
        return mentioned_names(vm, code);
    case MPY_QSTR_co_freevars:
        return free_names(vm, code);
    case MPY_QSTR_co_flags:
        return mpy__small(flags_of(code));
    default:
        return MPY__NULL;
    }
}
