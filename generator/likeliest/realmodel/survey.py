"""How often do greedy and beam search miss a real model's likeliest continuation?

`python -m likeliest.realmodel.survey` rewrites reference_outputs/real; the site's build only reads it.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.progress import track

from likeliest import extras
from likeliest.files import write_whole
from likeliest.realmodel.hub import locate
from likeliest.realmodel.request import Request
from likeliest.realmodel.search import beam, branch_and_bound, leading
from likeliest.realmodel.stored import SURVEY_FILE, TREE_FILES, TREES
from likeliest.realmodel.tree import describe, describe_likeliest, encode, make_tree

if TYPE_CHECKING:
    from likeliest.realmodel.model import Model

MODEL = "HuggingFaceTB/SmolLM2-135M"
PROMPTS = Path(__file__).with_name("prompts.txt").read_text(encoding="utf-8").splitlines()
LENGTHS = (2, 3, 4, 5)
WIDTHS = (1, 2, 4, 8)  # width 1 is greedy
BUDGET = 2000


def compare(model: "Model", prompt: str) -> list[dict[str, Any]]:
    """At each length, what each width finds, and the exact answer."""
    root = model.start(prompt, max(LENGTHS))
    cases = []
    for length in LENGTHS:
        beams = [beam(root, length, width) for width in WIDTHS]
        exact = branch_and_bound(root, length, leading(*beams), BUDGET)
        names = model.names(token for found in [*beams, exact.best] for token in found.ids)
        cases.append(
            {
                "prompt": prompt,
                "length": length,
                "beams": [describe(found, names) for found in beams],
                "likeliest": describe_likeliest(exact, names),
                "ended": bool(root.ends[exact.best.ids[-1]]),
            }
        )
    return cases


def main() -> None:
    extras.require("tree")
    from likeliest.realmodel.model import load

    model = load(locate(MODEL))
    trees = [make_tree(model, Request(prompt)) for prompt in track(PROMPTS[:TREES], "Trees")]
    survey = {
        "version": 1,
        "model": MODEL,
        "revision": model.location.revision,
        "parameters": model.network.num_parameters(),
        "vocabulary": model.network.config.vocab_size,
        "widths": WIDTHS,
        "budget": BUDGET,
        "cases": [case for prompt in track(PROMPTS, "Survey") for case in compare(model, prompt)],
    }
    for path, document in zip([*TREE_FILES, SURVEY_FILE], [*trees, survey], strict=True):
        write_whole(path, encode(document))


if __name__ == "__main__":
    main()
