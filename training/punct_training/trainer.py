"""The training loop: validation, early stopping, checkpoints, one process or many."""

import json
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Protocol

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from torch import Tensor, nn
from tqdm import tqdm

_WARM_UP_STEPS = 300  # or a twentieth of a short run
# Beside a pretrained encoder, the parts that start from nothing can learn faster.
_NEW_PARTS, _NEW_PARTS_RATE = ("hints", "domains", "word_head", "domain_head"), 5e-4
_CHECKPOINT = "checkpoint.pt"


@dataclass(frozen=True)
class Schedule:
    """See `virgule-train train --help`."""

    output: Path
    steps: int = 15_000
    minutes: float = math.inf
    learning_rate: float | None = None
    dropout: float = 0.1
    validate_every: int = 500
    patience: int = 8
    seed: int = 0


class Task(Protocol):
    """A network, and what it is to learn. `model` is the network as prepared for the devices."""

    @property
    def network(self) -> nn.Module: ...

    learning_rate: float
    """Used unless the schedule has one."""

    def loss(self, model: nn.Module, seed: str) -> Tensor:
        """On the batch that the seed draws, so that a resumed run needs no sampler state."""
        ...

    def validate(self, model: nn.Module) -> dict[str, float]:
        """Scores, among them the "loss"."""
        ...

    def save(self, folder: Path) -> None: ...


def padded(rows: Sequence[Sequence[int]], filler: int) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, filler)


@contextmanager
def _without_subnormals() -> Iterator[None]:
    """An LSTM's gradients fade into them, and Intel processors then train at half speed."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    best_loss: float = math.inf
    checks_since_best: int = 0


class Trainer:
    """Writes the best network to OUTPUT/best, and resumes from OUTPUT's checkpoint."""

    def __init__(self, schedule: Schedule, make_task: Callable[[torch.device], Task]) -> None:
        self.schedule = schedule
        gpu = torch.cuda.is_available()
        self.accelerator = Accelerator(mixed_precision="bf16" if gpu else "no", cpu=not gpu)
        set_seed(schedule.seed)
        self.task = task = make_task(self.accelerator.device)
        self.network = task.network.to(self.accelerator.device)
        for module in self.network.modules():
            if isinstance(module, nn.Dropout):
                module.p = schedule.dropout
        self.optimizer = self._make_optimizer()
        self.progress = self._resume()
        self.model = self.accelerator.prepare(self.network)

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
        path = self.schedule.output / _CHECKPOINT
        if not path.exists():
            return Progress()
        saved = torch.load(path, map_location="cpu", weights_only=True)
        self.network.load_state_dict(saved["network"])
        self.optimizer.load_state_dict(saved["optimizer"])
        return Progress(**saved["progress"])

    @_without_subnormals()
    def run(self) -> Progress:
        schedule, progress = self.schedule, self.progress
        quiet = not self.accelerator.is_main_process
        with tqdm(total=schedule.steps, initial=progress.step, disable=quiet, mininterval=2) as bar:
            done = self._share_done()
            while done < 1 and progress.checks_since_best < schedule.patience:
                began = self._clock()
                self._step(done)
                progress.step += 1
                progress.seconds += self._clock() - began
                bar.update()
                done = self._share_done()
                if progress.step % schedule.validate_every == 0 or done >= 1:
                    bar.set_postfix(self._check())
        self.accelerator.end_training()
        return progress

    def _clock(self) -> float:
        """On one thread, time that other programs take is not counted against the budget."""
        alone = self.accelerator.device.type == "cpu" and torch.get_num_threads() == 1
        return time.process_time() if alone else time.monotonic()

    def _agree(self, value: float) -> float:
        """The mean over processes, all of which must stop at the same step."""
        if self.accelerator.num_processes == 1:
            return value
        mine = torch.tensor(value, device=self.accelerator.device)
        return self.accelerator.reduce(mine, "mean").item()

    def _share_done(self) -> float:
        minutes = self._agree(self.progress.seconds) / 60
        return max(self.progress.step / self.schedule.steps, minutes / self.schedule.minutes)

    def _step(self, done: float) -> None:
        step = self.progress.step
        rise = max((step + 1) / min(_WARM_UP_STEPS, self.schedule.steps / 20), 20 * done)
        self.model.train()
        seed = f"{self.schedule.seed} {step} {self.accelerator.process_index}"
        self.accelerator.backward(self.task.loss(self.model, seed))
        nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        rate = self.schedule.learning_rate or self.task.learning_rate
        for group in self.optimizer.param_groups:
            group["lr"] = max(rate, _NEW_PARTS_RATE * group["is_new"]) * min(rise, 1 - done)
        self.optimizer.step()
        self.optimizer.zero_grad()

    def _check(self) -> dict[str, float]:
        progress, output = self.progress, self.schedule.output
        self.model.eval()
        with torch.no_grad(), torch.compiler.set_stance("force_eager"):
            scores = self.task.validate(self.model)
        scores["loss"] = self._agree(scores["loss"])
        improved = scores["loss"] < progress.best_loss
        progress.best_loss = min(progress.best_loss, scores["loss"])
        progress.checks_since_best = 0 if improved else progress.checks_since_best + 1
        if self.accelerator.is_main_process:
            output.mkdir(parents=True, exist_ok=True)
            if improved:
                self.task.save(output / "best")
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
