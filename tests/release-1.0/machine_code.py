# Native and viper code for x86-64, which reaches the runtime through its table of functions.
import micropython


@micropython.native
def squares(limit, step=1):
    try:
        for n in range(0, limit, step):
            yield {n: [n * n, str(n)]}
    finally:
        print("done")


@micropython.viper
def checksum(data: ptr8, size: int) -> int:
    total = 0
    for i in range(size):
        total = (total * 31 + data[i]) & 0xFFFF
    return total


print(list(squares(5, step=2)), checksum(b"libmpy", 6))
