/*
 * Any series of the calls of system.h, between which a script uses its files, imports, the clock
 * and entropy. The host's callbacks fail, interrupt and make such calls themselves. Every file that
 * was opened must be closed, and every file system finalised, exactly once.
 */
#include "../tests/unit/table_files.h"
#include "sandbox.h"

enum { STEPS_PER_CALL = 1500, MOST_CALLS = 64, DEEPEST = 3 };

typedef struct model {
    table_files table; /* First, so that its callbacks can take the model for it. */
    mpy_vm *vm;
    choices input;
    int mounted;
    int depth;
    int64_t now;
} model;

static mpy_status act(model *state, mpy_error **error);

static const char *take_path(model *state)
{
    static const char *const paths[] = { "/",    "/a", "/a/b", "/b",      "a",       "b/",   "..",
                                         "a/..", "",   "m.py", "/a/m.py", "/b/../a", "a/b/a" };
    return paths[take_byte(&state->input) % COUNT(paths)];
}

/* What a callback does before its own work. MPY_OK lets it go on. */
static mpy_status misbehave(model *state)
{
    uint8_t choice = take_byte(&state->input);
    if (choice < 0xF0 || state->depth == DEEPEST)
        return MPY_OK;
    if (choice == 0xF0)
        mpy_vm_interrupt(state->vm, MPY_INTERRUPT_KEYBOARD);
    if (choice < 0xF4)
        return choice == 0xF1 ? MPY_ERR_IO
                              : mpy_vm_raise_errno(state->vm, take_byte(&state->input));
    state->depth++;
    mpy_status status = act(state, NULL);
    state->depth--;
    return choice & 1 ? status : MPY_OK;
}

static mpy_status stat_file(void *state, mpy_vm *vm, const char *path, mpy_file_info *info)
{
    REQUIRE(path[0] == '/' && path[strlen(path) - 1] != '/' && !strstr(path, ".."));
    mpy_status status = misbehave(state);
    return status == MPY_OK ? table_stat(state, vm, path, info) : status;
}

static mpy_status read_file(void *state, mpy_vm *vm, void *file, uint64_t offset, char *bytes,
                            size_t capacity, size_t *size)
{
    mpy_status status = misbehave(state);
    return status == MPY_OK ? table_read(state, vm, file, offset, bytes, capacity, size) : status;
}

static mpy_status supply(void *userdata, mpy_vm *vm, const char *name, mpy_value *module,
                         uint32_t *flags)
{
    model *state = userdata;
    mpy_status status = name[0] == 'm' ? misbehave(state) : MPY_ERR_NOT_FOUND;
    *flags = take_byte(&state->input);
    if (status != MPY_OK || *flags & 2)
        return status;
    return *flags & 4 ? mpy_value_new_bytes(vm, "M\x06", 2, module, NULL)
                      : mpy_value_new_str(vm, "x = 1", 5, module, NULL);
}

static int64_t read_time(void *userdata)
{
    model *state = userdata;
    (void)misbehave(state);
    return take_byte(&state->input) == 0xFF ? INT64_MAX : state->now;
}

static mpy_status sleep_for(void *userdata, int64_t nanoseconds)
{
    model *state = userdata;
    REQUIRE(nanoseconds > 0);
    state->now += nanoseconds % 1000000000000;
    return misbehave(state);
}

static mpy_status fill(void *state, void *bytes, size_t size)
{
    memset(bytes, 4, size);
    return misbehave(state);
}

static mpy_status mount_table(model *state, mpy_error **error)
{
    mpy_file_system callbacks = table_callbacks(&state->table);
    callbacks.describe = stat_file;
    callbacks.read = read_file;
    if (take_byte(&state->input) & 1)
        callbacks.write = NULL;
    mpy_status status = mpy_vm_mount(state->vm, take_path(state), &callbacks, error);
    state->mounted += status == MPY_OK;
    return status;
}

static mpy_status run_script(model *state, mpy_error **error)
{
    static const char *const statements[] = {
        "f = open(p, 'w+'); f.write(q)",
        "f = open(p, 'ab+')",
        "f = open(p)",
        "f.seek(0); f.read()",
        "f.seek(len(p) * 40); f.write('x = 2')",
        "f.truncate(len(q))",
        "f.close()",
        "f = open(f.fileno(), 'rb+', closefd=len(p) > 2)",
        "os.close(os.open(p, os.O_CREAT))",
        "f.buffer.__init__(p, 'r+')",
        "os.mkdir(p)",
        "os.rmdir(p)",
        "os.remove(p)",
        "os.rename(p, q)",
        "list(os.ilistdir(p))",
        "os.stat(p); os.statvfs(p); os.access(p, 2)",
        "os.chdir(p); os.getcwd()",
        "import vfs; vfs.mount(vfs.VfsRom(b'\\xd2\\xcd1\\0'), p)",
        "os.umount(p)",
        "os.umount(os.mount()[-1][0])",
        "sys.path[:] = p, q; sys.modules.clear(); import m.m",
        "execfile(p)",
        "time.sleep(len(p)); time.localtime()",
        "{object(): os.urandom(3)}",
    };
    const char *statement = statements[take_byte(&state->input) % COUNT(statements)];
    const char *first = take_path(state);
    char source[200];
    int size = snprintf(source, sizeof source, "import os, sys, time; p, q = '%s', '%s'; %s", first,
                        take_path(state), statement);
    return mpy_vm_run(state->vm, source, (size_t)size, NULL, error);
}

static mpy_status act(model *state, mpy_error **error)
{
    static const char image[] = "\xd2\xcd\x31\x0a\x05\x08\x04m.py\x02\x01x";
    mpy_clock own = { sizeof own, state, read_time, NULL, sleep_for };
    uint8_t choice = take_byte(&state->input);
    bool is_given = choice & 0xC0;
    switch (choice % 32) {
    case 0:
        return mpy_vm_mount_memory(state->vm, take_path(state), (size_t)choice * 8, error);
    case 1:
        return mpy_vm_mount_image(state->vm, take_path(state), image, sizeof image, error);
    case 2:
        return mount_table(state, error);
    case 3: /* It never exists, so that no input reaches the system's files. */
        return mpy_vm_mount_directory(state->vm, take_path(state), "", choice >> 6, error);
    case 4:
        return mpy_vm_unmount(state->vm, take_path(state), error);
    case 5:
        return mpy_vm_set_importer(state->vm, is_given ? supply : NULL, state, error);
    case 6:
        return mpy_vm_set_clock(state->vm, is_given ? &own : NULL, error);
    case 7:
        return mpy_vm_set_entropy(state->vm, is_given ? fill : NULL, state, error);
    case 8:
        return is_given ? mpy_vm_collect(state->vm, error) : mpy_vm_reset(state->vm, error);
    default:
        return run_script(state, error);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    model state = { .input = { data, size } };
    uint8_t options = take_byte(&state.input);
    sandbox box;
    sandbox_open(&box, collector_for(options / 16 + 1), options & 1);
    state.vm = box.vm;
    for (size_t calls = 0; calls < MOST_CALLS && state.input.size != 0; calls++) {
        mpy_error *error = NULL;
        REQUIRE(mpy_vm_set_steps(state.vm, STEPS_PER_CALL, NULL) == MPY_OK);
        uint64_t before = mpy_vm_steps_used(state.vm);
        REQUIRE(settle(act(&state, &error), &error) != MPY_ERR_HANDLE);
        if (mpy_vm_steps_used(state.vm) < before)
            box.opened_at = clock(); /* A reset starts the count of steps again. */
    }
    mpy_vm_interrupt(state.vm, MPY_INTERRUPT_NONE);
    sandbox_close(&box);
    REQUIRE(state.table.open_count == 0 && state.table.finalised == state.mounted);
    return 0;
}
