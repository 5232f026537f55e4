/*
 * The parsers behind the built-ins. The first byte chooses a script, which finds the rest in
 * `data`. A script may raise anything but AssertionError.
 */
#include "sandbox.h"

static const char *const scripts[] = {
    /* 0 */
    "data.decode().format(7, -1.5, 'é', 1 << 70, None, 2j, a=[1], b=12)\n",

    /* 1 */
    "for values in (7,), (-1.5, 'é'), (3, 2, 1 << 70), {'a': 1e300}:\n"
    "    for text in data, data.decode():\n"
    "        try: text % values\n"
    "        except (TypeError, KeyError): pass\n",

    /* 2 */
    "import struct\n"
    "layout, _, rest = data.partition(b'\\n')\n"
    "size = struct.calcsize(layout)\n"
    "values = struct.unpack(layout, (rest + bytes(size))[:size])\n"
    "assert len(struct.pack(layout, *values)) == size\n",

    /* 3 */
    "import io, json\n"
    "text = json.dumps(json.loads(data))\n"
    "assert json.dumps(json.load(io.StringIO(text))) == text\n",

    /* 4 */
    "for base in 0, 2, 10, 16, 36:\n"
    "    try: number = int(data, base)\n"
    "    except ValueError: continue\n"
    "    assert int(str(number)) == number == int(hex(number), 16)\n",

    /* 5 */
    "number = complex(data.decode())\n"
    "assert number != number or complex(repr(number).strip('()')) == number\n"
    "number = float(data)\n"
    "assert number != number or float(repr(number)) == number == float('%.17e' % number)\n",

    /* 6 */
    "import re\n"
    "pattern, _, text = data.decode().partition('\\n')\n"
    "re.compile(pattern).sub(text, text)\n",

    /* 7 */
    "import binascii\n"
    "assert binascii.a2b_base64(binascii.b2a_base64(data)) == data\n"
    "binascii.a2b_base64(data)\n"
    "bytes.fromhex(data.decode())\n",

    /* 8 */
    "import deflate, io\n"
    "stream = deflate.DeflateIO(io.BytesIO(data))\n"
    "stream.read()\n",
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    choices input = { data, size };
    const char *script = scripts[(uint8_t)(take_byte(&input) - '0') % COUNT(scripts)];
    sandbox_run_with_data(script, input.data, input.size, false);
    return 0;
}
