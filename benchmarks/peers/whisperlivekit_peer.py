"""Plays a file into WhisperLiveKit in real time, and prints what `virgule listen --json` would.

Usage: whisperlivekit_peer.py MODEL_NAME CONVERTED_FOLDER FILE
"""

import asyncio
import json
import sys
import time
from typing import Any

from faster_whisper import decode_audio
from huggingface_hub import snapshot_download
from whisperlivekit import AudioProcessor, TranscriptionEngine
from whisperlivekit.whisper import _ALIGNMENT_HEADS

_RATE, _BLOCK = 16_000, 1600


def emit(event: str, **fields: str) -> None:
    print(json.dumps({"event": event, **fields}), flush=True)


async def report(results: Any) -> None:
    shown = ""
    async for result in results:
        text = " ".join(" ".join(line.text or "" for line in result.lines).split())
        if len(text) > len(shown):
            emit("text", final=text[len(shown) :], draft="")
            shown = text


async def main(name: str, converted: str, file: str) -> None:
    patterns = ["config.json", "model.safetensors"]
    engine = TranscriptionEngine(
        model_size=name,
        backend="faster-whisper",
        backend_policy="simulstreaming",
        encoder_model_path=converted,
        decoder_model_path=snapshot_download(f"openai/whisper-{name}", allow_patterns=patterns),
        custom_alignment_heads=_ALIGNMENT_HEADS[name].decode(),
        audio_max_len=12,
        max_context_tokens=40,
        warmup_file="",
        pcm_input=True,
        log_level="ERROR",
    )
    engine.asr.model_name = name  # it would take the folder's name, and so miss the ".en"
    engine.asr.cfg.tokenizer_is_multilingual = not name.endswith(".en")
    samples = (decode_audio(file) * 32767).astype("<i2")
    processor = AudioProcessor(transcription_engine=engine)
    reporter = asyncio.create_task(report(await processor.create_tasks()))
    emit("start")
    began = time.monotonic()
    for start in range(0, len(samples), _BLOCK):
        await asyncio.sleep(began + (start + _BLOCK) / _RATE - time.monotonic())
        await processor.process_audio(samples[start : start + _BLOCK].tobytes())
    await processor.process_audio(b"")
    await reporter
    emit("stop")
    await processor.cleanup()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
