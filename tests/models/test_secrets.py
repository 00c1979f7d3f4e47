"""Keys stay out of files and messages, and requests go only where the user said."""

import socket

import polars as pl
import pytest

from tests.doubles.chat_server import ChatServer, call_of
from tests.doubles.server import Response
from tests.doubles.web_servers import Wikipedia

pytestmark = pytest.mark.slow

HEADER_KEY, URL_KEY, PASSWORD = "sk-in-a-header", "key-in-a-url", "password-in-a-url"


def test_no_file_or_message_holds_a_key_even_when_servers_repeat_it(chatting, server, monkeypatch):
    monkeypatch.setenv("MY_KEY", HEADER_KEY)
    chatting.mine |= {"api_key_env": "MY_KEY", "base_url": f"{server.url}/v1?key={URL_KEY}"}
    server.fault = lambda request: (
        call_of(request) == "baseline"
        and Response(
            {"error": f"{request.headers['authorization']} and {request.query['key']} are wrong"},
            400,
        )
    )
    with Wikipedia() as wiki:
        address = f"http://desk:{PASSWORD}@{wiki.host}/?key={URL_KEY}"
        chatting.settings["collections"]["wiki"] = wiki.settings(base_url=address)
        chatting.main["collections"].append("wiki")
        wiki.fail_first(Response({"error": f"{address} is wrong"}, 400))
        commands = [["plan"], ["run"], ["doctor"], ["plan", "--json"], ["explain", "main", "moss"]]
        outcomes = [chatting.save()(*command) for command in commands]

    shown = "".join(outcome.out + outcome.err for outcome in outcomes)
    assert "Bearer [key] and [key] are wrong" in shown
    stored = [
        pl.read_parquet(path).select(pl.exclude(pl.Binary)).write_json().encode()
        if path.suffix == ".parquet"
        else content
        for path, content in chatting.stored().items()
    ]
    assert any(b"[key]" in content for content in stored)
    for secret in (HEADER_KEY, URL_KEY, PASSWORD):
        assert secret not in shown
        assert not any(secret.encode() in content for content in stored)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"api_key_env": "UNSET_KEY"}, "UNSET_KEY, which is not set"),
        ({"api_key_env": HEADER_KEY}, "not be the key itself"),
        ({"api_key": HEADER_KEY}, "api_key_env"),
        ({"base_url": f"ftp://127.0.0.1/?key={HEADER_KEY}"}, "http://"),
    ],
)
def test_a_mistake_about_a_key_is_named_without_it(chatting, server, settings, message):
    chatting.mine |= settings
    outcome = chatting.save()("run")
    assert outcome.status == 2 and message in outcome.err and HEADER_KEY not in outcome.err
    assert not server.requests


def test_a_provider_has_no_default_address(chatting):
    del chatting.mine["base_url"]
    outcome = chatting.save()("run")
    assert outcome.status == 2 and "base_url" in outcome.err


def test_nothing_goes_to_a_host_that_the_user_did_not_name(chatting, server, monkeypatch):
    reached, connect = set(), socket.socket.connect

    def record(own, address):
        reached.add(f"{address[0]}:{address[1]}")
        connect(own, address)

    monkeypatch.setattr(socket.socket, "connect", record)
    with ChatServer() as elsewhere:
        chatting.settings["judges"]["unused"] = elsewhere.settings()
        moved = Response("", 307, {"location": f"{elsewhere.url}/v1/chat/completions"})
        server.fault = lambda request: call_of(request) == "direction" and moved
        outcome = chatting.save()("run")
    assert outcome.status == 3 and "Redirects are not followed" in outcome.err
    assert reached == {server.host}
