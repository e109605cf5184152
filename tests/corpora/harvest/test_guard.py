"""The resolver and the transport are injected, so nothing here opens a connection."""

import socket
from ipaddress import IPv6Address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.base import limits
from corpora.harvest.fetcher import Fetcher
from corpora.harvest.guard import Guard, Refused, is_public, normal

PUBLIC = "93.184.216.34"
PRIVATE = """
    127.0.0.1 127.8.9.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 100.100.100.200
    192.0.0.192 168.63.129.16 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 fe80::1 fe80::1%eth0 fec0::1 fc00::1 fd00:ec2::254 ff02::1 ff0e::1 ::ffff:127.0.0.1 ::ffff:a00:1
    ::127.0.0.1 ::ffff:0:7f00:1 64:ff9b::7f00:1 64:ff9b:1::1 2002:7f00:1::
    2001:0:4136:e378:8000:63bf:80ff:fffe
""".split()  # noqa: SIM905


class Network:
    """Names lead to addresses, and every dialled address gives the next of `answers`."""

    def __init__(self, names, *answers):
        self.names, self.answers, self.dialled, self._ends = names, list(answers), [], []

    def resolve(self, host, port):
        found = self.names[host]
        return found if isinstance(found, list) else [next(found)]

    def dial(self, address, port, seconds):
        self.dialled.append((address, port))
        ours, theirs = socket.socketpair()
        theirs.sendall(f"HTTP/1.1 {self.answers.pop(0)}\r\nContent-Length: 0\r\n\r\n".encode())
        self._ends.append(theirs)
        return ours

    def get(self, url, intranet=(), internet=True):
        try:
            return Fetcher(Guard(intranet, internet, self.resolve, self.dial)).get(url)
        finally:
            for end in self._ends:
                end.close()


@pytest.fixture(autouse=True)
def _no_network(monkeypatch):
    monkeypatch.setattr(limits, "WEB_PAUSE", 0)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("A name was really looked up."))


@pytest.mark.parametrize("address", PRIVATE)
def test_no_private_address_is_dialled_even_beside_a_public_one(address):
    network = Network({"a.example": [PUBLIC, address]})
    with pytest.raises(Refused, match="no public address"):
        network.get("http://a.example/")
    assert network.dialled == []


@given(st.ip_addresses(v=4))
def test_an_ipv4_address_is_judged_alike_inside_an_ipv6_one(address):
    for prefix in ("::ffff:0:0", "64:ff9b::"):
        assert is_public(str(IPv6Address(prefix) + int(address))) == is_public(str(address))


def test_the_checked_address_is_dialled_and_no_proxy(monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, "http://proxy.example:3128")
    network = Network({"a.example": ["2606:2800::1"]}, "404 No", "200 OK")
    assert network.get("HTTP://A.example:80/x#y").url == "http://a.example/x"
    assert network.dialled == [("2606:2800::1", 80)] * 2


@pytest.mark.parametrize("target", ["inside.example", "2130706433", "0x7f.1", "[::1]"])
@pytest.mark.parametrize("before", [[], ["404 No"]], ids=["robots.txt", "page"])
def test_every_redirect_is_checked(target, before):
    names = {"a.example": [PUBLIC], target.strip("[]"): ["127.0.0.1"]}
    network = Network(names, *before, f"302 Found\r\nLocation: http://{target}/")
    with pytest.raises(Refused, match="no public address"):
        network.get("http://a.example/")
    assert set(network.dialled) == {(PUBLIC, 80)}


def test_a_name_that_turns_private_is_refused():
    network = Network({"a.example": iter([PUBLIC, "10.0.0.1"])}, "404 No")
    with pytest.raises(Refused, match="no public address"):
        network.get("http://a.example/")
    assert network.dialled == [(PUBLIC, 80)]


def test_only_the_named_host_and_port_are_intranet():
    names = {"wiki.lan": ["10.0.0.5"], "alias.example": ["10.0.0.5"], "cloud.lan": ["169.254.0.9"]}
    network, intranet = Network(names, "404 No", "200 OK"), ["wiki.lan:8080", "cloud.lan"]
    assert network.get("http://wiki.lan:8080/", intranet).status == 200
    for url in ("http://wiki.lan/", "http://alias.example:8080/", "http://cloud.lan/"):
        with pytest.raises(Refused):
            network.get(url, intranet)
    assert set(network.dialled) == {("10.0.0.5", 8080)}


def test_without_the_internet_no_name_is_even_looked_up():
    with pytest.raises(Refused, match="only from the intranet"):
        Network({}).get("https://a.example/", internet=False)


@pytest.mark.parametrize(
    "url",
    [
        "file:///etc/hosts",
        "ftp://a.example/",
        "javascript:x",
        "http://",
        "http://u:p@a.example/",
        "http://[x/",
    ],
)
def test_other_addresses_are_refused(url):
    with pytest.raises(Refused):
        normal(url)


@given(st.text(), st.sampled_from(["", "http://", "https://a.example/", "http://a.example/?"]))
def test_a_normal_address_is_plain_ascii_and_stays_as_it_is(text, start):
    try:
        url = normal(start + text)
    except Refused:
        return
    assert url.isascii() and url.isprintable() and " " not in url and normal(url) == url
