# needs statvfs
import errno
import os

from checks import show


def error_of(function, *args):
    try:
        function(*args)
    except OSError as error:
        return errno.errorcode[error.errno]


os.mkdir("top")
os.mkdir("top/inner", 0o700)
with open("top/file", "w") as file:
    file.write("12345")
print(sorted(os.listdir("top")), sorted(os.listdir(b"top")))
status = os.stat("top/file")
print(status[6], status.st_size, len(status), hex(os.stat("top").st_mode & 0xF000))
print(os.statvfs("top").f_namemax > 0)

os.chdir("top")
print(os.getcwd().split(os.sep)[-1])
os.rename("file", "moved")
print(sorted(os.listdir()))
os.chdir("..")
print(error_of(os.mkdir, "top"), error_of(os.rmdir, "top"), error_of(os.stat, "none"))
print(error_of(os.listdir, "top/moved"), error_of(os.remove, "none"))
os.remove("top/moved")
os.rmdir("top/inner")
print(os.listdir("top"))

print(len(os.urandom(600)), os.urandom(16) != os.urandom(16), os.urandom(0))
show(os.urandom, -1)
os.environ["LIBMPY_TEST"] = "set"
print(os.getenv("LIBMPY_TEST"), os.getenv("LIBMPY_UNSET"), os.getenv("LIBMPY_UNSET", 1))
show(os.getenv, 1)
print(errno.ENOTSUP == errno.EOPNOTSUPP)
