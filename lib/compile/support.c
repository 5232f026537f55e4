/*
 * The support functions as stock MicroPython runs them. Each takes the builtins that it uses as
 * default values, which are evaluated before the module can rebind them.
 *
 * A board may be built without range, array, float and others, so those are known by their names.
 */
#include "compile/support.h"

static const char match_sequence[] =
    "(value, count, is_exact, isinstance=isinstance, getattr=getattr, len=len, type=type,\n"
    "        common=(list, tuple)):\n"
    "    if not (isinstance(value, common)\n"
    "            or type(value).__name__ in ('range', 'array', 'memoryview', 'deque')\n"
    "            or getattr(type(value), '_match_kind_', 0) == 1):\n"
    "        return False\n"
    "    return len(value) == count if is_exact else not count or len(value) >= count\n";

static const char match_mapping[] =
    "(value, count, isinstance=isinstance, getattr=getattr, len=len, type=type, dict=dict):\n"
    "    if isinstance(value, dict) or getattr(type(value), '_match_kind_', 0) == 2:\n"
    "        return not count or len(value) >= count\n";

static const char match_keys[] =
    "(mapping, keys, len=len, ValueError=ValueError):\n"
    "    values = []\n"
    "    for key in keys:\n"
    "        if key in keys[:len(values)]:\n"
    "            raise ValueError('mapping pattern checks duplicate key (%r)' % (key,))\n"
    "        value = mapping.get(key, values)\n"
    "        if value is values:\n"
    "            return None\n"
    "        values.append(value)\n"
    "    return values\n";

static const char match_rest[] =
    "(mapping, keys):\n"
    "    return {key: mapping[key] for key in mapping.keys() if key not in keys}\n";

/* A board's named tuples have no __match_args__, so they are matched by position. */
static const char match_class[] =
    "(value, cls, count, *names, isinstance=isinstance, issubclass=issubclass, getattr=getattr,\n"
    "        len=len, type=type, tuple=tuple, whole=(int, str, bytes, list, tuple, dict),\n"
    "        TypeError=TypeError):\n"
    "    if not isinstance(cls, type):\n"
    "        raise TypeError('called match pattern must be a class')\n"
    "    if not isinstance(value, cls):\n"
    "        return None\n"
    "    values = []\n"
    "    if count:\n"
    "        fields = getattr(cls, '__match_args__', None)\n"
    "        if fields is not None:\n"
    "            names = fields[:count] + names\n"
    "        elif cls is not tuple and issubclass(cls, tuple):\n"
    "            values += value[:count]\n"
    "        elif issubclass(cls, whole) or cls.__name__ in (\n"
    "                'bool', 'float', 'bytearray', 'set', 'frozenset'):\n"
    "            values.append(value)\n"
    "        if len(fields or values) < count:\n"
    "            raise TypeError('too many positional sub-patterns for %s()' % cls.__name__)\n"
    "    seen = []\n"
    "    for name in names:\n"
    "        if name in seen:\n"
    "            raise TypeError('multiple sub-patterns for attribute %r' % name)\n"
    "        seen.append(name)\n"
    "        values.append(getattr(value, name, seen))\n"
    "        if values[-1] is seen:\n"
    "            return None\n"
    "    return values\n";

static const char ascii[] =
    "(value, ord=ord):\n"
    "    text = ''\n"
    "    for character in '%r' % (value,):\n"
    "        code = ord(character)\n"
    "        form = '\\\\x%02x' if code < 256 else '\\\\u%04x' if code < 65536 else '\\\\U%08x'\n"
    "        text += character if code < 128 else form % code\n"
    "    return text\n";

static const struct {
    const char *name;
    const char *definition; /* From the parameters on. */
} functions[MPY__SUPPORT_COUNT] = {
    [MPY__SUPPORT_MATCH_SEQUENCE] = { "__match_sequence__", match_sequence },
    [MPY__SUPPORT_MATCH_MAPPING] = { "__match_mapping__", match_mapping },
    [MPY__SUPPORT_MATCH_KEYS] = { "__match_keys__", match_keys },
    [MPY__SUPPORT_MATCH_REST] = { "__match_rest__", match_rest },
    [MPY__SUPPORT_MATCH_CLASS] = { "__match_class__", match_class },
    [MPY__SUPPORT_ASCII] = { "__ascii__", ascii },
};

mpy__symbol *mpy__support_name(mpy__compiler *compiler, mpy__support function)
{
    return mpy__intern(compiler, mpy__text_of(functions[function].name));
}

mpy__text mpy__support_source(mpy__compiler *compiler)
{
    mpy__bytes source = { 0 };
    for (unsigned i = 0; i < MPY__SUPPORT_COUNT; i++) {
        if (!(compiler->needed_support & 1U << i))
            continue;
        mpy__bytes_append(compiler, &source, MPY__TEXT("@micropython.bytecode\ndef "));
        mpy__bytes_append(compiler, &source, mpy__text_of(functions[i].name));
        mpy__bytes_append(compiler, &source, mpy__text_of(functions[i].definition));
    }
    return mpy__bytes_text(&source);
}
