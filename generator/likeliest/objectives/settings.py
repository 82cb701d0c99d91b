"""What may vary from one run to the next, with its limits."""

from dataclasses import asdict, dataclass
from typing import Any

from likeliest.errors import InputError
from likeliest.objectives.recipe import OBJECTIVES, POSITIONS, RECIPES

LIMITS = {
    "steps": (1, 100_000),
    "learning_rate": (0.0, 10.0),
    "initial_scale": (0.0, 1.0),
    "embedding_scale": (0.0, 4.0),
    "mask_rate": (0.01, 0.9),
    "span_length": (1.0, 32.0),
    "scored_share": (0.01, 1.0),
}
CHOICES = {"model": [*OBJECTIVES], "positions": [*POSITIONS], "optimizer": ["adamw", "muon"]}
_CLASSIC = RECIPES["classic"]


@dataclass(frozen=True)
class Settings:
    """The defaults are the classic recipe. `Settings.of` starts from either."""

    model: str = "gpt"
    seed: str = "0"
    steps: int = _CLASSIC["steps"]
    learning_rate: float = _CLASSIC["learning_rate"]
    initial_scale: float = 0.02  # the standard deviation of the block matrices' first weights
    mask_rate: float = 0.15  # BERT and T5
    span_length: float = 3.0  # T5: the mean length of a hidden span
    scored_share: float = 1.0  # GPT and prefix LM: the share of labels that count toward the loss
    shift: bool = True  # False is a classic mistake: each label is the position's own token
    causal: bool = True  # False is the other: every position sees the whole window
    embedding_scale: float = _CLASSIC["embedding_scale"]  # likewise for tokens and positions
    fan_in: bool = _CLASSIC["fan_in"]  # 1 / sqrt(a matrix's inputs) in place of `initial_scale`
    positions: str = _CLASSIC["positions"]
    optimizer: str = _CLASSIC["optimizer"]

    @classmethod
    def of(cls, recipe: str, model: str = "gpt", **changes: Any) -> "Settings":
        """A recipe with some settings changed. An `initial_scale` that is given also takes effect."""
        if recipe not in RECIPES:
            raise InputError(f"there is no recipe {recipe!r}. Choose from {', '.join(RECIPES)}.")
        fixed_scale: dict[str, Any] = {"fan_in": False} if "initial_scale" in changes else {}
        return cls(model, **RECIPES[recipe] | fixed_scale | changes)

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"there is no {name} {value!r}. Choose from {', '.join(choices)}.")
        for name, (low, high) in LIMITS.items():
            if not low <= getattr(self, name) <= high:
                raise InputError(
                    f"{name.replace('_', ' ')} must be from {low:,g} to {high:,g}, not {getattr(self, name)}."
                )
        if self.steps % 1 or not {self.shift, self.causal, self.fan_in} <= {True, False}:
            raise InputError("steps must be a whole number, and shift, causal and fan_in true or false.")

    def numbers(self) -> dict[str, float]:
        """The settings that the graphs take as inputs."""
        return {name: float(value) for name, value in asdict(self).items() if name not in ("seed", *CHOICES)}
