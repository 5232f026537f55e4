/* The hidden code that runs the sections of a top level. */
#include "vm/translate/sections.h"

#include "vm/debug/frame_object.h"
#include "vm/translate/translator.h"

/* The NEXT_SECTION of the body itself keeps one of these, or the whole code, as its constant. */
#define NEVER_RUN MPY__NULL
#define RUN_ONCE MPY__TRUE

typedef struct section_code {
    mpy__code code;
    mpy__division division;
    const uint32_t *cuts; /* Keeps alive what `division` points into. */
} section_code;

static mpy__instruction *start_of(const mpy__code *code)
{
    return code->entry + 1;
}

static section_code *hidden_code_new(mpy_vm *vm, const mpy__code *body)
{
    section_code *self = mpy__new_internal(vm, sizeof *self);
    self->code = (mpy__code){ .origin = body->origin, .loaded = body->loaded, .raw = body->raw };
    self->code.is_hidden = true;
    return self;
}

static void divide(mpy_vm *vm, section_code *self)
{
    const mpy__raw_code *raw = self->code.raw;
    size_t size = mpy__flow_cut_limit(self->code.loaded->module, raw) * sizeof(uint32_t);
    uint32_t *cuts = mpy__allocate_or_raise(vm, size, MPY_GC_NO_POINTERS | MPY__GC_IGNORES_LOCK);
    mpy__charge_later(vm, raw->prelude.instructions.size / 16);
    self->cuts = cuts;
    self->division.rest =
        (mpy__flow_sections){ .cuts = cuts, .cut_count = mpy__flow_find_cuts(raw, cuts) };
}

mpy__code *mpy__whole_code(mpy_vm *vm, mpy__code *code)
{
    if (!code->entry)
        mpy__translate(vm, code);
    if (code->unit_count != 2 || start_of(code)->op != MPY__I_NEXT_SECTION || code->is_hidden)
        return code;
    mpy__obj *kept = &start_of(code)->constant;
    if (*kept == NEVER_RUN || *kept == RUN_ONCE) {
        section_code *whole = hidden_code_new(vm, code);
        mpy__translate_section(vm, &whole->code, &whole->division);
        *kept = MPY__OBJ(whole);
        mpy__gc_barrier_whole(&vm->heap, code->entry);
    }
    return mpy__pointer(*kept);
}

static const mpy__function *hidden_function_new(mpy_vm *vm, const mpy__function *shown)
{
    mpy__obj *history = &start_of(shown->code)->constant;
    mpy__function *self = mpy__new_internal(vm, sizeof *self + sizeof(mpy__obj));
    *self = *shown;
    self->cells[0] = MPY__OBJ(shown);
    if (*history != NEVER_RUN || vm->roots.tracer) {
        self->code = mpy__whole_code(vm, shown->code);
        return self;
    }
    *history = RUN_ONCE;
    section_code *first = hidden_code_new(vm, shown->code);
    divide(vm, first);
    self->code = &first->code;
    return self;
}

void mpy__enter_next_section(mpy_vm *vm)
{
    mpy__frame *frame = vm->frame;
    const mpy__function *shown = mpy__shown_function(frame);
    const mpy__function *hidden =
        frame->function != shown ? frame->function : hidden_function_new(vm, shown);
    section_code *section = (section_code *)hidden->code;
    if (!section->division.rest.is_over) {
        /* A tracer reads the whole line table for each section, so it gets the rest as one. */
        if (vm->roots.tracer)
            section->division.rest.cut_count = 0;
        /* If this fails, the frame must be at an instruction that still exists. */
        frame->function = shown;
        frame->pc = start_of(shown->code);
        mpy__translate_section(vm, &section->code, &section->division);
    }
    frame->function = hidden;
    frame->pc = hidden->code->entry;
    mpy__frame_object *object = mpy__existing_frame_object(frame);
    if (object)
        object->unit = object->line = 0;
}
