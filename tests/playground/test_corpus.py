"""A reader's text becomes the same ids in Python and in the page, or is refused in plain words."""

import json
import subprocess
import sys
import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from benchmarks import inputs as texts
from likeliest.errors import InputError
from likeliest.objectives import corpus, corpus_training, weights
from likeliest.objectives.corpus_tokens import join_tokens, split_tokens
from likeliest.objectives.settings import Settings
from likeliest.objectives.tokenizer import FIRST_WORD, UNKNOWN
from tests.playground.driving import SPLIT_AND_JOIN, every_script, split_and_joined

PROSE = "The cat sat.\nIt didn't move, in the café.\n猫坐着，没有动。\n" * 30
AWKWARD = " \t\r\n\x85\xa0\u2028\u200b\ufeff\ufe0f\u0301\ud800'’aZİΣςß9-_[]<0>字𠀀😀。ａ"
REASONS = {
    "corpusLarge": "larger",
    "corpusShort": "too short",
    "corpusBinary": "zero bytes",
    "corpusEncoding": "is not",
}


def described(made):
    return {
        "vocabulary": list(made.vocabulary.tokens),
        "train": made.train.tolist(),
        "heldOut": made.held_out.tolist(),
        "unknownShare": made.unknown_share,
    }


def assert_alike(in_page, in_python):
    if "refused" in in_page:
        with pytest.raises(InputError, match=REASONS[in_page["refused"]]):
            in_python()
    else:
        assert in_page == described(in_python())


def train_command(*arguments):
    command = [sys.executable, "-m", "likeliest", "train", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don’t STOP, rock 'n' roll", ["don't", "stop", ",", "rock", "'", "n", "'", "roll"]),
        ("GPT是模型。", ["gpt", "是", "模", "型", "。"]),
        ("a \r\n\r\n\t b\rc", ["a", "\n", "b", "\n", "c"]),
        ("Cafe\u0301 CAFÉ", ["café", "café"]),
        ("किसान खेत में है।", ["किसान", "खेत", "में", "है", "।"]),
        ("Άνοιξη ΟΔΟΣ ἀρχή", ["άνοιξη", "οδος", "ἀρχή"]),
        ("שָׁלוֹם مَرْحَبًا تاریخ‌ها", ["שָׁלוֹם", "مَرْحَبًا", "تاریخ‌ها"]),
        ("한국어 말 Հայ தமிழ்", ["한국어", "말", "հայ", "தமிழ்"]),
        ("น้ำ か\u3099", ["น้", "ำ", "が"]),
        ("[M] <0>", ["[", "m", "]", "<", "0", ">"]),
        ("\ufeff𠀀❤\ufe0f", ["𠀀", "❤"]),
        ("x" * 70, ["x" * 32, "x" * 32, "x" * 6]),
    ],
)
def test_splitting(text, tokens):
    assert list(split_tokens(text)) == tokens


@given(st.text() | st.text("\u212bÅ한\u1112\u1161\u0958क\u093c\u0323\u0307a\uf900 ΐ"))
def test_texts_that_unicode_counts_as_equal_split_alike(text):
    composed, decomposed = (list(split_tokens(unicodedata.normalize(form, text))) for form in ("NFC", "NFD"))
    assert list(split_tokens(text)) == composed == decomposed


@given(st.text(AWKWARD))
def test_joined_tokens_split_again(text):
    tokens = list(split_tokens(text.replace("İ", "")))
    assert list(split_tokens(join_tokens(tokens))) == tokens


def test_joining_spaces_english_and_not_chinese():
    assert join_tokens(split_tokens("Well (you know), 你好。\nYes.")) == "well (you know),你好。\nyes."


@pytest.mark.parametrize("language", [texts.english, texts.chinese])
def test_the_commonest_are_kept_and_the_last_tenth_is_held_out(language):
    text = language(150_000)
    tokens = list(split_tokens(f"\n{text}\n"))
    commonest = [token for token, _ in Counter(tokens).most_common(2000)]
    made = corpus.make(text)
    assert list(made.vocabulary.tokens[FIRST_WORD:]) == commonest
    assert [*made.train, *made.held_out] == made.vocabulary.encode(tokens)
    assert len(made.held_out) == len(tokens) // 10
    assert 0 < made.unknown_share == made.vocabulary.encode(tokens).count(UNKNOWN) / len(tokens)


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (PROSE.encode("utf-8-sig"), "utf-8"),
        (PROSE.replace("\n", "\r\n").encode(), "utf-8"),
        (("\n\n" + PROSE.replace("\n", "  \n\n").upper().strip()).encode(), "utf-8"),
        (PROSE.encode("gb18030"), "gb18030"),
        (PROSE.encode("utf-16"), "utf-8"),
    ],
    ids=["byte-order mark", "windows", "blank lines and capitals", "gb18030", "utf-16"],
)
def test_a_file_as_people_save_it_gives_the_clean_result(job, tmp_path, content, encoding):
    (path := tmp_path / "text.txt").write_bytes(content)
    clean = described(corpus.make(PROSE))
    assert described(corpus.read(path, encoding)) == clean
    assert job("readCorpus", np.frombuffer(content, np.uint8), encoding, "") == clean


@pytest.mark.parametrize("language", [texts.english, texts.chinese])
def test_the_page_counts_a_long_text_alike(job, language):
    text = language(150_000, seed=1)
    assert job("makeCorpus", text, "") == described(corpus.make(text))


def test_every_script_is_split_alike(shared_page):
    assert json.loads(shared_page.evaluate(SPLIT_AND_JOIN, json.dumps(every_script()))) == split_and_joined(
        every_script()
    )


@settings(max_examples=40)
@given(text=st.text(AWKWARD + "\0", max_size=30), repeats=st.sampled_from([1, 50, 300]))
def test_any_text_is_read_or_refused_alike(job, text, repeats):
    assert_alike(job("makeCorpus", text * repeats, ""), lambda: corpus.make(text * repeats))


@settings(max_examples=40)
@given(noise=st.binary(max_size=6), at=st.integers(0, 3000))
def test_any_bytes_are_read_or_refused_alike(job, tmp_path_factory, noise, at):
    content = PROSE.encode()[:at] + noise + PROSE.encode()[at:]
    (path := tmp_path_factory.getbasetemp() / "noise.txt").write_bytes(content)
    assert_alike(job("readCorpus", np.frombuffer(content, np.uint8), "utf-8", ""), lambda: corpus.read(path))


@pytest.mark.parametrize(
    ("within", "beyond"),
    [
        ("字" * 500, "字" * 499),
        ("字" * 500 + " " * (5 * 2**20 - 1500), "字" * 500 + " " * (5 * 2**20 - 1499)),
    ],
    ids=["fewest tokens", "most bytes"],
)
def test_limits_are_exact(job, within, beyond):
    assert job("makeCorpus", within, "") == described(corpus.make(within))
    refusal = job("makeCorpus", beyond, "")
    assert "refused" in refusal
    assert_alike(refusal, lambda: corpus.make(beyond))


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"too little", [], "mine.txt is too short to train on: it needs at least 500 tokens, and has 2."),
        (b"a " * (5 * 2**19) + b"a", [], "mine.txt is larger than 5 MB"),
        (PROSE.encode("gb18030"), [], "mine.txt is not UTF-8 text. Name its encoding with --encoding"),
        (("word " * 600).encode("utf-16-le"), [], "mine.txt is not UTF-8 text"),
        (b"PK\3\4 word/document.xml", [], "Word or PDF document"),
        (PROSE.encode(), ["--encoding", "rot13"], "no text encoding named rot13"),
        (PROSE.encode(), ["--learning-rate", 10, "--model", "gpt", "--steps", 40], "diverged at step"),
    ],
    ids=["short", "large", "gb18030", "utf-16", "docx", "unknown encoding", "diverging"],
)
def test_the_command_refuses_in_plain_words(tmp_path, content, options, message):
    (path := tmp_path / "mine.txt").write_bytes(content)
    done = train_command("--corpus", path, "--json", *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr and "Traceback" not in done.stderr


def test_the_command_measures_every_objective_and_saves_it(tmp_path):
    (path := tmp_path / "mine.txt").write_bytes(PROSE.encode("gb18030"))
    done = train_command(
        "--corpus", path, "--encoding", "gbk", "--steps", 25, "--json", "--out", tmp_path / "out"
    )
    results = json.loads(done.stdout)["models"]
    assert list(results) == ["gpt", "prefix", "bert", "t5"]
    made = corpus.make(PROSE)
    for model, result in results.items():
        assert len(result["losses"]) == 25 and result["corpus"] == made.summary()
        assert result["held_out_loss"] < result["curve"][0]["held_out_loss"]
        written = [*split_tokens(result["generation"]), *(each["fill"] for each in result["fills"])]
        assert len(written) > 3 and UNKNOWN not in made.vocabulary.encode(written)
        assert (
            weights.load(tmp_path / "out" / f"{model}.safetensors").vocabulary.tokens
            == made.vocabulary.tokens
        )


def test_a_model_that_has_learnt_the_text_fills_its_blanks(capsys):
    result, _ = corpus_training.train(
        Settings("gpt", steps=120), corpus.make("[bold] one two [/red] three.\n" * 60)
    )
    assert result["fill_accuracy"] == 1
    assert all(each["fill"] == each["hidden"] for each in result["fills"])
    result["generation"] = "[/red] [bold]x"
    Console(width=200).print(*corpus_training.tables({"gpt": result}))
    printed = capsys.readouterr().out
    assert "[/red] [bold]x" in printed and "100.0%" in printed and "0.00% of the text is unknown" in printed
