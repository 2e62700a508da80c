"""Addresses: where phones can find this machine, and who is calling."""

import ipaddress
import os

import ifaddr
from django.conf import settings

# `mib serve` puts the address it listens on in this variable, for its worker processes.
LISTENING_ON = "_MIB_LISTENING_ON"
VIRTUAL_ADAPTERS = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vbox",
    "virtualbox",
    "vmnet",
    "vmware",
    "hyper-v",
    "tun",
)


def _parse(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text.strip().strip("[]"))
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_everywhere(host: str) -> bool:
    address = _parse(host)
    return address is not None and address.is_unspecified


def is_this_machine(host: str) -> bool:
    """Whether the name leads every device to itself."""
    address = _parse(host)
    return host == "localhost" or (address is not None and (address.is_loopback or address.is_unspecified))


def http_url(host: str, port: int | str) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def reachable_addresses() -> list[str]:
    """Where other devices can reach this server, the likeliest first. Empty if they cannot."""
    listening_on = os.environ.get(LISTENING_ON, "127.0.0.1")
    if not is_everywhere(listening_on):
        return [] if is_this_machine(listening_on) else [listening_on]
    ranked = []
    for adapter in ifaddr.get_adapters():
        virtual = any(word in adapter.nice_name.lower() for word in VIRTUAL_ADAPTERS)
        for text in (each.ip for each in adapter.ips if isinstance(each.ip, str)):
            address = ipaddress.IPv4Address(text)
            if not (address.is_loopback or address.is_link_local):
                ranked.append((virtual, not address.is_private, not text.startswith("192.168."), text))
    return [text for *_rank, text in sorted(ranked)]


def caller(peer: str, forwarded_for: str) -> str:
    """Whom a limit counts against. Only a nearby proxy is believed, and only for the entry that it added."""
    address = _parse(peer)
    if address and not address.is_global and settings.MIB_URL:
        address = _parse(forwarded_for.rpartition(",")[2]) or address
    if isinstance(address, ipaddress.IPv6Address):
        # One subscriber holds a whole /64.
        return str(ipaddress.ip_network((int(address), 64), strict=False))
    return str(address or peer)
