/*
 * The arguments of framebuf. The input gives a geometry and then calls. The pixels lie between
 * guard bytes, because a sanitizer does not see a small overrun inside the VM's heap.
 */
#include "sandbox.h"

static const char script[] =
    "import array, framebuf\n"
    "take = iter(data).__next__\n"
    "def number():\n"
    "    n = take()\n"
    "    return n - 64 if n < 224 else (1 - (n & 1) * 2 << (n - 223) * 2) - take()\n"
    "def shape(): return take() % 40, take() % 40, take() % 8, take() % 48\n"
    "def source(): return (data, *shape())\n"
    "geometry, whole = shape(), bytearray(1100)\n"
    "for size in range(0, 1000, 1 + take() % 64):\n"
    "    try: frame = framebuf.FrameBuffer(memoryview(whole)[50:50 + size], *geometry)\n"
    "    except ValueError: continue\n"
    "    break\n"
    "counts = dict(fill=1, pixel=3, hline=4, vline=4, line=5, rect=6, ellipse=7, scroll=2)\n"
    "while True:\n"
    "    kind = take() % 11\n"
    "    if kind == 8: frame.text(data[:take()], number(), number())\n"
    "    elif kind == 9: frame.blit(source(), number(), number(), number(), source())\n"
    "    elif kind == 10:\n"
    "        corners = array.array('q', [number() for _ in range(take() % 80)])\n"
    "        frame.poly(number(), number(), corners, 255, take() & 1)\n"
    "    else:\n"
    "        name = list(counts)[kind]\n"
    "        getattr(frame, name)(*[number() for _ in range(counts[name])])\n"
    "    assert whole[:50] == whole[50 + size:100 + size] == bytes(50)\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sandbox_run_with_data(script, data, size, size % 16 == 0);
    return 0;
}
