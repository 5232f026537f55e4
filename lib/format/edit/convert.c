/* Converting a module for a board. Bytecode can be converted, and machine code cannot. */
#include "base/error.h"
#include "format/edit/version5.h"
#include "format/target.h"

typedef struct conversion {
    bool guards_handlers;
    mpy__buffer constants; /* The module's, and those that were small ints. */
} conversion;

static bool is_before_1_20(mpy__target board)
{
    return board.version == MPY__FORMAT_OLD_VERSION || board.sub_version == 0;
}

/* For each label, whether it is the handler of a `finally` or a `with`. Or NULL. */
static bool *find_cleanups(mpy__editor *editor, const mpy__sequence *sequence)
{
    bool *is_cleanup = mpy__arena_array(&editor->arena, sequence->label_count, sizeof *is_cleanup);
    for (size_t i = 0; is_cleanup && i < mpy__sequence_count(sequence); i++) {
        mpy__item item = mpy__sequence_items(sequence)[i];
        if (item.opcode == MPY__BC_SETUP_FINALLY || item.opcode == MPY__BC_SETUP_WITH)
            is_cleanup[item.operand] = true;
    }
    return is_cleanup;
}

/* Makes the instruction load its int from the table of constants. */
static bool move_to_constants(mpy__editor *editor, conversion *job, mpy__item *load)
{
    mpy__constant constant = { .tag = MPY__CONSTANT_INT };
    mpy__buffer digits = { .allocator = editor->arena.allocator };
    mpy__buffer_printf(&digits, "%jd", (intmax_t)load->operand);
    load->opcode = MPY__BC_LOAD_CONST_OBJ;
    load->operand = (int64_t)(job->constants.size / sizeof constant);
    bool ok = mpy__editor_keep(editor, &digits, &constant.text);
    mpy__buffer_append(&job->constants, &constant, sizeof constant);
    return ok;
}

static bool convert_items(mpy__editor *editor, conversion *job, const mpy__raw_code *code,
                          const mpy__sequence *input, mpy__sequence *output)
{
    const bool *is_cleanup = find_cleanups(editor, input);
    const mpy__item *items = mpy__sequence_items(input);
    size_t count = mpy__sequence_count(input);
    for (size_t i = 0; is_cleanup && i < count; i++) {
        mpy__item item = items[i], next = items[MPY__MIN(i + 1, count - 1)];
        if (item.opcode == MPY__BC_LOAD_CONST_SMALL_INT &&
            !mpy__fits_small_int(item.operand, editor->draft.small_int_bits)) {
            if (mpy__is_expanding_call(next.opcode))
                return mpy__editor_refuse(editor, code, MPY_ERR_RANGE,
                                          "has too many arguments before a * for the target");
            if (!move_to_constants(editor, job, &item))
                return false;
        }
        mpy__sequence_add(output, item);
        /*
         * Before 1.20, a return counts a handler as entered if it is the next instruction, and so
         * skips it. Any instruction between them, though it never runs, prevents that.
         */
        if (job->guards_handlers && item.opcode == MPY__BC_RETURN_VALUE &&
            next.opcode == MPY__LABEL && is_cleanup[next.operand])
            mpy__sequence_put(output, MPY__BC_LOAD_CONST_NONE, 0);
    }
    return is_cleanup != NULL;
}

static bool convert_function(mpy__editor *editor, mpy__raw_code *code, void *job)
{
    if (code->kind != MPY_CODE_BYTECODE)
        return true;
    mpy__sequence input = mpy__sequence_of(editor, code), output = mpy__sequence_new(editor);
    bool ok = !input.items.failed && convert_items(editor, job, code, &input, &output) &&
              mpy__assemble(editor, &output, MPY__JUMPS_AS_MPY_CROSS, code) &&
              mpy__encode_bytecode(editor, code);
    mpy__sequence_clear(&input);
    mpy__sequence_clear(&output);
    return ok;
}

/* Before 1.20 `infj` does not load, but a number that overflows to it does. */
static bool respell_infinities(mpy__editor *editor, const mpy__constant **constants, size_t count)
{
    mpy__constant *copy = mpy__editor_copy(editor, *constants, count * sizeof *copy, 0);
    *constants = copy;
    for (size_t i = 0; copy && i < count; i++) {
        mpy__constant *constant = &copy[i];
        if (constant->tag == MPY__CONSTANT_COMPLEX &&
            mpy__text_equal(constant->text, MPY__TEXT("infj")))
            constant->text = MPY__TEXT("1e999j");
        if (constant->tag == MPY__CONSTANT_TUPLE &&
            !respell_infinities(editor, &constant->tuple.items, constant->tuple.count))
            return false;
    }
    return copy != NULL;
}

static bool convert_bytecode(mpy__editor *editor, mpy__target board)
{
    mpy_module *draft = &editor->draft;
    conversion job = { is_before_1_20(board), { .allocator = editor->arena.allocator } };
    mpy__buffer_append(&job.constants, draft->constants,
                       draft->constant_count * sizeof *draft->constants);
    draft->small_int_bits =
        (uint8_t)MPY__MIN(draft->small_int_bits, mpy__widest_small_int(board.arch));
    bool ok = mpy__edit_tree(editor, &draft->body, convert_function, &job);
    mpy__text constants;
    ok &= mpy__editor_keep(editor, &job.constants, &constants);
    draft->constants = (const void *)constants.bytes;
    draft->constant_count = constants.size / sizeof *draft->constants;
    return ok && (!is_before_1_20(board) ||
                  respell_infinities(editor, &draft->constants, draft->constant_count));
}

/* The header asks no more of the board than the code does. Machine code must suit it already. */
static bool convert_header(mpy__editor *editor, mpy__target board)
{
    mpy_module *draft = &editor->draft;
    const mpy__raw_code *machine_code = mpy__find_machine_code(&draft->body);
    if (!machine_code) {
        draft->sub_version = 0;
        draft->arch = MPY_ARCH_NONE;
        draft->arch_flags = 0;
    } else if (board.version != draft->version || board.sub_version != draft->sub_version) {
        return mpy__editor_refuse(
            editor, machine_code, MPY_ERR_INCOMPATIBLE,
            "is machine code of version 6.%u, which cannot be converted to the version %u%s of %s: "
            "compile with that release's mpy-cross, or to bytecode only",
            draft->sub_version, board.version,
            board.version == MPY__FORMAT_VERSION
                ? (char[]){ '.', (char)('0' + board.sub_version), 0 }
                : "",
            mpy__releases_of_target(board));
    }
    return true;
}

static bool convert(mpy__editor *editor, const mpy_module *module, uint32_t target_mpy,
                    mpy_module **converted)
{
    mpy__target board = mpy__target_of(target_mpy);
    const mpy_module *input = mpy__editor_verified_input(editor, module);
    if (!input)
        return false;
    mpy__editor_start_from(editor, input);
    if (!convert_header(editor, board))
        return false;
    if (mpy__find_machine_code(&input->body))
        editor->status =
            mpy__module_fits(module, target_mpy, &editor->arena.allocator, NULL, editor->error);
    if (editor->status != MPY_OK || !convert_bytecode(editor, board))
        return false;
    if (board.version == MPY__FORMAT_VERSION)
        return mpy__editor_publish(editor, converted);
    mpy__buffer file = { .allocator = editor->arena.allocator };
    file.failed |= !mpy__write_version5(editor, (uint8_t)board.sub_version, &file);
    return mpy__editor_publish_file(editor, &file, converted);
}

mpy_status mpy_module_convert(const mpy_module *module, uint32_t target_mpy, mpy_module **converted,
                              mpy_error **error)
{
    mpy__error_reset(error);
    if (converted)
        *converted = NULL;
    if (!module || !converted)
        return mpy__fail_invalid(error,
                                 "mpy_module_convert() needs a module and a place for the result");
    mpy__target board = mpy__target_of(target_mpy);
    mpy_status status = mpy_module_check_target(module, target_mpy, error);
    if (status == MPY_OK && (module->version != MPY__FORMAT_VERSION || !is_before_1_20(board))) {
        *converted = mpy__module_retain(module);
        return MPY_OK;
    }
    bool may_help = !module->is_for_libmpy && board.version <= MPY__FORMAT_VERSION;
    if (status != MPY_OK && (status != MPY_ERR_INCOMPATIBLE || !may_help))
        return status;
    mpy_error_free(error ? *error : NULL);
    mpy__error_reset(error);
    mpy__editor editor = { .arena.allocator = module->arena.allocator, .error = error };
    return mpy__editor_close(&editor, convert(&editor, module, target_mpy, converted));
}
