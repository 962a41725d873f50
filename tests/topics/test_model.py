import asyncio
import sys
import threading

import pytest

from forumspider.failures import CrawlError, Outcome
from forumspider.topics.encoder import Encoder
from forumspider.topics.model import SentenceModel
from tests.topics.forums import MODEL


@pytest.fixture(scope="module")
def encode():
    return asyncio.run(MODEL.load())


def test_translations_lie_close_and_other_subjects_far(encode):
    bread, brot, chinese, tax = encode(
        ["I bake bread.", "Ich backe Brot.", "我烤面包。", "The tax return is due."]
    )
    assert min(bread @ brot, bread @ chinese) > 0.85
    assert bread @ tax < 0.2


def test_a_vector_does_not_depend_on_its_company(encode):
    texts = ["", "one two", "six ten", "long " * 1000]
    for text, vector in zip(texts, encode(texts), strict=True):
        assert encode([text])[0] @ vector == pytest.approx(1, abs=1e-4)


def test_it_is_loaded_once_and_off_the_event_loop(monkeypatch):
    threads, real = [], Encoder.__init__

    def noting(*arguments):
        threads.append(threading.current_thread())
        real(*arguments)

    async def twice(model):
        return await asyncio.gather(model.load(), model.load())

    monkeypatch.setattr(Encoder, "__init__", noting)
    first, second = asyncio.run(twice(SentenceModel(MODEL.name)))
    assert first is second
    assert len(threads) == 1
    assert threads[0] is not threading.current_thread()


def test_a_folder_without_the_model_is_named_with_the_cure(tmp_path):
    with pytest.raises(CrawlError, match=r"config\.json.*FORUM_TOPIC_MODEL") as raised:
        asyncio.run(SentenceModel(str(tmp_path)).load())
    assert raised.value.outcome is Outcome.BAD_ARGUMENT


def test_a_missing_extra_gets_its_install_command_once(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    model = SentenceModel(MODEL.name)
    assert not model.is_installed()
    assert not model.is_installed()
    (message,) = caplog.messages
    assert sys.executable in message
    assert "install" in message
    assert "'tokenizers>=1'" in message
