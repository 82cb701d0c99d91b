"""Each blank's right answer, the wrong ones that have a known cause, and how a typed one is compared."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from likeliest.decoding.probabilities import read_number
from likeliest.homework.assignment import SAMPLES, Assignment
from likeliest.homework.givens import LETTERS, Givens, flips, map_rank
from likeliest.publish.numbers import fixed

Typed = Mapping[str, str]  # by `question.blank`


@dataclass(frozen=True)
class Answer:
    shown: str
    is_right: Callable[[str], bool]
    mistakes: Mapping[str, "Answer"] = field(default_factory=dict)  # by label: `marking.mistake.NAME`


Answers = dict[str, dict[str, Answer]]  # by question and blank


def _number(value: Any, places: int = 3, within: float = 0.0005, **mistakes: Any) -> Answer:
    """Three decimal places are enough, however a half is rounded."""
    wrong = {name: _number(each, places, within) for name, each in mistakes.items()}
    return Answer(
        fixed(value, places), lambda text: abs(read_number(text.strip()) - value) <= within + 1e-12, wrong
    )


def _alike(read: Callable[[str], object]) -> Callable[..., Answer]:
    def answer(shown: str, **mistakes: str) -> Answer:
        def is_right(text: str) -> bool:
            return read(unicodedata.normalize("NFKC", text).casefold()) == read(shown.casefold())

        return Answer(shown, is_right, {name: answer(each) for name, each in mistakes.items()})

    return answer


_choice = _alike(str.strip)
_kept = _alike(lambda text: sorted(re.findall("[abc][01]?", re.sub(r"\s|and|\(.*?\)|0?\.\d+", "", text))))
_digits = _alike(lambda text: re.findall(r"\d", text))
# Sentinels, words and dashes. A start token, which the decoder reads and does not write, may be there or not.
_tokens = _alike(
    lambda text: re.findall(
        r"<\d+>|\[m\]|[a-z]+|-", re.sub("[_–—−]", "-", re.sub(r"\[s\]|extra_id_", "", text))
    )
)


def _flip(givens: Givens, typed: Typed) -> dict[str, Answer]:
    """The three numbers stand or fall together. The one shown is the smallest change that works."""
    numbers = [read_number(typed.get(f"flip.{letter}", "").strip()) for letter in LETTERS]
    fault = "wrong"
    if all(0 < number < 1 for number in numbers):
        exact = [100 * Fraction(number).limit_denominator(10**9) for number in numbers]
        rank = map_rank(exact, givens.zeros)
        faults = {
            "sum": sum(exact) != 100,
            "notTwo": sum(new != old for new, old in zip(exact, givens.letters, strict=True)) != 2,
            "tie": rank is None,
            "greedyFinds": rank == 0,
            "sameOutcome": rank == map_rank(givens.letters, givens.zeros),
        }
        fault = next((name for name, holds in faults.items() if holds), "")
    cause = {fault: Answer("", bool)} if fault else {}
    example = next(flips(givens.letters, givens.zeros))
    return {
        letter: Answer(fixed(p / 100, 2), lambda _: not fault, cause)
        for letter, p in zip(LETTERS, example, strict=True)
    }


def _on_the_table(work: Assignment) -> Answers:
    table, names = work.report.table, work.names
    p, joint, letters = table.p, table.given.joint, table.children(0)
    greedy, best = names[work.greedy], names[work.map]

    def joint_of(leaf: int) -> Answer:
        return _number(joint[leaf], 4, lastStep=p[leaf], added=p[leaf] + p[table.parent[leaf]])

    def listed(nodes: Any) -> str:
        return " ".join(names[node] for node in nodes)

    top_two = listed(sorted(table.leaves, key=lambda leaf: joint[leaf])[-2:])
    roots = p[letters] ** 0.5
    intervals = {
        f"{end}{number}": _number(getattr(step, end), 2)
        for number, step in enumerate(work.draw, 1)
        for end in ("low", "high")
    }
    return {
        "greedy": {"sequence": _choice(greedy, mapForGreedy=best), "probability": joint_of(work.greedy)},
        "map": {names[leaf]: joint_of(leaf) for leaf in table.leaves}
        | {"MAP": _choice(best, greedyForMap=greedy)},
        "beam": {
            "step1": _kept(listed(work.beam[0].kept)),
            "step2": _kept(listed(work.beam[1].kept), droppedReturns=top_two),
            "findsMap": _choice("yes" if work.map in work.beam[1].kept else "no"),
        },
        "temperature": {
            names[node]: _number(work.cooled.p[node], notRescaled=p[node] ** 2, powerT=root / roots.sum())
            for node, root in zip(letters, roots, strict=True)
        }
        | {"perToken": _choice(greedy, scopes=best), "perSequence": _choice(best, scopes=greedy)},
        "topP": {
            names[node]: _number(
                work.truncated.p[node], **{"notRescaled" if work.truncated.p[node] else "notCut": p[node]}
            )
            for node in letters
        },
        "draw": intervals | {"sequence": _choice(names[work.draw[-1].node or 0])},
        "lab": {"expected": _number(SAMPLES * joint[work.map], 1, 0.5), "counted": _number(work.count, 0, 0)},
        "rescue": {
            "probability": _number((100 * joint[work.map] // p[table.parent[work.greedy]] + 1) / 100, 2)
        },
    }


def _on_the_sentence(givens: Givens) -> Answers:
    sentence, places = givens.sentence, range(len(givens.sentence))

    def labels(scored: Callable[[int], bool]) -> str:
        return " ".join(sentence[at] if scored(at) else "-" for at in places)

    def sees(last: int) -> str:
        return " ".join(str(int(at <= last)) for at in places)

    source, target, sentinels = [], [], 0
    for at, token in enumerate(sentence):
        if at in givens.spans and at - 1 not in givens.spans:
            source.append(f"<{sentinels}>")
            target.append(f"<{sentinels}>")
            sentinels += 1
        (target if at in givens.spans else source).append(token)
    early, late = givens.rows
    return {
        "labels": {
            "GPT": _tokens(" ".join(sentence[1:]), unshifted=" ".join(sentence[:-1])),
            "BERT": _tokens(
                labels(lambda at: givens.corrupted[at] != sentence[at]),
                onlyMasked=labels(lambda at: givens.corrupted[at] == "[M]"),
                allScored=" ".join(sentence),
            ),
        },
        "mask": {
            "firstRow": _digits(sees(givens.prefix - 1), causal=sees(early)),
            "secondRow": _digits(sees(late), notItself=sees(late - 1)),
        },
        "sentinels": {
            "source": _tokens(" ".join(source)),
            "target": _tokens(" ".join([*target, f"<{sentinels}>"]), lastSentinel=" ".join(target)),
        },
    }


def answers(work: Assignment, typed: Typed | None = None) -> Answers:
    """One question has many right answers, so it is judged by all that was `typed` for it."""
    found = _on_the_table(work)
    if work.givens.sentence:
        found |= {"flip": _flip(work.givens, typed or {})} | _on_the_sentence(work.givens)
    return found
