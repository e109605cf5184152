"""Where Collex may connect: to public addresses, and to the intranet hosts that an administrator names.

A name is resolved once, and the socket goes to the very address that was checked. No proxy is ever used.
"""

import socket
from collections.abc import Callable, Collection
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from urllib3.util import parse_url

from corpora.base.errors import UserError

PORTS = {"http": 80, "https": 443}
_UNICAST = ip_network("2000::/3")
_TRANSLATED = ip_network("64:ff9b::/96")  # On a network with only IPv6, these stand for IPv4 addresses.
_NEVER_PUBLIC = [ip_network(each) for each in ("192.0.0.0/24", "168.63.129.16/32", "2002::/16", "2001::/23")]
_ADDRESSES_TRIED = 3


class Refused(UserError):
    """There is nothing to be had at this address. The message says why, to follow the address."""


def normal(address: str) -> str:
    """An http or https address in ASCII, without its fragment."""
    try:
        url = parse_url(address.strip())
        urlsplit(url.url).port  # noqa: B018 (It raises for what only urllib3 would take.)
    except ValueError:
        raise Refused("This is no web address.") from None
    if url.scheme not in PORTS or not url.host:
        raise Refused("Only addresses that begin with http:// or https:// are fetched.")
    if url.auth is not None:
        raise Refused("An address must not hold a user name or a password.")
    port = None if url.port == PORTS[url.scheme] else url.port
    return url._replace(port=port, path=url.path or "/", fragment=None).url


def origin_of(url: str) -> str:
    """The scheme, host and port of a normal address."""
    return "/".join(url.split("/", 3)[:3])


def _resolve(host: str, port: int) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]


def _dial(address: str, port: int, seconds: float) -> socket.socket:
    return socket.create_connection((address, port), seconds)


def _plain(address: str) -> IPv4Address | IPv6Address:
    found = ip_address(address)
    if isinstance(found, IPv6Address) and (found.ipv4_mapped or found in _TRANSLATED):
        return IPv4Address(found.packed[12:])
    return found


def is_public(address: str) -> bool:
    found = _plain(address)
    if found.is_multicast or any(found in network for network in _NEVER_PUBLIC):
        return False
    return found.is_global and (found.version == 4 or found in _UNICAST)


@dataclass(frozen=True)
class Guard:
    intranet: Collection[str] = ()  # each a host, or a host and its port
    internet: bool = True
    resolve: Callable[[str, int], list[str]] = _resolve
    dial: Callable[[str, int, float], socket.socket] = _dial

    def connect(self, host: str, port: int, seconds: float) -> socket.socket:
        """Raises Refused for a host that is out of bounds, and OSError for one that does not answer."""
        name = f"[{host}]" if ":" in host else host
        is_named = name in self.intranet or f"{name}:{port}" in self.intranet
        if not (is_named or self.internet):
            raise Refused("This Collex fetches only from the intranet hosts that its administrator names.")
        addresses = self.resolve(host, port)
        if is_named and any(_plain(address).is_link_local for address in addresses):
            raise Refused("Link-local addresses are never fetched.")  # Clouds keep their credentials there.
        if not is_named and not all(map(is_public, addresses)):
            raise Refused("This is no public address. An administrator can allow it as an intranet host.")
        *firsts, last = addresses[:_ADDRESSES_TRIED]
        for address in firsts:
            try:
                return self.dial(address, port, seconds / _ADDRESSES_TRIED)
            except OSError:
                continue
        return self.dial(last, port, seconds)
