/* The names and docstrings that Python gives to classes, functions and their private members. */
#include "base/utf8.h"
#include "compile/walk/walk.h"

/* Private names */

static bool is_private(mpy__text name)
{
    return name.size > 2 && memcmp(name.bytes, "__", 2) == 0 &&
           memcmp(name.bytes + name.size - 2, "__", 2) != 0 && !memchr(name.bytes, '.', name.size);
}

mpy__symbol *mpy__mangle(mpy__compiler *compiler, const mpy__symbol *class_name, mpy__symbol *name)
{
    mpy__text prefix = class_name->text;
    while (prefix.size != 0 && prefix.bytes[0] == '_')
        prefix = (mpy__text){ prefix.bytes + 1, prefix.size - 1 };
    if (prefix.size == 0 || !is_private(name->text))
        return name;
    mpy__bytes mangled = { 0 };
    mpy__bytes_append(compiler, &mangled, MPY__TEXT("_"));
    mpy__bytes_append(compiler, &mangled, prefix);
    mpy__bytes_append(compiler, &mangled, name->text);
    return mpy__intern(compiler, mpy__bytes_text(&mangled));
}

/* Qualified names. format/sections/details.c does the same for functions, when a script asks. */

static void append_qualified_name(mpy__compiler *compiler, const mpy__unit *unit, mpy__bytes *name)
{
    const mpy__unit *outer = unit->parent;
    while (mpy__scope_of(outer) == MPY__SCOPE_OF_ANNOTATION)
        outer = outer->parent;
    if (outer->parent && !(unit->detail_flags & MPY__CODE_GLOBAL)) {
        mpy__check_nesting(compiler, unit->where);
        append_qualified_name(compiler, outer, name);
        mpy__bytes_append(compiler, name,
                          outer->kind == MPY__UNIT_CLASS ? MPY__TEXT(".")
                                                         : MPY__TEXT(".<locals>."));
    }
    mpy__bytes_append(compiler, name, unit->name->text);
}

void mpy__do_text(mpy__walker *walker, mpy__text text)
{
    mpy__symbol *symbol = mpy__find_symbol(walker->compiler, text);
    uint32_t index = symbol ? 0 : mpy__str_constant_index(walker->compiler, text);
    if (symbol)
        mpy__do_named(walker, MPY__DO_LOAD_STRING, symbol);
    else
        mpy__do_with(walker, MPY__DO_LOAD_CONSTANT, index);
}

void mpy__do_qualified_name(mpy__walker *walker)
{
    if (!walker->compiler->follows_cpython) {
        mpy__do_named(walker, MPY__DO_LOAD_STRING, walker->unit->name);
        return;
    }
    mpy__bytes name = { 0 };
    append_qualified_name(walker->compiler, walker->unit, &name);
    mpy__do_text(walker, mpy__bytes_text(&name));
}

/* Docstrings */

static mpy__text expand_tabs(mpy__compiler *compiler, mpy__text text)
{
    enum { TAB_SIZE = 8 };
    if (!memchr(text.bytes, '\t', text.size))
        return text;
    mpy__bytes expanded = { 0 };
    for (size_t i = 0, column = 0; i < text.size; i++) {
        char byte = text.bytes[i];
        size_t count = byte == '\t' ? TAB_SIZE - column % TAB_SIZE : 1;
        memset(mpy__bytes_extend(compiler, &expanded, count), byte == '\t' ? ' ' : byte, count);
        bool starts_character = (byte & 0xC0) != 0x80;
        column = byte == '\n' || byte == '\r' ? 0 : column + (starts_character ? count : 0);
    }
    return mpy__bytes_text(&expanded);
}

/* Takes the first line, with its line feed, off `*rest`. */
static mpy__text take_line(mpy__text *rest)
{
    const char *end = memchr(rest->bytes, '\n', rest->size);
    mpy__text line = { rest->bytes, end ? (size_t)(end + 1 - rest->bytes) : rest->size };
    *rest = (mpy__text){ rest->bytes + line.size, rest->size - line.size };
    return line;
}

static size_t indent_of(mpy__text line)
{
    size_t indent = 0;
    while (indent < line.size && line.bytes[indent] == ' ')
        indent++;
    return indent;
}

/* The least indent of the lines after the first that have more than spaces. */
static size_t margin_of(mpy__text text)
{
    size_t margin = SIZE_MAX;
    for (take_line(&text); text.size != 0;) {
        mpy__text line = take_line(&text);
        size_t indent = indent_of(line);
        if (indent != line.size && line.bytes[indent] != '\n')
            margin = MPY__MIN(margin, indent);
    }
    return margin == SIZE_MAX ? 0 : margin;
}

/* `output` has room for `text`. */
static mpy__text dedent(mpy__text text, char *output)
{
    size_t size = 0, margin = margin_of(text);
    for (bool is_first = true; text.size != 0; is_first = false) {
        mpy__text line = take_line(&text);
        size_t cut = is_first ? indent_of(line) : MPY__MIN(indent_of(line), margin);
        memcpy(output + size, line.bytes + cut, line.size - cut);
        size += line.size - cut;
    }
    return (mpy__text){ output, size };
}

/* One that is not UTF-8 is left out, since mpy-cross drops it unread and such sources exist. */
static const mpy__literal *find_docstring(const mpy__compiler *compiler, const mpy__node *body)
{
    const mpy__literal *literal = mpy__docstring_of(body);
    if (!literal || !compiler->follows_cpython ||
        compiler->options->flags & MPY_COMPILE_NO_DOCSTRINGS)
        return NULL;
    return mpy__utf8_valid_prefix(literal->text, true) == literal->text.size ? literal : NULL;
}

void mpy__walk_docstring(mpy__walker *walker, const mpy__node *body)
{
    mpy__compiler *compiler = walker->compiler;
    const mpy__literal *literal = find_docstring(compiler, body);
    if (!literal)
        return;
    mpy__text text = literal->text.size ? expand_tabs(compiler, literal->text) : MPY__TEXT("");
    if (walker->unit->kind == MPY__UNIT_FUNCTION) {
        mpy__text docstring = dedent(text, mpy__lasting(compiler, text.size + 1));
        walker->unit->docstring = docstring.bytes;
        walker->unit->docstring_size = (uint32_t)docstring.size;
        return;
    }
    mpy__do_text(walker, dedent(text, mpy__scratch(compiler, text.size + 1)));
    mpy__do_variable(walker, MPY__DO_STORE_VARIABLE, mpy__intern(compiler, MPY__TEXT("__doc__")));
}
