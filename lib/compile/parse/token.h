/* The tokens of Python. Each kind is described once, with its spelling. */
#pragma once

#include "compile/context.h"

/* clang-format off */
#define MPY__KEYWORDS(X)                                                                          \
    X(FALSE, "False") X(NONE, "None") X(TRUE, "True") X(DEBUG, "__debug__") X(AND, "and")         \
    X(AS, "as") X(ASSERT, "assert") X(ASYNC, "async") X(AWAIT, "await") X(BREAK, "break")         \
    X(CLASS, "class") X(CONTINUE, "continue") X(DEF, "def") X(DEL, "del") X(ELIF, "elif")         \
    X(ELSE, "else") X(EXCEPT, "except") X(FINALLY, "finally") X(FOR, "for") X(FROM, "from")       \
    X(GLOBAL, "global") X(IF, "if") X(IMPORT, "import") X(IN, "in") X(IS, "is")                   \
    X(LAMBDA, "lambda") X(NONLOCAL, "nonlocal") X(NOT, "not") X(OR, "or") X(PASS, "pass")         \
    X(RAISE, "raise") X(RETURN, "return") X(TRY, "try") X(WHILE, "while") X(WITH, "with")         \
    X(YIELD, "yield")

/* The thirteen from PIPE to DOUBLE_STAR are in the order of mpy__binary_op. */
#define MPY__PUNCTUATION(X)                                                                       \
    X(PIPE, "|") X(CARET, "^") X(AMPERSAND, "&") X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>")         \
    X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(AT, "@") X(DOUBLE_SLASH, "//") X(SLASH, "/")        \
    X(PERCENT, "%") X(DOUBLE_STAR, "**")                                                          \
    X(LESS, "<") X(GREATER, ">") X(EQUAL, "==") X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=")        \
    X(NOT_EQUAL, "!=") X(TILDE, "~") X(ASSIGN, "=") X(WALRUS, ":=") X(ARROW, "->")                \
    X(OPEN_PAREN, "(") X(CLOSE_PAREN, ")") X(OPEN_BRACKET, "[") X(CLOSE_BRACKET, "]")             \
    X(OPEN_BRACE, "{") X(CLOSE_BRACE, "}") X(COMMA, ",") X(COLON, ":") X(SEMICOLON, ";")          \
    X(DOT, ".") X(ELLIPSIS, "...") X(EXCLAMATION, "!")

#define MPY__TOKEN_ENUMERATOR(name, spelling) MPY__TOKEN_##name,
typedef enum mpy__token_kind {
    MPY__TOKEN_NAME,
    MPY__TOKEN_LITERAL,   /* A number, or a run of strings. */
    /* The start of a run with an f-string or t-string, which is left for the parser to read. */
    MPY__TOKEN_STRING_WITH_FIELDS,
    MPY__TOKEN_AUGMENTED, /* An operator and `=`. */
    MPY__TOKEN_NEWLINE,
    MPY__TOKEN_INDENT,
    MPY__TOKEN_DEDENT,
    MPY__TOKEN_END,
    MPY__KEYWORDS(MPY__TOKEN_ENUMERATOR)
    MPY__PUNCTUATION(MPY__TOKEN_ENUMERATOR)
    MPY__TOKEN_COUNT
} mpy__token_kind;
/* clang-format on */

typedef struct mpy__token {
    mpy__token_kind kind;
    uint32_t line; /* For the line table. mpy-cross miscounts it after some f-strings. */
    mpy__span where;
    union {
        mpy__symbol *symbol;
        struct mpy__literal *literal;
        mpy__token_kind augmented; /* The operator. */
    };
} mpy__token;
