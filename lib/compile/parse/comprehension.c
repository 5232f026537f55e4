/*
 * Comprehensions. Their bodies are walked after the code around them, which must already know
 * whether one awaits and which names its `:=` bind. So the parser keeps a note of each of those.
 */
#include "compile/parse/parser.h"

/* A run of `parser->notes`. */
typedef struct note_range {
    uint32_t first;
    uint32_t end;
} note_range;

static mpy__node *parse_iterable(mpy__parser *parser)
{
    parser->iterable_depth++;
    mpy__node *iterable = mpy__parse_disjunction(parser);
    parser->iterable_depth--;
    return iterable;
}

/* clause: ['async'] 'for' targets 'in' disjunction | 'if' (disjunction | lambda) */
static mpy__node *parse_clause(mpy__parser *parser)
{
    mpy__node_start origin = mpy__node_start_of(parser);
    if (mpy__accept(parser, MPY__TOKEN_IF)) {
        bool is_lambda =
            mpy__peek(parser) == MPY__TOKEN_LAMBDA && !mpy__is_pedantic(parser->compiler);
        mpy__node *test = is_lambda ? mpy__parse_lambda(parser) : mpy__parse_disjunction(parser);
        return mpy__operand_node(parser, MPY__NODE_IF_CLAUSE, origin, test);
    }
    bool is_async = mpy__accept(parser, MPY__TOKEN_ASYNC);
    mpy__expect(parser, MPY__TOKEN_FOR);
    mpy__node *target = mpy__parse_targets(parser);
    mpy__expect(parser, MPY__TOKEN_IN);
    mpy__node *clause =
        mpy__pair_node(parser, MPY__NODE_FOR_CLAUSE, origin, target, parse_iterable(parser));
    clause->is_async = is_async;
    return clause;
}

/* The first of the notes that were made since `offset`. */
static uint32_t notes_since(const mpy__parser *parser, uint32_t offset)
{
    uint32_t first = parser->notes.count;
    while (first != 0 && parser->notes.items[first - 1]->where.start >= offset)
        first--;
    return first;
}

/*
 * Learns from the notes since `first`. Those of the first iterable belong to the code around, and
 * what a generator expression awaits does not.
 */
static void take_notes(mpy__parser *parser, mpy__node *node, uint32_t first, note_range iterable)
{
    MPY__VECTOR(const mpy__node *) targets = { 0 };
    uint32_t kept = first;
    for (uint32_t i = first; i < parser->notes.count; i++) {
        const mpy__node *note = parser->notes.items[i];
        bool is_inside = i < iterable.first || i >= iterable.end;
        if (is_inside && note->kind != MPY__NODE_WALRUS) {
            node->is_async = true;
            continue;
        }
        if (is_inside && note->pair.left->kind == MPY__NODE_NAME)
            *MPY__PUSH(parser->compiler, &targets) = note->pair.left;
        parser->notes.items[kept++] = note;
    }
    parser->notes.count = kept;
    node->comprehension.walrus_targets = targets.items;
    node->comprehension.walrus_count = targets.count;
    if (node->is_async && node->variant != MPY__NODE_TUPLE)
        mpy__note(parser, node);
}

mpy__node *mpy__parse_comprehension(mpy__parser *parser, mpy__node_kind display,
                                    mpy__node_start element_origin, mpy__node *element)
{
    if (element->kind == MPY__NODE_STAR || element->kind == MPY__NODE_DOUBLE_STAR)
        mpy__syntax_error(parser->compiler, element->where, "can't unpack in a comprehension");
    uint32_t first_note = notes_since(parser, element_origin.offset);
    note_range iterable = { .first = parser->notes.count };
    mpy__list_builder clauses = { 0 };
    mpy__list_add(&clauses, parse_clause(parser));
    iterable.end = parser->notes.count;
    while (mpy__starts_comprehension(parser) || mpy__peek(parser) == MPY__TOKEN_IF)
        mpy__list_add(&clauses, parse_clause(parser));
    mpy__node_start origin = { 0, element_origin.offset };
    mpy__node *node = MPY__NODE(parser, MPY__NODE_COMPREHENSION, origin, comprehension);
    node->variant = (uint8_t)display;
    node->comprehension.element = element;
    node->comprehension.clauses = clauses.list.first;
    node->comprehension.element_line = element_origin.line;
    MPY__EACH (clause, clauses.list.first)
        node->is_async |= clause->is_async;
    take_notes(parser, node, first_note, iterable);
    if (mpy__is_pedantic(parser->compiler))
        mpy__check_comprehension(parser->compiler, node);
    return node;
}
