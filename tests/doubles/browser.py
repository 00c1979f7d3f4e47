"""A command's server in a process of its own, and Chromium pointed at it."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import sync_playwright

OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


def eventually(look, wanted, seconds=150, pause=2):
    deadline = time.monotonic() + seconds
    while (seen := look()) != wanted and time.monotonic() < deadline:
        time.sleep(pause)
    assert seen == wanted


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def listening(sandbox, *command):
    address = f"http://127.0.0.1:{(port := free_port())}"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    server = sandbox.start(*command, "--port", str(port), start_new_session=True, **quiet)

    def is_up():
        try:
            return httpx.get(address, trust_env=False).status_code < 500
        except httpx.TransportError:
            return False

    try:
        eventually(is_up, True, pause=0.3)
        yield address
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


@contextmanager
def browser_page(address, width=1280, height=900):
    """`page.strays` lists what it tried to load from anywhere else."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        page = browser.new_page(base_url=address, viewport={"width": width, "height": height})
        page.set_default_timeout(120_000)
        page.strays = []
        page.route(
            lambda url: not url.startswith(address),
            lambda route: (page.strays.append(route.request.url), route.abort()),
        )
        yield page
