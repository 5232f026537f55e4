# Importing .mpy files, and refusing those that are unsuitable or damaged.
# no reference: MicroPython does not verify what it loads
import os
import sys

# `value = 6 * 7` and `def name(): return __name__`, from mpyc.
GOOD = bytes.fromhex(
    "4d06001f0500086d2e7079000f086e616d650082452f6c00040123aa160332001602516301380004"
    "0220120463"
)
sys.path.insert(0, "")


def write(path, contents):
    with open(path, "wb") as file:
        file.write(contents)


def attempt(contents):
    write("subject.mpy", contents)
    try:
        import subject
    except ValueError as error:
        assert "subject" not in sys.modules
        return str(error)
    del sys.modules["subject"]
    return subject.value, subject.name(), subject.__file__


def changed(index, byte):
    return GOOD[:index] + bytes([byte]) + GOOD[index + 1 :]


print(attempt(GOOD))
print(attempt(b""))
print(attempt(changed(0, ord("X"))))
print(attempt(changed(1, 5)))
print(attempt(changed(2, 4 << 2 | 3)))
print(attempt(changed(3, 100)))
print(all(isinstance(attempt(GOOD[:size]), str) for size in range(len(GOOD))))
# The last instruction, a return, becomes one that pops: the verifier sees it run off the end.
print(isinstance(attempt(changed(len(GOOD) - 1, 0x59)), str))

os.mkdir("package")
write("package/__init__.mpy", GOOD)
write("package/member.mpy", GOOD)
write("both.mpy", GOOD)
write("both.py", b"value = 'source comes first'")
import both
import package.member

print(package.name(), package.member.name(), both.value)
