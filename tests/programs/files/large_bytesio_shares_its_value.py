# dialect: python
import io

stream = io.BytesIO()
stream.write(b"a" * 5000)
first = stream.getvalue()
print(stream.getvalue() is first)
stream.seek(0)
stream.write(b"b")
second = stream.getvalue()
stream.truncate(4500)
third = stream.getvalue()
stream.seek(4502)
stream.write(b"c")
print([(len(value), value[:2], value[-3:]) for value in (first, second, third, stream.getvalue())])

view = stream.getbuffer()
before = stream.getvalue()
view[1] = ord("d")
print(before[:3], stream.getvalue()[:3])
