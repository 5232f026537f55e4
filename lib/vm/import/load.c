/* Source and files go the same way: to a module, through the verifier, to a unit. */
#include "vm/import/load.h"

#include "format/reader.h"
#include "format/target.h"
#include "object/container/sequence.h"
#include "object/text/str.h"
#include "runtime/exception/warning.h"
#include "vm/continuation.h"
#include "vm/native/native.h"

enum { STEPS_TO_START_COMPILING = 16 };

uint32_t mpy__vm_target(const mpy_vm *vm)
{
    return mpy__target_number(mpy__native_arch(vm), 0);
}

static mpy__obj str_of(mpy_vm *vm, const char *text)
{
    return mpy__str_decode_lossy(vm, mpy__text_of(text));
}

static void add_position(mpy_vm *vm, mpy__obj exception, const mpy_error *error)
{
    mpy__origin *origin = mpy__new(vm, sizeof *origin);
    origin->file = str_of(vm, mpy_error_file(error));
    origin->name = MPY__EMPTY_STR;
    mpy__traced_function *source = mpy__new(vm, sizeof *source);
    source->origin = origin;
    mpy__traceback_add(vm, &mpy__exception_of(exception)->traceback, source, mpy_error_line(error));
    mpy__set_attr(vm, exception, MPY_QSTR_filename, origin->file);
    mpy__set_attr(vm, exception, MPY_QSTR_lineno, mpy__small(mpy_error_line(error)));
    mpy__set_attr(vm, exception, MPY_QSTR_offset, mpy__small(mpy_error_column(error)));
}

/* Python code sees `message`, if that is not NULL. The host sees all of `error`. */
MPY__RAISES static void raise_diagnosed(mpy_vm *vm, mpy_error *error, const char *message)
{
    mpy_error_free(vm->diagnosis);
    vm->diagnosis = error;
    vm->roots.diagnosed = MPY__NULL;
    if (mpy_error_status(error) == MPY_ERR_NOMEM)
        mpy__raise_memory_error(vm);
    const mpy__type *type = mpy__exception_type_named(vm, mpy__text_of(mpy_error_kind(error)));
    mpy__obj text = str_of(vm, message ? message : mpy_error_message(error));
    mpy__obj exception = mpy__exception_new(vm, type ? type : &mpy__type_ValueError, 1, &text);
    if (mpy_error_status(error) == MPY_ERR_SYNTAX)
        add_position(vm, exception, error);
    vm->roots.diagnosed = exception;
    mpy__throw(vm, exception);
}

void mpy__raise_error(mpy_vm *vm, mpy_error *error)
{
    bool is_foreign = mpy_error_status(error) == MPY_ERR_INCOMPATIBLE;
    raise_diagnosed(vm, error, is_foreign ? "incompatible .mpy file" : NULL);
}

/* It comes before its module, so that running out of memory cannot lose that. */
static mpy__loaded_module *loaded_module_new(mpy_vm *vm)
{
    return mpy__object_new(vm, &mpy__type_loaded_module, sizeof(mpy__loaded_module));
}

static mpy__code *open_module(mpy_vm *vm, mpy__loaded_module *loaded)
{
    const mpy_module *module = loaded->module;
    mpy__allocator allocator = mpy__gc_allocator(&vm->heap);
    mpy_error *error = NULL;
    bool arch_differs = false;
    if (mpy__module_fits(module, mpy__vm_target(vm), &allocator, &arch_differs, &error) != MPY_OK)
        raise_diagnosed(vm, error,
                        arch_differs ? "incompatible .mpy arch" : "incompatible .mpy file");
    if (mpy__module_verify(module, &allocator, &error) != MPY_OK)
        mpy__raise_error(vm, error);
    MPY__STORE(vm, loaded->strings,
               mpy__new(vm, (module->qstr_count + module->constant_count) * sizeof(mpy__obj)));
    loaded->constants = loaded->strings + module->qstr_count;
    if (module->arch != MPY_ARCH_NONE)
        mpy__native_open(vm, loaded);
    return mpy__code_new(vm, loaded, &module->body, 0);
}

mpy__code *mpy__load_module(mpy_vm *vm, const mpy_module *module)
{
    mpy__loaded_module *loaded = loaded_module_new(vm);
    loaded->module = mpy__module_retain(module);
    return open_module(vm, loaded);
}

/* By its header alone, which is as far as a board reads such a file. */
static bool is_for_other_machine(const mpy_vm *vm, mpy__text file)
{
    unsigned features = file.size >= 4 ? (uint8_t)file.bytes[2] : 0;
    mpy_arch arch = (features & ~(unsigned)MPY__HEADER_HAS_ARCH_FLAGS) >> MPY__HEADER_ARCH_SHIFT;
    return arch != MPY_ARCH_NONE && arch != mpy__native_arch(vm);
}

static mpy__code *read_into(mpy_vm *vm, mpy__loaded_module *loaded, mpy__text file)
{
    mpy__charge(vm, file.size / 4); /* For reading and verifying. */
    mpy__allocator allocator = mpy__gc_allocator(&vm->heap);
    mpy_error *error = NULL;
    mpy_status status = loaded->is_in_place
                            ? mpy__module_read_in_place(file, &allocator, &loaded->module, &error)
                            : mpy__module_read(file, &allocator, NULL, &loaded->module, &error);
    /* What does not even start as ours is, to Python code, a file for something else. */
    bool is_ours =
        file.size >= 2 && file.bytes[1] == MPY__FORMAT_VERSION &&
        (file.bytes[0] == MPY__MAGIC_FOR_BOARDS || file.bytes[0] == MPY__MAGIC_FOR_LIBMPY);
    if (status == MPY_ERR_DAMAGED && !is_ours)
        raise_diagnosed(vm, error, "incompatible .mpy file");
    if (status == MPY_ERR_DAMAGED && is_for_other_machine(vm, file))
        raise_diagnosed(vm, error, "incompatible .mpy arch");
    if (status != MPY_OK)
        mpy__raise_error(vm, error);
    if (mpy__code_flags(&loaded->module->body) & MPY__CODE_COROUTINE)
        mpy__raise(vm, &mpy__type_ImportError, "the module awaits at its top level");
    return open_module(vm, loaded);
}

mpy__code *mpy__load_bytes(mpy_vm *vm, mpy__text file)
{
    return read_into(vm, loaded_module_new(vm), file);
}

mpy__code *mpy__load_in_place(mpy_vm *vm, mpy__text file, void *owner)
{
    mpy__loaded_module *loaded = loaded_module_new(vm);
    loaded->is_in_place = true;
    loaded->file_owner = owner;
    return read_into(vm, loaded, file);
}

mpy__code *mpy__load_trusted(mpy_vm *vm, mpy__text file, void *owner)
{
    mpy__charge_bytes(vm, file.size);
    mpy__loaded_module *loaded = loaded_module_new(vm);
    loaded->file_owner = owner;
    mpy__allocator allocator = mpy__gc_allocator(&vm->heap);
    loaded->module = mpy__module_read_trusted(file, &allocator);
    if (!loaded->module)
        mpy__raise_memory_error(vm);
    return open_module(vm, loaded);
}

typedef struct compile_meter {
    mpy_vm *vm;
    mpy__obj stop;
    mpy__list *warnings; /* Of (line, message), or NULL for none. */
} compile_meter;

typedef struct warning {
    compile_meter *meter;
    mpy__obj path;
    uint32_t line;
    const char *message;
} warning;

static void append_warning(mpy_vm *vm, void *context)
{
    const warning *job = context;
    mpy__obj pair[] = { mpy__small(job->line), str_of(vm, job->message) };
    if (!job->meter->warnings)
        job->meter->warnings = mpy__list_new(vm, 0, NULL);
    mpy__list_append(vm, job->meter->warnings, mpy__tuple_new(vm, MPY__COUNT(pair), pair));
}

/* Python code cannot run under the compiler, so a warning waits until that has returned. */
static void keep_warning(void *context, uint32_t line, const char *message)
{
    compile_meter *meter = context;
    if (meter->stop == MPY__NULL)
        meter->stop =
            mpy__protect(meter->vm, append_warning, &(warning){ meter, MPY__NULL, line, message });
}

static void issue_warning(mpy_vm *vm, void *context)
{
    const warning *job = context;
    mpy__warn_at(vm, &mpy__type_SyntaxWarning, str_of(vm, job->message), job->path, job->line);
}

/* One that a filter turns into an error is raised as a SyntaxError. */
static void issue_warnings(mpy_vm *vm, const mpy__list *warnings, mpy__obj path)
{
    for (size_t i = 0; i < warnings->count; i++) {
        const mpy__obj *pair = ((const mpy__tuple *)mpy__pointer(warnings->items[i]))->items;
        warning job = { NULL, path, (uint32_t)mpy__small_value(pair[0]),
                        mpy__str_c_string(vm, pair[1]) };
        if (mpy__catch(vm, &mpy__type_SyntaxWarning, issue_warning, &job) == MPY__NULL)
            continue;
        mpy__obj values[] = {
            pair[1], mpy__tuple_new(vm, 4, (mpy__obj[]){ path, pair[0], mpy__small(1), MPY__NONE })
        };
        mpy__throw(vm, mpy__exception_new(vm, &mpy__type_SyntaxError, MPY__COUNT(values), values));
    }
}

static bool charge_compiler(void *context, size_t steps)
{
    compile_meter *meter = context;
    if (meter->stop == MPY__NULL)
        meter->stop = mpy__try_charge(meter->vm, steps);
    return meter->stop == MPY__NULL;
}

static void raise_error(mpy_vm *vm, void *error)
{
    mpy__raise_error(vm, error);
}

/* With its line end. Empty if the source has fewer lines. */
static mpy__text line_of(mpy__text source, uint32_t number)
{
    for (;; number--) {
        const char *end = memchr(source.bytes, '\n', source.size);
        size_t size = end ? (size_t)(end - source.bytes) + 1 : source.size;
        if (number <= 1 || size == 0)
            return (mpy__text){ source.bytes, size };
        source = (mpy__text){ source.bytes + size, source.size - size };
    }
}

/* A SyntaxError carries the line at fault as its `text`. */
MPY__RAISES static void raise_with_source(mpy_vm *vm, mpy_error *error, mpy__text source)
{
    mpy__text line = line_of(source, mpy_error_line(error));
    mpy__obj exception = mpy__catch(vm, &mpy__type_SyntaxError, raise_error, error);
    mpy__charge_bytes(vm, line.size);
    mpy__set_attr(vm, exception, MPY_QSTR_text, mpy__str_decode_lossy(vm, line));
    mpy__throw(vm, exception);
}

mpy__code *mpy__load_source(mpy_vm *vm, mpy__text source, mpy__obj path, mpy__source_kind kind)
{
    mpy__source_options options = { .kind = kind, .opt_level = vm->opt_level };
    return mpy__load_source_with(vm, source, path, &options);
}

mpy__code *mpy__load_source_with(mpy_vm *vm, mpy__text source, mpy__obj path,
                                 const mpy__source_options *options)
{
    mpy__charge(vm, STEPS_TO_START_COMPILING + source.size / 8);
    mpy__check_stack(vm);
    mpy__loaded_module *loaded = loaded_module_new(vm);
    mpy__allocator allocator = mpy__gc_allocator(&vm->heap);
    compile_meter meter = { .vm = vm };
    mpy__compile_request request = {
        .options = {
            .size = sizeof request.options,
            .allocate = allocator.function,
            .allocate_userdata = allocator.userdata,
            .path = mpy__str_c_string(vm, path),
            .flags = options->allows_await ? MPY_COMPILE_TOP_LEVEL_AWAIT : 0,
            .opt_level = options->opt_level,
            .dialect = vm->dialect,
            .emit = vm->emit,
            .arch = mpy__native_arch(vm),
        },
        .kind = options->kind,
        .futures = options->futures,
        .for_this_vm = true,
        .native_as_bytecode = mpy__native_arch(vm) == MPY_ARCH_NONE,
        .stack_budget = ((uintptr_t)__builtin_frame_address(0) - vm->stack_floor) | 1,
        .charge = charge_compiler,
        .charge_context = &meter,
        .warn = mpy__dialect_warns_about_syntax(vm->dialect) ? keep_warning : NULL,
    };
    mpy_error *error = NULL;
    mpy_status status = mpy__compile(source, &request, &loaded->module, &error);
    if (meter.stop != MPY__NULL) {
        mpy_error_free(error);
        mpy__throw(vm, meter.stop);
    }
    if (status != MPY_OK)
        raise_with_source(vm, error, source);
    if (meter.warnings)
        issue_warnings(vm, meter.warnings, path);
    return open_module(vm, loaded);
}

static mpy__obj function_of(mpy_vm *vm, mpy__code *code, mpy__dict *globals)
{
    if (code->free_count != 0)
        mpy__raise(vm, &mpy__type_TypeError, "the code has free variables");
    return mpy__function_new(vm, code, globals, NULL, NULL);
}

mpy__obj mpy__run_code(mpy_vm *vm, mpy__code *code, mpy__dict *globals, mpy__dict *names)
{
    return mpy__call_in(vm, function_of(vm, code, globals), &(mpy__args){ 0 }, names);
}

mpy__obj mpy__begin_code(mpy_vm *vm, mpy__code *code, mpy__dict *globals, mpy__dict *names)
{
    return mpy__begin_call_in(vm, function_of(vm, code, globals), &(mpy__args){ 0 }, names);
}
