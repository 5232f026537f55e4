# no gcstress
import gzip
import io

from checks import show_error

with gzip.open("rows.csv.gz", "wt", encoding="utf-8") as file:
    for number in range(2000):
        print(number, "\xe9", file=file)
with gzip.open("rows.csv.gz", "ab") as file:
    file.write(b"last\n")
with gzip.open("rows.csv.gz", "rt", encoding="utf-8") as file:
    lines = list(file)
print(len(lines), ascii(lines[-2:]))
with gzip.GzipFile("rows.csv.gz") as file:
    print(file.seek(9000), file.readline(), file.seek(5), file.read(4), file.tell())

memory = io.BytesIO()
with gzip.GzipFile("notes.txt.gz", "w", 1, memory, mtime=7) as file:
    file.write(b"text")
print(memory.getvalue()[:20], gzip.decompress(memory.getvalue() + b"\0\0" + gzip.compress(b"!")))

packed = gzip.compress(b"text" * 9)
for damaged in (b"plain", packed[:-3], packed[:12], packed[:-8] + bytes(8), packed[:-1] + b"\1"):
    show_error(gzip.GzipFile(fileobj=io.BytesIO(damaged), mode="r").read)

# needs deflate
