"""What the fixtures of tests use of stat."""

S_IREAD, S_IWRITE, S_IEXEC = 0o400, 0o200, 0o100
