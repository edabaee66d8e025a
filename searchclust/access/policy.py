"""The operator's choice of who may reach the site, read from the environment and checked."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Self

from clustering.errors import InputError

MODES = ("local", "login", "public")
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")

_HOST = r"(?:[a-z0-9-]+(?:\.[a-z0-9-]+)*|\[[0-9a-f:.]+\])"
_SWITCHES = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
HOW_TO_SHARE = (
    "set SEARCHCLUST_ALLOWED_HOSTS to the site's names, and SEARCHCLUST_ACCESS to login or public"
)


@dataclass(frozen=True)
class Policy:
    """`proxies` counts the reverse proxies in front; `https` says that the first one ends TLS."""

    mode: str = "local"
    hosts: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()
    proxies: int = 0
    https: bool = False

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        def read(name: str, pattern: str, expected: str) -> tuple[str, ...]:
            name = f"SEARCHCLUST_{name}"
            text = environment.get(name, "").strip().lower()
            if text and not re.fullmatch(pattern, text):
                raise InputError(f"{name} must be {expected}, not {text!r}", name)
            return tuple(item.rstrip("/") for item in re.split(r"[\s,]+", text) if item)

        mode = read("ACCESS", "|".join(MODES), "local, login or public")
        hosts = read(
            "ALLOWED_HOSTS",
            _list_of(rf"\.?{_HOST}"),
            "host names without scheme, port or *, such as search.example.org",
        )
        origins = read(
            "ALLOWED_ORIGINS",
            _list_of(rf"https?://{_HOST}(?::\d+)?/?"),
            "origins without path or *, such as https://app.example.org",
        )
        proxies = read("PROXIES", "[0-9]", "the number of reverse proxies in front, such as 1")
        https = read("HTTPS", "|".join(_SWITCHES), "true or false")

        proxy_count = int(proxies[0]) if proxies else 0
        uses_https = _SWITCHES[https[0]] if https else proxy_count > 0
        policy = cls(mode[0] if mode else "local", hosts, origins, proxy_count, uses_https)
        policy._check(chose_scheme=bool(https))
        return policy

    def check_bind(self, host: str) -> None:
        """Refuse to listen on an address that other machines reach, unless that was chosen."""
        if self.mode == "local" and not is_loopback(host):
            raise InputError(f"to serve on {host}, beyond this machine, {HOW_TO_SHARE}", "host")

    def _check(self, chose_scheme: bool) -> None:
        if self.mode == "local":
            if self.proxies or self.https or not all(map(is_loopback, self.hosts)):
                raise InputError(f"to serve other machines or through a proxy, {HOW_TO_SHARE}")
        elif not self.hosts:
            raise InputError(
                f"SEARCHCLUST_ACCESS={self.mode} needs SEARCHCLUST_ALLOWED_HOSTS, "
                "the names that people reach the site by"
            )
        elif self.https and not self.proxies:
            raise InputError(
                "SEARCHCLUST_HTTPS needs a reverse proxy that ends TLS, and SEARCHCLUST_PROXIES=1"
            )
        elif self.mode == "login" and not self.https and not chose_scheme:
            raise InputError(
                "passwords would travel unencrypted: put an HTTPS proxy in front and set "
                "SEARCHCLUST_PROXIES=1, or set SEARCHCLUST_HTTPS=false on a network that you trust"
            )


def is_loopback(host: str) -> bool:
    """Whether a name or an address can only mean this machine."""
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return host.lower() == "localhost" or host.lower().endswith(".localhost")
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _list_of(item: str) -> str:
    return rf"{item}(?:[\s,]+{item})*,?"
