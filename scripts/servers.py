"""Postgres, Redis and S3-compatible storage on loopback, for trying a cluster and for the tests.

`make servers` installs them and runs this, which prints the variables to export.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import boto3
import psycopg2
import redis
from botocore.config import Config

PROGRAMS = Path(os.environ.get("VERACITY_SERVERS", Path(__file__).parents[1] / ".servers")) / "bin"
HOST, BUCKET = "127.0.0.1", "veracity"
STARTS_WITHIN_S = 120


@contextmanager
def running() -> Iterator[dict[str, str]]:
    """Their variables. Their data goes when they stop."""
    with TemporaryDirectory(prefix="veracity-servers-") as name, ExitStack() as stack:
        (folder := Path(name)).chmod(0o755)
        postgres, queue, s3, *inner = _free_ports(9)
        variables = {
            "VERACITY_POSTGRES_URL": f"postgresql://veracity@{HOST}:{postgres}/postgres",
            "VERACITY_REDIS_URL": f"redis://{HOST}:{queue}/0",
            "AWS_ENDPOINT_URL": f"http://{HOST}:{s3}",
            "AWS_ACCESS_KEY_ID": "veracity",
            "AWS_SECRET_ACCESS_KEY": secrets.token_hex(16),
            "AWS_DEFAULT_REGION": "us-east-1",
        }

        def start(*command: object, **options: object) -> None:
            log = stack.enter_context((folder / f"{Path(str(command[0])).name}.log").open("w"))
            own = {"stdout": log, "stderr": log, "cwd": folder, "env": os.environ | variables}
            process = subprocess.Popen(
                [*map(str, command)], start_new_session=True, **own, **options
            )
            stack.callback(process.wait)
            stack.callback(os.killpg, process.pid, signal.SIGKILL)

        # Postgres refuses to run as root.
        (data := folder / "postgres").mkdir()
        who = {"user": "nobody"} if os.geteuid() == 0 else {}
        if who:
            shutil.chown(data, "nobody")
        made = [
            PROGRAMS / "initdb",
            "-D",
            data,
            "-U",
            "veracity",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "-N",
        ]
        subprocess.run(made, check=True, capture_output=True, cwd=folder, **who)
        start(PROGRAMS / "postgres", "-D", data, "-h", HOST, "-p", postgres, "-k", "", "-F", **who)
        start(PROGRAMS / "redis-server", "--bind", HOST, "--port", queue, "--save", "")
        parts = [f"{x}.port{y}" for x in ("master", "volume", "filer") for y in ("", ".grpc")]
        start(
            *(PROGRAMS / "weed", "server", f"-dir={folder}", f"-ip={HOST}", f"-ip.bind={HOST}"),
            *("-s3", f"-s3.port={s3}", f"-s3.port.grpc={_free_ports(1)[0]}", "-volume.max=0"),
            *(
                "-master.volumeSizeLimitMB=64",
                "-master.telemetry=false",
                "-master.peers=none",
                "-s3.port.iceberg=0",
            ),
            *(f"-{part}={port}" for part, port in zip(parts, inner, strict=True)),
        )
        _wait_for(lambda: psycopg2.connect(variables["VERACITY_POSTGRES_URL"]).close())
        _wait_for(redis.from_url(variables["VERACITY_REDIS_URL"]).ping)
        keys = {name.lower(): value for name, value in variables.items() if "_KEY" in name}
        once = Config(retries={"max_attempts": 0}, region_name=variables["AWS_DEFAULT_REGION"])
        client = boto3.client("s3", endpoint_url=variables["AWS_ENDPOINT_URL"], config=once, **keys)
        _wait_for(lambda: client.create_bucket(Bucket=BUCKET))
        _wait_for(lambda: client.put_object(Bucket=BUCKET, Key="ready", Body=b"ready"))
        yield variables


def _free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        taken = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in taken]


def _wait_for(ask: Callable[[], object]) -> None:
    deadline = time.monotonic() + STARTS_WITHIN_S
    while True:
        try:
            ask()
            return
        except Exception:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.3)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with running() as own, suppress(KeyboardInterrupt):
        print(*(f"export {name}={value}" for name, value in own.items()), sep="\n")
        print(f"# The bucket is s3://{BUCKET}. Ctrl-C stops the servers, and deletes their data.")
        sys.stdout.flush()
        signal.pause()
