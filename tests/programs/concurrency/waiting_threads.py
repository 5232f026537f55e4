# A thread that waits for a socket lets the main thread run, and to_thread() lets the loop run.
# dialect: python
# no gcstress
import asyncio
import contextvars
import select
import socket
import threading

listener = socket.create_server(("127.0.0.1", 0))


def serve():
    connection, _ = listener.accept()
    with connection, listener:
        connection.sendall(connection.recv(9).upper())
        select.select(iter([connection]), [], [])
        connection.sendall(connection.recv(9).upper())
        poller = select.poll()
        poller.register(connection, select.POLLIN)
        poller.poll()


server = threading.Thread(target=serve)
server.start()
with socket.create_connection(listener.getsockname()) as client:
    for word in b"one", b"two":
        client.sendall(word)
        print(client.recv(9))
    client.settimeout(0.002)
    try:
        client.recv(1)
    except TimeoutError:
        print("timed out", select.select([client], [], [], 0.002))
server.join()

variable = contextvars.ContextVar("variable")
gate = threading.Event()


def work():
    gate.wait()
    return variable.get(), asyncio.run(asyncio.sleep(0, "its own loop"))


async def main():
    variable.set("inherited")
    asyncio.get_running_loop().call_later(0.002, gate.set)
    print(await asyncio.gather(asyncio.to_thread(work), asyncio.to_thread(int, "x"), return_exceptions=True))


asyncio.run(main())
