/* Mounts. Directories are made in a scratch folder, which has `inside` and a `secret` beside it. */
#define _GNU_SOURCE /* NOLINT: for nftw() */
#include "table_files.h"
#include "vm_fixture.h"

#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

/* It holds a.py, and d/b.txt. */
static const char image[] = "\xd2\xcd\x31\x1e"
                            "\x05\x0c\x04"
                            "a.py\x02\x05x = 7"
                            "\x04\x0e\x01"
                            "d\x05\x0a\x05"
                            "b.txt\x02\x02hi";

static const char helpers[] = "import errno, os, sys, vfs\n"
                              "def fails(action, *arguments):\n"
                              "    try: action(*arguments)\n"
                              "    except OSError as error: return errno.errorcode[error.errno]\n"
                              "def read(path):\n"
                              "    with open(path) as file: return file.read()\n"
                              "def write(path, text, mode='w'):\n"
                              "    with open(path, mode) as file: file.write(text)\n";

#define assert_fails(f, arguments, name) assert_eval(f, "fails(" arguments ")", "'" name "'")

static void put(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    return kind == FTW_DP ? rmdir(path) : remove(path);
}

static int enter_scratch(void **state)
{
    char path[] = "/tmp/libmpy-mounts-XXXXXX";
    if (!mkdtemp(path) || chdir(path) || mkdir("inside", 0700) || mkdir("inside/sub", 0700))
        return -1;
    put("secret", "secret");
    put("inside/sub/note", "note");
    int status = set_up_plain(state);
    run(*state, helpers);
    return status;
}

static int leave_scratch(void **state)
{
    char path[256];
    tear_down(state);
    if (!getcwd(path, sizeof path) || !strstr(path, "libmpy-mounts-") || chdir("/"))
        return -1;
    return nftw(path, remove_entry, 64, FTW_DEPTH | FTW_PHYS);
}

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

static int count_descriptors(void)
{
    skip_without_posix();
    int count = 0;
    for (int descriptor = 0; descriptor < 256; descriptor++)
        count += fcntl(descriptor, F_GETFD) != -1;
    return count;
}

/* The table */

static void only_what_is_mounted_exists(void **state)
{
    fixture *f = *state;
    assert_fails(f, "os.listdir, '/'", "EPERM");
    assert_ok(mpy_vm_mount_memory(f->vm, "/var/lib/app", KIB, NULL));
    assert_ok(mpy_vm_mount_directory(f->vm, "/var//data/", "inside", 0, NULL));
    assert_eval(f, "os.getcwd(), os.listdir(), os.listdir('var'), read('var/lib/../data/sub/note')",
                "('/', ['var'], ['lib', 'data'], 'note')");
    assert_fails(f, "os.stat, '/tmp'", "ENOENT");
    assert_fails(f, "execfile, '/secret'", "ENOENT");
    assert_fails(f, "write, '/var/new', ''", "EROFS");
    assert_fails(f, "os.mkdir, '/var/lib'", "EEXIST");
    assert_fails(f, "os.rmdir, '/var/lib/app'", "EBUSY");
    assert_fails(f, "os.rename, '/var/data/sub', '/var/lib/app/sub'", "EXDEV");
    run(f, "os.chdir('/var/data/sub')");
    assert_eval(f, "read('note'), os.listdir('../../lib')", "('note', ['app'])");
    assert_ok(mpy_vm_unmount(f->vm, "/var/data", NULL));
    assert_eval(f, "os.getcwd(), os.listdir('var')", "('/', ['lib'])");
    assert_ok(mpy_vm_reset(f->vm, NULL));
    run(f, helpers);
    assert_fails(f, "os.listdir, '/'", "EPERM");
}

static void execfile_needs_files_as_open_does(void **state)
{
    put("program.py", "ran = True");
    assert_fails(*state, "execfile, 'program.py'", "EPERM");
}

static void misuse_is_refused(void **state)
{
    fixture *f = *state;
    assert_int_equal(mpy_vm_mount_memory(NULL, "/a", 1, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_vm_mount_memory(f->vm, NULL, 1, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_vm_mount_memory(f->vm, "a", 1, next_error(f)), MPY_ERR_INVALID);
    assert_contains(mpy_error_message(f->error), "must start with '/'");
    assert_int_equal(mpy_vm_mount_directory(f->vm, "/a", NULL, 0, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_vm_mount_directory(f->vm, "/a", "inside", 2, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_vm_mount_directory(f->vm, "/a", "secret", 0, NULL), MPY_ERR_IO);
    assert_int_equal(mpy_vm_mount_directory(f->vm, "/a", "x", 0, next_error(f)), MPY_ERR_NOT_FOUND);
    assert_string_equal(mpy_error_message(f->error), "x: No such file or directory");
    assert_int_equal(mpy_vm_mount_image(f->vm, "/a", NULL, 9, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_vm_mount_image(f->vm, "/a", image, 9, next_error(f)), MPY_ERR_DAMAGED);
    assert_contains(mpy_error_message(f->error), "cut short");
    assert_int_equal(mpy_vm_mount(f->vm, "/a", NULL, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_vm_unmount(f->vm, "/a", NULL), MPY_ERR_NOT_FOUND);
    assert_int_equal(mpy_vm_unmount(f->vm, NULL, NULL), MPY_ERR_INVALID);
    assert_ok(mpy_vm_mount_memory(f->vm, "/a", 1, NULL));
    assert_int_equal(mpy_vm_mount_memory(f->vm, "/a/.", 1, NULL), MPY_ERR_INVALID);
    assert_int_equal(mpy_vm_unmount(f->vm, "/a/b", NULL), MPY_ERR_NOT_FOUND);
}

static void a_script_cannot_undo_the_hosts_mounts(void **state)
{
    fixture *f = *state;
    assert_ok(mpy_vm_mount_directory(f->vm, "/", "inside", 0, NULL));
    assert_ok(mpy_vm_mount_memory(f->vm, "/sub/hidden", KIB, NULL));
    run(f, "rom = vfs.VfsRom(b'\\xd2\\xcd1\\0'); root = vfs.mount()[-1][0]");
    assert_fails(f, "vfs.VfsPosix", "EPERM");
    assert_fails(f, "vfs.umount, '/'", "EPERM");
    assert_fails(f, "vfs.umount, root", "EPERM");
    assert_eval(f, "{fails(vfs.mount, rom, at) for at in '/ /sub /sub/note /sub/hidden/x'.split()}",
                "{'EPERM'}");
    expect_raised(f, "root.ilistdir('/sub')", "AttributeError");
    expect_raised(f, "vfs.VfsRom.ilistdir(root, '/sub')", "TypeError");
    expect_raised(f, "vfs.mount(root, '/again')", "AttributeError");
    run(f, "vfs.mount(rom, '/later/inner')");
    assert_ok(mpy_vm_mount_memory(f->vm, "/later", KIB, NULL));
    assert_eval(f, "[at for _, at in vfs.mount()]", "['/sub/hidden', '/later', '/']");
}

static void mounts_lie_over_the_systems_files(void **state)
{
    fixture *f = *state;
    reopen(f, (mpy_vm_options){ .grants = MPY_GRANT_FILES });
    run(f, helpers);
    assert_int_equal(symlink("inside/sub", "link"), 0);
    assert_ok(mpy_vm_mount_memory(f->vm, "/libmpy-memory", KIB, NULL));
    run(f, "here = os.getcwd(); os.chdir('/libmpy-memory'); write('a', 'kept')");
    assert_eval(f, "read('..' + here + '/secret'), 'libmpy-memory' in os.listdir('/')",
                "('secret', True)");
    run(f, "os.chdir(here)");
    assert_eval(f, "read('link/../sub/note'), read('../' * 9 + 'libmpy-memory/a')",
                "('note', 'kept')");
    assert_ok(mpy_vm_mount_directory(f->vm, "/", "inside", 0, NULL));
    assert_eval(f, "os.getcwd(), os.listdir()", "('/', ['libmpy-memory', 'sub'])");
}

/* Directories */

static void a_directory_is_read_only_unless_asked(void **state)
{
    fixture *f = *state;
    assert_ok(mpy_vm_mount_directory(f->vm, "/", "inside", 0, NULL));
    assert_eval(f,
                "{fails(write, 'sub/note', '', 'a'), fails(open, 'sub/note', 'r+'),"
                " fails(os.open, 'sub/note', os.O_TRUNC), fails(os.open, 'new', os.O_CREAT),"
                " fails(os.remove, 'sub/note'), fails(os.mkdir, 'new'), fails(os.utime, 'sub'),"
                " fails(os.rename, 'sub', 'new'), fails(os.chmod, 'sub', 0)}",
                "{'EROFS'}");
    assert_fails(f, "os.write, os.open('sub/note', os.O_RDONLY), b'x'", "EBADF");
    assert_eval(f, "read('sub/note'), os.access('sub', os.W_OK)", "('note', False)");
}

static void nothing_leads_out_of_a_directory(void **state)
{
    fixture *f = *state;
    char absolute[256];
    assert_non_null(realpath("secret", absolute));
    assert_false(symlink(absolute, "inside/absolute") || symlink("../secret", "inside/up") ||
                 symlink("sub/../..", "inside/parent") || symlink("../made", "inside/dangling") ||
                 symlink("../../inside/sub", "inside/sub/round") || symlink("loop", "inside/loop"));
    assert_ok(mpy_vm_mount_directory(f->vm, "/", "inside", MPY_MOUNT_WRITABLE, NULL));
    run(f, "paths = 'absolute up parent/secret dangling sub/round/note'.split()\n"
           "actions = read, os.stat, os.listdir, os.chdir, os.utime, os.statvfs, execfile,"
           " lambda p: write(p, ''), lambda p: os.chmod(p, 0)");
    assert_eval(f, "{fails(action, path) for action in actions for path in paths}", "{'EACCES'}");
    assert_eval(f, "{fails(read, p) for p in ('../secret', '//../secret', 'sub/./../../secret')}",
                "{'ENOENT'}");
    assert_fails(f, "os.rename, 'sub/note', 'parent/moved'", "EACCES");
    assert_fails(f, "os.rename, 'parent/secret', 'moved'", "EACCES");
    assert_fails(f, "os.remove, 'parent/secret'", "EACCES");
    assert_fails(f, "os.mkdir, 'parent/made'", "EACCES");
    assert_fails(f, "os.symlink, '../secret', 'new'", "EPERM");
    assert_fails(f, "os.link, 'up', 'new'", "EPERM");
    assert_fails(f, "read, 'loop'", "ELOOP");
    assert_fails(f, "read, 'x' * 300", "ENAMETOOLONG");
    assert_eval(f, "[row[0] for row in os.ilistdir() if row[1]]", "['sub']");
    run(f, "os.remove('up')");
    assert_int_equal(access("secret", F_OK), 0);
    assert_int_equal(access("made", F_OK), -1);
}

static void links_that_stay_inside_are_followed(void **state)
{
    fixture *f = *state;
    assert_false(mkdir("inside/sub/deep", 0700) || symlink("sub/deep/", "inside/short") ||
                 symlink("../.././sub//note", "inside/sub/deep/back") ||
                 symlink("..", "inside/sub/top"));
    assert_ok(mpy_vm_mount_directory(f->vm, "/d", "inside", MPY_MOUNT_WRITABLE, NULL));
    assert_eval(f, "read('/d/short/back'), os.listdir('/d/sub/top'), os.readlink('/d/short')",
                "('note', ['short', 'sub'], 'sub/deep/')");
    assert_eval(f, "os.path.islink('/d/short'), os.path.isdir('/d/short')", "(True, True)");
    run(f, "os.rename('/d/sub/deep/back', '/d/back')");
    assert_fails(f, "read, '/d/back'", "EACCES");
}

static void a_script_makes_nothing_privileged(void **state)
{
    skip_without_posix();
    fixture *f = *state;
    assert_ok(mpy_vm_mount_directory(f->vm, "/", "inside", MPY_MOUNT_WRITABLE, NULL));
    run(f, "os.close(os.open('a', os.O_CREAT, 0o4700)); os.chmod('sub/note', 0o6700)");
    assert_eval(f, "[oct(os.stat(path)[0]) for path in ('a', 'sub/note')]",
                "['0o100700', '0o100700']");
}

static void a_pipe_is_never_waited_for(void **state)
{
    fixture *f = *state;
    assert_int_equal(mkfifo("inside/pipe.py", 0600), 0);
    assert_ok(mpy_vm_mount_directory(f->vm, "/", "inside", MPY_MOUNT_WRITABLE, NULL));
    assert_ok(mpy_vm_add_path(f->vm, "/", NULL));
    assert_eval(f,
                "{fails(open, 'pipe.py', mode) for mode in 'rwa'} | {fails(execfile, 'pipe.py')}",
                "{'EACCES'}");
    assert_fails(f, "os.listdir, 'pipe.py'", "ENOTDIR");
    assert_fails(f, "read, 'pipe.py/a'", "ENOTDIR");
    expect_raised(f, "import pipe", "ImportError");
}

static void *swap_for_a_link(void *is_done)
{
    while (!atomic_load((atomic_bool *)is_done))
        if (rename("inside/sub", "inside/away") || rename("inside/link", "inside/sub") ||
            rename("inside/sub", "inside/link") || rename("inside/away", "inside/sub"))
            abort();
    return NULL;
}

static void a_tree_that_changes_does_not_lead_out(void **state)
{
    fixture *f = *state;
    put("note", "secret");
    assert_int_equal(symlink("..", "inside/link"), 0);
    assert_ok(mpy_vm_mount_directory(f->vm, "/", "inside", 0, NULL));
    atomic_bool is_done = false;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, swap_for_a_link, &is_done), 0);
    mpy_status status = attempt(f, "seen = {'note': 0, 'refused': 0}\n"
                                   "while min(seen.values()) < 500:\n"
                                   "    try: seen[read('sub/note')] += 1\n"
                                   "    except OSError: seen['refused'] += 1\n");
    atomic_store(&is_done, true);
    pthread_join(thread, NULL);
    assert_ok(status);
}

static void descriptors_are_limited_and_given_back(void **state)
{
    fixture *f = *state;
    int before = count_descriptors();
    assert_ok(mpy_vm_mount_directory(f->vm, "/", "inside", 0, NULL));
    run(f, "for _ in range(1000): open('sub/note').fileno()\n"
           "held = []\n"
           "def hoard():\n"
           "    while True: held.append(open('sub/note'))");
    assert_ok(mpy_vm_collect(f->vm, NULL));
    assert_fails(f, "hoard", "EMFILE");
    assert_eval(f, "len(held)", "128");
    assert_ok(mpy_vm_unmount(f->vm, "/", NULL));
    assert_int_equal(count_descriptors(), before + 128);
    assert_eval(f, "held[0].read()", "'note'");
    assert_ok(mpy_vm_reset(f->vm, NULL));
    assert_int_equal(count_descriptors(), before);
}

/* Memory and images */

static void memory_keeps_to_its_quota(void **state)
{
    fixture *f = *state;
    assert_ok(mpy_vm_mount_memory(f->vm, "/", 1000, NULL));
    run(f, "free = lambda: os.statvfs('/').f_bfree\n"
           "write('a', 'x' * (1000 - 129))");
    assert_eval(f, "free()", "0");
    assert_eval(f,
                "{fails(write, 'a', 'x', 'a'), fails(write, 'b', ''), fails(os.mkdir, 'b'),"
                " fails(os.rename, 'a', 'longer'), fails(os.truncate, 'a', 1 << 60)}",
                "{'ENOSPC'}");
    run(f, "file = open('a', 'r+'); os.remove('a')");
    assert_eval(f, "free(), len(file.read())", "(1000, 871)");
    assert_fails(f, "file.write, 'x' * 200", "ENOSPC");
    run(f, "for _ in range(100): open('b', 'w').write('x' * 300); os.rename('b', 'a')");
    assert_eval(f, "free()", "571");
}

static void memory_counts_against_the_heap_too(void **state)
{
    fixture *f = *state;
    reopen(f, (mpy_vm_options){ .heap_limit = MIB });
    assert_ok(mpy_vm_mount_memory(f->vm, "/", SIZE_MAX, NULL));
    expect(f, "file = open('a', 'wb')\nwhile True: file.write(bytes(9999))", MPY_ERR_NOMEM);
}

static void an_image_is_read_and_imported_from(void **state)
{
    fixture *f = *state;
    assert_ok(mpy_vm_mount_image(f->vm, "/rom", image, sizeof image, NULL));
    assert_ok(mpy_vm_add_path(f->vm, "/rom", NULL));
    run(f, "import a; os.chdir('/rom/d')");
    assert_eval(f,
                "a.x, read('b.txt'), bytes(memoryview(open('b.txt', 'rb'))), list(os.walk('..'))",
                "(7, 'hi', b'hi', [('..', ['d'], ['a.py']), ('../d', [], ['b.txt'])])");
    assert_fails(f, "os.remove, 'b.txt'", "EROFS");
}

static void damage_in_an_image_is_an_error(void **state)
{
    fixture *f = *state;
    char damaged[sizeof image];
    memcpy(damaged, image, sizeof image);
    damaged[19] = 0x7F; /* The length of the directory. */
    assert_ok(mpy_vm_mount_image(f->vm, "/", damaged, sizeof damaged, NULL));
    assert_eval(f, "read('a.py'), fails(read, 'd/b.txt'), fails(os.listdir)",
                "('x = 7', 'EIO', 'EIO')");
}

static void a_module_in_an_image_takes_no_heap_for_its_data(void **state)
{
    enum { DATA = 60000, HEADER = 23 };
    static char source[DATA + 32] = "data = b'";
    memset(source + 9, 'x', DATA);
    source[9 + DATA] = '\'';
    static capture file;
    file.size = HEADER;
    mpy_module *module = compile_module(source);
    assert_ok(mpy_module_write(module, capture_write, &file, NULL));
    mpy_module_free(module);
    memcpy(file.text, "\xd2\xcd\x31...\x05...\x05m.mpy\x02\x80\x80\x80...", HEADER);
    static const size_t ends_of_lengths[] = { 6, 10, HEADER };
    for (const size_t *end = ends_of_lengths; end < ends_of_lengths + 3; end++)
        for (size_t i = 0; i < 3; i++)
            file.text[*end - 1 - i] = (char)((file.size - *end) >> 7 * i & 0x7F) | (i ? 0x80 : 0);

    fixture *f = *state;
    assert_ok(mpy_vm_mount_image(f->vm, "/", file.text, file.size, NULL));
    assert_ok(mpy_vm_add_path(f->vm, "/", NULL));
    size_t before = mpy_vm_heap_used(f->vm);
    run(f, "import m");
    assert_true(mpy_vm_heap_used(f->vm) < before + DATA / 4);
    assert_eval(f, "len(m.data), (m.data + b'y' + b'z')[-3:], m.data[-1:]",
                "(60000, b'xyz', b'x')");
}

/* The host's own */

static void three_callbacks_make_a_file_system(void **state)
{
    fixture *f = *state;
    static table_files table;
    table_add(&table, "/config.py", "level = 3");
    mpy_file_system callbacks = { sizeof callbacks, &table, .describe = table_stat,
                                  .open = table_open, .read = table_read };
    assert_ok(mpy_vm_mount(f->vm, "/etc", &callbacks, NULL));
    assert_ok(mpy_vm_add_path(f->vm, "/etc", NULL));
    assert_eval(f, "__import__('config').level, os.stat('/etc/config.py').st_mtime_ns",
                "(3, 1500000000)");
    assert_eval(f, "fails(read, '/etc/x'), fails(write, '/etc/x', ''), fails(os.listdir, '/etc')",
                "('ENOENT', 'EROFS', 'EACCES')");
}

static mpy_status stat_badly(void *userdata, mpy_vm *vm, const char *path, mpy_file_info *info)
{
    if (strcmp(path, "/stop") == 0)
        mpy_vm_interrupt(vm, MPY_INTERRUPT_STOP);
    if (strcmp(path, "/unmount") == 0)
        return mpy_vm_unmount(vm, "/", NULL);
    mpy_value again;
    if (strcmp(path, "/again") == 0 && mpy_vm_get_global(vm, "again", &again, NULL) == MPY_OK)
        return mpy_value_call(vm, again, NULL, 0, 0, NULL, NULL);
    if (strcmp(path, "/errno") == 0)
        return mpy_vm_raise_errno(vm, EACCES);
    return strcmp(path, "/raise") == 0 ? mpy_vm_raise(vm, "KeyError", "k") : MPY_ERR_RANGE;
}

static mpy_status list_badly(void *userdata, mpy_vm *vm, const char *path, mpy_write_fn add,
                             void *context)
{
    return add(context, "../up", 5);
}

static void a_callback_chooses_how_it_fails(void **state)
{
    fixture *f = *state;
    table_files table = { 0 };
    mpy_file_system callbacks = table_callbacks(&table);
    callbacks.describe = stat_badly;
    callbacks.list = list_badly;
    assert_ok(mpy_vm_mount(f->vm, "/", &callbacks, NULL));
    assert_eval(f, "fails(read, 'errno'), fails(read, 'other')", "('EACCES', 'EIO')");
    expect_raised(f, "read('raise')", "KeyError");
    expect_raised(f, "again = lambda: os.stat('again')\nread('again')", "RuntimeError");
    expect_raised(f, "os.listdir()", "RuntimeError");
    expect(f, "fails(read, 'stop')", MPY_ERR_INTERRUPTED);
    assert_fails(f, "read, 'unmount'", "ENODEV");
    assert_int_equal(table.finalised, 1);
}

static void files_are_closed_before_the_finaliser(void **state)
{
    fixture *f = *state;
    table_files table = { 0 };
    mpy_file_system callbacks = table_callbacks(&table);
    assert_int_equal(mpy_vm_mount(f->vm, "relative", &callbacks, NULL), MPY_ERR_INVALID);
    assert_ok(mpy_vm_mount(f->vm, "/a", &callbacks, NULL));
    run(f, "file = open('/a/x', 'w+')");
    assert_ok(mpy_vm_unmount(f->vm, "/a", NULL));
    assert_eval(f, "file.write('late'), file.seek(0), file.read()", "(4, 0, 'late')");
    assert_int_equal(table.finalised, 0);
    run(f, "file.close()");
    assert_int_equal(table.finalised, 1);
    assert_ok(mpy_vm_mount(f->vm, "/a", &callbacks, NULL));
    run(f, "held = [open('/a/x') for _ in range(9)]");
    assert_ok(mpy_vm_reset(f->vm, NULL));
    assert_int_equal(table.finalised, 2);
    assert_int_equal(table.open_when_finalised, 0);
}

/* All kinds */

/* Gives the results of random operations on a few names. */
static const char random_operations[] =
    "import random\n"
    "def patch(path):\n"
    "    with open(path, 'r+') as file:\n"
    "        file.seek(random.randrange(9)); file.write('p'); file.truncate(random.randrange(12))\n"
    "        return file.seek(0, 2)\n"
    "def results(top):\n"
    "    random.seed(5)\n"
    "    pick = lambda: top + ''.join('/' + random.choice('ab') for _ in range(random.randint(1, "
    "3)))\n"
    "    for _ in range(3000):\n"
    "        action = random.choice((read, patch, os.mkdir, os.rmdir, os.remove, os.listdir,\n"
    "            lambda p: write(p, 'text', random.choice('wax')), lambda p: os.stat(p)[0] >> 12,\n"
    "            lambda p: os.rename(p, pick())))\n"
    "        try: yield action(pick())\n"
    "        except OSError as error: yield error.errno\n";

static void memory_behaves_as_a_directory_does(void **state)
{
    skip_without_posix();
    fixture *f = *state;
    assert_ok(mpy_vm_mount_directory(f->vm, "/disk", "inside", MPY_MOUNT_WRITABLE, NULL));
    assert_ok(mpy_vm_mount_memory(f->vm, "/memory", MIB, NULL));
    run(f, random_operations);
    assert_eval(f,
                "[(i, pair) for i, pair in enumerate(zip(list(results('/disk')),"
                " results('/memory'))) if pair[0] != pair[1]][:3]",
                "[]");
}

static mpy_status use_every_kind(fixture *f, table_files *table)
{
    static const char source[] =
        "import os, sys\n"
        "sys.path.append('/rom'); import a\n"
        "for top in '/disk', '/memory', '/host':\n"
        "    os.chdir(top); os.mkdir('d')\n"
        "    with open('d/f', 'w+') as file: file.write('text'); os.fstat(file.fileno())\n"
        "    os.rename('d/f', 'd/g'); list(os.ilistdir('d'))\n"
        "    with open('d/g') as file: assert file.read() == 'text'\n"
        "    os.remove('d/g'); os.rmdir('d')\n";
    (void)remove("inside/d/f"), (void)remove("inside/d/g"), (void)remove("inside/d");
    mpy_file_system callbacks = table_callbacks(table);
    mpy_status status = mpy_vm_mount_directory(f->vm, "/disk", "inside", MPY_MOUNT_WRITABLE, NULL);
    status = status ? status : mpy_vm_mount_memory(f->vm, "/memory", MIB, NULL);
    status = status ? status : mpy_vm_mount_image(f->vm, "/rom", image, sizeof image, NULL);
    status = status ? status : mpy_vm_mount(f->vm, "/host", &callbacks, NULL);
    status = status ? status : attempt(f, source);
    return status ? status : mpy_vm_unmount(f->vm, "/host", NULL);
}

static void assert_all_given_back(fixture *f, const table_files *table, int descriptors)
{
    assert_ok(mpy_vm_reset(f->vm, NULL));
    assert_int_equal(table->open_count, 0);
    assert_in_range(table->finalised, 0, 1);
    assert_int_equal(count_descriptors(), descriptors);
}

static void every_kind_survives_a_collection_at_every_allocation(void **state)
{
    table_files table = { 0 };
    reopen(*state, (mpy_vm_options){ .flags = MPY_VM_GC_STRESS });
    assert_ok(use_every_kind(*state, &table));
}

static void the_heap_may_fill_anywhere(void **state)
{
    static char buffer[128 * KIB], zeros[sizeof buffer];
    fixture *f = *state;
    int descriptors = count_descriptors();
    mpy_status status = MPY_ERR_NOMEM;
    for (size_t room = 0; status != MPY_OK; room += 32) {
        mpy_value filler;
        table_files table = { 0 };
        reopen(f, (mpy_vm_options){ .buffer = buffer, .heap_limit = sizeof buffer });
        if (mpy_value_new_bytes(f->vm, zeros, sizeof zeros - room, &filler, NULL) != MPY_OK)
            continue;
        status = use_every_kind(f, &table);
        if (status != MPY_OK && status != MPY_ERR_NOMEM)
            fail_msg("with %zu bytes: %s", room, mpy_error_report(f->error));
        assert_all_given_back(f, &table, descriptors);
    }
}

static void the_allocator_and_the_steps_may_fail_anywhere(void **state)
{
    fixture *f = *state;
    int descriptors = count_descriptors();
    for (int pass = 0; pass < 2; pass++) {
        mpy_status status, failure = pass ? MPY_ERR_STEPS : MPY_ERR_NOMEM;
        size_t limit = 0;
        do {
            table_files table = { 0 };
            reopen(f, (mpy_vm_options){ 0 });
            limit++;
            f->book.fail_from = pass ? 0 : f->book.requests + limit;
            assert_ok(mpy_vm_set_steps(f->vm, pass ? 3 * limit : 0, NULL));
            status = use_every_kind(f, &table);
            f->book.fail_from = 0;
            assert_all_given_back(f, &table, descriptors);
        } while (status == failure);
        assert_ok(status);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(only_what_is_mounted_exists),
        IN_SCRATCH(execfile_needs_files_as_open_does),
        IN_SCRATCH(misuse_is_refused),
        IN_SCRATCH(a_script_cannot_undo_the_hosts_mounts),
        IN_SCRATCH(mounts_lie_over_the_systems_files),
        IN_SCRATCH(a_directory_is_read_only_unless_asked),
        IN_SCRATCH(nothing_leads_out_of_a_directory),
        IN_SCRATCH(links_that_stay_inside_are_followed),
        IN_SCRATCH(a_script_makes_nothing_privileged),
        IN_SCRATCH(a_pipe_is_never_waited_for),
        IN_SCRATCH(a_tree_that_changes_does_not_lead_out),
        IN_SCRATCH(descriptors_are_limited_and_given_back),
        IN_SCRATCH(memory_keeps_to_its_quota),
        IN_SCRATCH(memory_counts_against_the_heap_too),
        IN_SCRATCH(an_image_is_read_and_imported_from),
        IN_SCRATCH(damage_in_an_image_is_an_error),
        IN_SCRATCH(a_module_in_an_image_takes_no_heap_for_its_data),
        IN_SCRATCH(three_callbacks_make_a_file_system),
        IN_SCRATCH(a_callback_chooses_how_it_fails),
        IN_SCRATCH(files_are_closed_before_the_finaliser),
        IN_SCRATCH(memory_behaves_as_a_directory_does),
        IN_SCRATCH(every_kind_survives_a_collection_at_every_allocation),
        IN_SCRATCH(the_heap_may_fill_anywhere),
        IN_SCRATCH(the_allocator_and_the_steps_may_fail_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
