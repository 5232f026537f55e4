"""A service that runs untrusted scripts, many at a time, and gives them asynchronous tools.

A client sends a script. The reply is JSON: the script's `result` and output, or its error.

    python examples/python/service.py 8765 &
    echo "import shop; result = await shop.search('tea')" | nc -N 127.0.0.1 8765
"""

import asyncio
import io
import json
import sys

import libmpy

PRICES = {"black tea": 2.5, "green tea": 3.25, "coffee": 4.0}
MOST_TEXT = 64 << 10
SECONDS = 5


async def search(word: str) -> list[str]:
    await asyncio.sleep(0.01)  # In place of a database.
    return [name for name in PRICES if word in name]


async def price(name: str) -> float:
    await asyncio.sleep(0.01)
    return PRICES[name]


async def run(script: bytes) -> dict[str, object]:
    """Each script has a VM of its own, with limits on its memory, work and output."""
    output = io.StringIO()

    def write(text: str) -> None:
        if output.tell() + len(text) > MOST_TEXT:
            raise ValueError("too much output")
        output.write(text)

    with libmpy.VM(
        dialect="python",
        heap_limit=8 << 20,
        steps=20_000_000,
        grants=libmpy.Grant.CLOCK,
        output=write,
    ) as vm:
        vm.mount_memory("/tmp", quota=1 << 20)
        vm.define_module("shop", search=search, price=price)
        await vm.run_async(script, "script.py")
        return {"result": vm.globals.get("result"), "output": output.getvalue()}


async def read_script(reader: asyncio.StreamReader) -> bytes:
    try:
        await reader.readexactly(MOST_TEXT)
    except asyncio.IncompleteReadError as end:
        return end.partial
    while await reader.read(MOST_TEXT):
        pass
    raise ValueError("the script is too long")


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        async with asyncio.timeout(SECONDS):  # It also cancels the script's tools.
            reply = json.dumps(await run(await read_script(reader)))
    except TimeoutError:
        reply = json.dumps({"error": f"not done in {SECONDS} seconds"})
    except (libmpy.Error, OSError, TypeError, ValueError) as error:
        reply = json.dumps({"error": str(error)})
    writer.write(reply.encode() + b"\n")
    writer.close()


async def start(port: int) -> asyncio.Server:
    return await asyncio.start_server(serve, "127.0.0.1", port)


async def main() -> None:
    async with await start(int(sys.argv[1]) if sys.argv[1:] else 8765) as server:
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
