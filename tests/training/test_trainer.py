import json
import subprocess
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import onnxruntime
import pytest
import torch
from typer.testing import CliRunner

from punct_core import Punctuator
from punct_training.architectures import Architecture, start_network
from punct_training.cli import app
from punct_training.corpus import CorpusError, read_split
from punct_training.export import export
from punct_training.pretrained import DISTILBERT, load_start
from punct_training.punctuation_task import PunctuationTask, Recipe
from punct_training.trainer import Schedule, Trainer

BARE = "well we met in paris today did you call them yet"
MARKED = "Well, we met in Paris today. Did you call them yet?"


@pytest.fixture
def schedule(tmp_path):
    return Schedule(tmp_path / "run", steps=12, learning_rate=3e-3, dropout=0, validate_every=4)


@pytest.fixture
def task(material):
    def make(**options):
        recipe = Recipe(encoder=str(material / "start"), batch_tokens=256, validation_batches=2)
        split = read_split(material / "text", None)
        return partial(PunctuationTask, replace(recipe, **options), *split)

    return make


def log(schedule):
    return [json.loads(line) for line in (schedule.output / "log.jsonl").read_text().splitlines()]


def test_train_distil_export_evaluate_and_use(schedule, task, material, tmp_path):
    schedule = replace(schedule, steps=150, validate_every=150)
    Trainer(replace(schedule, output=tmp_path / "teacher"), task()).run()
    Trainer(schedule, task(teacher=tmp_path / "teacher/best")).run()
    export(schedule.output / "best", tmp_path / "model")
    assert Punctuator(model=tmp_path / "model").punctuate(BARE) == MARKED
    arguments = ["evaluate", str(material / "text"), "--model", str(tmp_path / "model"), "--styles"]
    mean = CliRunner().invoke(app, arguments).stdout.splitlines()[-2].split("|")
    assert mean[1].strip() == "mean"
    assert float(mean[2]) > 95


def test_a_light_punctuator_trains_and_exports_as_plain_onnx(schedule, task, tmp_path):
    schedule = replace(schedule, steps=50, validate_every=50)
    Trainer(schedule, task(architecture=Architecture.LIGHT)).run()
    errors = export(schedule.output / "best", tmp_path / "model", portable=True)
    assert Punctuator(model=tmp_path / "model").punctuate(BARE) == MARKED
    assert errors["portable/model.onnx"] < 1e-4
    session = onnxruntime.InferenceSession(tmp_path / "model/portable/model.onnx")
    ids = np.ones((1, 33), np.int64)
    logits, _ = session.run(None, {"ids": ids, "hints": 0 * ids, "domain": ids[:, 0]})
    assert logits.shape == (1, 33, 9)


@pytest.mark.parametrize("header", ["", "4 3\r\n"])  # GloVe's form, and fastText's
def test_embeddings_start_from_the_users_vectors(material, tmp_path, header):
    lines = "cat 1 0 0.5\r\nDog 1 0 0.5 \r\n\r\ntree -1 2 0\r\nsky 0 -1 3\r\n"
    (tmp_path / "vectors.txt").write_bytes((header + lines).encode("utf-8-sig"))
    start = partial(start_network, Architecture.LIGHT, str(material / "start"), ("talk",))
    network, vocabulary = start(tmp_path / "vectors.txt")
    cat, dog, tree = (
        network.words.weight[vocabulary.encode(w)][:3] for w in ("cat", "dog", "tree")
    )
    assert torch.equal(cat, dog)
    assert not torch.allclose(cat, tree)
    (tmp_path / "vectors.bin").write_bytes(bytes(range(256)))
    with pytest.raises(CorpusError, match=r"vectors\.bin: not word vectors"):
        start(tmp_path / "vectors.bin")


def test_an_interrupted_run_resumes_to_the_same_result(schedule, task, tmp_path, monkeypatch):
    whole = replace(schedule, output=tmp_path / "whole")
    Trainer(whole, task()).run()
    first = Trainer(schedule, task())
    step = first._step

    def interrupted(done):
        if first.progress.step == 6:
            raise KeyboardInterrupt
        step(done)

    monkeypatch.setattr(first, "_step", interrupted)
    with pytest.raises(KeyboardInterrupt):
        first.run()
    second = Trainer(schedule, task())
    assert second.progress.step == 4
    second.run()
    assert [entry["loss"] for entry in log(schedule)] == pytest.approx(
        [e["loss"] for e in log(whole)]
    )


def test_training_stops_when_validation_does_not_improve(schedule, task, monkeypatch):
    trainer = Trainer(replace(schedule, steps=1000, patience=2), task())
    monkeypatch.setattr(trainer, "_step", lambda done: None)
    assert trainer.run().step == 12


def test_two_processes_train_together(schedule, task, material):
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    command += ["--master-addr=127.0.0.1", "--master-port=29617", "-m", "punct_training", "train"]
    command += [material / "text", schedule.output, "--encoder", material / "start", "--steps=12"]
    command += ["--dropout=0", "--validate-every=4", "--batch-tokens=256", "--learning-rate=3e-3"]
    subprocess.run([*command, "--validation-batches=2"], check=True, timeout=200)
    together = log(schedule)
    assert [entry["step"] for entry in together] == [4, 8, 12]  # written once, not twice
    assert together[-1]["loss"] < together[0]["loss"]
    alone = replace(schedule, output=schedule.output / "alone")
    Trainer(alone, task()).run()
    assert together[-1]["loss"] != pytest.approx(log(alone)[-1]["loss"])


def test_the_comparison_writes_a_row_for_each_network(material, tmp_path):
    text, start = str(material / "text"), str(material / "start")
    arguments = ["compare", text, str(tmp_path), "--test", text, "--encoder", start]
    arguments += ["--minutes", "0.001", "--domain", "talk", "--test-words", "1000"]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.stdout == (tmp_path / "comparison.md").read_text()
    architectures, domains = (table.splitlines() for table in result.stdout.strip().split("\n\n"))
    assert architectures[0] == "| Architecture | F1 | balanced accuracy | MB | words/s |"
    assert domains[0] == "| BiLSTM | F1 | F1 on mail | F1 on talk |"
    assert (len(architectures), len(domains)) == (2 + 6, 2 + 4)
    assert (tmp_path / "comparison.png").read_bytes().startswith(b"\x89PNG")


def test_our_encoder_is_distilbert():
    from transformers import AutoModel, AutoTokenizer

    text = "an unbelievably long word"
    network, vocabulary = load_start(DISTILBERT, ("talk",))
    ids = torch.tensor(
        [[vocabulary.start_id, *(i for w in text.split() for i in vocabulary.encode(w))]]
    )
    states = []
    network.blocks[-1].register_forward_hook(lambda _, __, output: states.append(output))
    network.eval()(ids, torch.zeros_like(ids), torch.tensor([0]))
    theirs = torch.tensor([AutoTokenizer.from_pretrained(DISTILBERT)(text).input_ids[:-1]])
    wanted = AutoModel.from_pretrained(DISTILBERT)(theirs).last_hidden_state
    assert torch.allclose(states[0], wanted, atol=1e-4)
