/* The function help(), which the prompt adds to the builtins. */
#include "mpyrun.h"
#include "names.h"

static const char introduction[] =
    "Type Python. A statement that opens a block ends at an empty line.\n"
    "\n"
    "  help(x)    shows the documentation and the attributes of x\n"
    "  Ctrl-C     interrupts a program, or drops the statement being typed\n"
    "  Ctrl-D     leaves\n"
    "\n"
    "With line editing:\n"
    "\n"
    "  Tab        completes a name or an attribute, or indents\n"
    "  Up, Down   recall earlier lines, and Ctrl-R searches them\n";

/* Prints a str on lines of its own. Releases `value`, which may be 0 or of another type. */
static void print_paragraph(mpy_vm *vm, const char *before, mpy_value value)
{
    const char *text;
    if (mpy_value_to_text(vm, value, &text, NULL, NULL) == MPY_OK) {
        (void)fputs(before, stdout);
        print_escaped(stdout, text);
        (void)putchar('\n');
    }
    mpy_value_release(vm, value);
}

static mpy_status describe(mpy_vm *vm, mpy_value object)
{
    mpy_value text;
    mpy_status status = mpy_value_repr(vm, object, &text, NULL);
    if (status != MPY_OK)
        return status;
    print_paragraph(vm, "", text);
    (void)mpy_value_get_attr(vm, object, "__doc__", &text, NULL);
    print_paragraph(vm, "\n", text);
    name_list attributes = { 0 };
    find_public_attributes(vm, object, &attributes);
    if (attributes.count != 0)
        (void)putchar('\n');
    print_in_columns(&attributes);
    free_names(&attributes);
    return MPY_OK;
}

/* NOLINTBEGIN(readability-non-const-parameter): the type is mpy_function_fn. */
static mpy_status help(void *userdata, mpy_vm *vm, const mpy_value *arguments, size_t count,
                       mpy_value keywords, mpy_value *result)
/* NOLINTEND(readability-non-const-parameter) */
{
    (void)userdata;
    (void)keywords;
    (void)result;
    if (count > 1)
        return mpy_vm_raise(vm, "TypeError", "help() takes at most 1 argument");
    if (count == 1)
        return describe(vm, arguments[0]);
    (void)fputs(introduction, stdout);
    return MPY_OK;
}

void define_help(mpy_vm *vm)
{
    mpy_function_options options = {
        .size = sizeof options, .name = "help", .call = help, .flags = MPY_FUNCTION_VARIADIC
    };
    mpy_value builtins = 0, function = 0;
    if (mpy_vm_import(vm, "builtins", &builtins, NULL) == MPY_OK &&
        mpy_value_new_function(vm, &options, &function, NULL) == MPY_OK)
        (void)mpy_value_set_attr(vm, builtins, "help", function, NULL);
    mpy_value_release(vm, builtins);
    mpy_value_release(vm, function);
}
