"""The runs of the study.

All were fixed before any was trained, but for the group "bert". That was added when the headline runs showed
BERT not learning to rate, so it explores, and no claim is judged by it.
"""

from dataclasses import asdict, dataclass

from likeliest.objectives.recipe import OBJECTIVES
from likeliest.objectives.settings import Settings
from likeliest.objectives.world import WORLDS

SEEDS = ("0", "1", "2", "3", "4")
SPARSE_SHARE = 0.15  # as many scored positions as BERT has
T5_SPANS, T5_SCALES = (3.0, 1.0), (0.02, 0.1)
T5_SEEDS = {2500: SEEDS[:3], 10_000: SEEDS[:2]}  # by steps: long runs get fewer seeds


@dataclass(frozen=True)
class Planned:
    group: str  # "headline", or the follow-up "sparse", "t5" or "bert"
    world: str
    settings: Settings

    def describe(self) -> dict[str, object]:
        """What a stored run says of itself."""
        return {"group": self.group, "world": self.world, "settings": asdict(self.settings)}

    @property
    def weights_file(self) -> str | None:
        """The first seed's weights are kept with the results."""
        kept = self.group == "headline" and self.settings.seed == SEEDS[0]
        return f"weights/{self.world}-{self.settings.model}.safetensors" if kept else None


def _plan() -> list[Planned]:
    headline = [
        Planned("headline", world, Settings(model, seed))
        for seed in SEEDS
        for world in WORLDS
        for model in OBJECTIVES
    ]
    sparse = [Planned("sparse", "course", Settings("gpt", seed, scored_share=SPARSE_SHARE)) for seed in SEEDS]
    t5 = [
        Settings("t5", seed, steps, span_length=span, initial_scale=scale)
        for steps, seeds in T5_SEEDS.items()
        for seed in seeds
        for span in T5_SPANS
        for scale in T5_SCALES
    ]
    bert = [
        Settings("bert", seed, steps, initial_scale=scale)
        for steps in T5_SEEDS
        for seed in SEEDS[:3]
        for scale in T5_SCALES
    ]
    variants = [Planned(s.model, "course", s) for s in (*t5, *bert) if s != Settings(s.model, s.seed)]
    return [*headline, *sparse, *variants]


PLAN = _plan()
