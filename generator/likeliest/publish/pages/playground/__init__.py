"""The playground: the graphs, reviews and weights that its workers need, and the stored curves."""

from functools import cache
from typing import Any

import numpy as np

from likeliest.objectives import corpus, world
from likeliest.objectives.graphs import manifest
from likeliest.objectives.recipe import OBJECTIVES
from likeliest.objectives.study import store
from likeliest.publish.packing import packed
from likeliest.publish.page import Edition, Page
from likeliest.publish.vendor import onnxruntime


@cache
def _headline_runs() -> list[dict[str, Any]]:
    return [
        {
            "world": run["world"],
            "model": run["settings"]["model"],
            "seed": run["settings"]["seed"],
            "curve": [[point["step"], round(point["loss"], 4), point["accuracy"]] for point in run["curve"]],
        }
        for run in store.results()
        if run["group"] == "headline"
    ]


def _first_review() -> list[str]:
    """A held-out review with mixed feelings, so that its conjunction is worth flipping."""
    reviews = world.make_world("course").held_out
    mixed = world.positive(reviews, world.FOOD_ADJECTIVE) & ~world.positive(reviews, world.STAFF_ADJECTIVE)
    return world.VOCABULARY.decode(reviews[mixed][0, :-1])


def _data(_: Edition) -> dict[str, Any]:
    return {
        "manifest": manifest.current(),
        "runtime": onnxruntime.PIECES,
        "vocabulary": world.VOCABULARY.tokens,
        "template": [world.VOCABULARY.decode(ids) for ids in world.SLOTS],
        "slots": {name: world.TEMPLATE.index(name) for name in world.WORDS},
        "firstReview": _first_review(),
        "trainingReviews": world.TRAINING_REVIEWS,
        "heldOutBatches": corpus.HELD_OUT_BATCHES,
        "longestLine": corpus.LONGEST_LINE,
        "reference": _headline_runs(),
    }


def _context(_: Edition) -> dict[str, Any]:
    finals = [(run["model"], run["curve"][-1]) for run in _headline_runs() if run["world"] == "course"]
    return {
        "manifest": manifest.current(),
        "candidates": len(world.WORDS["food_adjective"]),
        "training_reviews": world.TRAINING_REVIEWS,
        "test_reviews": world.TEST_REVIEWS,
        "accuracies": {name: [point[2] for model, point in finals if model == name] for name in OBJECTIVES},
    }


def _assets() -> dict[str, bytes]:
    contents = {name: (manifest.FOLDER / name).read_bytes() for name in manifest.current()["files"]}
    for name in world.WORLDS:
        reviews = world.make_world(name)
        contents[f"reviews-{name}"] = np.vstack([reviews.train, reviews.held_out]).astype(np.uint8).tobytes()
        for model in OBJECTIVES:
            contents[f"weights-{name}-{model}"] = (
                store.FOLDER / "weights" / f"{name}-{model}.safetensors"
            ).read_bytes()
    return {
        file: script for name, content in contents.items() for file, script in packed(name, content).items()
    }


PAGE = Page("playground", order=30, context=_context, data=_data, assets=_assets)
