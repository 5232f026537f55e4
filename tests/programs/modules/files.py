import gc

from checks import show

with open("text", "w", encoding="utf-8") as file:
    print(file.write("é" * 3000 + "\nend"), file.name, file.closed)
print(file.closed)
show(file.write, "x")
show(file.fileno)
with open("text", encoding="utf-8") as file:
    print(len(file.read(2049)), len(file.readline()), file.read(), repr(file.read()))
    show(file.write, "x")

with open("mixed", "wb") as file:
    file.write(b"a\r\nb\rc\n" + b"x" * 4088 + b"\r\nlast\r")
    file.flush()
    show(file.read)
print([line[-5:] for line in open("mixed")])
print(repr(open("mixed", newline="").read(7)))

with open("update", "w+b") as file:
    file.write(b"0123456789")
    print(file.seek(2), file.read(2), file.tell(), file.write(b"ab"), file.read(1))
    print(file.seek(-3, 1), file.read(), file.seek(-1, 2), file.read())
    show(file.seek, -1)
with open("update", "a+") as file:
    print(file.tell(), file.write("z"), file.seek(0), file.read(), file.buffer.name)

for mode in ("x", "", "rw", "rbt", "r++", "q", "rb+x"):
    show(open, "update", mode)
show(open, "missing")
show(open, ".")
show(open, "a\0b")
show(open, None)
show(open, "update", encoding="no such")
show(open, "update", newline="x")

open("broken", "wb").write(b"\xff")
show(open("broken", encoding="utf-8").read)

# Files that are dropped give their descriptors back.
for _ in range(100):
    open(b"update", "rb")
gc.collect()
print(open("update").fileno() < 50)
