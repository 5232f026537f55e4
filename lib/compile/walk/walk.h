/*
 * The one walk over the tree. It records each unit's operations and classifies its variables.
 *
 * The order of evaluation, the labels and the corrections of the stack depth are mpy-cross's, even
 * where they look needless: each of them shows in the output.
 */
#pragma once

#include "base/dialect.h"
#include "compile/ast.h"
#include "compile/pedantic.h"
#include "compile/walk/scope.h"
#include "format/intrinsic.h"

/* A try or with statement that is open. */
typedef struct mpy__block {
    struct mpy__block *outer;
    uint32_t depth;      /* 1 for the outermost. */
    uint32_t slack;      /* The walker's, outside it. */
    bool is_unwound;     /* A return, break or continue leaves it. */
    bool is_except_star; /* Nothing may do that. */
} mpy__block;

typedef struct mpy__loop {
    struct mpy__loop *outer;
    const mpy__block *block; /* The innermost one around it. */
    uint32_t break_label;
    uint32_t continue_label;
    bool has_iterator;   /* On the stack, for `break` to drop. */
    uint32_t exit_count; /* Of its break and continue statements so far. */
} mpy__loop;

typedef struct mpy__walker {
    mpy__compiler *compiler;
    mpy__unit *unit;
    mpy__unit *last_unit;
    MPY__VECTOR(mpy__record) operations; /* The unit's, so far. */
    mpy__region *region;                 /* Which holds the nodes being walked. */
    uint32_t line;
    bool tracks_positions;    /* The unit is for libmpy or is machine code: see mpy__mark_line(). */
    const mpy__node *located; /* The innermost node in mpy__walk_located(), or NULL. */
    uint32_t slack;           /* By how much the counted depth exceeds the real one. */
    uint32_t held_temporaries; /* The first so many belong to the statements around. */
    mpy__block *block;
    mpy__loop *loop;
} mpy__walker;

/* Walks all that the parser gives. Returns the module's unit, which heads the list of units. */
mpy__unit *mpy__walk(mpy__compiler *compiler, struct mpy__parser *parser);

/* Recording */

void mpy__make_room(mpy__walker *walker);

/* For an operation with an operand. The result can be filled in until the next is recorded. */
static inline mpy__record *mpy__do_with(mpy__walker *walker, mpy__operation_code code,
                                        uint32_t count)
{
    if (MPY__UNLIKELY(walker->operations.count == walker->operations.capacity))
        mpy__make_room(walker);
    mpy__record *record = &walker->operations.items[walker->operations.count++];
    *record = (mpy__record){ .code = (uint8_t)code, .count = count };
    return record;
}

static inline mpy__record *mpy__do(mpy__walker *walker, mpy__operation_code code)
{
    return mpy__do_with(walker, code, 0);
}

void mpy__do_wide(mpy__walker *walker, mpy__operation_code code, mpy__wide_operand operand);

mpy__symbol *mpy__mangle(mpy__compiler *compiler, const mpy__symbol *class_name, mpy__symbol *name);

/* `_C__x` for `__x` inside class C, where the dialect does that. Twice is the same as once. */
static inline mpy__symbol *mpy__mangled(const mpy__walker *walker, mpy__symbol *name)
{
    const mpy__symbol *class_name = walker->unit->mangling_class;
    return MPY__UNLIKELY(class_name) ? mpy__mangle(walker->compiler, class_name, name) : name;
}

/* The symbol is mangled, unless it is a string. */
static inline mpy__record *mpy__do_named(mpy__walker *walker, mpy__operation_code code,
                                         mpy__symbol *symbol)
{
    if (code != MPY__DO_LOAD_STRING)
        symbol = mpy__mangled(walker, symbol);
    return mpy__do_with(walker, code, mpy__qstr_index(walker->compiler, symbol));
}

static inline mpy__record *mpy__do_word(mpy__walker *walker, mpy__operation_code code,
                                        mpy__word word)
{
    return mpy__do_named(walker, code, walker->compiler->words[word]);
}

/* Pushes the function, for an ordinary call. Only a module for libmpy may do this. */
static inline void mpy__do_intrinsic(mpy__walker *walker, mpy__intrinsic intrinsic)
{
    MPY__ASSERT(walker->compiler->follows_cpython);
    walker->unit->uses_intrinsics = true;
    mpy__do_with(walker, MPY__DO_LOAD_INTRINSIC, intrinsic);
}

/* Replaces the value on the stack by what the intrinsic makes of it. */
static inline void mpy__apply_intrinsic(mpy__walker *walker, mpy__intrinsic intrinsic)
{
    mpy__do_intrinsic(walker, intrinsic);
    mpy__do(walker, MPY__DO_ROT_TWO);
    mpy__do_with(walker, MPY__DO_CALL_FUNCTION, 1);
}

static inline void mpy__do_binary(mpy__walker *walker, mpy__binary_op op)
{
    mpy__do(walker, MPY__DO_BINARY)->variant = (uint8_t)op;
}

static inline void mpy__do_integer(mpy__walker *walker, int64_t value)
{
    if (MPY__LIKELY(value == (int32_t)value))
        mpy__do_with(walker, MPY__DO_LOAD_INTEGER, (uint32_t)value);
    else
        mpy__do_wide(walker, MPY__DO_LOAD_INTEGER, (mpy__wide_operand){ .integer = value });
}

static inline void mpy__adjust_depth(mpy__walker *walker, int change)
{
    mpy__do(walker, MPY__DO_ADJUST_DEPTH)->integer = change;
}

static inline uint32_t mpy__new_label(mpy__walker *walker)
{
    return walker->unit->label_count++;
}

static inline void mpy__place_label(mpy__walker *walker, uint32_t label)
{
    mpy__do_with(walker, MPY__DO_LABEL, label);
}

/*
 * Line 0 marks nothing. For a board, lines never go back. For libmpy they do, so that an operation
 * belongs to the line where its expression or statement starts. Machine code has no line table.
 */
static inline void mpy__mark_line(mpy__walker *walker, uint32_t line)
{
    if (line <= walker->line &&
        (line == 0 || line == walker->line || !walker->compiler->follows_cpython))
        return;
    walker->line = line;
    mpy__do_with(walker, MPY__DO_MARK, line);
}

static inline void mpy__mark(mpy__walker *walker, const mpy__node *node)
{
    mpy__mark_line(walker, node->line);
}

/* Where mpy-cross marks nothing. */
static inline void mpy__mark_for_libmpy(mpy__walker *walker, const mpy__node *node)
{
    if (walker->compiler->follows_cpython)
        mpy__mark(walker, node);
}

/*
 * Gives a debugger somewhere to stop in a line that may need no instruction, such as `pass`. The
 * translator drops it for a VM that nobody is watching.
 */
static inline void mpy__do_nothing(mpy__walker *walker)
{
    if (!walker->compiler->follows_cpython || walker->unit->code_kind != MPY_CODE_BYTECODE)
        return;
    mpy__do(walker, MPY__DO_LOAD_NONE);
    mpy__do(walker, MPY__DO_POP_TOP);
}

typedef void (*mpy__walk_fn)(mpy__walker *walker, const mpy__node *node);

/* Calls `walk`, so that an error in the machine code that it makes will point at `node`. */
void mpy__walk_located(mpy__walker *walker, const mpy__node *node, mpy__walk_fn walk);

/* `code` is one of the three operations on variables. */
void mpy__do_variable(mpy__walker *walker, mpy__operation_code code, mpy__symbol *symbol);

/* The same for a local without a name. Temporaries are numbered from 0 in each unit. */
void mpy__do_temporary(mpy__walker *walker, mpy__operation_code code, uint32_t number);

/* Pushes a str of any length. */
void mpy__do_text(mpy__walker *walker, mpy__text text);

/* Generators and coroutines */

/* Before the body of a def or lambda. */
void mpy__set_function_kind(mpy__walker *walker, const mpy__node *definition);

/* Whether the unit is asynchronous. Asking makes the top level so, where the options allow that. */
bool mpy__may_await(mpy__walker *walker);
void mpy__check_async_statement(mpy__walker *walker, const mpy__node *statement);

/* A yield, yield from or await. */
void mpy__walk_suspension(mpy__walker *walker, const mpy__node *node);

/* Awaits, or delegates to, the value on the stack. */
void mpy__do_await(mpy__walker *walker);

/* Replaces the value on the stack by its method `name`, bound. Only for libmpy. */
void mpy__do_async_method(mpy__walker *walker, mpy__word name);

/* Replaces the iterable on the stack by the one slot that the next function takes items from. */
void mpy__do_start_async_loop(mpy__walker *walker);

/* Stores the next item and falls through, or jumps to `exhausted`. */
void mpy__fetch_async_item(mpy__walker *walker, const mpy__node *target, uint32_t exhausted);

/* Expressions */

void mpy__walk_expression(mpy__walker *walker, const mpy__node *node);

/* Pushes None if `node` is NULL. */
void mpy__walk_optional(mpy__walker *walker, const mpy__node *node);

/* Jumps to `label` if the truth of `node` is `truth`. */
void mpy__walk_condition(mpy__walker *walker, const mpy__node *node, bool truth, uint32_t label);

/* A tuple, list, set or dict. */
void mpy__walk_display(mpy__walker *walker, const mpy__node *node);

/* Pushes the value and then the key of `key: value`. */
void mpy__walk_entry(mpy__walker *walker, const mpy__node *node);

/* An atom and its trailers up to `stop`, which may be NULL. */
void mpy__walk_postfix(mpy__walker *walker, const mpy__node *node, const mpy__node *stop);

/* The same, with no special form for method calls or super(). */
void mpy__walk_trailers_singly(mpy__walker *walker, const mpy__node *node, const mpy__node *stop);

/* The arguments of `call`, which may be NULL, after `pushed` others; and then the call. */
void mpy__walk_call(mpy__walker *walker, mpy__operation_code code, const mpy__node *call,
                    uint32_t pushed);

/* Targets */

void mpy__walk_store(mpy__walker *walker, const mpy__node *target);
/* Evaluates the parts of `a.b` or `a[b]`, which is annotated but given no value. */
void mpy__walk_unassigned(mpy__walker *walker, const mpy__node *target);
void mpy__walk_delete(mpy__walker *walker, const mpy__node *target);
void mpy__walk_assignment(mpy__walker *walker, const mpy__node *node);
void mpy__walk_augmented(mpy__walker *walker, const mpy__node *node);

/* Statements */

void mpy__walk_statement(mpy__walker *walker, const mpy__node *statement);

/* Of a whole unit, or of a block, after which the line is that of the statement around again. */
void mpy__walk_body(mpy__walker *walker, const mpy__node *first);
void mpy__walk_statements(mpy__walker *walker, const mpy__node *first);

void mpy__walk_while(mpy__walker *walker, const mpy__node *node);
void mpy__walk_for(mpy__walker *walker, const mpy__node *node);
void mpy__walk_break_or_continue(mpy__walker *walker, const mpy__node *node);
void mpy__walk_match(mpy__walker *walker, const mpy__node *node);
void mpy__walk_try(mpy__walker *walker, const mpy__node *node);
void mpy__walk_with(mpy__walker *walker, const mpy__node *item, const mpy__node *statement);

/* The name and the body of a HANDLER, with its exception on the stack. */
void mpy__walk_except_clause(mpy__walker *walker, const mpy__node *clause);

/* With the exception on the stack. Goes to `end`, or falls through with an exception to raise. */
void mpy__walk_star_handlers(mpy__walker *walker, const mpy__node *first, uint32_t end);

/* Notes that the return, break or continue `node` leaves the block. */
void mpy__unwind_block(mpy__walker *walker, mpy__block *block, const mpy__node *node);

/* Opens a block with the operation `setup`, and returns the label of its handler. */
uint32_t mpy__open_block(mpy__walker *walker, mpy__block *block, mpy__operation_code setup);
void mpy__close_block(mpy__walker *walker, bool is_except);

/* Pops an exception and the class above it, and falls through if they match. */
void mpy__do_exception_test(mpy__walker *walker, uint32_t otherwise);

/* Calls a method, which takes no arguments, of the value on the stack. */
void mpy__do_special_method(mpy__walker *walker, mpy__word name);

/* The unit's own names */

mpy__variable *mpy__add_parameter(mpy__walker *walker, mpy__symbol *name);

/* Pushes the __qualname__ of the class being walked. */
void mpy__do_qualified_name(mpy__walker *walker);

/* Keeps the docstring that `body` may start with. */
void mpy__walk_docstring(mpy__walker *walker, const mpy__node *body);

/* Annotations */

/* Starts the body of a class or module that has some. */
void mpy__start_annotations(mpy__walker *walker, const mpy__node *node);
void mpy__walk_annotated(mpy__walker *walker, const mpy__node *node);
void mpy__annotate_function(mpy__walker *walker, mpy__unit *function);
void mpy__walk_annotator(mpy__walker *walker, const mpy__node *node);

/* Once all units are walked: decides how the function gets its annotator. */
void mpy__settle_annotator(const mpy__unit *unit);

/* Units inside this one */

/* Queues a unit. That comes before its default values, which may hold other units. */
mpy__unit *mpy__add_unit(mpy__walker *walker, mpy__unit_kind kind, const mpy__node *node,
                         mpy__symbol *name, mpy_code_kind code_kind);

/* Pushes a function of it. */
void mpy__make_unit(mpy__walker *walker, mpy__unit *child, bool has_defaults);

/* Pushes the function or class, before its decorators. `detail_flags` are MPY__CODE_ bits. */
void mpy__make_definition(mpy__walker *walker, const mpy__node *node, mpy_code_kind code_kind,
                          uint8_t detail_flags);

void mpy__walk_definition(mpy__walker *walker, const mpy__node *node);
void mpy__walk_lambda(mpy__walker *walker, const mpy__node *node);
void mpy__walk_comprehension(mpy__walker *walker, const mpy__node *node);
void mpy__walk_comprehension_body(mpy__walker *walker, const mpy__node *node);

/* Type parameters */

/* As mpy__make_definition(), for a function, class or alias that has some. */
void mpy__call_type_scope(mpy__walker *walker, const mpy__node *node, mpy_code_kind code_kind,
                          uint8_t detail_flags);

/* Sets __type_params__ in the class being walked. */
void mpy__store_type_parameters(mpy__walker *walker);

void mpy__walk_type_alias(mpy__walker *walker, const mpy__node *node);
void mpy__walk_type_scope(mpy__walker *walker, const mpy__node *node);
void mpy__walk_deferred(mpy__walker *walker, const mpy__node *value);
