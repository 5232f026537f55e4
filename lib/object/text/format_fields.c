/*
 * str.format(), which f-strings compile to.
 *
 *     field: "{" [name] ("." attribute | "[" key "]")* ["!" conversion] [":" spec] "}"
 */
#include "object/text/format.h"
#include "object/text/string_methods.h"

/* The fields inside a specification cannot hold fields of their own. */
enum { MAX_DEPTH = 1 };

typedef struct formatter {
    mpy_vm *vm;
    const mpy__args *args; /* The first is the template. */
    mpy__obj mapping;      /* For format_map(), which has it in place of keywords. */
    size_t automatic_count;
    bool has_numbered_field;
    bool is_binary; /* The template is bytes, and so need not be UTF-8. */
} formatter;

/* A template, and how far it has been read. */
typedef struct scanner {
    const char *next;
    const char *end;
} scanner;

MPY__RAISES static void raise_malformed(mpy_vm *vm, const char *message)
{
    mpy__raise(vm, &mpy__type_ValueError, "%s", message);
}

/* The next byte, which must be there because a field is still open. */
MPY__INLINE char peek(const formatter *self, const scanner *in)
{
    if (in->next == in->end)
        raise_malformed(self->vm, "expected '}' before end of string");
    mpy__pace(self->vm, (size_t)(in->end - in->next));
    return *in->next;
}

MPY__INLINE mpy__text text_since(const char *start, const scanner *in)
{
    return (mpy__text){ start, (size_t)(in->next - start) };
}

MPY__INLINE mpy__text read_name(const formatter *self, scanner *in)
{
    const char *start = in->next;
    for (;; in->next++) {
        char byte = peek(self, in);
        if (byte == '}' || byte == ':' || byte == '!' || byte == '.' || byte == '[')
            return text_since(start, in);
        if (byte == '{')
            raise_malformed(self->vm, "unexpected '{' in field name");
    }
}

/* A name as an int if it is all digits, and otherwise MPY__NULL. */
static mpy__obj number_in(mpy_vm *vm, mpy__text name)
{
    size_t end = 0;
    size_t number = mpy__format_read_count(vm, name, &end);
    return end == name.size ? mpy__small((int64_t)number) : MPY__NULL;
}

MPY__RAISES static void raise_no_argument(const formatter *self, size_t index)
{
    if (self->mapping != MPY__NULL)
        raise_malformed(self->vm, "Format string contains positional fields");
    mpy__raise(self->vm, &mpy__type_IndexError,
               "Replacement index %zu out of range for positional args tuple", index);
}

MPY__INLINE mpy__obj positional_argument(const formatter *self, size_t index, bool is_automatic)
{
    if (self->has_numbered_field && self->automatic_count != 0)
        raise_malformed(
            self->vm,
            is_automatic
                ? "cannot switch from manual field specification to automatic field numbering"
                : "cannot switch from automatic field numbering to manual field specification");
    if (index + 1 >= self->args->count)
        raise_no_argument(self, index);
    return self->args->values[index + 1];
}

static mpy__obj named_argument(formatter *self, mpy__text name)
{
    mpy_vm *vm = self->vm;
    mpy__obj number = number_in(vm, name);
    if (number != MPY__NULL) {
        self->has_numbered_field = true;
        return positional_argument(self, mpy__saturated_size(mpy__small_value(number)), false);
    }
    if (self->mapping != MPY__NULL)
        return mpy__get_item(vm, self->mapping, mpy__str_new(vm, name));
    const mpy__args *args = self->args;
    mpy__charge(vm, args->keyword_count);
    for (size_t i = 0; i < args->keyword_count; i++)
        if (mpy__text_equal(mpy__str_text(vm, args->keywords[i]), name))
            return args->values[args->count + i];
    mpy__raise_value(vm, &mpy__type_KeyError, mpy__str_new(vm, name));
}

static mpy__text read_key(const formatter *self, scanner *in)
{
    const char *start = in->next;
    while (peek(self, in) != ']')
        in->next++;
    mpy__text key = text_since(start, in);
    in->next++;
    return key;
}

/* Applies one `.attribute` or `[key]`. */
static mpy__obj read_accessor(const formatter *self, scanner *in, mpy__obj value)
{
    mpy_vm *vm = self->vm;
    bool is_attribute = *in->next++ == '.';
    mpy__text name = is_attribute ? read_name(self, in) : read_key(self, in);
    if (name.size == 0)
        raise_malformed(vm, "Empty attribute in format string");
    mpy__charge(vm, 1);
    if (is_attribute)
        return mpy__get_attr(vm, value, mpy__name_of(vm, mpy__str_new(vm, name)));
    mpy__obj number = number_in(vm, name);
    return mpy__get_item(vm, value, number ? number : mpy__str_new(vm, name));
}

static mpy__obj convert(mpy_vm *vm, mpy__obj value, char conversion)
{
    if (conversion == 'a')
        return mpy__to_ascii(vm, value);
    if (conversion != 'r' && conversion != 's')
        mpy__raise(vm, &mpy__type_ValueError, "Unknown conversion specifier %c",
                   conversion > ' ' && conversion <= '~' ? conversion : '?');
    return mpy__to_str(vm, value, conversion == 'r' ? MPY__PRINT_REPR : MPY__PRINT_STR);
}

/* Reads all that comes before the ":" or "}". */
MPY__INLINE mpy__obj read_value(formatter *self, scanner *in)
{
    mpy__text name = read_name(self, in);
    mpy__obj value = name.size ? named_argument(self, name)
                               : positional_argument(self, self->automatic_count++, true);
    while (peek(self, in) == '.' || *in->next == '[')
        value = read_accessor(self, in, value);
    if (*in->next == '!') {
        in->next++;
        value = convert(self->vm, value, peek(self, in));
        in->next++;
    }
    return value;
}

/* Reads to the end of the field. */
MPY__INLINE mpy__text read_spec(const formatter *self, scanner *in, bool *has_fields)
{
    if (peek(self, in) == ':')
        in->next++;
    else if (*in->next != '}')
        raise_malformed(self->vm, "expected ':' after conversion specifier");
    const char *start = in->next;
    for (size_t open = 0; peek(self, in) != '}' || open-- != 0; in->next++) {
        if (*in->next == '{') {
            open++;
            *has_fields = true;
        }
    }
    mpy__text spec = text_since(start, in);
    in->next++;
    return spec;
}

static void render(formatter *self, mpy__text template, unsigned depth, mpy__writer *out);

MPY__NOINLINE static void format_with_nested_spec(formatter *self, mpy__obj value, mpy__text spec,
                                                  unsigned depth, mpy__writer *out)
{
    if (depth == MAX_DEPTH)
        raise_malformed(self->vm, "Max string recursion exceeded");
    mpy__writer expanded;
    mpy__writer_start(self->vm, &expanded);
    render(self, spec, depth + 1, &expanded);
    mpy__format(self->vm, value, mpy__writer_text(&expanded), out);
}

/* From after its "{". */
MPY__NOINLINE static void render_field(formatter *self, scanner *in, unsigned depth,
                                       mpy__writer *out)
{
    mpy__obj value = read_value(self, in);
    bool has_fields = false;
    mpy__text spec = read_spec(self, in, &has_fields);
    if (has_fields)
        format_with_nested_spec(self, value, spec, depth, out);
    else
        mpy__format(self->vm, value, spec, out);
}

/* "{}", which is most fields. */
MPY__INLINE void render_empty_field(formatter *self, mpy__writer *out)
{
    mpy__obj value = positional_argument(self, self->automatic_count++, true);
    if (mpy__is_exact_str(value))
        mpy__write_short(out, mpy__str_text(self->vm, value));
    else if (!mpy__is_pointer(value))
        mpy__format_plain(self->vm, value, out);
    else
        mpy__format(self->vm, value, MPY__TEXT(""), out);
}

/* How much of a field in bytes can be read as text. */
static size_t ascii_size(scanner in)
{
    const char *start = in.next;
    for (size_t open = 1; open > 0 && in.next != in.end && (uint8_t)*in.next < 0x80; in.next++)
        open += (size_t)(*in.next == '{') - (*in.next == '}');
    return text_since(start, &in).size;
}

/* Takes what starts with the brace at `next`, and returns where that ends. */
MPY__INLINE const char *render_brace(formatter *self, const char *next, const char *end,
                                     unsigned depth, mpy__writer *out)
{
    char following = (char)(next + 1 < end ? next[1] : '\0');
    mpy__charge(self->vm, 1);
    if (following == *next) {
        mpy__write_byte(out, following);
        return next + 2;
    }
    if (*next == '}' || next + 1 == end)
        mpy__raise(self->vm, &mpy__type_ValueError, "Single '%c' encountered in format string",
                   *next);
    if (following == '}') {
        render_empty_field(self, out);
        return next + 2;
    }
    scanner in = { next + 1, end };
    if (MPY__UNLIKELY(self->is_binary))
        in.end = in.next + ascii_size(in);
    render_field(self, &in, depth, out);
    return in.next;
}

static void render(formatter *self, mpy__text template, unsigned depth, mpy__writer *out)
{
    mpy__charge_bytes(self->vm, template.size);
    const char *end = template.bytes + template.size;
    for (const char *next = template.bytes; next != end;) {
        const char *start = next;
        while (next != end && *next != '{' && *next != '}') {
            mpy__pace(self->vm, (size_t)(end - next));
            next++;
        }
        if (next != start)
            mpy__write_short(out, (mpy__text){ start, (size_t)(next - start) });
        if (next != end)
            next = render_brace(self, next, end, depth, out);
    }
}

static mpy__obj format(mpy_vm *vm, const mpy__args *args, mpy__obj mapping)
{
    formatter self = { .vm = vm, .args = args, .mapping = mapping };
    mpy__writer out;
    mpy__writer_start(vm, &out);
    render(&self, mpy__expect_str(vm, args->values[0]), 0, &out);
    return mpy__writer_str(&out);
}

mpy__obj mpy__str_format(mpy_vm *vm, size_t argc, const mpy__obj *argv)
{
    return format(vm, &(mpy__args){ .count = argc, .values = argv }, MPY__NULL);
}

mpy__obj mpy__str_format_with_keywords(mpy_vm *vm, const mpy__args *args)
{
    return format(vm, args, MPY__NULL);
}

mpy__obj mpy__str_format_map(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return format(vm, &(mpy__args){ .count = 1, .values = argv }, argv[1]);
}

/* Outside its fields, the template may hold any bytes. */
mpy__obj mpy__bytes_format(mpy_vm *vm, const mpy__args *args)
{
    mpy__string_view template = mpy__binary_string_view_of(vm, args->values[0]);
    formatter self = { .vm = vm, .args = args, .is_binary = true };
    mpy__writer out;
    mpy__writer_start(vm, &out);
    render(&self, template.text, 0, &out);
    return mpy__kind_of_writer(template.kind, &out);
}
