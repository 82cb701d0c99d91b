"""What may vary from one run to the next, with its limits."""

from dataclasses import asdict, dataclass

from likeliest.errors import InputError
from likeliest.objectives.recipe import OBJECTIVES

LIMITS = {
    "steps": (1, 100_000),
    "learning_rate": (0.0, 10.0),
    "initial_scale": (0.0, 1.0),
    "mask_rate": (0.01, 0.9),
    "span_length": (1.0, 32.0),
    "scored_share": (0.01, 1.0),
}


@dataclass(frozen=True)
class Settings:
    model: str = "gpt"
    seed: str = "0"
    steps: int = 2500
    learning_rate: float = 3e-3
    initial_scale: float = 0.02  # the standard deviation of the first weights
    mask_rate: float = 0.15  # BERT and T5
    span_length: float = 3.0  # T5: the mean length of a hidden span
    scored_share: float = 1.0  # GPT and prefix LM: the share of labels that count toward the loss
    shift: bool = True  # False is a classic mistake: each label is the position's own token
    causal: bool = True  # False is the other: every position sees the whole window

    def __post_init__(self) -> None:
        if self.model not in OBJECTIVES:
            raise InputError(f"there is no model {self.model!r}. Choose from {', '.join(OBJECTIVES)}.")
        for name, (low, high) in LIMITS.items():
            if not low <= getattr(self, name) <= high:
                raise InputError(
                    f"{name.replace('_', ' ')} must be from {low:,g} to {high:,g}, not {getattr(self, name)}."
                )
        if self.steps % 1 or not {self.shift, self.causal} <= {True, False}:
            raise InputError("steps must be a whole number, and shift and causal true or false.")

    def numbers(self) -> dict[str, float]:
        """The settings that the graphs take as inputs."""
        return {name: float(value) for name, value in asdict(self).items() if name not in ("model", "seed")}
