/* Printers, and MicroPython's dialect of printf(). */
#include "object/number/float.h"
#include "object/number/int.h"
#include "object/text/format.h"
#include "object/text/str.h"
#include "vm/c_module/runtime.h"

#include <stdarg.h>

/* Printers */

/* The context of one of the runtime's printers is a writer, or NULL for standard output. */
static void write_text(mpy__c_runtime *runtime, mpy__writer *out, const char *bytes, size_t size)
{
    if (out)
        mpy__write(out, (mpy__text){ bytes, size });
    else if (size != 0)
        mpy__host_write(runtime->vm, MPY__STDOUT, (mpy__text){ bytes, size });
}

mpy__c_printer mpy__c_printer_for(const mpy__c_runtime *runtime, mpy__writer *out)
{
    return (mpy__c_printer){ out, runtime->table[MPY__C_WRITE_TEXT] };
}

static void send(mpy__c_runtime *runtime, const mpy__c_printer *printer, const mpy__writer *text)
{
    mpy__c_invoke(runtime, printer->write, (uintptr_t)printer->context, (uintptr_t)text->bytes,
                  text->size, 0);
}

/* The `print` slot of the VM's classes. */
static void print_object(mpy__c_runtime *runtime, const mpy__c_printer *printer, mpy__c_value value,
                         unsigned kind)
{
    mpy__writer out;
    mpy__writer_start(runtime->vm, &out);
    mpy__print(runtime->vm, mpy__c_expect(runtime, value),
               kind == 0 ? MPY__PRINT_STR : MPY__PRINT_REPR, &out);
    send(runtime, printer, &out);
}

/* printf() */

typedef struct formatter {
    mpy_vm *vm;
    const char *next;
    va_list arguments;
    mpy__writer out;
} formatter;

static bool take(formatter *self, char letter)
{
    bool is_there = *self->next == letter;
    self->next += is_there;
    return is_there;
}

static size_t take_count(formatter *self)
{
    size_t used = 0;
    mpy__text digits = { self->next, strspn(self->next, "0123456789") };
    self->next += digits.size;
    return mpy__format_read_count(self->vm, digits, &used);
}

static mpy__format_spec take_spec(formatter *self)
{
    mpy__format_spec spec = { .align = '>', .precision = -1, .from_percent = true };
    for (; *self->next && strchr("-+0 ", *self->next); self->next++) {
        if (*self->next == '-')
            spec.align = '<';
        else if (*self->next == '0')
            spec.zero_padded = true;
        else
            spec.sign = *self->next;
    }
    spec.width = take_count(self);
    if (take(self, '.'))
        spec.precision = take(self, '*') ? va_arg(self->arguments, int) : (int64_t)take_count(self);
    spec.precision = MPY__MAX(spec.precision, -1);
    return spec;
}

static void put_number(formatter *self, mpy__format_spec spec, char type, mpy__obj number)
{
    spec.type = type;
    spec.zero_padded &= spec.align == '>';
    if (spec.zero_padded) {
        spec.fill = '0';
        spec.align = '=';
    }
    mpy__format_number(self->vm, number, &spec, &self->out);
}

static void put_integer(formatter *self, mpy__format_spec spec, char letter, bool is_long)
{
    uint64_t bits = is_long ? va_arg(self->arguments, uint64_t) : va_arg(self->arguments, unsigned);
    if (letter == 'd')
        put_number(self, spec, 'd',
                   mpy__int_new(self->vm, is_long ? (int64_t)bits : (int32_t)bits));
    else
        put_number(self, spec, letter == 'u' ? 'd' : letter,
                   mpy__int_from_unsigned(self->vm, bits));
}

/* With a precision, a string need not end in NUL. */
static mpy__text take_string(formatter *self, int64_t precision)
{
    const char *string = va_arg(self->arguments, const char *);
    mpy__text text = { string ? string : "(null)", 0 };
    while (text.size < (uint64_t)precision && text.bytes[text.size])
        text.size++;
    return text;
}

static void put_text(formatter *self, mpy__format_spec spec, char letter)
{
    mpy__text text = { &letter, 1 }; /* One that means nothing stands for itself, as in `%%`. */
    if (letter == 's')
        text = take_string(self, spec.precision);
    else if (letter == 'q')
        text = mpy__str_text(self->vm, mpy__c_name(va_arg(self->arguments, unsigned)));
    else if (letter == 'b')
        text = va_arg(self->arguments, int) ? MPY__TEXT("true") : MPY__TEXT("false");
    else if (letter == 'c')
        letter = (char)va_arg(self->arguments, int);
    spec.zero_padded = false;
    mpy__format_text(text, false, &spec, &self->out);
}

static void put_conversion(formatter *self)
{
    mpy__format_spec spec = take_spec(self);
    bool is_long = take(self, 'l');
    take(self, 'l');
    char letter = *self->next;
    if (letter == '\0')
        return;
    self->next++;
    if (strchr("duxX", letter))
        put_integer(self, spec, letter, is_long);
    else if (letter == 'p' || letter == 'P')
        put_integer(self, spec, letter == 'p' ? 'x' : 'X', true);
    else if (strchr("eEfFgG", letter))
        put_number(self, spec, letter, mpy__float_new(self->vm, va_arg(self->arguments, double)));
    else
        put_text(self, spec, letter);
}

static int print_formatted(mpy__c_runtime *runtime, const mpy__c_printer *printer,
                           const char *format, va_list arguments)
{
    formatter self = { .vm = runtime->vm, .next = format };
    va_copy(self.arguments, arguments);
    mpy__writer_start(runtime->vm, &self.out);
    while (*self.next) {
        if (take(&self, '%'))
            put_conversion(&self);
        else
            mpy__write_byte(&self.out, *self.next++);
    }
    va_end(self.arguments);
    send(runtime, printer, &self.out);
    return (int)self.out.size;
}

void mpy__c_provide_printing(mpy__c_runtime *runtime)
{
    MPY__C_PROVIDE(MPY__ENTRY_PRINTF, print_formatted); /* Its thunk makes the va_list. */
    MPY__C_PROVIDE(MPY__ENTRY_VPRINTF, print_formatted);
    MPY__C_PROVIDE(MPY__C_PRINT_ANY, print_object);
    MPY__C_PROVIDE(MPY__C_WRITE_TEXT, write_text);
    runtime->standard_output = mpy__c_printer_for(runtime, NULL);
    runtime->table[MPY__ENTRY_STDOUT] = (uintptr_t)&runtime->standard_output;
}
