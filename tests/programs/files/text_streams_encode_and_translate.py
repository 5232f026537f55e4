# dialect: python
import io

from checks import show, show_each, show_error

TEXT = "añb\r\nc\rd€\n" * 3

for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32-be", "cp1252"):
    for newline in (None, "", "\n", "\r", "\r\n"):
        with open("f", "w", encoding=encoding, newline=newline) as file:
            file.write(TEXT[:5])
        with open("f", "a", encoding=encoding, newline=newline) as file:
            file.write(TEXT[5:])
        with open("f", encoding=encoding, newline=newline) as file:
            first, place, rest = file.readline(), file.tell(), file.readlines()
            file.seek(place)
            assert file.read() == "".join(rest)
            file.seek(0)
            print(encoding, ascii(newline), ascii([first, *rest[:2]]), len(file.read()))
        with open("f", "rb") as file:
            print(file.read(12).hex())

# A character and a line ending that straddle the chunks in which a file is read.
for encoding in ("utf-8", "utf-16-le"):
    for padding in (511, 1023, 4094, 4095):
        stream = io.TextIOWrapper(io.BytesIO(("x" * padding + "\r\n😀z").encode(encoding)), encoding, "replace")
        print(len(stream.readline()), ascii(stream.read(1)), stream.read(), ascii(stream.newlines))

for errors in ("strict", "ignore", "replace", "surrogateescape"):
    show_each(lambda: io.TextIOWrapper(io.BytesIO(b"a\xffb\xe2"), "utf-8", errors).read())
    show_each(lambda: io.TextIOWrapper(io.BytesIO(), "ascii", errors).write("é"))

with open("f", "w+", encoding="latin-1") as file:
    file.write("é1\né2\n")
    file.seek(0)
    file.truncate(4)
    print(ascii(file.read()), file.name, file.mode, file.encoding, file.errors, file)
    show(file.seek, -1, 2)
    show(file.write, b"a")

# Bad arguments leave the file as it was.
for options in ({"encoding": "none"}, {"newline": "x"}, {"buffering": 0}):
    show(lambda: open("f", **options))
show(open, "f", "wb", -1, "utf-8")
show_error(open, "missing")
show_error(open("f").write, "a")
print(open("f", "rb").read())

wrapper = io.TextIOWrapper(io.BytesIO(), "ascii")
wrapper.reconfigure(encoding="utf-16-le", newline="\r\n")
print("é", file=wrapper)
print(wrapper.detach().getvalue())
show(wrapper.write, "a")
