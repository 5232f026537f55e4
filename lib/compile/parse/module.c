/*
 * The top level, which goes to the walk in batches, so that each can be freed once it is walked.
 *
 * Most sources are parsed to their end before the first batch is taken. A long script that does its
 * work at the top level is not: its tree would be many times its size. The walk then starts early,
 * and assumes that the rest of the source will not change the facts that it depends on. In the rare
 * case that it does, the compilation starts again, and parses to the end first.
 */
#include "compile/parse/parser.h"
#include "compile/support.h"

/* How much tree, in batches without functions, is worth walking early. */
enum { EARLY_BYTES = 16 * 1024 };

static mpy__module_facts facts_of(const mpy__compiler *compiler)
{
    if (!compiler->follows_cpython)
        return (mpy__module_facts){ .needed_support = compiler->needed_support };
    return (mpy__module_facts){
        .last_future = compiler->last_future.end,
        .annotates = compiler->body_facts & MPY__BODY_ANNOTATES,
        .imports_star = compiler->imports_star,
        .rebinds_range = compiler->words[MPY__WORD_RANGE]->rebound,
    };
}

static bool are_same(mpy__module_facts a, mpy__module_facts b)
{
    return a.needed_support == b.needed_support && a.last_future == b.last_future &&
           a.annotates == b.annotates && a.imports_star == b.imports_star &&
           a.rebinds_range == b.rebinds_range;
}

/* Of all that was parsed since the position was `start`. */
static mpy__batch *batch_new(mpy__compiler *compiler, uint32_t start, mpy__node *first,
                             uint32_t count)
{
    mpy__batch *batch = mpy__scratch(compiler, sizeof *batch);
    *batch = (mpy__batch){ first, count, mpy__region_since(compiler, start), NULL };
    mpy__region_hold(compiler, &batch->region);
    return batch;
}

/* The definitions of the support functions that a board needs. */
static mpy__batch *parse_support(mpy__compiler *compiler)
{
    mpy__text source = compiler->source;
    uint32_t start = mpy__tree_position(compiler);
    mpy__prepare_source(compiler, mpy__support_source(compiler));
    mpy__parser parser = { .compiler = compiler, .ignores_constants = true };
    mpy__lexer_start(&parser.lexer, compiler);
    mpy__list_builder block = { 0 };
    while (mpy__peek(&parser) != MPY__TOKEN_END) {
        mpy__parse_statement(&parser, &block);
        block.last->is_support = true;
        block.last->line = 0;
        block.last->where = (mpy__span){ 0 };
        for (mpy__node *each = block.last->definition.parameters; each; each = each->next)
            if (each->parameter.default_value)
                each->parameter.default_value->line = 0;
    }
    compiler->source = source;
    return batch_new(compiler, start, block.list.first, block.list.count);
}

/* The token that has been read ahead must not be a literal, for that lies in the tree already. */
static bool may_end_batch(const mpy__parser *parser)
{
    return mpy__peek(parser) != MPY__TOKEN_LITERAL;
}

/* Adds statements to `block` until they have reached another chunk. */
static mpy__batch *parse_batch(mpy__parser *parser, mpy__list_builder *block, uint32_t start)
{
    mpy__compiler *compiler = parser->compiler;
    mpy__list_builder before = *block;
    bool is_compound = false;
    while (mpy__peek(parser) != MPY__TOKEN_END &&
           (mpy__tree_position(compiler) == start || !may_end_batch(parser))) {
        parser->notes.count = 0;
        is_compound = mpy__parse_statement(parser, block);
    }
    parser->has_ended = mpy__peek(parser) == MPY__TOKEN_END;
    if (parser->has_ended && is_compound)
        compiler->ending = MPY__ENDS_INSIDE_BLOCK;
    return batch_new(compiler, start, before.last ? before.last->next : block->list.first,
                     block->list.count - before.list.count);
}

static void parse_batches(mpy__parser *parser)
{
    mpy__compiler *compiler = parser->compiler;
    mpy__list_builder block = { 0 };
    size_t early_bytes = 0;
    uint32_t start = parser->has_started ? mpy__tree_position(compiler) : 0;
    for (mpy__batch **rest = &parser->batches; !parser->has_ended; rest = &(*rest)->next) {
        size_t size = compiler->tree.size;
        uint32_t definition_count = parser->definition_count;
        *rest = parse_batch(parser, &block, start);
        start = mpy__tree_position(compiler);
        if (parser->definition_count == definition_count)
            early_bytes += compiler->tree.size - size;
        if (early_bytes >= EARLY_BYTES && compiler->may_walk_early &&
            facts_of(compiler).needed_support == 0)
            break;
    }
}

/* Before the first batch is taken. */
static void start_module(mpy__parser *parser)
{
    mpy__compiler *compiler = parser->compiler;
    parser->has_started = true;
    parser->assumed = facts_of(compiler);
    if (mpy__is_pedantic(compiler))
        mpy__check_futures(compiler, parser->batches->first);
    if (parser->assumed.needed_support != 0) {
        mpy__batch *support = parse_support(compiler);
        support->next = parser->batches;
        parser->batches = support;
    }
}

static mpy__batch *parse_only_expression(mpy__parser *parser)
{
    mpy__node *expression = mpy__parse_expressions(parser);
    mpy__expect(parser, MPY__TOKEN_NEWLINE);
    mpy__expect(parser, MPY__TOKEN_END);
    parser->has_ended = true;
    return batch_new(parser->compiler, 0, expression, 1);
}

mpy__batch *mpy__next_batch(mpy__parser *parser)
{
    mpy__compiler *compiler = parser->compiler;
    if (!parser->batches && !parser->has_ended) {
        if (compiler->request->kind == MPY__SOURCE_EXPRESSION)
            return parse_only_expression(parser);
        compiler->walks_early = false;
        parse_batches(parser);
        if (!parser->has_started)
            start_module(parser);
        else if (!are_same(parser->assumed, facts_of(compiler)))
            mpy__compile_restart(compiler);
        compiler->walks_early = !parser->has_ended;
    }
    mpy__batch *batch = parser->batches;
    parser->batches = batch ? batch->next : NULL;
    return batch;
}

mpy__parser *mpy__parser_new(mpy__compiler *compiler)
{
    mpy__parser *parser = mpy__scratch(compiler, sizeof *parser);
    *parser = (mpy__parser){ .compiler = compiler, .statement_start.kind = MPY__TOKEN_NEWLINE };
    mpy__tree_grow(compiler, 0);
    mpy__lexer_start(&parser->lexer, compiler);
    return parser;
}
