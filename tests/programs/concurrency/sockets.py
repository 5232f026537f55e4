# Sockets on loopback, and polling them.
# dialect: python
import select
import socket
import sys

from checks import show

listener = socket.create_server(("127.0.0.1", 0))
client = socket.create_connection(listener.getsockname(), 60)
served, peer = listener.accept()
print(peer == client.getsockname(), client.gettimeout(), served.gettimeout())

poller = select.poll()
poller.register(served, select.POLLIN)
print(poller.poll(1), select.select([served], [served], [served], 0) == ([], [served], []))
client.sendall(b"hello")
print(poller.poll() == [(served.fileno(), select.POLLIN)])
poller.unregister(served.fileno())
show(poller.unregister, served)
show(poller.modify, served, select.POLLIN)

buffer = bytearray(4)
print(served.recv(2, socket.MSG_PEEK), served.recv_into(buffer, 3), buffer, served.recv(9))
show(served.recv, -1)
show(served.recv_into, buffer, 5)
show(served.send, "text")
show(served.settimeout, -1)
for timeout in 0, 0.001:
    served.settimeout(timeout)
    try:
        served.recv(1)
    except OSError as error:
        print(type(error).__name__)
served.setblocking(True)
client.shutdown(socket.SHUT_WR)
print(served.recv(1))
client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(client.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY) != 0)
for each in client, served, listener:
    each.close()
show(client.recv, 1)

with socket.socket(type=socket.SOCK_DGRAM) as udp:
    for address in ("127.0.0.1", 70000), ("127.0.0.1",), 80:
        show(udp.bind, address)
    udp.bind(("127.0.0.1", 0))
    udp.sendto(b"datagram", udp.getsockname())
    print(udp.recvfrom(4) == (b"data", udp.getsockname()))

left, right = socket.socketpair()
writer = left.makefile("w", encoding="utf-8")
left.close()
writer.write("the file\noutlives its socket\n")
writer.close()
with right, right.makefile(encoding="utf-8") as reader:
    print(list(reader))

poller.register(sys.stdout, select.POLLOUT)
print(poller.poll())


def send_for_a_second(connection):
    """Over TCP, which Windows makes pairs with, only the answer shows that the peer has gone."""
    for _ in range(100):
        connection.send(b"nobody listens, and no signal comes")
        select.select([], [], [], 0.01)


left, right = socket.socketpair()
right.close()
show(send_for_a_second, left)
left.close()

print(socket.getaddrinfo("127.0.0.1", 80, type=socket.SOCK_STREAM)[0][2:])
try:
    socket.getaddrinfo("not a number", 80, flags=socket.AI_NUMERICHOST)
except socket.gaierror as error:
    print(error.errno == socket.EAI_NONAME)
print(socket.inet_ntop(socket.AF_INET6, socket.inet_pton(socket.AF_INET6, "0:0::1")))
show(socket.inet_aton, "1.2.3.4")
show(socket.inet_pton, socket.AF_INET, "1.2.3")
show(socket.inet_ntop, socket.AF_INET, b"123")
