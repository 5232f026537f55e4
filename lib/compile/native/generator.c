/* The back end for native and viper units: passes over the stream until the code stands still. */
#include "compile/native/generator.h"

static void adjust_depth(mpy__codegen *gen, const mpy__operation *op)
{
    if (op->integer < 0)
        mpy__gen_drop(gen, (uint32_t)-op->integer);
    else
        mpy__gen_push_at_home(gen, (uint32_t)op->integer,
                              op->variant ? gen->kept_type : MPY__VIPER_OBJECT);
}

static void translate(mpy__codegen *gen, const mpy__operation *op)
{
    switch (op->code) {
    case MPY__DO_MARK:
        break;
    case MPY__DO_LOCATE:
        gen->where = op->where;
        break;
    case MPY__DO_ADJUST_DEPTH:
        adjust_depth(gen, op);
        break;
    case MPY__DO_LOAD_NULL:
        mpy__gen_push_constant(gen, MPY__PENDING_NULL, 0);
        break;
    case MPY__DO_LOAD_NONE:
        mpy__gen_push_constant(gen, MPY__PENDING_NONE, 0);
        break;
    case MPY__DO_LOAD_FALSE:
        mpy__gen_push_constant(gen, MPY__PENDING_BOOL, false);
        break;
    case MPY__DO_LOAD_TRUE:
        mpy__gen_push_constant(gen, MPY__PENDING_BOOL, true);
        break;
    case MPY__DO_LOAD_INTEGER:
        mpy__gen_push_constant(gen, MPY__PENDING_INTEGER, op->integer);
        break;
    case MPY__DO_LOAD_STRING:
        mpy__gen_load_constant(gen, mpy__str_constant_index(gen->compiler, op->symbol->text));
        break;
    case MPY__DO_LOAD_CONSTANT:
        mpy__gen_load_constant(gen, op->number);
        break;
    case MPY__DO_LOAD_VARIABLE:
        mpy__gen_load_variable(gen, op);
        break;
    case MPY__DO_STORE_VARIABLE:
        mpy__gen_store_variable(gen, op);
        break;
    case MPY__DO_DELETE_VARIABLE:
        mpy__gen_delete_variable(gen, op);
        break;
    case MPY__DO_LOAD_BUILTIN:
        mpy__gen_load_global(gen, op->symbol);
        break;
    default:
        if (!mpy__gen_control(gen, op))
            mpy__gen_compute(gen, op);
    }
}

static mpy__operation unpack(const mpy__codegen *gen, mpy__record record)
{
    const mpy__compiler *compiler = gen->compiler;
    mpy__operation op = { record.code, record.variant, .count = record.count,
                          .number = record.number };
    if (op.code == MPY__DO_LOCATE) {
        op.where = compiler->wide_operands.items[record.count].where;
    } else if (op.code == MPY__DO_LOAD_INTEGER || op.code == MPY__DO_ADJUST_DEPTH) {
        op.integer = mpy__integer_of(compiler, record);
    } else if (op.code == MPY__DO_LOAD_CONSTANT || op.code == MPY__DO_MAKE_FUNCTION) {
        op.number = record.count;
    } else if (op.code >= MPY__DO_LOAD_VARIABLE && op.code <= MPY__DO_DELETE_VARIABLE) {
        const mpy__variable *variable = mpy__variable_of(gen->unit, record);
        op.variant = variable->storage;
        op.count = variable->slot;
        op.symbol = variable->symbol;
    } else if (op.code == MPY__DO_LOAD_STRING ||
               (op.code >= MPY__DO_LOAD_BUILTIN && op.code <= MPY__DO_IMPORT_FROM)) {
        op.symbol = compiler->qstrs.items[record.count];
    } else if (op.code == MPY__DO_ASYNC_WITH_HANDLER) {
        op.symbol = compiler->words[MPY__WORD_BASE_EXCEPTION];
    }
    return op;
}

/* Returns whether it was the last. */
static bool make_pass(mpy__codegen *gen)
{
    const mpy__unit *unit = gen->unit;
    uint32_t assumed_depth = gen->greatest_depth;
    mpy__asm_begin_pass(&gen->as, unit->label_count);
    gen->exit = mpy__asm_new_label(&gen->as);
    gen->where = unit->where;
    mpy__gen_reset_stack(gen);
    mpy__gen_declare_types(gen);
    mpy__gen_lay_out_frame(gen, assumed_depth);

    mpy__gen_prologue(gen);
    for (uint32_t i = 0; i < unit->operation_count; i++) {
        mpy__operation op = unpack(gen, unit->operations[i]);
        translate(gen, &op);
    }
    mpy__gen_epilogue(gen);
    return mpy__asm_end_pass(&gen->as) && gen->greatest_depth == assumed_depth;
}

static mpy__codegen *generator_of(mpy__compiler *compiler)
{
    if (!compiler->native) {
        const mpy__target *target = mpy__target_of(compiler->options->arch);
        compiler->native = mpy__scratch(compiler, sizeof(mpy__codegen));
        *compiler->native = (mpy__codegen){
            .as = { .compiler = compiler, .target = target },
            .compiler = compiler,
            .roles = &target->registers,
        };
    }
    return compiler->native;
}

static void begin_unit(mpy__codegen *gen, const mpy__unit *unit)
{
    gen->unit = unit;
    gen->is_viper = unit->code_kind == MPY_CODE_VIPER;
    gen->where = unit->where;
    gen->greatest_depth = 0;
    mpy__asm_reset(&gen->as);
    mpy__gen_classify(gen);
    if (gen->is_viper && gen->frame.is_generator)
        mpy__gen_unsupported(gen, "native yield");
}

void mpy__emit_native(mpy__compiler *compiler, const mpy__unit *unit)
{
    mpy__codegen *gen = generator_of(compiler);
    begin_unit(gen, unit);
    while (!make_pass(gen))
        continue;
    if (gen->as.limit)
        mpy__compile_fail(compiler, "NotImplementedError", unit->where, "%s", gen->as.limit);

    mpy__bytes *code = &gen->as.code;
    if (!gen->is_viper) {
        unit->code->prelude_offset = code->count;
        mpy__write_prelude(compiler, unit, gen->frame.state_size, 0, MPY__TEXT(""), code);
    }
    unit->code->bytes =
        (mpy__text){ memcpy(mpy__lasting(compiler, code->count), code->items, code->count),
                     code->count };
}
