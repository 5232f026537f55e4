"""Drivers of network chips, and tests, put a module with few methods in the place of socket."""

import io
import sys


class Connection(io.IOBase):
    def __init__(self, *kinds):
        self.incoming = io.BytesIO(b"pong\n")

    def connect(self, address):
        print("connecting to", address)
        raise OSError(115)

    def setblocking(self, flag):
        pass

    def ioctl(self, request, events):
        return events if request == 3 else -1

    def write(self, data):
        print("sent", bytes(data))
        return len(data)

    def readline(self):
        return self.incoming.readline()


class Driver:
    SOCK_STREAM = 1
    socket = Connection

    @staticmethod
    def getaddrinfo(host, port, *kinds):
        return [(2, 1, 0, "", (host, port))]


sys.modules["socket"] = Driver
import asyncio


async def main():
    reader, writer = await asyncio.open_connection("127.0.0.1", 7)
    writer.write(b"ping\n")
    await writer.drain()
    print(await reader.readline())


asyncio.run(main())
