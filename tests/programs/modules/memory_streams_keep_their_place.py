# dialect: python
# no gcstress
import io

from seeded import below, pick, seed

seed(8)
model = "".join(pick("aaaé€\U0001f600") for _ in range(1000))
stream = io.StringIO(model)
for _ in range(1500):
    place, action = stream.seek(below(len(model) + 1)), below(12)
    if action < 4:
        text = "".join(pick(pick(("a", "aé€"))) for _ in range(below(150)))
        stream.write(text)
        model = model[:place] + text + model[place + len(text) :]
        assert stream.tell() == place + len(text)
    elif action == 4:
        model = model[: stream.truncate(max(len(model) - below(130), 0))]
        assert stream.tell() == place
    else:
        assert stream.read(70) == model[place : place + 70]
        assert stream.tell() == min(place + 70, len(model))
print(stream.getvalue() == model, len(model))

# A BytesIO shares the bytes that it starts with until it changes.
original = bytes(range(97, 123)) * 3
written, viewed, cut = io.BytesIO(original), io.BytesIO(original), io.BytesIO(original)
written.write(b"X")
viewed.getbuffer()[1] = 89
cut.truncate(3)
print(cut.getvalue(), cut.seek(5), cut.write(b"Z"), cut.getvalue())
print(original[:6], written.getvalue() == b"X" + original[1:], viewed.getvalue() == b"aY" + original[2:])
