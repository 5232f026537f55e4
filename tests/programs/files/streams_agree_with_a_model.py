# dialect: python
# no gcstress
# Random reads, seeks and writes on every kind of stream give what they give on one in memory.
import io

from seeded import below, pick, seed

seed(7)


def read_alike(stream, model):
    places = [(0, 0)]
    for _ in range(40):
        action, size = pick(("read", "readline", "readline", "tell", "seek")), pick((-1, 0, 1, 2, 700))
        if action == "tell":
            places.append((stream.tell(), model.tell()))
        elif action == "seek":
            place = pick(places)
            stream.seek(place[0])
            model.seek(place[1])
        else:
            assert getattr(stream, action)(size) == getattr(model, action)(size), (action, size)


for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32-be"):
    for newline in (None, "", "\n"):
        text = "".join(pick(("a", "é", "😀", "\r", "\n", "\r\n", "x" * 90)) for _ in range(400))
        with open("f", "wb") as file:
            file.write(text.encode(encoding))
        for buffer in (open("f", "rb"), io.BufferedReader(io.FileIO("f"), 7)):
            with io.TextIOWrapper(buffer, encoding, newline=newline) as stream:
                read_alike(stream, io.StringIO(text, newline))
    print(encoding)

for stream in (open("f", "wb+"), io.BufferedRandom(io.BytesIO(), 16)):
    model = io.BytesIO()
    for _ in range(600):
        size = below(40)
        action, argument = pick(
            (("read", size), ("readline", size), ("seek", 3 * size), ("write", b"ab\n" * size))
        )
        assert getattr(stream, action)(argument) == getattr(model, action)(argument), action
        assert stream.tell() == model.tell()
    print(type(stream).__name__)
