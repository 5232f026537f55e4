/* The public functions of the linker that take its inputs and run it. */
#include "base/error.h"
#include "base/utf8.h"
#include "format/link/link.h"

static const mpy__link_machine *machine_for(mpy_arch arch)
{
    switch (arch) {
    case MPY_ARCH_X86:
        return &mpy__link_x86;
    case MPY_ARCH_X64:
        return &mpy__link_x64;
    case MPY_ARCH_ARMV6M:
    case MPY_ARCH_ARMV7M:
    case MPY_ARCH_ARMV7EMSP:
    case MPY_ARCH_ARMV7EMDP:
        return &mpy__link_thumb;
    case MPY_ARCH_XTENSA:
    case MPY_ARCH_XTENSAWIN:
        return &mpy__link_xtensa;
    case MPY_ARCH_RV32IMC:
        return &mpy__link_rv32;
    case MPY_ARCH_RV64IMC:
        return &mpy__link_rv64;
    default:
        return NULL;
    }
}

/* Inputs */

typedef struct addition {
    mpy_linker *linker;
    const char *name;
    mpy__text text;
    uint64_t address;
} addition;

void mpy__linker_add_qstr(mpy_linker *linker, mpy__text text)
{
    mpy__link_context *context = &linker->context;
    if (mpy__utf8_valid_prefix(text, false) != text.size)
        mpy__link_fail(context, MPY_ERR_INVALID, NULL, "the name '%.*s' is not UTF-8",
                       MPY__TEXT_ARGS(text));
    mpy__link_append(context, &linker->inputs.qstrs, mpy__link_copy(context, text));
}

void mpy__linker_add_symbol(mpy_linker *linker, mpy__text name, uint64_t address)
{
    mpy__link_context *context = &linker->context;
    mpy__fixed_symbol *symbol = mpy__link_new(context, 1, sizeof *symbol);
    *symbol = (mpy__fixed_symbol){ mpy__link_copy(context, name), address };
    if (linker->machine->word_size == 4 && address > UINT32_MAX)
        mpy__link_fail(context, MPY_ERR_RANGE, NULL, "the address of %s does not fit in 32 bits",
                       symbol->name);
    mpy__link_append(context, &linker->inputs.fixed, symbol);
}

static void check_machine(mpy_linker *linker, const mpy__elf *elf)
{
    const mpy__link_machine *machine = linker->machine;
    if (elf->machine != machine->elf_machine || elf->word_size != machine->word_size)
        mpy__link_fail(&linker->context, MPY_ERR_INCOMPATIBLE, elf->name,
                       "incompatible arch: it is for %d-bit ELF machine %d, but %s is %d-bit "
                       "machine %d",
                       8 * elf->word_size, elf->machine, mpy_arch_name(linker->arch),
                       8 * machine->word_size, machine->elf_machine);
}

/* The readers point into what they are given, so that has to last. */
static void keep_file(addition *input)
{
    input->name = mpy__link_copy(&input->linker->context, mpy__text_of(input->name));
    input->text.bytes = mpy__link_copy(&input->linker->context, input->text);
}

static void add_object(void *argument)
{
    addition *input = argument;
    mpy__link_context *context = &input->linker->context;
    keep_file(input);
    const mpy__elf *elf = mpy__elf_read(context, input->name, input->text);
    check_machine(input->linker, elf);
    mpy__link_append(context, &input->linker->inputs.objects, elf);
}

static void add_archive(void *argument)
{
    addition *input = argument;
    mpy__link_context *context = &input->linker->context;
    keep_file(input);
    mpy__link_list *members = mpy__link_new(context, 1, sizeof *members);
    *members = mpy__archive_read(context, input->name, input->text);
    for (size_t i = 0; i < members->count; i++)
        check_machine(input->linker, members->items[i]);
    mpy__link_append(context, &input->linker->inputs.archives, members);
}

static void add_qstr(void *argument)
{
    const addition *input = argument;
    mpy__linker_add_qstr(input->linker, mpy__text_of(input->name));
}

static void add_header(void *argument)
{
    const addition *input = argument;
    mpy__linker_read_header(input->linker, input->text);
}

static void add_symbol(void *argument)
{
    const addition *input = argument;
    mpy__linker_add_symbol(input->linker, mpy__text_of(input->name), input->address);
}

static void add_script(void *argument)
{
    const addition *input = argument;
    mpy__linker_read_script(input->linker, input->text);
}

static mpy_status add(void (*work)(void *), addition input, mpy_error **error)
{
    mpy__error_reset(error);
    if (!input.linker || !input.name || (!input.text.bytes && input.text.size != 0))
        return mpy__fail_invalid(error, "the linker, a name or the bytes of an input are NULL");
    if (!input.text.bytes)
        input.text.bytes = "";
    mpy__link_inputs before = input.linker->inputs;
    mpy_status status = mpy__link_attempt(&input.linker->context, work, &input, error);
    if (status != MPY_OK)
        input.linker->inputs = before;
    return status;
}

mpy_status mpy_linker_add_object(mpy_linker *linker, const char *name, const void *bytes,
                                 size_t size, mpy_error **error)
{
    return add(add_object, (addition){ linker, name, .text = { bytes, size } }, error);
}

mpy_status mpy_linker_add_archive(mpy_linker *linker, const char *name, const void *bytes,
                                  size_t size, mpy_error **error)
{
    return add(add_archive, (addition){ linker, name, .text = { bytes, size } }, error);
}

mpy_status mpy_linker_add_qstr(mpy_linker *linker, const char *text, mpy_error **error)
{
    return add(add_qstr, (addition){ linker, .name = text }, error);
}

mpy_status mpy_linker_add_header(mpy_linker *linker, const char *text, size_t size,
                                 mpy_error **error)
{
    return add(add_header, (addition){ linker, "", .text = { text, size } }, error);
}

mpy_status mpy_linker_add_symbol(mpy_linker *linker, const char *name, uint64_t address,
                                 mpy_error **error)
{
    return add(add_symbol, (addition){ linker, name, .address = address }, error);
}

mpy_status mpy_linker_add_script(mpy_linker *linker, const char *text, size_t size,
                                 mpy_error **error)
{
    return add(add_script, (addition){ linker, "", .text = { text, size } }, error);
}

/* The life of a linker */

static mpy_status check_options(mpy_link_options *options, mpy_error **error)
{
    if (options->arch == MPY_ARCH_NONE)
        options->arch = MPY_ARCH_X64;
    if (!machine_for(options->arch))
        return mpy__fail_invalid(error, "modules written in C cannot be linked for this arch");
    if (options->arch_flags != 0 && options->arch != MPY_ARCH_RV32IMC)
        return mpy__fail_invalid(error, "only rv32imc has arch flags");
    if (!options->source_name)
        options->source_name = "module.mpy";
    return MPY_OK;
}

mpy_status mpy_linker_new(const mpy_link_options *options, mpy_linker **linker, mpy_error **error)
{
    mpy__error_reset(error);
    if (!linker)
        return mpy__fail_invalid(error, "mpy_linker_new() needs a place for the linker");
    *linker = NULL;
    mpy_link_options wanted;
    mpy_status status = mpy__options_copy(&wanted, sizeof wanted, options, error);
    if (status != MPY_OK || (status = check_options(&wanted, error)) != MPY_OK)
        return status;

    mpy__allocator allocator = mpy__allocator_from(wanted.allocate, wanted.allocate_userdata);
    mpy_linker *made = mpy__allocate(&allocator, sizeof *made);
    if (!made)
        return mpy__fail_nomem(error);
    *made = (mpy_linker){ .context.arena.allocator = allocator,
                          .machine = machine_for(wanted.arch),
                          .arch = wanted.arch,
                          .arch_flags = wanted.arch_flags };
    status = mpy_linker_add_qstr(made, wanted.source_name, error);
    if (status == MPY_OK)
        *linker = made;
    else
        mpy_linker_free(made);
    return status;
}

static void forget_last_link(mpy_linker *linker)
{
    if (linker->last)
        mpy__arena_clear(&linker->last->context.arena);
    mpy__deallocate(&linker->context.arena.allocator, linker->last, sizeof *linker->last);
    linker->last = NULL;
}

void mpy_linker_free(mpy_linker *linker)
{
    if (!linker)
        return;
    mpy__allocator allocator = linker->context.arena.allocator;
    forget_last_link(linker);
    mpy__arena_clear(&linker->context.arena);
    mpy__deallocate(&allocator, linker, sizeof *linker);
}

/* Linking */

typedef struct request {
    mpy__link *link;
    mpy_module **module;
} request;

static void run_passes(void *argument)
{
    const request *wanted = argument;
    mpy__link_resolve(wanted->link);
    mpy__link_build_got(wanted->link);
    mpy__link_lay_out(wanted->link);
    mpy__link_relocate(wanted->link);
    *wanted->module = mpy__link_output(wanted->link);
}

mpy_status mpy_linker_link(mpy_linker *linker, mpy_module **module, mpy_error **error)
{
    mpy__error_reset(error);
    if (module)
        *module = NULL;
    if (!linker || !module)
        return mpy__fail_invalid(error,
                                 "mpy_linker_link() needs a linker and a place for a module");
    forget_last_link(linker);
    const mpy__allocator *allocator = &linker->context.arena.allocator;
    mpy__link *link = linker->last = mpy__allocate(allocator, sizeof *link);
    if (!link)
        return mpy__fail_nomem(error);
    *link = (mpy__link){ .context.arena.allocator = *allocator,
                         .linker = linker,
                         .machine = linker->machine };
    mpy_status status =
        mpy__link_attempt(&link->context, run_passes, &(request){ link, module }, error);
    if (status != MPY_OK)
        forget_last_link(linker);
    return status;
}
