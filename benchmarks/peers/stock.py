"""faster-whisper as it comes: `stock.py MODEL_FOLDER stock|batched FILE...`, one line a file."""

import os
import sys

from faster_whisper import BatchedInferencePipeline, WhisperModel


def main(folder: str, mode: str, *files: str) -> None:
    model = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=os.cpu_count() or 0)
    for file in files:
        if mode == "batched":
            segments, _ = BatchedInferencePipeline(model).transcribe(file, beam_size=1)
        else:
            segments, _ = model.transcribe(file)
        print("".join(segment.text for segment in segments).strip(), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
