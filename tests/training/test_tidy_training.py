import json
from random import Random

import pytest
from typer.testing import CliRunner

from punct_core.tidy import Tidier
from punct_training.cli import app
from punct_training.corpus import read_corpus
from punct_training.export import export
from punct_training.tidy.disfluencies import Speaker
from punct_training.tidy.pairs import tag


@pytest.mark.parametrize(
    ("noisy", "clean", "deleted"),
    [
        ("Where no when is it?", "When is it?", "where no"),
        ("Is the the red one here?", "Is the red one here?", "the"),
        ("Did Ann leave early, sorry, Bea?", "Did Bea leave early?", "ann sorry"),
    ],
)
def test_a_pair_is_tagged_as_a_correction(noisy, clean, deleted):
    assert [
        word.key for word, gone in zip(*tag(noisy, clean), strict=True) if gone
    ] == deleted.split()


def test_a_made_up_stumble_leaves_the_fluent_words(material):
    speaker, random = Speaker(read_corpus(material / "text"), {"met": ["ate"]}), Random(0)
    for _ in range(300):
        fluent = speaker.passage(random, 20)
        kept = [w.key for w, gone in zip(*speaker.stumble(random, fluent), strict=True) if not gone]
        assert sorted(kept) == sorted(word.key for word in fluent)


def test_both_networks_train_export_and_are_scored(material, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout

    pair = {"noisy": "Did you ring, sorry, call them yet?", "clean": "Did you call them yet?"}
    (pairs := tmp_path / "pairs.jsonl").write_text(json.dumps(pair))
    text, model = material / "text", tmp_path / "model"
    options = "--pairs", pairs, "--dev", pairs, "--encoder", material / "start", "--steps=2"
    run("train-tagger", text, tmp_path / "tagger", *options)
    run("train-speller", text, tmp_path / "speller", "--steps=50")
    for name in ("tagger", "speller"):
        export(tmp_path / name / "best", model / name)
    assert Tidier(model=model).tidy("yes it wrks thx") == "yes it works thanks"
    printed = run("evaluate-tidy", pairs, "--table", tmp_path / "speller/best/table.json")
    assert "| untouched | 40.0 |" in printed
    assert "| tidied | 0.00 |" in printed
