"""Dagster's UI in a real browser."""

import fnmatch
import os
import shutil
import signal
import socket
import subprocess
import time

import httpx
import pytest
from playwright.sync_api import sync_playwright

from veracity_assets.graph.steps import JOBS

OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
COLOURS = """boxes => Object.fromEntries(boxes.map(
    box => [box.textContent, box.style.getPropertyValue('--minimal-border')]))"""

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")


def eventually(look, wanted, seconds=150):
    deadline = time.monotonic() + seconds
    while (seen := look()) != wanted and time.monotonic() < deadline:
        time.sleep(2)
    assert seen == wanted


@pytest.fixture
def address(built):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    ui = built.start("ui", "--port", str(port), start_new_session=True, **quiet)

    def is_up():
        try:
            return httpx.get(f"http://127.0.0.1:{port}/server_info", trust_env=False).is_success
        except httpx.TransportError:
            return False

    try:
        eventually(is_up, True)
        yield f"http://127.0.0.1:{port}"
    finally:
        os.killpg(ui.pid, signal.SIGKILL)
        ui.wait()


@pytest.fixture
def page(address):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        # Tall, because the lineage draws only the assets in view.
        page = browser.new_page(base_url=address, viewport={"width": 2400, "height": 9600})
        page.set_default_timeout(120_000)
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        yield page


def test_editing_a_prompt_marks_the_assets_after_it_and_no_others(built, page):
    def by_colour():
        page.get_by_label("refresh").click()  # the statuses, not the page or the definitions
        colours = page.locator("[class*=minimalAssetNodeBox]").evaluate_all(COLOURS)
        return [
            {whole(name) for name, own in colours.items() if c in own} for c in ("red", "green")
        ]

    def whole(name):
        [match] = fnmatch.filter(every, name.replace("…", "*"))
        return match

    every = {step.name for step in JOBS["verify"]}
    groups = ",".join({f"global@global:{step.group}" for step in JOBS["verify"]})
    page.goto(f"/asset-groups?expanded={groups}")
    eventually(by_colour, [set(), every])

    built.edit_shipped("prompts/direction_v2.md", '"{{leaf}}"', '"So: {{leaf}}"')
    stale = {row["asset"] for row in built.json("plan")["stale"]}
    assert {"direction_prompt", "first_direction", "judgments", "verdicts"} <= stale
    assert not {"corpus", "first_results", "first_directness", "scoring_dials"} & stale
    eventually(by_colour, [stale, every - stale])
