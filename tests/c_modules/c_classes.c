/* Classes with every kind of slot, an exception, and streams in both directions. */
#include "runtime.h"

class_object vector_class, cursor_class, pipe_class, error_class;
obj vector_pairs[8], pipe_pairs[8];
static const dict_object vector_members = { &mp_type_dict, { 4 << 3 | 7, 4, vector_pairs } };
static const dict_object pipe_members = { &mp_type_dict, { 4 << 3 | 7, 4, pipe_pairs } };
int finalised;

typedef struct {
    const void *class;
    size_t count;
    int16_t *items;
    obj label;
} vector;

typedef struct {
    const void *class;
    vector *source;
    size_t position;
} cursor;

static vector *vector_new(size_t count)
{
    vector *self = allocate(sizeof *self);
    int16_t *items = allocate(2 * count + 1);
    if (!self || !items)
        raise_message(MP_QSTR_MemoryError, NULL);
    *self = (vector){ &vector_class, count, items, NONE };
    return self;
}

static obj vector_make(const void *class, size_t count, size_t keyword_count, const obj *args)
{
    const parameter parameters[] = { { MP_QSTR_count, 0x102, 0 }, { MP_QSTR_label, 0x203, NONE } };
    uintptr_t words[2];
    parse_with_pairs(count, keyword_count, args, 2, parameters, words);
    if ((intptr_t)words[0] < 0)
        ENTRY(55, void, const void *, const char *)(&error_class, "a negative count");
    vector *self = vector_new(words[0]);
    self->label = words[1];
    return (obj)self;
}

/* A Python subclass has the instance of its base in word 4. */
static vector *vector_of(obj value)
{
    const class_object *class = type_of(value);
    if (class != &vector_class && slot_of(class, PARENT) != &vector_class)
        raise_message(MP_QSTR_TypeError, "not a vector");
    return class == &vector_class ? (vector *)value : ((vector **)value)[4];
}

static void vector_print(const void *printer, vector *self, int kind)
{
    print_to(printer, "%s of %u", kind ? "Vector" : "a vector", (unsigned)self->count);
}

static obj vector_call(vector *self, size_t count, size_t keyword_count, const obj *args)
{
    check_arguments(count, keyword_count, 1 << 17 | 1 << 1);
    for (size_t i = 0; i < self->count; i++)
        self->items[i] = (int16_t)(to_int(args[0]) + (intptr_t)i);
    return (obj)self;
}

static obj multiply(const vector *self, intptr_t factor)
{
    vector *product = vector_new(self->count);
    for (size_t i = 0; i < self->count; i++)
        product->items[i] = (int16_t)(self->items[i] * factor);
    return (obj)product;
}

static obj vector_unary(int op, vector *self)
{
    enum { NEGATIVE = 1, LENGTH = 5 };
    return op == LENGTH ? SMALL(self->count) : op == NEGATIVE ? multiply(self, -1) : 0;
}

static obj vector_binary(int op, vector *self, obj other)
{
    enum { EQUAL = 2, MULTIPLY = 29, REFLECTED_MULTIPLY = 44 };
    if (op == EQUAL)
        return BOOL(self->count == ((vector *)other)->count);
    return (op == MULTIPLY || op == REFLECTED_MULTIPLY) && other & 1 ? multiply(self, to_int(other))
                                                                     : 0;
}

static void vector_attr(vector *self, size_t name, obj pair[2])
{
    if (name != MP_QSTR_label) {
        if (pair[0] == 0)
            pair[1] = SENTINEL;
    } else if (pair[0] == 0) {
        pair[0] = self->label;
    } else {
        self->label = pair[1] ? pair[1] : NONE;
        pair[0] = 0;
    }
}

static obj vector_subscript(vector *self, obj key, obj value)
{
    size_t index = (size_t)to_int(key);
    if (index >= self->count)
        raise_message(MP_QSTR_IndexError, "outside the vector");
    if (value == SENTINEL)
        return SMALL(self->items[index]);
    if (value != 0)
        self->items[index] = (int16_t)to_int(value);
    return value ? NONE : 0;
}

static obj vector_iter(vector *self, cursor *room)
{
    *room = (cursor){ &cursor_class, self, 0 };
    return (obj)room;
}

static obj cursor_next(cursor *self)
{
    return self->position < self->source->count ? SMALL(self->source->items[self->position++]) : 0;
}

static intptr_t vector_buffer(vector *self, buffer *data, int flags)
{
    *data = (buffer){ self->items, 2 * self->count, 'h' };
    return 0;
}

FUNCTION(total, 1, obj value)
{
    const vector *self = vector_of(value);
    intptr_t sum = 0;
    for (size_t i = 0; i < self->count; i++)
        sum += self->items[i];
    return new_int(sum);
}

/* Changes, in place, a list that an earlier call stored. */
FUNCTION(pop_label, 1, obj value)
{
    list_object *list = (list_object *)vector_of(value)->label;
    return list->items[--list->count];
}

FUNCTION(finalise, 1, obj value)
{
    return SMALL(++finalised);
}

/* A stream that passes on to another, three bytes at a time, and reads in upper case. */

typedef struct {
    const void *class;
    obj inner;
} pipe;

FUNCTION(open_pipe, 1, obj inner)
{
    get_stream(inner, 3);
    pipe *self = allocate(sizeof *self);
    if (!self)
        raise_message(MP_QSTR_MemoryError, NULL);
    *self = (pipe){ &pipe_class, inner };
    return (obj)self;
}

static intptr_t pipe_read(obj self, void *bytes, size_t size, int *error)
{
    obj inner = ((pipe *)self)->inner;
    const stream *protocol = slot_of(*(class_object **)inner, PROTOCOL);
    intptr_t count = protocol->read(inner, bytes, size < 3 ? size : 3, error);
    for (intptr_t i = 0; i < count; i++)
        ((char *)bytes)[i] -= ((char *)bytes)[i] >= 'a' ? 'a' - 'A' : 0;
    return count;
}

static intptr_t pipe_write(obj self, const void *bytes, size_t size, int *error)
{
    obj inner = ((pipe *)self)->inner;
    return get_stream(inner, 2)->write(inner, bytes, size < 3 ? size : 3, error);
}

static const stream pipe_protocol = { pipe_read, pipe_write, NULL, 0 };

FUNCTION(rewind_and_close, 1, obj target)
{
    enum { SEEK = 2, CLOSE = 4 };
    struct {
        intptr_t offset;
        int whence;
    } seek = { -1, 2 };
    int error = 0;
    get_stream(target, 4)->control(target, SEEK, &seek, &error);
    get_stream(target, 4)->control(target, CLOSE, NULL, &error);
    return TUPLE(SMALL(seek.offset), SMALL(error));
}

static void start_class(class_object *class, size_t name, int flags)
{
    class->class = &mp_type_type;
    class->name = (uint16_t)name;
    class->flags = (uint16_t)flags;
}

static void set_pair(obj *pairs, int index, size_t name, const void *value)
{
    pairs[2 * index] = QSTR(name);
    pairs[2 * index + 1] = (obj)value;
}

static void define_vector(void)
{
    start_class(&vector_class, MP_QSTR_Vector, 0);
    store_global(MP_QSTR_Vector, &vector_class); /* Before it is complete. */
    set_slot(&vector_class, MAKE, vector_make);
    set_slot(&vector_class, PRINT, vector_print);
    set_slot(&vector_class, CALL, vector_call);
    set_slot(&vector_class, UNARY, vector_unary);
    set_slot(&vector_class, BINARY, vector_binary);
    set_slot(&vector_class, ATTR, vector_attr);
    set_slot(&vector_class, SUBSCRIPT, vector_subscript);
    set_slot(&vector_class, ITER, vector_iter);
    set_slot(&vector_class, BUFFER, vector_buffer);
    set_slot(&vector_class, MEMBERS, &vector_members);
    set_pair(vector_pairs, 0, MP_QSTR_total, total_object);
    set_pair(vector_pairs, 1, MP_QSTR_pop_label, pop_label_object);
    set_pair(vector_pairs, 2, MP_QSTR___del__, finalise_object);
    set_pair(vector_pairs, 3, MP_QSTR_WIDTH, (void *)SMALL(2));
    start_class(&cursor_class, MP_QSTR_cursor, 0x80);
    set_slot(&cursor_class, ITER, cursor_next);
}

static void define_pipe(void)
{
    start_class(&pipe_class, MP_QSTR_Pipe, 0x180);
    pipe_class.class = &mp_fun_table[73]; /* A mistake that real modules make. */
    set_slot(&pipe_class, PROTOCOL, &pipe_protocol);
    set_slot(&pipe_class, MEMBERS, &pipe_members);
    set_pair(pipe_pairs, 0, MP_QSTR_read, mp_stream_read_obj);
    set_pair(pipe_pairs, 1, MP_QSTR_readinto, mp_stream_readinto_obj);
    set_pair(pipe_pairs, 2, MP_QSTR_readline, mp_stream_unbuffered_readline_obj);
    set_pair(pipe_pairs, 3, MP_QSTR_write, mp_stream_write_obj);
}

MODULE
{
    define_vector();
    define_pipe();
    start_class(&error_class, MP_QSTR_VectorError, 0);
    set_slot(&error_class, MAKE, slot_of(&mp_type_Exception, MAKE));
    set_slot(&error_class, PRINT, slot_of(&mp_type_Exception, PRINT));
    set_slot(&error_class, ATTR, slot_of(&mp_type_Exception, ATTR));
    set_slot(&error_class, PARENT, (void *)load_global(MP_QSTR_ValueError));
    store_global(MP_QSTR_VectorError, &error_class);
    store_global(MP_QSTR_total, total_object);
    store_global(MP_QSTR_open_pipe, open_pipe_object);
    store_global(MP_QSTR_rewind_and_close, rewind_and_close_object);
}
