import json
import random
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from typer.testing import CliRunner

from punct_core import Punctuator
from punct_core.network import Network
from punct_core.punctuator import shipped_model
from punct_core.vocabulary import Vocabulary
from punct_core.weights import Config
from punct_training.cli import app
from punct_training.export import export
from punct_training.pretrained import DISTILBERT, load_start, save_model
from punct_training.trainer import Recipe, Trainer

SENTENCES = ["Well, we met in Paris today.", "Did you call them yet?", "Yes, it works now."]


@pytest.fixture(scope="module")
def material(tmp_path_factory):
    """Text, and a small untrained network to start from."""
    folder = tmp_path_factory.mktemp("material")
    (folder / "text").mkdir()
    for domain in ("mail", "talk"):
        lines = random.Random(domain).choices(SENTENCES, k=400)
        (folder / f"text/{domain}.txt").write_text(" ".join(lines))
    vocabulary: Vocabulary = load_start(str(shipped_model()), ())[1]
    config = Config(vocabulary.tokenizer.get_vocab_size(), 64, 1, 2, 1600, 1e-5, ("mail", "talk"))
    torch.manual_seed(0)
    save_model(folder / "start", Network(config), vocabulary, {})
    return folder


@pytest.fixture
def recipe(material, tmp_path):
    options = {"batch_tokens": 256, "learning_rate": 3e-3, "validation_batches": 2, "dropout": 0}
    start = str(material / "start")
    return Recipe(
        material / "text", tmp_path / "run", encoder=start, steps=12, validate_every=4, **options
    )


def log(recipe):
    return [json.loads(line) for line in (recipe.output / "log.jsonl").read_text().splitlines()]


def test_train_distil_export_evaluate_and_use(recipe, tmp_path):
    teacher = replace(recipe, steps=150, validate_every=150, output=tmp_path / "teacher")
    Trainer(teacher).run()
    Trainer(replace(teacher, teacher=teacher.output / "best", output=recipe.output)).run()
    export(recipe.output / "best", tmp_path / "model")
    result = Punctuator(model=tmp_path / "model").punctuate(
        "well we met in paris today did you call them yet"
    )
    assert result == "Well, we met in Paris today. Did you call them yet?"
    arguments = ["evaluate", str(recipe.text), "--model", str(tmp_path / "model"), "--styles"]
    mean = CliRunner().invoke(app, arguments).stdout.splitlines()[-2].split("|")
    assert mean[1].strip() == "mean"
    assert float(mean[2]) > 95


def test_an_interrupted_run_resumes_to_the_same_result(recipe, tmp_path, monkeypatch):
    whole = replace(recipe, output=tmp_path / "whole")
    Trainer(whole).run()
    first = Trainer(recipe)
    step = first._step

    def interrupted(done):
        if first.progress.step == 6:
            raise KeyboardInterrupt
        step(done)

    monkeypatch.setattr(first, "_step", interrupted)
    with pytest.raises(KeyboardInterrupt):
        first.run()
    second = Trainer(recipe)
    assert second.progress.step == 4
    second.run()
    assert [entry["loss"] for entry in log(recipe)] == pytest.approx(
        [e["loss"] for e in log(whole)]
    )


def test_training_stops_when_validation_does_not_improve(recipe, monkeypatch):
    trainer = Trainer(replace(recipe, steps=1000, patience=2))
    monkeypatch.setattr(trainer, "_step", lambda done: None)
    assert trainer.run().step == 12


def test_two_processes_train_together(recipe):
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    command += ["--master-addr=127.0.0.1", "--master-port=29617", "-m", "punct_training", "train"]
    command += [
        recipe.text,
        recipe.output,
        "--encoder",
        recipe.encoder,
        "--steps=12",
        "--dropout=0",
    ]
    command += ["--validate-every=4", "--batch-tokens=256", "--learning-rate=3e-3"]
    subprocess.run([*command, "--validation-batches=2"], check=True, timeout=200)
    together = log(recipe)
    assert [entry["step"] for entry in together] == [4, 8, 12]  # written once, not twice
    assert together[-1]["loss"] < together[0]["loss"]
    alone = replace(recipe, output=recipe.output / "alone")
    Trainer(alone).run()
    assert together[-1]["loss"] != pytest.approx(log(alone)[-1]["loss"])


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
