/*
 * TextIOWrapper: encodings and line endings over any binary stream. Positions are byte offsets.
 *
 * It holds back nothing that is written. Strict UTF-8 is also read straight from the binary stream,
 * so a program may use both, as it does with sys.stdin and its `buffer`.
 */
#include "stdlib/io/file.h"

enum { SURROGATE_LEAD = 0xED }; /* The first byte of every surrogate in UTF-8. */

typedef struct text_file {
    mpy__stream stream;
    mpy__obj buffer;     /* None until it is initialised, and once it is detached. */
    mpy__stream *binary; /* The buffer as a stream. */
    mpy__stream *input;  /* That, or a decoder around it. */
    mpy__obj mode;       /* Or MPY__NULL. */
    mpy__text_options options;
    mpy__codec encoder;
    bool owes_newline; /* A lone "\r" has been consumed, and its "\n" has not. */
    bool is_at_crlf;   /* The "\n" that comes next followed a "\r". */
    bool has_read_ahead;
    bool writes_through; /* As the script asked. It always does. */
} text_file;

/* Reading may run Python code, which may give the stream another input. */
static mpy__text peek_input(mpy_vm *vm, const text_file *self, size_t wanted)
{
    for (;;) {
        mpy__stream *input = self->input;
        mpy__text ready = mpy__stream_peek(vm, input, wanted);
        if (input == self->input)
            return ready;
    }
}

/* Consumes the "\r" that comes next, and looks whether a "\n" follows. */
static void skip_return(mpy_vm *vm, text_file *self)
{
    self->input->operations->consume(self->input, 1);
    self->owes_newline = true;
    mpy__text next = peek_input(vm, self, 1);
    self->is_at_crlf = next.size > 0 && next.bytes[0] == '\n';
    self->owes_newline = !self->is_at_crlf;
    self->stream.endings_seen |= self->is_at_crlf ? MPY__SAW_CRLF : MPY__SAW_CR;
}

/* Gives the text up to the next "\r", or else that ending alone, as "\n". */
static mpy__text text_peek(mpy_vm *vm, mpy__stream *stream, size_t wanted)
{
    text_file *self = (text_file *)stream;
    self->has_read_ahead = true;
    if (self->owes_newline)
        return MPY__TEXT("\n");
    mpy__text ready = peek_input(vm, self, wanted);
    if (stream->newline != MPY__NEWLINE_TRANSLATED || ready.size == 0)
        return ready;
    if (ready.bytes[0] == '\r')
        skip_return(vm, self);
    if (self->owes_newline || self->is_at_crlf)
        return MPY__TEXT("\n");
    ready.size = MPY__MIN(MPY__MIN(ready.size, wanted), (size_t)MPY__PIECE_SIZE);
    const char *end = memchr(ready.bytes, '\r', ready.size);
    ready.size = end ? (size_t)(end - ready.bytes) : ready.size;
    if (!(stream->endings_seen & MPY__SAW_LF) && memchr(ready.bytes, '\n', ready.size))
        stream->endings_seen |= MPY__SAW_LF;
    return ready;
}

static void text_consume(mpy__stream *stream, size_t size)
{
    text_file *self = (text_file *)stream;
    if (size == 0)
        return;
    if (!self->owes_newline)
        self->input->operations->consume(self->input, size);
    self->owes_newline = self->is_at_crlf = false;
}

/* A byte order mark belongs only at the start of a stream. */
static void start_encoder(mpy_vm *vm, text_file *self, bool is_at_start)
{
    self->encoder.encoding = self->options.codec.encoding;
    if (is_at_start)
        return;
    mpy__writer discarded;
    mpy__writer_start(vm, &discarded);
    mpy__codec_encode(&self->encoder, MPY__EMPTY_STR, &discarded);
}

static int64_t tell(mpy_vm *vm, const text_file *self)
{
    int64_t position = mpy__stream_seek(vm, self->input, 0, MPY__SEEK_CUR);
    bool is_past_return = self->owes_newline || self->is_at_crlf;
    return position - (is_past_return ? (int64_t)mpy__unit_size(self->encoder.encoding) : 0);
}

static int64_t text_seek(mpy_vm *vm, mpy__stream *stream, int64_t offset, mpy__whence whence)
{
    text_file *self = (text_file *)stream;
    if (whence == MPY__SEEK_CUR && offset == 0)
        return tell(vm, self);
    int64_t position =
        whence == MPY__SEEK_CUR
            ? mpy__stream_seek(vm, self->input, tell(vm, self) + offset, MPY__SEEK_SET)
            : mpy__stream_seek(vm, self->input, offset, whence);
    self->owes_newline = self->is_at_crlf = self->has_read_ahead = false;
    start_encoder(vm, self, position == 0);
    return position;
}

/* Makes the position of the binary stream the script's. */
static void give_back_unread(mpy_vm *vm, text_file *self)
{
    if (self->has_read_ahead && mpy__stream_is_able(vm, self->binary, MPY__SEEKABLE))
        text_seek(vm, &self->stream, tell(vm, self), MPY__SEEK_SET);
}

static bool needs_encoding(mpy_vm *vm, const text_file *self, mpy__text text)
{
    if (self->encoder.encoding != MPY__UTF8)
        return true;
    bool is_unchecked =
        !self->encoder.errors && mpy__dialect_streams_mix_text_and_bytes(vm->dialect);
    return !is_unchecked && mpy__bulk_find(vm, text, (char)SURROGATE_LEAD);
}

static size_t text_write(mpy_vm *vm, mpy__stream *stream, mpy__text data)
{
    text_file *self = (text_file *)stream;
    give_back_unread(vm, self);
    mpy__writer expanded, encoded;
    mpy__writer_start(vm, &expanded);
    mpy__writer_start(vm, &encoded);
    mpy__text text = mpy__expand_newlines(stream->newline, data, &expanded);
    if (needs_encoding(vm, self, text)) {
        static const mpy__stream lenient = { .allows_surrogates = true };
        mpy__codec_encode(&self->encoder, mpy__stream_str(vm, &lenient, text), &encoded);
        text = mpy__writer_text(&encoded);
    }
    mpy__stream_write(vm, self->binary, text);
    if (self->options.is_line_buffered &&
        (mpy__bulk_find(vm, data, '\n') || mpy__bulk_find(vm, data, '\r')))
        mpy__stream_flush(vm, self->binary);
    return data.size;
}

static void text_flush(mpy_vm *vm, mpy__stream *stream)
{
    mpy__stream_flush(vm, ((text_file *)stream)->binary);
}

static void text_close(mpy_vm *vm, mpy__stream *stream)
{
    mpy__stream_close(vm, ((text_file *)stream)->binary);
}

static void text_truncate(mpy_vm *vm, mpy__stream *stream, int64_t size)
{
    give_back_unread(vm, (text_file *)stream);
    mpy__stream_truncate(vm, ((text_file *)stream)->binary, size);
}

static bool text_is_able(mpy_vm *vm, mpy__stream *stream, mpy__ability ability)
{
    return mpy__stream_is_able(vm, ((text_file *)stream)->binary, ability);
}

static bool text_would_wait(mpy_vm *vm, mpy__stream *stream, bool is_writing)
{
    const text_file *self = (text_file *)stream;
    mpy__check_stack(vm);
    return (is_writing || !self->owes_newline) && self->binary &&
           mpy__stream_would_wait(vm, self->binary, is_writing);
}

static const mpy__stream_operations operations = {
    .peek = text_peek,
    .consume = text_consume,
    .write = text_write,
    .seek = text_seek,
    .flush = text_flush,
    .close = text_close,
    .truncate = text_truncate,
    .is_able = text_is_able,
    .would_wait = text_would_wait,
    .is_text = true,
};

/* Making one */

/* The encoding of the locale is UTF-8 on every host. */
mpy__text_options mpy__text_options_of(mpy_vm *vm, mpy__obj encoding, mpy__obj errors,
                                       mpy__obj newline)
{
    bool is_default = encoding == MPY__NONE || mpy__equal(vm, encoding, MPY_QSTR_locale);
    bool is_strict = errors == MPY__NONE || mpy__equal(vm, errors, MPY_QSTR_strict);
    mpy__codec codec =
        mpy__codec_named(vm, is_default ? MPY__NULL : encoding, is_strict ? MPY__NULL : errors);
    return (mpy__text_options){ is_default ? MPY__NULL : encoding, codec,
                                mpy__expect_newline(vm, newline), false };
}

static void configure(mpy_vm *vm, text_file *self, mpy__stream *binary,
                      const mpy__text_options *options)
{
    mpy__codec codec = options->codec;
    bool is_plain = codec.encoding == MPY__UTF8 && !codec.errors;
    bool is_at_start = codec.encoding == MPY__UTF8 ||
                       !mpy__stream_is_able(vm, binary, MPY__SEEKABLE) ||
                       mpy__stream_seek(vm, binary, 0, MPY__SEEK_CUR) == 0;
    MPY__STORE(vm, self->input, is_plain ? binary : mpy__decoder_new(vm, binary, codec));
    MPY__STORE(vm, self->binary, binary);
    MPY__STORE(vm, self->options, *options);
    MPY__STORE(vm, self->encoder, codec);
    self->stream.newline = options->newline;
    self->stream.allows_surrogates = !is_plain;
    self->owes_newline = self->is_at_crlf = self->has_read_ahead = false;
    start_encoder(vm, self, is_at_start);
}

static void attach(mpy_vm *vm, text_file *self, mpy__obj buffer, const mpy__text_options *options)
{
    mpy__stream *binary = mpy__stream_of_buffer(vm, buffer);
    if (binary->operations->is_text)
        mpy__raise(vm, &mpy__type_TypeError, "a binary stream is required, not '%s'",
                   mpy__type_name_of(vm, buffer));
    configure(vm, self, binary, options);
    MPY__STORE(vm, self->buffer, buffer);
    self->stream.is_closed = false;
}

/* It counts as closed while it has no buffer. */
static mpy__obj text_make(mpy_vm *vm, const mpy__type *type, MPY__UNUSED const mpy__args *args)
{
    text_file *self = mpy__stream_new(vm, type, sizeof *self, &operations);
    self->buffer = MPY__NONE;
    self->stream.is_closed = true;
    return MPY__OBJ(self);
}

/* TextIOWrapper(buffer, encoding=None, errors=None, newline=None, line_buffering=False, ...) */
static void text_init(mpy_vm *vm, mpy__obj self, const mpy__args *args)
{
    enum { BUFFER, ENCODING, ERRORS, NEWLINE, LINE_BUFFERING, WRITE_THROUGH };
    static const mpy__signature signature = { 1,
                                              0,
                                              6,
                                              { MPY_QSTR_buffer, MPY_QSTR_encoding, MPY_QSTR_errors,
                                                MPY_QSTR_newline, MPY_QSTR_line_buffering,
                                                MPY_QSTR_write_through } };
    mpy__obj values[] = { MPY__NULL, MPY__NONE, MPY__NONE, MPY__NONE, MPY__FALSE, MPY__FALSE };
    mpy__bind_args(vm, args, &signature, values);
    ((mpy__stream *)mpy__pointer(self))->is_closed = true;
    mpy__text_options options =
        mpy__text_options_of(vm, values[ENCODING], values[ERRORS], values[NEWLINE]);
    options.is_line_buffered = mpy__is_true(vm, values[LINE_BUFFERING]);
    ((text_file *)mpy__pointer(self))->writes_through = mpy__is_true(vm, values[WRITE_THROUGH]);
    attach(vm, mpy__pointer(self), values[BUFFER], &options);
}

mpy__obj mpy__text_file_new(mpy_vm *vm, mpy__obj buffer, const mpy__text_options *options,
                            mpy__obj mode)
{
    text_file *self = mpy__pointer(text_make(vm, &mpy__type_TextIOWrapper, NULL));
    self->mode = mode;
    attach(vm, self, buffer, options);
    return MPY__OBJ(self);
}

mpy__obj mpy__file_of_channel(mpy_vm *vm, mpy__channel channel)
{
    mpy__text_options options = { .codec = { MPY__UTF8, MPY__NULL }, .newline = MPY__NEWLINE_LF };
    if (channel == MPY__STDERR && !mpy__dialect_streams_mix_text_and_bytes(vm->dialect))
        options.codec.errors = MPY_QSTR_backslashreplace;
    return mpy__text_file_new(vm, mpy__binary_channel(vm, channel), &options,
                              mpy__str_of_ascii(channel == MPY__STDIN ? 'r' : 'w'));
}

/* Methods and attributes */

static text_file *expect_open(mpy_vm *vm, mpy__obj value)
{
    text_file *self = mpy__expect(vm, value, &mpy__type_TextIOWrapper);
    mpy__stream_check_open(vm, &self->stream);
    return self;
}

static mpy__obj text_fileno(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    return mpy__call_method(vm, expect_open(vm, argv[0])->buffer, MPY_QSTR_fileno, 0, NULL);
}

static mpy__obj text_detach(mpy_vm *vm, MPY__UNUSED size_t argc, const mpy__obj *argv)
{
    text_file *self = expect_open(vm, argv[0]);
    mpy__stream_flush(vm, self->binary);
    mpy__obj buffer = self->buffer;
    self->buffer = MPY__NONE;
    self->stream.is_closed = true;
    return buffer;
}

static mpy__obj encoding_of(mpy_vm *vm, const text_file *self)
{
    return self->options.encoding ? self->options.encoding : mpy__encoding_name(vm, MPY__UTF8);
}

static mpy__obj errors_of(const text_file *self)
{
    return self->encoder.errors ? self->encoder.errors : MPY_QSTR_strict;
}

/* reconfigure(*, encoding, errors, newline, line_buffering, write_through) */
static mpy__obj text_reconfigure(mpy_vm *vm, const mpy__args *args)
{
    enum { SELF, ENCODING, ERRORS, NEWLINE, LINE_BUFFERING, WRITE_THROUGH };
    static const mpy__signature signature = { 1,
                                              5,
                                              6,
                                              { 0, MPY_QSTR_encoding, MPY_QSTR_errors,
                                                MPY_QSTR_newline, MPY_QSTR_line_buffering,
                                                MPY_QSTR_write_through } };
    mpy__obj values[] = { MPY__NULL, MPY__NONE, MPY__NONE, MPY__NULL, MPY__NONE, MPY__NONE };
    mpy__bind_args(vm, args, &signature, values);
    text_file *self = expect_open(vm, values[SELF]);
    bool keeps_encoding = values[ENCODING] == MPY__NONE;
    bool keeps_codec = keeps_encoding && values[ERRORS] == MPY__NONE;
    mpy__text_options options =
        mpy__text_options_of(vm, keeps_encoding ? encoding_of(vm, self) : values[ENCODING],
                             keeps_codec ? errors_of(self) : values[ERRORS],
                             values[NEWLINE] ? values[NEWLINE] : MPY__NONE);
    options.newline = values[NEWLINE] ? options.newline : self->options.newline;
    options.is_line_buffered = values[LINE_BUFFERING] == MPY__NONE
                                   ? self->options.is_line_buffered
                                   : mpy__is_true(vm, values[LINE_BUFFERING]);
    bool changes_reading = !keeps_codec || values[NEWLINE];
    if (changes_reading && self->has_read_ahead)
        mpy__raise_unsupported(
            vm, "It is not possible to set the encoding or newline of stream after the first read");
    mpy__stream_flush(vm, self->binary);
    if (changes_reading)
        configure(vm, self, self->binary, &options);
    if (values[WRITE_THROUGH] != MPY__NONE)
        self->writes_through = mpy__is_true(vm, values[WRITE_THROUGH]);
    self->options.is_line_buffered = options.is_line_buffered;
    return MPY__NONE;
}

static const mpy__builtin methods[] = {
    MPY__METHOD(MPY_QSTR_fileno, text_fileno, 1, 1),
    MPY__METHOD(MPY_QSTR_detach, text_detach, 1, 1),
    MPY__KEYWORD_METHOD(MPY_QSTR_reconfigure, text_reconfigure, 1, 1),
    { 0 },
};

static mpy__obj text_get_attr(mpy_vm *vm, mpy__obj object, mpy__obj name)
{
    const text_file *self = mpy__pointer(object);
    if (name == MPY_QSTR_buffer)
        return self->buffer;
    if ((name == MPY_QSTR_name || name == MPY_QSTR_closed) && self->buffer != MPY__NONE)
        return mpy__find_attr(vm, self->buffer, name);
    if (name == MPY_QSTR_mode && self->mode)
        return self->mode;
    if (name == MPY_QSTR_encoding || name == MPY_QSTR_errors)
        return name == MPY_QSTR_errors ? errors_of(self) : encoding_of(vm, self);
    if (name == MPY_QSTR_line_buffering || name == MPY_QSTR_write_through)
        return mpy__bool(name == MPY_QSTR_write_through ? self->writes_through
                                                        : self->options.is_line_buffered);
    return name == MPY_QSTR_newlines ? mpy__stream_newlines(vm, &self->stream)
                                     : mpy__stream_get_attr(vm, object, name);
}

static void print_fields(mpy_vm *vm, mpy__obj self, mpy__writer *out)
{
    static const mpy__obj names[] = { MPY_QSTR_name, MPY_QSTR_mode, MPY_QSTR_encoding };
    for (size_t i = 0; i < MPY__COUNT(names); i++) {
        mpy__obj value = mpy__find_attr(vm, self, names[i]);
        if (value) {
            mpy__write_format(out, " %s=", mpy__str_c_string(vm, names[i]));
            mpy__print(vm, value, MPY__PRINT_REPR, out);
        }
    }
}

static void text_print(mpy_vm *vm, mpy__obj object, MPY__UNUSED mpy__print_style style,
                       mpy__writer *out)
{
    const text_file *self = mpy__pointer(object);
    if (mpy__dialect_opens_only_raw_files(vm->dialect) &&
        mpy__is_exactly(self->buffer, &mpy__type_FileIO)) {
        mpy__write_format(out, "<io.TextIOWrapper %d>", mpy__file_descriptor(vm, self->buffer));
        return;
    }
    mpy__write_string(out, "<_io.TextIOWrapper");
    print_fields(vm, object, out);
    mpy__write_byte(out, '>');
}

const mpy__type mpy__type_TextIOWrapper = {
    MPY__STREAM_TYPE(MPY_QSTR_TextIOWrapper),
    .module = MPY_QSTR__io,
    .flags = MPY__TYPE_SUBCLASSABLE,
    .methods = methods,
    .make = text_make,
    .init = text_init,
    .print = text_print,
    .get_attr = text_get_attr,
};
