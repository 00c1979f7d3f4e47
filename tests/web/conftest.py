import shutil

import pytest

from tests.doubles.newsroom import TOKENS, WITH_TOKENS, Newsroom
from tests.doubles.stand_in import StandIn


@pytest.fixture(scope="session")
def _newsroom_once(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        StandIn().install(patch.setattr)
        newsroom = Newsroom(tmp_path_factory.mktemp("newsroom")).save()
        newsroom.build()
    return newsroom.root


@pytest.fixture
def newsroom(tmp_path, models, _newsroom_once):
    shutil.copytree(_newsroom_once, tmp_path / "newsroom")
    return Newsroom(tmp_path / "newsroom")


@pytest.fixture
def client(newsroom):
    return newsroom.client()


@pytest.fixture
def with_tokens(newsroom, monkeypatch):
    for variable, token in TOKENS.items():
        monkeypatch.setenv(variable, token)
    newsroom.serve |= WITH_TOKENS
    return newsroom.save()
