"""What all runs share, and the four objectives as rows of a table."""

from dataclasses import dataclass

from likeliest.objectives.tokenizer import FIRST_SENTINEL, MASK, START

WIDTH, LAYERS, HEADS = 64, 2, 4
BATCH, CONTEXT = 32, 32  # windows in a batch, and tokens in a window
TARGET_CONTEXT = CONTEXT + 2  # T5's decoder reads at most [S], a sentinel and the whole window
DRAWS = 3  # uniform numbers that a batch may use for each token
STEPS_PER_CUT = 100  # windows are cut for many steps at once, as a browser must copy the text to do so

BETAS, EPSILON, WEIGHT_DECAY = (0.9, 0.95), 1e-8, 0.1
CLIP = 1.0
WARM_UP, FINAL_RATE = 100, 0.1


@dataclass(frozen=True)
class Objective:
    """How a model is trained, and so how it must be asked about a gap in a text."""

    title: str
    batch: str  # the function of `batches` that makes its training examples
    lead: bool  # does a prompt start with a newline?
    blank: int | None  # the token that stands for the gap; without one, a model sees only what comes before
    both_ways: bool  # does every token of the prompt see every other?
    decoder: tuple[int, ...] | None  # if the prompt goes to an encoder, the decoder starts with these


OBJECTIVES = {
    "gpt": Objective("GPT", "next_token", lead=True, blank=None, both_ways=False, decoder=None),
    "prefix": Objective("prefix LM", "after_prefix", lead=True, blank=None, both_ways=True, decoder=None),
    "bert": Objective("BERT", "masked_tokens", lead=True, blank=MASK, both_ways=True, decoder=None),
    "t5": Objective(
        "T5",
        "masked_spans",
        lead=False,
        blank=FIRST_SENTINEL,
        both_ways=True,
        decoder=(START, FIRST_SENTINEL),
    ),
}
