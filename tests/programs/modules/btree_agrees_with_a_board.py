import btree
import io

from checks import show
from seeded import below, pick, seed

seed(3)
stream = io.BytesIO()
db = btree.open(stream)
names = [bytes([letter]) * size for letter in b"bdf" for size in (1, 2)]
for step in range(600):
    key = pick(names)
    if below(3):
        db[key] = "v" * below(30)
    elif key in db:
        del db[key]
    if below(4) == 0:
        db.flush()
    if below(20) == 0:
        before = list(db.items())
        db.close()
        stream.seek(0)
        db = btree.open(stream)
        assert list(db.items()) == before
print(list(db.items()))

for key in names:
    db[key] = key.upper()
for flags in 0, btree.INCL, btree.DESC, btree.DESC | btree.INCL:
    for start, end in (None, None), (b"d", None), (b"c", b"f"), (b"dd", b"b"), (b"e", b"c"), (b"z", None):
        print(flags, start, end, list(db.values(start, end, flags)))
for key in db:
    if len(key) == 2:
        del db[key]
print(list(db), db.get(b"x"), db.get(b"x", 1), db[bytearray(b"b")])
show(lambda: db[b"x"])
show(lambda: db[1])
db.close()
show(db.get, b"b")
show(btree.open, io.BytesIO(b"no database" * 9))
