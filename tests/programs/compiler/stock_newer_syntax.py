# Small additions since Python 3.4, as they also run on a board.
for error in KeyError, OSError:
    try:
        raise error
    except ValueError, KeyError:
        print("first")
    except OSError,:
        print("second")

squares = [0, 1, 4, 9]
print(squares[i := 2], i, {j := 3}, j, {m := 5, 5}, m)
print({(1, 2): "pair"}[*[] or [1], 2])
print(1if i else 2, 0if 0else 1)
print([1for _ in "ab"], 1.5.__class__, 00or 3)
print("\N{DEGREE SIGN}\N{greek small letter pi}\N{GRINNING FACE}\N{LF}\N{CJK UNIFIED IDEOGRAPH-4E2D}")

word, width = "naïve €😀", 30
print(f"{word!a} {word!a:>{width}} {[word]!a}{{}}", "{" f"{word = !a}")
print(f"{f'{word!a}'}", f"{word!r }", f"{word!s :.{2:{'d'}}}")
print(f"""{
    width  # It's {a} comment: so is this.
    + 1
}""")


def spread(*items: *tuple[int, ...]):
    return items


print(spread(1, 2))

stack = [1, 2]
print(f"{stack} {stack.pop()!a} {stack}")
