"""Downloads files from the Hugging Face hub, with no token and no telemetry."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import constants, hf_hub_download
from huggingface_hub.utils.tqdm import tqdm


def download(
    repository: str, revision: str | None, name: str, folder: Path, report: Callable[[int], None] = lambda _: None
) -> None:
    """Puts the file into the folder once all of it has arrived. `report` is told the number of bytes so far."""

    class Counter(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: int = 1) -> None:
            self.n += n
            report(self.n)

        def update_transfer(self, _: int) -> None:
            """With this method and the next, the hub's client keeps no second bar for compressed bytes."""

        def set_transfer_postfix_str(self, *_: object, **__: object) -> None:
            pass

    constants.HF_HUB_DISABLE_TELEMETRY = True  # its variable is read only at import
    try:
        # Unless it is forced, the client tries for half a minute on a machine that is offline.
        hf_hub_download(
            repository, name, revision=revision, local_dir=folder, token=False, force_download=True, tqdm_class=Counter
        )
    except ValueError as error:  # "Force download failed", around the real cause
        raise error.__cause__ or error from None
