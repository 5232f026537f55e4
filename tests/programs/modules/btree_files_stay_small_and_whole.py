# no reference: The file format is libmpy's own.
import btree
import io

from checks import attempt


class Failing(io.BytesIO):
    writes_left = -1

    def write(self, data):
        self.writes_left -= 1
        if self.writes_left == 0:
            super().write(data[: len(data) // 2] if self.tell() else b"")
            raise OSError(28)
        return super().write(data)


stream = Failing()
saved = None
for count in range(90):
    db = btree.open(stream)
    assert db.get(b"count") == saved
    db[b"count"] = b"%20d" % count
    stream.writes_left = count % 5 if saved else -1
    if attempt(db.close) == 0:
        saved = b"%20d" % count
whole = stream.getvalue()
print(saved.strip(), len(whole) < 400, attempt(btree.open, io.BytesIO(whole[:30])))
