"""Draws training windows, with a recognizer's slips and hints simulated in some of them."""

import random
from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor
from torch.nn.functional import normalize, one_hot

from punct_core.labels import HEADS, MARKS, UNKNOWN, Mark
from punct_training.labelling import IGNORE
from punct_training.stream import Stream

# Window lengths in tokens, start token included. Half lie near the rolling buffer's 21 words.
MIXED_LENGTHS = (8, 16, 24, 24, 28, 28, 32, 32, 48, 64, 96, 128, 160, 256)
WIDE_LENGTHS = (128,)

_TEACHER_SHARE = 0.85  # of each target; the rest is the text's own label
_UNKNOWN_DOMAIN = 0.6
_KNOWN_MARK_BEFORE = 0.4
_NOISY_WINDOWS, _WRONG_TOKENS = 0.25, 0.06
_HINTED_WINDOWS = 0.25
# A hint is the true mark, a mark that the words make plausible, or a slip. Whisper's commonest
# slip is a full stop at a hesitation.
_HINT_TRUE, _HINT_PLAUSIBLE, _HINT_SLIP = 0.5, 0.44, 0.06
_SLIPS = (0.6, 0.2, 0.18, 0.02)
_MARK_FREQUENCIES = (0.875, 0.065, 0.055, 0.005)


@dataclass(frozen=True)
class Batch:
    ids: Tensor
    hints: Tensor
    domain_input: Tensor
    domain: Tensor
    labels: Tensor
    """Windows × tokens × heads, IGNORE where there is nothing to learn."""
    targets: Tensor
    """Windows × tokens × OUTPUTS: a distribution for each head, or zeros."""


def draw_batch(
    stream: Stream, seed: str, tokens: int, lengths: tuple[int, ...], augment: bool
) -> Batch:
    """The same seed gives the same batch, so a resumed run needs no sampler state."""
    chooser = random.Random(seed)
    length = chooser.choice(lengths)
    rows = max(1, tokens // length)
    device = stream.ids.device
    generator = torch.Generator(device).manual_seed(chooser.getrandbits(63))

    def uniform(*shape: int) -> Tensor:
        return torch.rand(shape, generator=generator, device=device)

    first = torch.randint(len(stream.labels), (rows,), generator=generator, device=device)
    ids, words = stream.windows(stream.word_starts[first], length - 1)
    labels = stream.labels[words].long().masked_fill((words < 0)[..., None], IGNORE)
    truth = torch.cat(
        [one_hot(labels[..., n] + 1, h.stop - h.start + 1)[..., 1:] for n, h in enumerate(HEADS)],
        -1,
    ).float()
    domain = stream.domains[first]
    hints = torch.zeros_like(ids)
    if not augment:
        return Batch(ids, hints, torch.zeros_like(domain), domain, labels, truth)

    if stream.taught is None:
        taught = truth.clone()
        plausible = _constant(_MARK_FREQUENCIES, device).expand(rows, length, -1)
    else:
        taught = stream.taught[words].float()
        plausible = taught[..., MARKS].clone()
    heard, likelihood = _hear_marks(truth[..., MARKS], plausible, uniform(rows, length))
    # Most hinted windows have nearly every hint; in some, as in half-marked text, few are there.
    hinted = (uniform(rows, 1) < _HINTED_WINDOWS) & (uniform(rows, length) > uniform(rows, 1) ** 6)
    hinted &= words >= 0
    hinted[:, -1] &= uniform(rows) < 0.3  # live, the last word's mark has not been heard yet
    hints = torch.where(hinted, heard + 1, UNKNOWN)
    before = stream.labels[first - 1, 0] + 1
    hints[:, 0] = torch.where(uniform(rows) < _KNOWN_MARK_BEFORE, before, UNKNOWN)
    # The teacher saw no hints; Bayes' rule gives what it would have said with them.
    posterior = normalize(taught[..., MARKS] * likelihood, p=1, dim=-1)
    taught[..., MARKS] = torch.where(hinted[..., None], posterior, taught[..., MARKS])
    targets = torch.lerp(truth, taught, _TEACHER_SHARE)
    for n, head in enumerate(HEADS):
        targets[..., head] *= labels[..., n, None] != IGNORE

    wrong = (uniform(rows, 1) < _NOISY_WINDOWS) & (uniform(rows, length) < _WRONG_TOKENS)
    wrong[:, 0] = False
    others = torch.randint(len(stream.ids), ids.shape, generator=generator, device=device)
    ids = torch.where(wrong, stream.ids[others], ids)
    domain_input = domain.masked_fill(uniform(rows) < _UNKNOWN_DOMAIN, UNKNOWN)
    return Batch(ids, hints, domain_input, domain, labels, targets)


def _hear_marks(truth: Tensor, plausible: Tensor, draws: Tensor) -> tuple[Tensor, Tensor]:
    """A simulated hint for each token, and how likely that hint is under each true mark."""
    background = _HINT_PLAUSIBLE * plausible + _HINT_SLIP * _constant(_SLIPS, truth.device)
    cumulative = (_HINT_TRUE * truth + background).cumsum(-1)
    heard = (cumulative < draws[..., None]).sum(-1).clamp(max=len(Mark) - 1)
    return heard, _HINT_TRUE * one_hot(heard, len(Mark)) + background.gather(-1, heard[..., None])


@cache
def _constant(values: tuple[float, ...], device: torch.device) -> Tensor:
    """Copying to a GPU waits for all its queued work, so it is done once."""
    return torch.tensor(values, device=device)
