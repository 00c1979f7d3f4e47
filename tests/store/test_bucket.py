from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from veracity_assets.errors import VeracityError
from veracity_assets.store.bucket import Bucket


class Refusing(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(self.server.status)


@pytest.mark.parametrize("status", [403, 404])
def test_a_bucket_that_refuses_is_named_in_one_line_without_the_key(tmp_path, monkeypatch, status):
    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        server.status = status
        Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", "desk")
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
        with pytest.raises(VeracityError, match=r"^The warehouse at s3://ours/a: .+$") as refused:
            Bucket("s3://ours/a", tmp_path).sync()
        server.shutdown()
    assert str(status) in str(refused.value) and "hunter2" not in str(refused.value)
