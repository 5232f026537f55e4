"""The meaning of what os.stat() returns."""

ST_MODE, ST_INO, ST_DEV, ST_NLINK, ST_UID, ST_GID, ST_SIZE, ST_ATIME, ST_MTIME, ST_CTIME = range(10)

S_IFIFO, S_IFCHR, S_IFDIR, S_IFBLK = 0o010000, 0o020000, 0o040000, 0o060000
S_IFREG, S_IFLNK, S_IFSOCK = 0o100000, 0o120000, 0o140000

S_ISUID, S_ISGID, S_ISVTX = 0o4000, 0o2000, 0o1000
S_IRWXU, S_IRUSR, S_IWUSR, S_IXUSR = 0o700, 0o400, 0o200, 0o100
S_IRWXG, S_IRGRP, S_IWGRP, S_IXGRP = 0o070, 0o040, 0o020, 0o010
S_IRWXO, S_IROTH, S_IWOTH, S_IXOTH = 0o007, 0o004, 0o002, 0o001
S_IREAD, S_IWRITE, S_IEXEC, S_ENFMT = S_IRUSR, S_IWUSR, S_IXUSR, S_ISGID


def S_IMODE(mode: int, /) -> int:
    return mode & 0o7777


def S_IFMT(mode: int, /) -> int:
    return mode & 0o170000


def _test_for(kind: int) -> object:
    return lambda mode: S_IFMT(mode) == kind


S_ISFIFO, S_ISCHR, S_ISDIR, S_ISBLK = map(_test_for, (S_IFIFO, S_IFCHR, S_IFDIR, S_IFBLK))
S_ISREG, S_ISLNK, S_ISSOCK = map(_test_for, (S_IFREG, S_IFLNK, S_IFSOCK))


def filemode(mode: int, /) -> str:
    letters = [letter if mode & S_IRUSR >> i else "-" for i, letter in enumerate("rwx" * 3)]
    for bit, index, special in ((S_ISUID, 2, "s"), (S_ISGID, 5, "s"), (S_ISVTX, 8, "t")):
        if mode & bit:
            letters[index] = special if letters[index] == "x" else special.upper()
    return "?pc?d?b?-?l?s???"[S_IFMT(mode) >> 12] + "".join(letters)
