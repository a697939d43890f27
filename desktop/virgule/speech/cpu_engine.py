"""Greedy Whisper decoding on onnxruntime.

Unlike CTranslate2's, this decoder reads many known tokens in one step, and gives their times
and mark probabilities in the same pass. Live, where each pass mostly repeats the one before,
that leaves only the newest words to decode one token at a time.
"""

import threading
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cache, partial
from pathlib import Path

import numpy as np

from punct_core.onnx_session import open_session
from virgule.speech.alignment import token_seconds
from virgule.speech.checkpoint import Checkpoint
from virgule.speech.engine import HEAD_WIDTH, Decoded, Floats, Request
from virgule.speech.lexicon import Lexicon, loop_start, softmax

Tensors = dict[str, Floats]
_MAX_WORKERS = 12  # each holds a piece's activations, over 100 MB
_MAX_THREADS = 8


class CpuEngine:
    """Pieces side by side, each on one core, waste less than one piece spread over all."""

    batch_size = 1

    def __init__(self, model: Path, graphs: Path, lexicon: Lexicon, cores: int) -> None:
        self.workers = min(cores, _MAX_WORKERS)
        self._threads = min(cores, _MAX_THREADS)
        self._open = cache(partial(_Whisper, model, graphs, lexicon))
        self._opening = threading.Lock()
        self._free_cores = threading.Semaphore(self.workers)
        self._whisper(hurried=True)

    def decode(self, requests: Sequence[Request]) -> list[Decoded]:
        hurried = requests[0].hurried
        with nullcontext() if hurried else self._free_cores:
            return [self._whisper(hurried).decode(request) for request in requests]

    def detect_language(self, mel: Floats) -> dict[str, float]:
        return self._whisper(hurried=True).detect_language(mel)

    def _whisper(self, hurried: bool) -> "_Whisper":
        with self._opening:
            return self._open(self._threads if hurried else 1)


class _Whisper:
    def __init__(self, model: Path, graphs: Path, lexicon: Lexicon, threads: int) -> None:
        self._lexicon = lexicon
        self._checkpoint = Checkpoint(model)
        self._encoder = open_session(graphs / "encoder.onnx", threads)
        self._decoder = open_session(graphs / "decoder.onnx", threads)
        self._audio_names = [output.name for output in self._encoder.get_outputs()]
        self._past_names = [name.removeprefix("audio_") for name in self._audio_names]
        self._outputs = ["logits", "attention", *(f"next_{name}" for name in self._past_names)]

    def detect_language(self, mel: Floats) -> dict[str, float]:
        languages = self._lexicon.languages
        logits, _ = self._step(self._encode(mel), [self._lexicon.start], 0)
        chances = softmax(logits[0, list(languages.values())])
        return dict(zip(languages, chances.tolist(), strict=True))

    def _encode(self, mel: Floats) -> Tensors:
        audio = self._encoder.run(None, {"mel": mel[None]})
        state = dict(zip(self._audio_names, audio, strict=True))
        for name in self._past_names:
            shape = (HEAD_WIDTH, 0) if name.startswith("keys") else (0, HEAD_WIDTH)
            state[name] = np.zeros((len(audio[0]), *shape), np.float32)
        return state

    def _step(self, state: Tensors, tokens: Sequence[int], place: int) -> tuple[Floats, Floats]:
        """Reads `tokens` from `place` onwards, forgetting whatever `state` held beyond it."""
        for name in self._past_names:
            past = state[name]
            state[name] = past[:, :, :place] if name.startswith("keys") else past[:, :place]
        places = slice(place, place + len(tokens))
        embedded = self._checkpoint.floats("decoder/embeddings/weight", list(tokens))
        embedded += self._checkpoint.floats("decoder/position_encodings/encodings", places)
        mask = np.triu(np.full((len(tokens), places.stop), -np.inf, np.float32), place + 1)
        inputs = state | {"embedded": embedded, "mask": mask}
        logits, attention, *past = self._decoder.run(self._outputs, inputs)
        state.update(zip(self._past_names, past, strict=True))
        return logits, attention

    def decode(self, request: Request) -> Decoded:
        lexicon, prompt = self._lexicon, request.prompt
        state = self._encode(request.mel)
        ahead = [*request.forced, *request.guess]
        logits, attention = self._step(state, [*prompt, *ahead], 0)
        no_speech = softmax(logits[prompt.index(lexicon.start)])[lexicon.no_speech]
        logits, attention = logits[len(prompt) - 1 :], attention[:, len(prompt) - 1 :]
        tokens: list[int] = []
        chances, marks, attentions = [], [], []
        while True:
            options = lexicon.text_chances(logits)
            chosen = [*request.forced[len(tokens) :]]
            chosen += options[len(chosen) :].argmax(1).tolist()
            # Each row is valid for as long as the tokens that were read ahead prove right.
            count = 1 + next((i for i, token in enumerate(ahead) if token != chosen[i]), len(ahead))
            tokens += chosen[:count]
            chances += options[range(count), chosen[:count]].tolist()
            marks.append(lexicon.mark_chances(options[:count]))
            attentions.append(attention[:, :count, : request.frames // 2])
            if tokens[-1] == lexicon.end or len(tokens) > request.limit or loop_start(tokens):
                break
            ahead = []
            logits, attention = self._step(state, tokens[-1:], len(prompt) + len(tokens) - 1)
        return Decoded(
            tokens[:-1],
            token_seconds(np.concatenate(attentions, 1)),
            np.array(chances[:-1], np.float32),
            np.concatenate(marks)[1:],
            float(no_speech),
        )
