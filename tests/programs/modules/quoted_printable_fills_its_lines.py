# dialect: python
from binascii import b2a_qp

for size in 74, 75, 76, 77:
    print([b2a_qp(b"x" * size + ending)[72:] for ending in (b"", b"\n", b"=", b" ")])
