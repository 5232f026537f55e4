/*
 * The syntax tree. It keeps what mpy-cross's output depends on: a run of operators of one level is
 * one flat node, as is an atom with its trailers, so that long input is not deep.
 *
 * A node is allocated with room for only the member of the union that its kind uses.
 */
#pragma once

#include "compile/literal.h"

/* Each kind is followed by the member that it uses. */
typedef enum mpy__node_kind {
    MPY__NODE_NAME,          /* symbol */
    MPY__NODE_CONSTANT,      /* literal */
    MPY__NODE_OR,            /* list */
    MPY__NODE_AND,           /* list */
    MPY__NODE_COMPARISON,    /* list; each operand but the first has a `joiner`. */
    MPY__NODE_ARITHMETIC,    /* list; likewise. */
    MPY__NODE_UNARY,         /* operand; `variant` is the operator. */
    MPY__NODE_CONDITIONAL,   /* branch */
    MPY__NODE_WALRUS,        /* pair: name, value */
    MPY__NODE_POSTFIX,       /* pair: atom, first trailer */
    MPY__NODE_TUPLE,         /* list */
    MPY__NODE_LIST,          /* list */
    MPY__NODE_SET,           /* list */
    MPY__NODE_DICT,          /* list of ENTRY and DOUBLE_STAR */
    MPY__NODE_COMPREHENSION, /* comprehension; `variant` is the kind of display, TUPLE if none. */
    MPY__NODE_LAMBDA,        /* definition */
    MPY__NODE_YIELD,         /* operand, or NULL */
    MPY__NODE_YIELD_FROM,    /* operand */
    MPY__NODE_AWAIT,         /* operand */
    MPY__NODE_SLICE,         /* slice */
    MPY__NODE_SNAPSHOT,      /* operand: a field of an f-string that is formatted early. */
    MPY__NODE_ONLY_ITEM,     /* operand: an iterable of one item. */

    /* Parts of other nodes. */
    MPY__NODE_ATTRIBUTE,   /* symbol */
    MPY__NODE_CALL,        /* list */
    MPY__NODE_SUBSCRIPT,   /* operand */
    MPY__NODE_STAR,        /* operand */
    MPY__NODE_DOUBLE_STAR, /* operand */
    MPY__NODE_KEYWORD,     /* pair: name, value */
    MPY__NODE_ENTRY,       /* pair: key, value */
    MPY__NODE_FOR_CLAUSE,  /* pair: target, iterable */
    MPY__NODE_IF_CLAUSE,   /* operand */
    MPY__NODE_AS,          /* pair: a manager or imported name, and its target or NULL */
    MPY__NODE_DOTTED,      /* list of NAME */
    MPY__NODE_PARAMETER,   /* parameter; `variant` is an mpy__parameter_kind. */
    MPY__NODE_ARM,         /* branch: of an `if`, with no `otherwise`. */
    MPY__NODE_HANDLER,     /* handler; `variant` is 1 for `except*`. */
    MPY__NODE_CASE,        /* match_case */

    /* Patterns. */
    MPY__NODE_VALUE_PATTERN,    /* operand: an expression. */
    MPY__NODE_CAPTURE_PATTERN,  /* pair: the pattern before `as` or NULL, name or NULL for `_` */
    MPY__NODE_OR_PATTERN,       /* list */
    MPY__NODE_SEQUENCE_PATTERN, /* list of patterns, and a STAR of a capture */
    MPY__NODE_MAPPING_PATTERN,  /* list of ENTRY, and a DOUBLE_STAR of a name */
    MPY__NODE_CLASS_PATTERN,    /* pair: the class, the first pattern or KEYWORD */

    /* Statements. A block is its first statement. */
    MPY__NODE_PASS,
    MPY__NODE_BREAK,
    MPY__NODE_CONTINUE,
    MPY__NODE_EXPRESSION,  /* operand */
    MPY__NODE_ASSIGN,      /* pair: first target, value */
    MPY__NODE_AUGMENTED,   /* pair: target, value; `variant` is the operator. */
    MPY__NODE_ANNOTATION,  /* annotated */
    MPY__NODE_DELETE,      /* operand */
    MPY__NODE_RETURN,      /* operand, or NULL */
    MPY__NODE_RAISE,       /* pair: exception or NULL, cause or NULL */
    MPY__NODE_ASSERT,      /* pair: condition, message or NULL */
    MPY__NODE_GLOBAL,      /* list of NAME */
    MPY__NODE_NONLOCAL,    /* list of NAME */
    MPY__NODE_IMPORT,      /* list of AS */
    MPY__NODE_IMPORT_FROM, /* import */
    MPY__NODE_IF,          /* pair: first arm, else block or NULL */
    MPY__NODE_WHILE,       /* branch */
    MPY__NODE_FOR,         /* loop */
    MPY__NODE_TRY,         /* attempt */
    MPY__NODE_WITH,        /* pair: first manager or AS, block */
    MPY__NODE_MATCH,       /* pair: subject, first case */
    MPY__NODE_TYPE_ALIAS,  /* definition, whose `body` is the value. */
    MPY__NODE_FUNCTION,    /* definition */
    MPY__NODE_CLASS,       /* definition, whose `parameters` is a CALL or NULL. */
} mpy__node_kind;

typedef enum mpy__parameter_kind {
    MPY__PARAMETER_POSITIONAL_ONLY,
    MPY__PARAMETER_POSITIONAL,
    MPY__PARAMETER_VAR_POSITIONAL,
    MPY__PARAMETER_KEYWORD_ONLY,
    MPY__PARAMETER_VAR_KEYWORDS,
} mpy__parameter_kind;

/* The `variant` of a definition: what its own body has, even in code that is dropped. */
enum { MPY__BODY_ANNOTATES = 1, MPY__BODY_YIELDS = 2, MPY__BODY_DELEGATES = 4 };

typedef struct mpy__node mpy__node;

/* Nodes linked by `next`. */
typedef struct mpy__node_list {
    mpy__node *first;
    uint32_t count;
    bool has_star; /* Some item is a STAR or DOUBLE_STAR. */
} mpy__node_list;

struct mpy__node {
    uint8_t kind;
    uint8_t variant;
    uint8_t joiner;           /* The mpy__binary_op before this operand. */
    bool is_negated : 1;      /* The joiner is `not in` or `is not`. */
    bool is_grouped : 1;      /* It has parentheses of its own. */
    bool is_async : 1;        /* Of FOR, FOR_CLAUSE, WITH, FUNCTION and COMPREHENSION. */
    bool ends_in_comma : 1;   /* Of CALL. */
    bool is_substitution : 1; /* A CONSTANT that stands for a const() name. */
    bool is_support : 1;      /* A FUNCTION of support.c, which has no lines in the source. */
    uint32_t line;            /* What it marks in the line table; 0 for nothing. */
    mpy__span where;
    mpy__node *next;
    union {
        mpy__symbol *symbol;
        mpy__literal *literal;
        mpy__node *operand;
        mpy__node_list list;
        struct {
            mpy__node *left, *right;
        } pair;
        struct {
            mpy__node *condition, *then, *otherwise;
        } branch;
        struct {
            mpy__node *start, *stop, *step;
        } slice;
        struct {
            mpy__node *element, *clauses;
            uint32_t element_line;
            uint32_t walrus_count;
            const mpy__node **walrus_targets; /* The names that `:=` binds anywhere in it. */
        } comprehension;
        struct {
            mpy__symbol *name;
            mpy__node *annotation, *default_value;
        } parameter;
        struct {
            mpy__node *target, *annotation;
            mpy__node *assignment; /* The statement without its annotation, or NULL. */
        } annotated;
        struct {
            mpy__node *type, *name, *body;
        } handler;
        struct {
            mpy__node *pattern, *guard, *body;
        } match_case;
        struct {
            mpy__node *module;    /* DOTTED, or NULL. */
            mpy__node_list names; /* Of AS; none for `*`. */
            uint32_t level;
        } import;
        struct {
            mpy__node *target, *iterable, *body, *otherwise;
        } loop;
        struct {
            mpy__node *body, *handlers, *otherwise, *finally;
        } attempt;
        struct {
            mpy__node *name, *parameters, *result, *body, *decorators;
            mpy__node *type_parameters; /* Each is a PARAMETER, with its bound as `annotation`. */
            mpy__node *lifted;          /* Of a generic function: a CALL with its default values. */
            mpy__region region; /* Of a function: all from its name to the end of its body. */
        } definition;
    };
};

/* The variable that holds the last base of a class with type parameters. */
#define MPY__GENERIC_BASE_NAME MPY__TEXT(".generic_base")

#define MPY__EACH(item, first) \
    for (const mpy__node *(item) = (first); (item); (item) = (item)->next)

/* Whether `node` is that name. */
static inline bool mpy__is_word(const mpy__compiler *compiler, const mpy__node *node,
                                mpy__word word)
{
    return node->kind == MPY__NODE_NAME && node->symbol == compiler->words[word];
}

/* The CALL of `word(...)`, or NULL if `node` is anything else. */
static inline const mpy__node *mpy__call_of_word(const mpy__compiler *compiler,
                                                 const mpy__node *node, mpy__word word)
{
    if (node->kind != MPY__NODE_POSTFIX || !mpy__is_word(compiler, node->pair.left, word))
        return NULL;
    const mpy__node *trailer = node->pair.right;
    return trailer->kind == MPY__NODE_CALL && !trailer->next ? trailer : NULL;
}

static inline const mpy__node *mpy__last_trailer(const mpy__node *postfix)
{
    const mpy__node *last = postfix->pair.right;
    while (last->next)
        last = last->next;
    return last;
}

/* Whether `node` is `a.b` or `a[b]`. */
static inline bool mpy__is_member(const mpy__node *node)
{
    return node->kind == MPY__NODE_POSTFIX && mpy__last_trailer(node)->kind != MPY__NODE_CALL;
}

/* Whether an argument is a generator expression without parentheses of its own. */
static inline bool mpy__is_bare_generator(const mpy__node *argument)
{
    return argument->kind == MPY__NODE_COMPREHENSION && argument->line == 0;
}

/* The str that a block starts with, or NULL. */
static inline const mpy__literal *mpy__docstring_of(const mpy__node *block)
{
    const mpy__node *value = block && block->kind == MPY__NODE_EXPRESSION ? block->operand : NULL;
    bool is_literal = value && value->kind == MPY__NODE_CONSTANT && !value->is_substitution;
    return is_literal && value->literal->tag == MPY__CONSTANT_STR ? value->literal : NULL;
}

/* Whether `node` is `from module import ...`. */
static inline bool mpy__imports_from(const mpy__node *node, const char *module)
{
    if (node->kind != MPY__NODE_IMPORT_FROM || node->import.level != 0)
        return false;
    mpy__node_list parts = node->import.module->list;
    return parts.count == 1 && mpy__text_equal(parts.first->symbol->text, mpy__text_of(module));
}

/* A run of the top level's statements; or the source's one expression. */
typedef struct mpy__batch {
    mpy__node *first;
    uint32_t count;
    mpy__region region; /* It is held once, for whoever takes the batch. */
    struct mpy__batch *next;
} mpy__batch;

/* Starts to parse `compiler->source`. */
struct mpy__parser *mpy__parser_new(mpy__compiler *compiler);

/* The next batch, or NULL. There is at least one, though it may be empty. */
mpy__batch *mpy__next_batch(struct mpy__parser *parser);
