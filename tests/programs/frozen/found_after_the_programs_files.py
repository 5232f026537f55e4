import os
import sys


def write(path, text):
    with open(path, "w") as file:
        file.write(text)


def import_afresh():
    sys.modules.pop("keyword", None)
    return __import__("keyword")


print("keyword" in sys.modules)
frozen = import_afresh()
print(frozen.__file__, frozen.iskeyword("if"), frozen.iskeyword("match"))
try:
    frozen.iskeyword([])
except TypeError as error:
    sys.print_exception(error, report := __import__("io").StringIO())
    print('File "<frozen keyword>"' in report.getvalue())

# A folder without an __init__ does not hide the module, and its files are still found.
os.mkdir("keyword")
write("keyword/extra.py", "print('extra')")
print(import_afresh().__file__)
import keyword.extra

write("keyword/__init__.py", "print('own package')")
print(hasattr(import_afresh(), "iskeyword"))

# no reference: only libmpy finds its own modules after the program's files
