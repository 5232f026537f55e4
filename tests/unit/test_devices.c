/* uctypes, framebuf and machine in a VM without grants. */
#include "vm_fixture.h"

static void raw_addresses_need_the_grant(void **state)
{
    fixture *f = *state;
    run(f, "import machine, uctypes as u\n"
           "own = bytearray(8)\n"
           "u.addressof(own)\n"
           "pointer = u.struct(u.addressof(own), {'p': (u.PTR, u.UINT8)}).p\n");
    expect_raised(f, "u.bytes_at(id(own), 8)", "OSError");
    expect_raised(f, "u.bytearray_at(id(own), 8)", "OSError");
    expect_raised(f, "u.struct(id(own), {'a': u.UINT8}).a", "OSError");
    expect_raised(f, "machine.mem32[id(own)] = 0", "OSError");
    expect_raised(f, "own[:] = id(own).to_bytes(8, 'little'); pointer[0]", "OSError");
    run(f,
        "import struct; unpacked = lambda address: struct.unpack('S', struct.pack('S', address))");
    expect_raised(f, "unpacked(id(own))", "OSError");
    assert_eval(f, "unpacked(u.addressof(memoryview(b'abc')[:2]))", "('ab',)");
    assert_eval(f, "u.sizeof(u.struct(0, {'a': 4 | u.UINT32}))", "8");
}

static void a_structure_stays_inside_its_buffer(void **state)
{
    fixture *f = *state;
    run(f, "import uctypes as u\n"
           "whole = bytearray(12)\n"
           "start = u.addressof(memoryview(whole)[4:8])\n"
           "s = u.struct(start, {'inside': u.UINT32, 'across': 1 | u.UINT32,\n"
           "                     'long': (u.ARRAY, 5 | u.UINT8)})\n"
           "s.inside = -1\n");
    expect_raised(f, "s.across = -1", "IndexError");
    expect_raised(f, "s.long", "IndexError");
    expect_raised(f, "bytes(s)", "IndexError");
    expect_raised(f, "u.bytes_at(start - 1, 1)", "OSError");
    assert_eval(f, "whole.hex()", "'00000000ffffffff00000000'");
    run(f, "text = b'ab' * 2; fixed = u.struct(u.addressof(text), {'a': u.UINT8})");
    expect_raised(f, "fixed.a = 0", "TypeError");
    assert_eval(f, "fixed.a, u.bytearray_at(u.addressof(text), 2)", "(97, b'ab')");
}

static void a_view_keeps_its_buffer_alive(void **state)
{
    fixture *f = *state;
    run(f, "import uctypes as u\n"
           "def part():\n"
           "    data = bytearray(b'x' * 200)\n"
           "    return memoryview(u.bytearray_at(u.addressof(data) + 100, 4))\n"
           "kept = part()\n"
           "others = [bytearray(200) for _ in range(50)]\n");
    assert_eval(f, "bytes(kept)", "b'xxxx'");
}

static void an_address_does_not_keep_its_buffer_alive(void **state)
{
    fixture *f = *state;
    reopen(f, (mpy_vm_options){ .heap_limit = MIB });
    run(f, "import gc, uctypes as u\n"
           "for _ in range(30000): u.addressof(bytearray(1000))\n"
           "addresses = [u.addressof(bytearray(1000)) for _ in range(20)]\n"
           "gc.collect()\n");
    expect_raised(f, "for address in addresses: u.bytes_at(address, 1)", "OSError");
}

static void long_work_is_stopped(void **state)
{
    static const char *const scripts[] = {
        "frame.ellipse(0, 0, 1 << 28, 1 << 28, 1)",
        "frame.poly(0, 0, bytes(range(251)) * 200, 1, True)",
        "frame.text(b'x' * 100000, -800000, 0)",
        "u.sizeof(tree)",
    };
    fixture *f = *state;
    run(f, "import framebuf, uctypes as u\n"
           "frame = framebuf.FrameBuffer(bytearray(8192), 256, 256, framebuf.MONO_VLSB)\n"
           "tree = {}\n"
           "for _ in range(60): tree = {'a': (0, tree), 'b': (0, tree)}\n"
           "cycle = {}; cycle['a'] = 0, cycle\n");
    expect_raised(f, "u.sizeof(cycle)", "RuntimeError");
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        assert_int_equal(mpy_vm_set_steps(f->vm, 200000, NULL), MPY_OK);
        expect(f, scripts[i], MPY_ERR_STEPS);
    }
}

static void the_virtual_board_needs_no_grant_and_can_be_stopped(void **state)
{
    fixture *f = *state;
    mpy_value module;
    assert_int_equal(mpy_vm_import(f->vm, "virtualboard", &module, NULL), MPY_OK);
    run(f, "import machine, time; time.sleep(7200)");
    assert_eval(f, "time.ticks_ms(), time.localtime()[3]", "(7200000, 2)");
    assert_int_equal(mpy_vm_set_steps(f->vm, 200000, NULL), MPY_OK);
    expect(f, "machine.Timer(period=1, callback=id); time.sleep(1e9)", MPY_ERR_STEPS);
    assert_int_equal(mpy_vm_reset(f->vm, NULL), MPY_OK);
    expect_raised(f, "import time; time.ticks_ms()", "OSError");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_VM(raw_addresses_need_the_grant),
        WITH_VM(a_structure_stays_inside_its_buffer),
        WITH_STRESSED_VM(a_view_keeps_its_buffer_alive),
        WITH_VM(an_address_does_not_keep_its_buffer_alive),
        WITH_VM(long_work_is_stopped),
        WITH_VM(the_virtual_board_needs_no_grant_and_can_be_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
