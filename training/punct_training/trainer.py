"""The training loop: validation, early stopping, checkpoints, one process or many."""

import json
import math
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from torch import Tensor
from torch.nn.functional import cross_entropy
from tqdm import tqdm

from punct_core.labels import HEADS, MARKS, UNKNOWN
from punct_training.batches import MIXED_LENGTHS, WIDE_LENGTHS, Batch, draw_batch
from punct_training.corpus import Corpus, CorpusError, mixed_case_spellings, read_corpus
from punct_training.labelling import IGNORE
from punct_training.metrics import f1
from punct_training.pretrained import DISTILBERT, load_start, save_model
from punct_training.stream import Stream

_HEAD_WEIGHTS = (1.0, 0.5, 0.1)  # marks, case, paragraph
_WARM_UP_STEPS = 300  # or a twentieth of a short run
# The parts that start from nothing can learn faster than the pretrained ones.
_NEW_PARTS, _NEW_PARTS_RATE = ("hints", "domains", "word_head", "domain_head"), 5e-4
_MIN_WORDS = 1000
_CHECKPOINT = "checkpoint.pt"


@dataclass(frozen=True)
class Recipe:
    """See `virgule-train train --help`."""

    text: Path
    output: Path
    dev: Path | None = None
    encoder: str = DISTILBERT
    teacher: Path | None = None
    steps: int = 15_000
    minutes: float = math.inf
    batch_tokens: int = 2048
    learning_rate: float = 1e-4
    dropout: float = 0.1
    validate_every: int = 500
    validation_batches: int = 16
    patience: int = 8
    min_comma_rate: float = 0.0
    domain_loss: float = 0.02
    wide: bool = False
    compile: bool = False
    seed: int = 0


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    best_loss: float = math.inf
    checks_since_best: int = 0


class Trainer:
    """Writes the best network to OUTPUT/best, and resumes from OUTPUT's checkpoint."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        corpus = read_corpus(recipe.text, recipe.min_comma_rate)
        if len(corpus.words) < _MIN_WORDS:
            raise CorpusError(f"{recipe.text}: training needs at least {_MIN_WORDS} words")
        corpus, dev = (corpus, read_corpus(recipe.dev)) if recipe.dev else corpus.hold_out()
        gpu = torch.cuda.is_available()
        self.accelerator = Accelerator(mixed_precision="bf16" if gpu else "no", cpu=not gpu)
        set_seed(recipe.seed)
        self.network, self.vocabulary = load_start(recipe.encoder, corpus.domains)
        self.spellings = mixed_case_spellings(corpus)
        self.stream, self.dev = self._stream(corpus), self._stream(dev)
        if recipe.teacher:
            self.stream = self._consult_teacher(corpus, recipe.teacher)
        self.lengths = WIDE_LENGTHS if recipe.wide else MIXED_LENGTHS
        # On a CPU, updating the embedding table would take a large share of each step.
        self.network.words.requires_grad_(gpu)
        self.network.to(self.accelerator.device)
        for module in self.network.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = recipe.dropout
        if recipe.compile:
            for block in self.network.blocks:
                block.compile(dynamic=not recipe.wide)
        self.optimizer = self._make_optimizer()
        self.progress = self._resume()
        self.model = self.accelerator.prepare(self.network)

    def _stream(self, corpus: Corpus) -> Stream:
        domains = self.network.config.domains
        return Stream.build(corpus, self.vocabulary, domains, self.accelerator.device)

    def _consult_teacher(self, corpus: Corpus, folder: Path) -> Stream:
        device = self.accelerator.device
        teacher, vocabulary = load_start(str(folder), corpus.domains)
        view = Stream.build(corpus, vocabulary, teacher.config.domains, device)
        return self.stream.taught_by(teacher.to(device), view)

    def _make_optimizer(self) -> torch.optim.Optimizer:
        kinds: dict[tuple[bool, bool], list[Tensor]] = {}
        for name, parameter in self.network.named_parameters():
            kind = parameter.ndim > 1, name.startswith(_NEW_PARTS)
            kinds.setdefault(kind, []).append(parameter)
        groups = [
            {"params": parameters, "weight_decay": 0.05 * is_matrix, "is_new": is_new}
            for (is_matrix, is_new), parameters in kinds.items()
        ]
        return torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)

    def _resume(self) -> Progress:
        path = self.recipe.output / _CHECKPOINT
        if not path.exists():
            return Progress()
        saved = torch.load(path, map_location="cpu", weights_only=True)
        self.network.load_state_dict(saved["network"])
        self.optimizer.load_state_dict(saved["optimizer"])
        return Progress(**saved["progress"])

    def run(self) -> Progress:
        recipe, progress = self.recipe, self.progress
        quiet = not self.accelerator.is_main_process
        with tqdm(total=recipe.steps, initial=progress.step, disable=quiet, mininterval=2) as bar:
            done = self._share_done()
            while done < 1 and progress.checks_since_best < recipe.patience:
                began = time.monotonic()
                self._step(done)
                progress.step += 1
                progress.seconds += time.monotonic() - began
                bar.update()
                done = self._share_done()
                if progress.step % recipe.validate_every == 0 or done >= 1:
                    bar.set_postfix(self._check())
        self.accelerator.end_training()
        return progress

    def _share_done(self) -> float:
        seconds = self.progress.seconds
        if self.accelerator.num_processes > 1:  # all must agree on when to stop
            mine = torch.tensor(seconds, device=self.accelerator.device)
            seconds = self.accelerator.reduce(mine, "mean").item()
        return max(self.progress.step / self.recipe.steps, seconds / 60 / self.recipe.minutes)

    def _step(self, done: float) -> None:
        recipe = self.recipe
        rise = (self.progress.step + 1) / min(_WARM_UP_STEPS, recipe.steps / 20)
        for group in self.optimizer.param_groups:
            peak = max(recipe.learning_rate, _NEW_PARTS_RATE * group["is_new"])
            group["lr"] = peak * min(rise, 1 - done)
        seed = f"{recipe.seed} {self.progress.step} {self.accelerator.process_index}"
        batch = draw_batch(self.stream, seed, recipe.batch_tokens, self.lengths, augment=True)
        self.model.train()
        logits, domain_logits = self.model(batch.ids, batch.hints, batch.domain_input)
        # Naming the domain is only a task where the input did not give it away.
        asked = (batch.domain_input == UNKNOWN) & (batch.domain != UNKNOWN)
        domain_loss = cross_entropy(domain_logits, (batch.domain - 1).clamp(0), reduction="none")
        loss = _word_loss(logits, batch) + recipe.domain_loss * (domain_loss * asked).mean()
        self.accelerator.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()

    def _check(self) -> dict[str, float]:
        progress, output = self.progress, self.recipe.output
        scores = self._validate()
        improved = scores["loss"] < progress.best_loss
        progress.best_loss = min(progress.best_loss, scores["loss"])
        progress.checks_since_best = 0 if improved else progress.checks_since_best + 1
        if self.accelerator.is_main_process:
            output.mkdir(parents=True, exist_ok=True)
            if improved:
                save_model(output / "best", self.network, self.vocabulary, self.spellings)
            state = {
                "network": self.network.state_dict(),
                "optimizer": self.optimizer.state_dict(),
                "progress": asdict(progress),
            }
            torch.save(state, output / "checkpoint.partial")
            (output / "checkpoint.partial").replace(output / _CHECKPOINT)
            with (output / "log.jsonl").open("a", encoding="utf-8") as log:
                print(json.dumps(asdict(progress) | scores), file=log)
        return scores

    @torch.no_grad()
    def _validate(self) -> dict[str, float]:
        recipe = self.recipe
        self.model.eval()
        losses, truth, guesses = [], [], []
        for index in range(recipe.validation_batches):
            batch = draw_batch(self.dev, f"{index}", recipe.batch_tokens, self.lengths, False)
            with torch.compiler.set_stance("force_eager"):
                logits, _ = self.model(batch.ids, batch.hints, batch.domain_input)
            losses.append(_word_loss(logits, batch))
            labelled = batch.labels[..., 0] != IGNORE
            truth.append(batch.labels[..., 0][labelled])
            guesses.append(logits[..., MARKS].argmax(-1)[labelled])
        loss = self.accelerator.reduce(torch.stack(losses).mean(), "mean").item()
        return {"loss": loss, "f1": f1(torch.cat(truth).cpu(), torch.cat(guesses).cpu())}


def _word_loss(logits: Tensor, batch: Batch) -> Tensor:
    losses = [
        -weight * (logits[..., head].log_softmax(-1) * batch.targets[..., head]).sum()
        for head, weight in zip(HEADS, _HEAD_WEIGHTS, strict=True)
    ]
    return torch.stack(losses).sum() / (batch.labels[..., 0] != IGNORE).sum().clamp(1)
