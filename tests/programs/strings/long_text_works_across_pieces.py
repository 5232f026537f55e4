# no gcstress
# Long text is handled in pieces of 32 KiB or 256 KiB, whose edges fall inside characters here.
import io

for unit in ("ab", "aé", "a€\U0001f600"):
    text = "x" + unit * 140001 + "z"
    data = text.encode()
    print(len(data), data.decode() == text, len(str(data, "utf-8")), text.upper().lower() == text)
    print(text.count(unit), text.find(unit + "z"), text.rfind("x"), text[::-1][::-1] == text)
    print(text.replace("a", "b").count("b"), len(repr(text)), text + "1" < text + "2")
    stream = io.StringIO(text + "\nend")
    print(stream.read(40000) + stream.readline() == text + "\n", stream.tell(), stream.read())
    try:
        (data + b"\xff").decode()
    except UnicodeError as error:
        print(error.start)
