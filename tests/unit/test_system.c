/* The host's importer, clock and entropy. */
#include "vm_fixture.h"

#include <pthread.h>

#define SECOND INT64_C(1000000000)

/* The importer */

static mpy_status supply_compiled(mpy_vm *vm, mpy_value *module)
{
    static capture file;
    file.size = 0;
    mpy_module *compiled = compile_module("kind = 'compiled'");
    assert_ok(mpy_module_write(compiled, capture_write, &file, NULL));
    mpy_module_free(compiled);
    return mpy_value_new_bytes(vm, file.text, file.size, module, NULL);
}

/* Unless `asked` is NULL, it notes each name there. */
static mpy_status supply(void *asked, mpy_vm *vm, const char *name, mpy_value *module,
                         uint32_t *flags)
{
    static const char *const sources[][2] = {
        { "plain", "kind = 'source'" },
        { "json", "kind = 'replaced'" },
        { "package", "from . import first" },
        { "package.first", "from .second import value" },
        { "package.second", "value = __name__" },
        { "package.__main__", "result = __name__, __package__" },
        { "broken", "\n1 / 0" },
    };
    if (asked && (capture_write(asked, name, strlen(name)) || capture_write(asked, " ", 1)))
        return MPY_ERR_IO;
    *flags = strcmp(name, "package") == 0 ? MPY_IMPORT_PACKAGE : 0;
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++)
        if (strcmp(name, sources[i][0]) == 0)
            return mpy_value_new_str(vm, sources[i][1], strlen(sources[i][1]), module, NULL);
    if (strcmp(name, "package.compiled") == 0)
        return supply_compiled(vm, module);
    if (strcmp(name, "package.alias") == 0)
        return mpy_vm_import(vm, "math", module, NULL);
    if (strcmp(name, "refused") == 0)
        return mpy_vm_raise(vm, "KeyError", name);
    if (strcmp(name, "endless") == 0)
        return mpy_vm_import(vm, name, module, NULL);
    if (strcmp(name, "stopping") == 0)
        mpy_vm_interrupt(vm, MPY_INTERRUPT_STOP);
    return strcmp(name, "empty") == 0    ? MPY_OK
           : strcmp(name, "failed") == 0 ? MPY_ERR_IO
                                         : MPY_ERR_NOT_FOUND;
}

static void an_importer_supplies_source_files_and_objects(void **state)
{
    fixture *f = *state;
    assert_ok(mpy_vm_set_importer(f->vm, supply, NULL, NULL));
    run(f, "import plain, json, math, package.compiled\nfrom package import alias");
    assert_eval(f,
                "plain.kind, json.kind, package.compiled.kind, package.first.value, alias is math",
                "('source', 'replaced', 'compiled', 'package.second', True)");
    assert_ok(mpy_vm_check_main(f->vm, "package", NULL));
    assert_ok(mpy_vm_run_main(f->vm, "package", NULL));
    assert_eval(f, "result", "('__main__', 'package')");
    assert_int_equal(mpy_vm_run_main(f->vm, "package.alias", NULL), MPY_ERR_RAISED);
}

static void an_importer_is_asked_first_and_only_for_sound_names(void **state)
{
    fixture *f = *state;
    static capture asked;
    assert_ok(mpy_vm_add_file(f->vm, "plain.py", "kind = 1", 8, NULL));
    assert_ok(mpy_vm_add_file(f->vm, "other.py", "kind = 2", 8, NULL));
    assert_ok(mpy_vm_set_importer(f->vm, supply, &asked, NULL));
    run(f, "import sys, plain, other, plain, errno\n"
           "for name in '/etc/x', 'a\\\\b', 'a\\0', '..', 'plain.part':\n"
           "    try: __import__(name)\n"
           "    except ImportError: pass");
    assert_string_equal(asked.text, "plain other errno ");
    assert_eval(f, "plain.kind, other.kind", "('source', 2)");
    assert_ok(mpy_vm_set_importer(f->vm, NULL, NULL, NULL));
    expect_raised(f, "import package", "ImportError");
}

static void an_importer_chooses_how_it_fails(void **state)
{
    fixture *f = *state;
    assert_ok(mpy_vm_set_importer(f->vm, supply, NULL, NULL));
    expect_raised(f, "import refused", "KeyError");
    expect_raised(f, "import endless", "RuntimeError");
    expect_raised(f, "import empty", "ImportError");
    expect_raised(f, "import failed", "ImportError");
    assert_contains(mpy_error_message(f->error), "could not supply 'failed'");
    expect(f, "import stopping", MPY_ERR_INTERRUPTED);
    expect_raised(f, "import broken", "ZeroDivisionError");
    assert_string_equal(mpy_error_file(f->error), "<importer>/broken.py");
    assert_int_equal(mpy_error_line(f->error), 2);
}

/* The clock and entropy */

typedef struct world {
    int64_t elapsed;
    uint32_t noise;
    mpy_vm *vm; /* If not NULL, sleeping tries to use it. */
    mpy_status status;
} world;

static int64_t read_wall(void *userdata)
{
    return 86400 * SECOND + ((world *)userdata)->elapsed;
}

static int64_t read_monotonic(void *userdata)
{
    return ((world *)userdata)->elapsed;
}

static mpy_status move_on(void *userdata, int64_t nanoseconds)
{
    world *self = userdata;
    self->elapsed += nanoseconds;
    return self->vm ? self->status = mpy_vm_run(self->vm, "1", 1, NULL, NULL) : MPY_OK;
}

static mpy_status make_noise(void *userdata, void *bytes, size_t size)
{
    world *self = userdata;
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)((self->noise = self->noise * 1664525 + 1013904223) >> 24);
    return self->status;
}

static mpy_status enter_world(mpy_vm *vm, world *self)
{
    mpy_clock clock = { sizeof clock, self, read_wall, read_monotonic, move_on };
    mpy_status status = mpy_vm_set_clock(vm, &clock, NULL);
    return status ? status : mpy_vm_set_entropy(vm, make_noise, self, NULL);
}

static void every_module_uses_the_hosts_clock(void **state)
{
    fixture *f = *state;
    world here = { 0 };
    assert_ok(enter_world(f->vm, &here));
    assert_ok(mpy_vm_mount_memory(f->vm, "/", KIB, NULL));
    assert_ok(mpy_vm_set_steps(f->vm, 1000000, NULL));
    run(f, "import asyncio, datetime, os, select, threading, time\n"
           "time.sleep(3600)");
    assert_eval(f,
                "time.time(), time.ticks_ms(), time.localtime()[:4], str(datetime.datetime.now())",
                "(90000.0, 3600000, (1970, 1, 2, 1), '1970-01-02 01:00:00')");
    run(f, "asyncio.run(asyncio.sleep(600))\n"
           "select.poll().poll(2000)\n"
           "threads = [threading.Thread(target=time.sleep, args=[n]) for n in (30, 60)]\n"
           "for thread in threads: thread.start()\n"
           "for thread in threads: thread.join()\n"
           "open('stamped', 'w').close()");
    assert_int_equal(here.elapsed, (3600 + 600 + 2 + 60) * SECOND);
    assert_eval(f, "os.stat('stamped').st_mtime - 86400", "4262");
    assert_ok(mpy_vm_set_clock(f->vm, NULL, NULL));
    expect_raised(f, "time.time()", "OSError");
}

static void a_socket_times_out_on_a_simulated_clock(void **state)
{
    fixture *f = *state;
    world here = { 0 };
    reopen(f, (mpy_vm_options){ .grants = MPY_GRANT_NETWORK });
    assert_ok(enter_world(f->vm, &here));
    expect_raised(f,
                  "import socket\nserver = socket.socket()\nserver.bind(('127.0.0.1', 0))\n"
                  "server.listen(1)\nserver.settimeout(0.02)\nserver.accept()",
                  "OSError");
    assert_int_equal(here.elapsed, SECOND / 50);
}

static void a_clock_needs_only_its_wall_time(void **state)
{
    fixture *f = *state;
    world here = { 0 };
    mpy_clock clock = { .size = sizeof clock, .userdata = &here };
    assert_int_equal(mpy_vm_set_clock(f->vm, &clock, NULL), MPY_ERR_INVALID);
    clock.wall = read_wall;
    assert_ok(mpy_vm_set_clock(f->vm, &clock, NULL));
    run(f, "import time; time.sleep(0)");
    assert_eval(f, "time.monotonic()", "86400.0");
    expect_raised(f, "time.sleep(1)", "OSError");
    assert_contains(mpy_error_message(f->error), "EPERM");
}

static void a_clock_cannot_enter_the_vm(void **state)
{
    fixture *f = *state;
    world here = { .vm = f->vm };
    assert_ok(enter_world(f->vm, &here));
    expect_raised(f, "import time; time.sleep(1)", "OSError");
    assert_int_equal(here.status, MPY_ERR_INVALID);
    expect_raised(f, "import os; os.urandom(1)", "OSError");
    assert_contains(mpy_error_message(f->error), "EIO");
    assert_ok(mpy_vm_set_entropy(f->vm, NULL, NULL, NULL));
    expect_raised(f, "os.urandom(1)", "OSError");
    assert_contains(mpy_error_message(f->error), "EPERM");
}

typedef struct recording {
    pthread_t thread;
    uint32_t seed;
    capture output;
    mpy_status status;
} recording;

static void *record(void *argument)
{
    static const char source[] =
        "import os, plain, random, secrets, tempfile, threading, time, uuid, weakref\n"
        "class Thing:\n"
        "    def __init__(self, n): self.n = n\n"
        "things = {Thing(n) for n in range(40)} | {len, int, Thing, Thing(0).__init__}\n"
        "print(things, [id(each) for each in things], weakref.ref(Thing), lambda: 0, (n for n in "
        "''))\n"
        "print(random.random(), secrets.token_hex(), uuid.uuid4(), tempfile.mkdtemp(), "
        "time.time())\n"
        "def count(name):\n"
        "    for n in range(3000):\n"
        "        if hash(Thing(n)) % 500 == 0: print(name, n); time.sleep(random.random())\n"
        "threads = [threading.Thread(target=count, args=[name]) for name in 'ab']\n"
        "for thread in threads: thread.start()\n"
        "for thread in threads: thread.join()\n";
    static const char image[] = "\xd2\xcd\x31";
    recording *job = argument;
    world here = { .noise = job->seed };
    mpy_vm_options options = { sizeof options, .write_output = capture_write,
                               .output_userdata = &job->output };
    mpy_vm *vm;
    job->status =
        mpy_vm_new(&options, &vm, NULL) || enter_world(vm, &here) ||
        mpy_vm_set_importer(vm, supply, NULL, NULL) || mpy_vm_mount_memory(vm, "/tmp", KIB, NULL) ||
        mpy_vm_mount_image(vm, "/rom", image, sizeof image, NULL) ||
        mpy_vm_mount_directory(vm, "/here", ".", 0, NULL) ||
        mpy_vm_run(vm, source, strlen(source), NULL, NULL) || mpy_vm_unmount(vm, "/here", NULL);
    mpy_vm_free(vm);
    return NULL;
}

/* They run at once, so no two heaps are at the same address. */
static void runs_in_the_same_world_are_the_same(void **state)
{
    static recording runs[] = { { .seed = 1 }, { .seed = 1 }, { .seed = 1 }, { .seed = 2 } };
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&runs[i].thread, NULL, record, &runs[i]), 0);
    for (size_t i = 0; i < 4; i++)
        pthread_join(runs[i].thread, NULL);
    for (size_t i = 0; i < 4; i++)
        assert_ok(runs[i].status);
    assert_string_equal(runs[0].output.text, runs[1].output.text);
    assert_string_equal(runs[0].output.text, runs[2].output.text);
    assert_string_not_equal(runs[0].output.text, runs[3].output.text);
}

static void an_object_keeps_its_number_until_its_finaliser_has_run(void **state)
{
    fixture *f = *state;
    world here = { 0 };
    assert_ok(enter_world(f->vm, &here));
    run(f, "live = set()\n"
           "class Thing:\n"
           "    def __init__(self): live.add(id(self))\n"
           "    def __del__(self): live.remove(id(self))\n"
           "kept = [Thing() for _ in range(600)][::7]");
    assert_ok(mpy_vm_collect(f->vm, NULL));
    assert_eval(f, "live == set(map(id, kept)), len(live)", "(True, 86)");
}

static void late_entropy_leaves_hashes_as_they_were(void **state)
{
    fixture *f = *state;
    world here = { 0 };
    run(f, "key = object(); keys = {key}");
    assert_ok(enter_world(f->vm, &here));
    assert_eval(f, "key in keys", "True");
}

static void the_heap_may_fill_anywhere(void **state)
{
    static char buffer[64 * KIB], zeros[sizeof buffer];
    fixture *f = *state;
    mpy_status status = MPY_ERR_NOMEM;
    for (size_t room = 0; status == MPY_ERR_NOMEM; room += 32) {
        mpy_value filler;
        world here = { 0 };
        reopen(f, (mpy_vm_options){ .buffer = buffer, .heap_limit = sizeof buffer });
        if (mpy_value_new_bytes(f->vm, zeros, sizeof zeros - room, &filler, NULL) != MPY_OK)
            continue;
        status = enter_world(f->vm, &here);
        status = status ? status : mpy_vm_set_importer(f->vm, supply, NULL, NULL);
        status = status ? status
                        : attempt(f, "import package, os, time\n"
                                     "time.sleep(os.urandom(1)[0]); {object() for _ in range(40)}");
    }
    assert_ok(status);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_STRESSED_VM(an_importer_supplies_source_files_and_objects),
        WITH_VM(an_importer_is_asked_first_and_only_for_sound_names),
        WITH_VM(an_importer_chooses_how_it_fails),
        WITH_VM(every_module_uses_the_hosts_clock),
        WITH_VM(a_socket_times_out_on_a_simulated_clock),
        WITH_VM(a_clock_needs_only_its_wall_time),
        WITH_VM(a_clock_cannot_enter_the_vm),
        cmocka_unit_test(runs_in_the_same_world_are_the_same),
        WITH_STRESSED_VM(an_object_keeps_its_number_until_its_finaliser_has_run),
        WITH_VM(late_entropy_leaves_hashes_as_they_were),
        WITH_VM(the_heap_may_fill_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
