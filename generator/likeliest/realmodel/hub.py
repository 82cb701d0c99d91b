"""Finding a model by name or folder. This needs no PyTorch, so a wrong name is refused at once."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from likeliest.errors import InputError


@dataclass(frozen=True)
class Location:
    name: str  # as given: a name on the Hugging Face Hub, or a folder
    revision: str | None  # the Hub's commit; a folder has none

    @property
    def credit(self) -> str:
        """The name to write in a file that may be shared: a folder's path is nobody else's business."""
        return self.name if self.revision else Path(self.name).resolve().name


def quieten() -> None:
    """Call it before the libraries are imported, since they read these then."""
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # threads that spin are very slow on a busy machine
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")


def locate(name: str) -> Location:
    folder = Path(name).expanduser()
    if name and folder.is_dir():
        if not (folder / "config.json").is_file():
            raise InputError(f"the folder {name} holds no model: it has no config.json.")
        return Location(str(folder), None)

    from huggingface_hub import errors, hf_hub_download

    try:
        config = Path(hf_hub_download(name, "config.json"))
    except errors.HFValidationError:
        raise InputError(
            f"{name!r} is neither a folder nor a model's name, such as HuggingFaceTB/SmolLM2-135M."
        ) from None
    except errors.GatedRepoError:
        raise InputError(
            f"the model {name} is gated: accept its terms on the Hugging Face Hub, then run `hf auth login`."
        ) from None
    except errors.LocalEntryNotFoundError:
        raise InputError(
            f"no model {name} was found: it is not a folder or an earlier download, and the Hugging Face Hub "
            "did not hand it over. Check the spelling and the network."
        ) from None
    except errors.HfHubHTTPError:
        raise InputError(
            f"no model {name} was found, as a folder or on the Hugging Face Hub. Check the spelling; "
            "a private model needs `hf auth login`."
        ) from None
    return Location(name, config.parent.name)  # the cache keeps each commit in a folder of that name
