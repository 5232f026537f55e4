import gc

import uctypes as u
from checks import show

POINT = {"x": 0 | u.INT16, "y": 2 | u.INT16}
PACKET = {
    "kind": 0 | u.BFUINT16 | 4 << u.BF_POS | 6 << u.BF_LEN,
    "signed": 0 | u.BFINT8 | 0 << u.BF_POS | 8 << u.BF_LEN,
    "name": (2 | u.ARRAY, 4 | u.UINT8),
    "path": (6 | u.ARRAY, 2, POINT),
    "scale": 14 | u.FLOAT32,
    "serial": 18 | u.UINT64,
}

for order in u.LITTLE_ENDIAN, u.BIG_ENDIAN:
    data = bytearray(u.sizeof(PACKET, order))
    packet = u.struct(u.addressof(data), PACKET, order)
    packet.kind = 0xFFD
    packet.name[:] = b"abcd"
    packet.path[1].y = -2
    packet.scale = 1.5
    packet.serial = 2**64 - 3
    print(data.hex(), packet.kind, packet.signed, packet.path[1].y, packet.scale, packet.serial)
print(u.sizeof(PACKET), u.sizeof(packet.path), bytes(packet.path[1]))
show(lambda: packet.path[2])
show(lambda: packet.missing)

# A list whose nodes point at each other.
NODE = {"value": 8 | u.UINT8}
NODE["next"] = (0 | u.PTR, NODE)
last = bytearray(8) + b"\x07"
first = bytearray(u.addressof(last).to_bytes(8, "little") + b"\x05")
gc.collect()
node = u.struct(u.addressof(first), NODE)
print(node.value, node.next[0].value, int(node.next[0].next))
