"""Taking URLs apart and putting them together, after RFC 3986."""

from collections import namedtuple
from functools import wraps

from ._quoting import (
    parse_qs,
    parse_qsl,
    quote,
    quote_from_bytes,
    quote_plus,
    unquote,
    unquote_plus,
    unquote_to_bytes,
    urlencode,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

__all__ = [
    "DefragResult",
    "DefragResultBytes",
    "ParseResult",
    "ParseResultBytes",
    "SplitResult",
    "SplitResultBytes",
    "parse_qs",
    "parse_qsl",
    "quote",
    "quote_from_bytes",
    "quote_plus",
    "unquote",
    "unquote_plus",
    "unquote_to_bytes",
    "urldefrag",
    "urlencode",
    "urljoin",
    "urlparse",
    "urlsplit",
    "urlunparse",
    "urlunsplit",
]

_WEB = [
    "",
    "ftp",
    "http",
    "https",
    "imap",
    "mms",
    "prospero",
    "rtsp",
    "rtsps",
    "rtspu",
    "sftp",
    "shttp",
]
# Programs add their own schemes to these.
uses_params = [*_WEB, "hdl", "sip", "sips", "tel"]
uses_relative = [*_WEB, "file", "gopher", "nntp", "svn", "svn+ssh", "wais", "ws", "wss"]
uses_netloc = [*uses_relative, "git", "git+ssh", "itms-services", "nfs", "rsync", "snews", "telnet"]

_SCHEME = frozenset("abcdefghijklmnopqrstuvwxyz0123456789+-.")
_BLANKS = "".join(map(chr, range(0x21)))


class _Authority:
    """The parts of a netloc, which is `username:password@hostname:port`."""

    __slots__ = ()
    netloc: str

    @property
    def username(self) -> str | None:
        return self.netloc.rpartition("@")[0].partition(":")[0] if "@" in self.netloc else None

    @property
    def password(self) -> str | None:
        _, colon, password = self.netloc.rpartition("@")[0].partition(":")
        return password if colon else None

    @property
    def hostname(self) -> str | None:
        name, percent, zone = _host_and_port(self.netloc)[0].partition("%")
        return name.lower() + percent + zone or None

    @property
    def port(self) -> int | None:
        if not (text := _host_and_port(self.netloc)[1]):
            return None
        if not (text.isascii() and text.isdigit()):
            raise ValueError(f"Port could not be cast to integer value as {text!r}")
        if int(text) > 0xFFFF:
            raise ValueError("Port out of range 0-65535")
        return int(text)


def _host_and_port(netloc: str) -> tuple[str, str]:
    address = netloc.rpartition("@")[2]
    if not address.startswith("["):
        return address.partition(":")[::2]
    host, _, rest = address[1:].partition("]")
    return host, rest[1:]


def _check_brackets(netloc: str) -> None:
    """They may only enclose the whole host, which is then an address of IPv6 or a later kind."""
    if "[" not in netloc and "]" not in netloc:
        return
    host, port = _host_and_port(netloc)
    address = host.partition("%")[0].lower()
    is_ipv6 = address.count(":") > 1 and not address.strip("0123456789abcdef:.")
    is_later = address.startswith("v") and "." in address[2:-1]
    is_enclosed = netloc.rpartition("@")[2] in (f"[{host}]", f"[{host}]:{port}")
    if not (is_enclosed and (is_ipv6 or is_later)):
        raise ValueError("Invalid IPv6 URL")


class _Text:
    __slots__ = ()

    def encode(self: Any, encoding: str = "ascii", errors: str = "strict") -> Any:
        return _BYTES_OF[type(self)](*[part.encode(encoding, errors) for part in self])


class _Bytes:
    """A result for a URL in bytes. It asks its twin of text, and encodes the answer."""

    __slots__ = ()

    def decode(self: Any, encoding: str = "ascii", errors: str = "strict") -> Any:
        twin = next(text for text, binary in _BYTES_OF.items() if isinstance(self, binary))
        return twin(*[part.decode(encoding, errors) for part in self])

    def geturl(self) -> Any:
        return self.decode().geturl().encode()

    def __getattr__(self, name: str) -> Any:
        if name not in ("username", "password", "hostname", "port"):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        value = getattr(self.decode(), name)
        return value.encode() if isinstance(value, str) else value


_Split = namedtuple("_Split", "scheme netloc path query fragment")
_Parse = namedtuple("_Parse", "scheme netloc path params query fragment")
_Defrag = namedtuple("_Defrag", "url fragment")


class SplitResult(_Split, _Authority, _Text):
    __slots__ = ()

    def geturl(self) -> Any:
        return urlunsplit(self)


class ParseResult(_Parse, _Authority, _Text):
    __slots__ = ()

    def geturl(self) -> Any:
        return urlunparse(self)


class DefragResult(_Defrag, _Text):
    __slots__ = ()

    def geturl(self) -> str:
        return _suffixed(self.url, "#", self.fragment)


class SplitResultBytes(_Split, _Bytes):
    __slots__ = ()


class ParseResultBytes(_Parse, _Bytes):
    __slots__ = ()


class DefragResultBytes(_Defrag, _Bytes):
    __slots__ = ()


_BYTES_OF: dict[Any, Any] = {
    SplitResult: SplitResultBytes,
    ParseResult: ParseResultBytes,
    DefragResult: DefragResultBytes,
}


def _are_bytes(values: Iterable[Any]) -> bool:
    kinds = {isinstance(value, str) for value in values if value and not isinstance(value, bool)}
    if len(kinds) > 1:
        raise TypeError("Cannot mix str and non-str arguments")
    return not (kinds.pop() if kinds else isinstance(next(iter(values)), str))


def _as_text(value: Any) -> Any:
    return value if isinstance(value, bool) else value.decode("ascii") if value else ""


def _also_for_bytes(function: Any) -> Any:
    """Lets a function of text take bytes, which must be ASCII, and then give bytes."""

    @wraps(function)
    def either(*args: Any, **kwargs: Any) -> Any:
        if not _are_bytes([*args, *kwargs.values()]):
            return function(*args, **kwargs)
        options = {name: _as_text(value) for name, value in kwargs.items()}
        return function(*map(_as_text, args), **options).encode("ascii")

    return either


def _suffixed(text: str, mark: str, suffix: str | None) -> str:
    return text + mark + suffix if suffix else text


@_also_for_bytes
def urlsplit(url: str, scheme: str = "", allow_fragments: bool = True) -> SplitResult:
    # As browsers do, so that both see the same host.
    rest = "".join([c for c in url.lstrip(_BLANKS) if c not in "\t\r\n"])
    scheme = scheme.strip(_BLANKS)
    name, colon, after = rest.partition(":")
    if colon and name[:1].isalpha() and name.isascii() and _SCHEME.issuperset(name.lower()):
        scheme, rest = name.lower(), after
    netloc = ""
    if rest.startswith("//"):
        netloc = rest[2:].partition("/")[0].partition("?")[0].partition("#")[0]
        rest = rest[2 + len(netloc) :]
        _check_brackets(netloc)
    rest, fragment = rest.partition("#")[::2] if allow_fragments else (rest, "")
    return SplitResult(scheme, netloc, *rest.partition("?")[::2], fragment)


@_also_for_bytes
def urlparse(url: str, scheme: str = "", allow_fragments: bool = True) -> ParseResult:
    scheme, netloc, path, query, fragment = urlsplit(url, scheme, allow_fragments)
    folder, slash, last = path.rpartition("/")
    last, params = last.partition(";")[::2] if scheme in uses_params else (last, "")
    return ParseResult(scheme, netloc, folder + slash + last, params, query, fragment)


@_also_for_bytes
def _assembled(*parts: str | None) -> str:
    scheme, netloc, path, params, query, fragment = (part or "" for part in parts)
    path = _suffixed(path, ";", params)
    is_rooted = path[:1] in ("", "/")
    if netloc or path.startswith("//") or (scheme and scheme in uses_netloc and is_rooted):
        path = f"//{netloc}{'' if is_rooted else '/'}{path}"
    return _suffixed(_suffixed(f"{scheme}:{path}" if scheme else path, "?", query), "#", fragment)


def urlunsplit(components: Iterable[Any]) -> Any:
    scheme, netloc, path, query, fragment = components
    return _assembled(scheme, netloc, path, None, query, fragment)


def urlunparse(components: Iterable[Any]) -> Any:
    return _assembled(*components)


@_also_for_bytes
def urldefrag(url: str) -> DefragResult:
    return DefragResult(*url.partition("#")[::2])


def _without_dots(path: str) -> str:
    kept: list[str] = []
    for segment in path.removeprefix("/").split("/"):
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if path.rpartition("/")[2] in (".", ".."):
        kept.append("")
    return "/" * path.startswith("/") + "/".join(kept)


def _merged(base: str, relative: str) -> str:
    if relative.startswith("/"):
        return relative
    *folders, last = (base[: base.rfind("/") + 1] + relative).split("/")
    return "/" * base.startswith("/") + "/".join([*filter(None, folders), last])


@_also_for_bytes
def urljoin(base: str, url: str | None, allow_fragments: bool = True) -> Any:
    if not (base and url):
        return base or url or ""
    start = urlsplit(base, "", allow_fragments)
    target = urlsplit(url, start.scheme, allow_fragments)
    if target.scheme != start.scheme or target.scheme not in uses_relative:
        return url
    if target.netloc:
        return target.geturl()
    if not target.path:
        return start._replace(query=target.query or start.query, fragment=target.fragment).geturl()
    path = _without_dots(_merged(start.path, target.path))
    return target._replace(netloc=start.netloc, path=path or "/").geturl()
