"""The parts of socket that are made of the others."""

import socket
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "create_connection",
    "create_server",
    "gethostbyname",
    "htonl",
    "htons",
    "inet_aton",
    "inet_ntoa",
    "ntohl",
    "ntohs",
    "sockaddr",
]


def create_connection(address: Any, timeout: Any = None, source_address: Any = None) -> Any:
    choices = socket.getaddrinfo(address[0], address[1], 0, socket.SOCK_STREAM)
    for choice in choices:
        connection = socket.socket(*choice[:3])
        try:
            connection.settimeout(timeout)
            if source_address:
                connection.bind(source_address)
            connection.connect(choice[-1])
            break
        except OSError:
            connection.close()
            if choice is choices[-1]:
                raise
    return connection


def create_server(
    address: Any,
    *,
    family: int = socket.AF_INET,
    backlog: int | None = None,
    reuse_port: bool = False,
    dualstack_ipv6: bool = False,
) -> Any:
    listener = socket.socket(family)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if reuse_port:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        if family == socket.AF_INET6:
            listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, not dualstack_ipv6)
        listener.bind(address)
        listener.listen(*(() if backlog is None else (backlog,)))
    except BaseException:
        listener.close()
        raise
    return listener


def gethostbyname(hostname: str) -> Any:
    return socket.getaddrinfo(hostname, None, socket.AF_INET)[0][-1][0]


def inet_aton(ip_string: str) -> bytes:
    return socket.inet_pton(socket.AF_INET, ip_string)


def inet_ntoa(packed_ip: bytes) -> str:
    return socket.inet_ntop(socket.AF_INET, packed_ip)


def htons(x: int) -> int:
    return int.from_bytes(x.to_bytes(2, "big"), sys.byteorder)


def htonl(x: int) -> int:
    return int.from_bytes(x.to_bytes(4, "big"), sys.byteorder)


ntohs = htons
ntohl = htonl


def sockaddr(address: Any) -> tuple[Any, ...]:
    """The family, the packed host and the other fields, as MicroPython's unix port gives them."""
    family = socket.AF_INET if len(address) == 2 else socket.AF_INET6
    return (family, socket.inet_pton(family, address[0]), *address[1:])
