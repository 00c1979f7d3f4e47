"""Fetching a page that a search engine pointed to. Its address is a stranger's text."""

import ipaddress
import socket
from collections.abc import Collection
from threading import Lock

import httpx
from protego import Protego

from veracity_assets.models.remote.failures import Failure, Transient, retry_after
from veracity_assets.models.remote.transfer import Received, new_client, transfer

ROBOT = "Veracity"
MOST_REDIRECTS = 5


class Fetcher:
    """Raises `Transient` where a later try may succeed, and `Failure` where none will."""

    def __init__(self, user_agent: str, private_hosts: Collection[str], timeout_s: float) -> None:
        self._user_agent, self._private_hosts, self._timeout_s = (
            user_agent,
            private_hosts,
            timeout_s,
        )
        self._robots: dict[httpx.URL, Protego] = {}
        self._sites: dict[str, Lock] = {}

    def fetch(self, address: str) -> Received:
        page = self._follow(address, ask_robots=True)
        if page.status >= 300:
            raise Failure(f"HTTP {page.status}.")
        return page

    def _follow(self, address: str, *, ask_robots: bool) -> Received:
        url = httpx.URL()
        for _ in range(MOST_REDIRECTS + 1):
            try:
                url = url.join(address)
            except (httpx.InvalidURL, ValueError):
                raise Failure("its address is not valid.") from None
            if url.scheme not in ("http", "https") or not url.host or url.userinfo:
                raise Failure("only plain http and https addresses are fetched.")
            if ask_robots:
                with self._sites.setdefault(url.host, Lock()):  # one request at a time to a site
                    self._obey_robots(url)
                    page = self._get(url)
            else:
                page = self._get(url)
            if page.status in (408, 429) or page.status >= 500:
                raise Transient(f"HTTP {page.status}.", page.status, retry_after(page.headers))
            if not (300 <= page.status < 400 and (address := page.headers.get("location", ""))):
                return page
        raise Failure("it redirects too often.")

    def _obey_robots(self, url: httpx.URL) -> None:
        place = url.join("/robots.txt")
        if place not in self._robots:
            file = self._follow(str(place), ask_robots=False)
            rules = file.content.decode("utf-8-sig", "replace") if file.status < 300 else ""
            self._robots[place] = Protego.parse(rules)
        if not self._robots[place].can_fetch(str(url), ROBOT):
            raise Failure("its robots.txt forbids it.")

    def _get(self, url: httpx.URL) -> Received:
        """Connects to the very address that was checked, so a second look-up cannot differ."""
        headers = {"Host": url.netloc.decode(), "User-Agent": self._user_agent}
        with new_client(use_proxy=False) as client:
            return transfer(
                client,
                "GET",
                url.copy_with(host=self._checked_address(url)),
                self._timeout_s,
                headers=headers,
                extensions={"sni_hostname": url.raw_host.decode()},
            )

    def _checked_address(self, url: httpx.URL) -> str:
        try:
            found = socket.getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
        except UnicodeError:
            raise Failure("its address is not valid.") from None
        except OSError:
            raise Transient("its host cannot be looked up.") from None
        addresses = [ipaddress.ip_address(entry[4][0]) for entry in found]
        is_named = url.host in self._private_hosts or url.netloc.decode() in self._private_hosts
        if not is_named and not all(
            address.is_global and not address.is_multicast for address in addresses
        ):
            raise Failure("it is a private address, which `private_hosts` does not name.")
        return str(min(addresses, key=lambda address: address.version))
