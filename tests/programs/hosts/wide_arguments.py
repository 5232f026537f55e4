# dialect: python
# Indices and counts keep all their bits, also on a host whose size_t has 32.
import array
import bisect
import collections
import heapq
import io
import itertools
import operator
import struct

from checks import evaluator

show = evaluator(globals())
for n in (2**31, 2**32, 2**32 + 1, -(2**32), -(2**32) - 1, -(2**32) + 1):
    print("n =", n)
    for sequence in (
        [1, 2, 3],
        (1, 2, 3),
        "abc",
        "äöü",
        b"abc",
        bytearray(b"abc"),
        array.array("h", [1, 2, 3]),
        range(3),
    ):
        s = sequence
        show("s[n]", "s[n:]", "s[:n]", "s[::n]", "operator.itemgetter(n)(s)")
    show(
        "[1, 2, 3].pop(n)",
        "[1, 2, 3].index(2, n)",
        "bytearray(b'abc').pop(n)",
        "memoryview(b'abc')[n]",
        "memoryview(b'abcd').cast('B', (2, 2))[n, 0]",
        "collections.deque('abc')[n]",
        "'abab'.find('b', n)",
        "'abab'.count('b', 0, n)",
        "'abab'.startswith('b', n)",
        "'a,b,c,d'.split(',', n)",
        "'a,b,c,d'.rsplit(',', n)",
        "'aaa'.replace('a', 'b', n)",
        "'' * n",
        "[] * n",
        "heapq.nsmallest(n, [3, 1, 2])",
        "io.BytesIO(b'abc').read(n)",
        "io.StringIO('abc').readline(n)",
        "list(itertools.islice('abc', abs(n)))",
        "list(collections.deque('abc', abs(n)))",
        "1 >> abs(n)",
        "-1 >> abs(n)",
        "0 << abs(n)",
        "round(15, abs(n))",
    )
    try:
        struct.unpack_from("B", b"abc", n)
    except struct.error:
        print("out of the buffer")


class Long:
    def __len__(self):
        return 2**32

    def __getitem__(self, index):
        return index


r = range(2**40)
show(
    "len(r)",
    "r[2**35]",
    "r[-1]",
    "r[2**33 :: 2**33][-1]",
    "next(reversed(r))",
    "operator.length_hint(iter(r))",
    "bisect.bisect(r, 2**36)",
    "len(Long())",
    "bool(Long())",
    "next(reversed(Long()))",
)
