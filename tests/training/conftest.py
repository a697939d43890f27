import random

import pytest
import torch

from punct_core.network import Network
from punct_core.shipped import shipped
from punct_core.weights import Config
from punct_training.pretrained import load_start, save_model

SENTENCES = ["Well, we met in Paris today.", "Did you call them yet?", "Yes, it works now."]


@pytest.fixture(scope="session")
def material(tmp_path_factory):
    """Text, and a small untrained network to start from."""
    folder = tmp_path_factory.mktemp("material")
    (folder / "text").mkdir()
    for domain in ("mail", "talk"):
        lines = random.Random(domain).choices(SENTENCES, k=400)
        (folder / f"text/{domain}.txt").write_text(" ".join(lines))
    vocabulary = load_start(str(shipped("light")), ())[1]
    config = Config(vocabulary.tokenizer.get_vocab_size(), 64, 1, 2, 1600, 1e-5, ("mail", "talk"))
    torch.manual_seed(0)
    save_model(folder / "start", Network(config), vocabulary)
    return folder
