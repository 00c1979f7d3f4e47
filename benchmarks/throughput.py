"""Judging against a loopback server that answers in 200 ms: calls a second, and memory."""

import argparse
import asyncio
import json
import multiprocessing
import re
import socket
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from veracity_assets.jobs.verify.gathering.directness import ask_directness
from veracity_assets.models import registry
from veracity_assets.models.budget import Budget
from veracity_assets.models.calls import Calls
from veracity_assets.models.chat.model import ChatJudgeSettings
from veracity_assets.models.judge import Panel
from veracity_assets.project.project import Project
from veracity_assets.project.settings import Settings
from veracity_assets.store.call_cache import CallCache

LATENCY_S, CONCURRENCY = 0.2, 64


def serve(listener: socket.socket) -> None:
    async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while not reader.at_eof():
            try:
                head = await reader.readuntil(b"\r\n\r\n")
            except asyncio.IncompleteReadError:
                break
            await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
            await asyncio.sleep(LATENCY_S)
            choice = {"message": {"content": '{"directness": 0.5}'}, "finish_reason": "stop"}
            body = json.dumps({"choices": [choice]}).encode()
            writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body))

    async def forever() -> None:
        await (await asyncio.start_server(converse, sock=listener)).serve_forever()

    asyncio.run(forever())


def resident_mb() -> float:
    return int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def measure(count: int, port: int, scratch: Path) -> None:
    numbers = pl.int_range(count, eager=True).cast(pl.String)
    results = pl.DataFrame({"claim_id": numbers}).with_columns(
        leaf_id=pl.lit("a"),
        item_id="claim_id",
        title=pl.lit("A title"),
        heading=None,
        table_header=None,
        excerpt=pl.lit("An excerpt of ordinary length. " * 40) + pl.col("claim_id"),
    )
    leaves = results.select("claim_id", "leaf_id", leaf=pl.lit("Otters eat urchins."))
    documents = results.select("item_id", text="excerpt", line_boxes=None)
    settings = ChatJudgeSettings(
        provider="openai", base_url=f"http://127.0.0.1:{port}", model="any", concurrency=CONCURRENCY
    )
    project = Project(scratch, Settings(judges={"any": settings}))
    panel, prompt = Panel({"any": registry.judge(project, "any")}), project.prompt("directness")
    cache = CallCache(scratch / "calls.sqlite")
    calls = Calls(cache, Budget(cache), "benchmark", "directness")

    memory, done = {}, threading.Event()

    def watch() -> None:
        while not done.wait(0.5):
            memory[10 * calls.tally.model_calls // count] = resident_mb()

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    answers = ask_directness(leaves, results, documents, panel, prompt, calls)
    rate = count / (time.perf_counter() - start)
    done.set()
    assert answers["stated_directness"].count() == cache.ledger().height == count
    print(f"{rate:.0f} calls a second, {rate * LATENCY_S / CONCURRENCY:.0%} of those possible")
    print("MB after each tenth of the calls:", *(f"{memory[n]:.0f}" for n in range(10)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=50_000)
    with socket.create_server(("127.0.0.1", 0), backlog=256) as own, TemporaryDirectory() as folder:
        multiprocessing.Process(target=serve, args=[own], daemon=True).start()
        measure(parser.parse_args().calls, own.getsockname()[1], Path(folder))
