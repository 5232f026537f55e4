# Clients talk to a server of the same loop, over loopback.
# dialect: python
# no gcstress
import asyncio
import socket


async def serve(reader, writer):
    async for line in reader:
        writer.write(b"x" * 3_000_000 + b"\n" if line == b"much\n" else line.upper())
        await writer.drain()
    writer.write(b"bye")
    writer.close()


async def talk(port, word):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    assert writer.get_extra_info("peername") == ("127.0.0.1", port)
    writer.write(word + b";rest\nmuch\n")
    writer.write_eof()
    heard = [await reader.readuntil(b";"), await reader.readline()]
    heard.append((await reader.readexactly(3_000_001)).count(b"x"))
    try:
        await reader.readexactly(4)
    except asyncio.IncompleteReadError as error:
        heard += error.partial, reader.at_eof()
    writer.close()
    await writer.wait_closed()
    return heard


async def main():
    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        print(await asyncio.gather(talk(port, b"one"), talk(port, b"two")))
    print(server.is_serving())
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        try:
            await asyncio.open_connection(*deaf.getsockname())
        except ConnectionRefusedError:
            print("refused")
    fed = asyncio.StreamReader(limit=8)
    fed.feed_data(b"short\n" + b"long" * 9)
    print(await fed.readline())
    try:
        await fed.readline()
    except ValueError:
        print("too long")


asyncio.run(main())
