"""Prints the figures of tidying: on pairs of rough and clean text, and on edited prose."""

import json
from pathlib import Path

from rapidfuzz.distance import Levenshtein
from sacrebleu import corpus_bleu

from punct_core.tidy import Tidier
from punct_core.tidy.guards import is_vital
from punct_core.tokens import read_token
from punct_training.corpus import find_files, read_documents
from punct_training.metrics import normalise, word_error_rate
from punct_training.report import print_table
from punct_training.tidy.pairs import read_pairs


def report_pairs(model: Path | None, path: Path, table: Path | None) -> None:
    """`table` is a speller run's plain lookup table, to be scored in the network's place."""
    tidiers = {"tidied": Tidier(model=model)}
    if table:
        readings = json.loads(table.read_bytes())
        tidiers["with the table"] = Tidier(model=model, speller=lambda w: readings.get(w, {}))
        tidiers["with neither"] = Tidier(model=model, speller=lambda _: {})
    noisy, clean = (
        [" ".join(text.split()) for text in side] for side in zip(*read_pairs(path), strict=True)
    )
    versions = {"untouched": noisy}
    versions |= {name: t.tidy("\n".join(noisy)).split("\n") for name, t in tidiers.items()}
    references = [list(map(normalise, clean))]
    rows = {
        name: {
            "WER": word_error_rate(clean, lines),
            "BLEU": corpus_bleu(list(map(normalise, lines)), references, force=True).score,
        }
        for name, lines in versions.items()
    }
    for row in rows.values():
        row["fall in WER %"] = 100 - 100 * row["WER"] / (rows["untouched"]["WER"] or 1)
    print_table(path.name, rows)


def report_prose(model: Path | None, folder: Path) -> None:
    tidier = Tidier(model=model)
    texts: dict[str, list[str]] = {}
    for path, domain in find_files(folder).items():
        texts.setdefault(domain, []).extend(read_documents(path))
    table = {}
    for domain, documents in texts.items():
        counts = [_count_changes(text, tidier.tidy(text)) for text in documents]
        words, changed, vital = map(sum, zip(*counts, strict=True))
        table[domain] = {
            "words changed %": 100 * changed / words,
            "numbers, names, negations lost": vital,
        }
    print_table(folder.name, table)


def _count_changes(before: str, after: str) -> tuple[int, int, int]:
    old, new = before.split(), after.split()
    edits = Levenshtein.editops(old, new)
    vital = 0
    for at, place in ((edit.src_pos, edit.dest_pos) for edit in edits if edit.tag != "insert"):
        token, opening = read_token(old[at]), not at or read_token(old[at - 1]).mark.ends_sentence
        near = {read_token(word).key for word in new[max(0, place - 5) : place + 6]}
        vital += is_vital(token, opening) and token.key not in near
    return len(old), len(edits), vital
