"""Find the embedding model and load it: when first needed, off the event loop, and once."""

import asyncio
import logging
from concurrent.futures import Future
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Thread

from forumspider.extras import install_command
from forumspider.failures import BadArgument
from forumspider.topics.judging import Embed

logger = logging.getLogger(__name__)

_REQUIREMENTS = {
    "huggingface_hub": "huggingface-hub",
    "numpy": "numpy",
    "safetensors": "safetensors",
    "threadpoolctl": "threadpoolctl",
    "tokenizers": "tokenizers>=1",
}
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


class SentenceModel:
    """`name` is a folder, or a model's name on the Hugging Face Hub."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._installed: bool | None = None
        self._loading: Future[Embed] | None = None

    def is_installed(self) -> bool:
        if self._installed is None:
            missing = [wanted for module, wanted in _REQUIREMENTS.items() if not find_spec(module)]
            self._installed = not missing
            if missing:
                logger.warning(
                    "The topic is matched by its words alone; to match by meaning too, run `%s`.",
                    install_command(*missing),
                )
        return self._installed

    async def load(self) -> Embed:
        if self._loading is None:
            self._loading = Future()
            self._loading.set_running_or_notify_cancel()
            # A daemon, so that Ctrl-C need not wait for a download.
            Thread(target=self._load, args=(self._loading,), daemon=True).start()
        try:
            return await asyncio.wrap_future(self._loading)
        except Exception as error:
            self._loading = None
            cause = str(error).strip().partition("\n")[0].partition(". ")[0]
            raise BadArgument(
                f"The topic model {self.name} cannot be loaded ({cause}); try again, or give"
                " -s FORUM_TOPIC_MODEL= a folder that holds it, or nothing to match words alone."
            ) from error

    def _load(self, loading: Future[Embed]) -> None:
        try:
            from threadpoolctl import threadpool_limits

            from forumspider.topics.encoder import Encoder

            # The matrices are small: more threads only wait for each other, and slow the crawl.
            threadpool_limits(1, "blas")
            loading.set_result(Encoder(*self._paths()).encode)
        except Exception as error:
            loading.set_exception(error)

    def _paths(self) -> list[Path]:
        folder = Path(self.name).expanduser()
        if folder.is_dir():
            return [folder / name for name in _FILES]
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        # What is on disk is used as it is: stored judgements belong to those very weights.
        cached = [try_to_load_from_cache(self.name, name) for name in _FILES]
        if all(isinstance(path, str) for path in cached):
            return [Path(str(path)) for path in cached]
        logger.info("Downloading the topic model %s, this once.", self.name)
        return [Path(hf_hub_download(self.name, name)) for name in _FILES]


@cache
def model_named(name: str) -> SentenceModel | None:
    """One for the whole process. No name, no model."""
    return SentenceModel(name) if name else None
