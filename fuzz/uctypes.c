/*
 * The layouts of uctypes, without the grant for raw addresses. The input gives a descriptor and
 * then accesses through it, none of which may touch the bytes around the exposed buffer.
 */
#include "sandbox.h"

static const char script[] =
    "import uctypes as u\n"
    "take = iter(data).__next__\n"
    "def word(): return (take() << 23 | (take() << 15 if take() > 200 else 0)) & ~0x7800000 | "
    "take() % 80\n"
    "def field(depth):\n"
    "    kind = take() % 8 if depth < 4 else 0\n"
    "    if kind < 3: return word()\n"
    "    if kind == 3: return word(), word()\n"
    "    if kind == 4: return take() % 80 | u.PTR, top\n"
    "    if kind == 5: return take() % 80 | u.ARRAY, word(), members(depth + 1)\n"
    "    return word(), members(depth + 1) if kind == 6 else top\n"
    "def members(depth): return {name: field(depth) for name in 'abc'[:take() % 4]}\n"
    "top, whole = {}, bytearray(192)\n"
    "top.update(members(0))\n"
    "start = u.addressof(memoryview(whole)[64:128])\n"
    "place = root = u.struct(start + take() % 72 - 4, top, take() % 3)\n"
    "while True:\n"
    "    action, name, index = take() % 8, 'abc'[take() % 3], take() % 20 - 2\n"
    "    try:\n"
    "        if action < 2: place = getattr(place, name)\n"
    "        elif action == 2: place = place[index]\n"
    "        elif action == 3: setattr(place, name, start + index if index & 1 else -1)\n"
    "        elif action == 4: place[index] = -1\n"
    "        elif action == 5: memoryview(place)[:] = b'x' * u.sizeof(place)\n"
    "        elif action == 6: u.bytearray_at(start + 4 * index, take())[-1] = 1\n"
    "        else: place = root\n"
    "    except StopIteration: break\n"
    "    except Exception: place = root\n"
    "    assert whole[:64] == whole[128:] == bytes(64)\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sandbox_run_with_data(script, data, size, size % 16 == 0);
    return 0;
}
