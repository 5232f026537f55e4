# doctest finds examples, compares their output and reports failures.
# for libmpy
import doctest


def double(value):
    """
    >>> double(2)
    4
    >>> for each in "ab":
    ...     print(double(each), end="\\n\\n")
    aa
    <BLANKLINE>
    bb
    <BLANKLINE>
    >>> double(None)
    Traceback (most recent call last):
      ...
    ValueError: nothing
    >>> double(list(range(9)))  # doctest: +ELLIPSIS, +NORMALIZE_WHITESPACE
    [0,   1, ...,
     8]
    >>> _[0]
    0
    >>> double(1)  # doctest: +SKIP
    3
    """
    if value is None:
        raise ValueError("nothing")
    return value * 2


class Shape:
    @property
    def sides(self):
        """
        >>> Shape().sides == 0
        1
        """
        return 0


print(tuple(doctest.testmod(verbose=False)))
print([test.name for test in doctest.DocTestFinder().find(Shape)])
print(doctest.DocTestSuite("__main__").countTestCases())

WRONG = """
>>> 1 + 1
3
>>> print()
>>> x = 1
1
"""
for verbose in False, True:
    runner = doctest.DocTestRunner(verbose=verbose)
    runner.run(doctest.DocTestParser().get_doctest(WRONG, {}, "wrong", None, 0))
    runner.run(doctest.DocTestParser().get_doctest(">>> 1\n1", {}, "right", None, 0))
    print(tuple(runner.summarize()))

for text in ">>>1", "  >>> 1\n1", ">>> 1  # doctest: +NONSENSE":
    try:
        doctest.DocTestParser().get_examples(text)
    except ValueError:
        print("refused")
