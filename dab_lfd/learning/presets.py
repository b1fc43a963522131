"""The recipes by name. Each is imported when asked for, since training needs torch."""

from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING

from dab_lfd.errors import DabError, SetupError

if TYPE_CHECKING:
    from dab_lfd.learning.model import Model, Trainer


class Preset(StrEnum):
    """The structured CVAE, the paper's recipe, or that recipe without its label loss."""

    default = "default"
    paper = "paper"
    vae = "vae"


def trainer(preset: str) -> "Trainer":
    """The function that trains a preset."""
    _check(preset)
    if preset == "default":
        from dab_lfd.learning import training

        return training.train
    from dab_lfd.learning import paper_training

    return partial(paper_training.train, gamma=0.0) if preset == "vae" else paper_training.train


def model_class(preset: str) -> "type[Model]":
    """The dataclass that a preset's model is stored as."""
    _check(preset)
    if preset == "default":
        from dab_lfd.learning.structured import StructuredModel

        return StructuredModel
    from dab_lfd.learning.paper import PaperModel

    return PaperModel


def check_device(device: str) -> None:
    """Refuse a device that torch cannot compute on."""
    import torch

    try:
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).partition("\n")[0]
        raise SetupError(f'Torch cannot use the device "{device}": {cause}. Use "cpu".') from error


def _check(preset: str) -> None:
    if preset not in list(Preset):
        raise DabError(f'There is no preset "{preset}". Use one of: {", ".join(Preset)}.')
