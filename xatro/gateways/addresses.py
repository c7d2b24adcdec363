"""The address by which other machines in the room can reach this one."""

from collections.abc import Iterable
from ipaddress import ip_address

_VIRTUAL = ("br-", "bridge", "docker", "tailscale", "tun", "utun", "vbox", "veth", "virbr", "vmnet")


def room_host(host: str, adapters: Iterable[tuple[str, str]] | None = None) -> str:
    """The host that a port listens on; or for every interface, the likeliest of their addresses.

    `adapters` are this machine's (name, IPv4 address) pairs.
    """
    if host not in ("0.0.0.0", "::"):
        return host
    return min(_adapters() if adapters is None else adapters, key=_unlikelihood)[1]


def _adapters() -> list[tuple[str, str]]:
    import ifaddr

    found = [(a.nice_name, str(ip.ip)) for a in ifaddr.get_adapters() for ip in a.ips if ip.is_IPv4]
    return [*found, ("lo", "127.0.0.1")]


def _unlikelihood(adapter: tuple[str, str]) -> tuple[bool, ...]:
    name, ip = adapter[0].lower(), ip_address(adapter[1])
    return ip.is_loopback, ip.is_link_local, name.startswith(_VIRTUAL), not ip.is_private
