"""Finding a Hugging Face model's files on this machine, and fetching them once."""

import logging
import os
import re
from pathlib import Path

from veracity_assets.errors import VeracityError
from veracity_assets.hashing import digest, file_digest
from veracity_assets.progress import stderr

SMALL_FILES = ["*.json", "vocab.txt", "merges.txt", "*.model"]
WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]
OTHER_RUNTIMES = ["onnx/*", "openvino/*"]


def locate(name: str, root: Path, revision: str | None = None) -> tuple[Path, str] | None:
    """A model's folder and revision, without the network. None if it is yet to be downloaded."""
    folder = root / Path(name).expanduser()
    if folder.is_dir():
        if not _is_whole(folder):
            raise VeracityError(f"{folder}: not a model folder; it lacks config.json or weights.")
        files = sorted(path for pattern in SMALL_FILES + WEIGHTS for path in folder.glob(pattern))
        return folder, digest([file_digest(path) for path in files])[:40]
    if not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name):
        raise VeracityError(f"The model '{name}' is neither a folder nor a Hugging Face name.")

    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE) / f"models--{name.replace('/', '--')}"
    if not revision and (main := repository / "refs" / "main").exists():
        revision = main.read_text("utf-8").strip()
    # A model that was fetched by its locked revision leaves no `main`.
    snapshots = sorted(repository.glob(f"snapshots/{revision or '*'}"), key=os.path.getmtime)
    return next(
        ((snapshot, snapshot.name) for snapshot in reversed(snapshots) if _is_whole(snapshot)), None
    )


def download(name: str, revision: str | None = None) -> None:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    if not stderr.is_terminal:
        disable_progress_bars()
    stderr.print(f"Downloading {name}")
    try:
        # The weights come last, so that a folder which has them has everything.
        for patterns in [SMALL_FILES, *([pattern] for pattern in WEIGHTS)]:
            folder = snapshot_download(
                name, revision=revision, allow_patterns=patterns, ignore_patterns=OTHER_RUNTIMES
            )
            if patterns is not SMALL_FILES and _is_whole(Path(folder)):
                return
        cause = "it has no weights in safetensors or PyTorch's format"
    except Exception as error:  # the hub's client raises its own, its transport's and the system's
        cause = re.split(r"\n|\. | \(Request ID", str(error).strip())[0].rstrip(".")
    raise VeracityError(
        f"The model '{name}' cannot be downloaded: {cause}. Check its name and your connection "
        "to huggingface.co, or name a folder that holds it in veracity.toml."
    )


def _is_whole(folder: Path) -> bool:
    weights = [path for pattern in WEIGHTS for path in folder.glob(pattern)]
    parts = re.search(r"-of-(\d+)", weights[0].name) if weights else None
    return (folder / "config.json").exists() and len(weights) >= (int(parts[1]) if parts else 1)
