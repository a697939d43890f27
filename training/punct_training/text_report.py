"""Prints a punctuator's figures on text."""

from functools import cache
from pathlib import Path

import numpy as np

from punct_core import Punctuator, Word
from punct_core.scorer import AUTO_STYLE, Window
from punct_training.evaluation import Example, look_ahead, read_domains, read_iwslt, restore, score
from punct_training.report import plot_look_ahead, print_table

_WORDS_TO_GUESS_STYLE = 40


def report_iwslt(model: str | Path | None, files: list[Path], plot: Path | None) -> None:
    punctuator = Punctuator(model=model)
    examples = {path.name: read_iwslt(path) for path in files}
    table = {
        f"{name}, {path}": score([(example, restore(punctuator, example.words, rolling))])
        for name, example in examples.items()
        for path, rolling in (("21-word buffer", True), ("wide windows", False))
    }
    print_table("IWSLT", table)
    if plot:
        name, example = next(iter(examples.items()))
        curve, balanced = look_ahead(punctuator, example)
        print_table("Words ahead", {name: {str(ahead): f1 for ahead, f1 in curve.items()}})
        print(f"Balanced accuracy over three classes on {name}: {balanced:.1f}%\n")
        plot_look_ahead(curve, plot)


def report_domains(model: str | Path | None, folder: Path, styles: bool) -> None:
    """With `styles`, also shows the gain from the true style and from the network's guess at it."""
    styled = cache(lambda style: Punctuator(model=model, style=style))

    def guess(example: Example) -> str:
        window = Window([Word(text) for text in example.words[:_WORDS_TO_GUESS_STYLE]])
        return styled(AUTO_STYLE).scorer.guess_style(window)

    def run(examples: list[Example], chosen: list[str]) -> dict[str, float]:
        jobs = zip(examples, chosen, strict=True)
        return score((example, restore(styled(style), example.words)) for example, style in jobs)

    table = {}
    for domain, examples in read_domains(folder).items():
        row = table[domain] = run(examples, [AUTO_STYLE] * len(examples))
        if styles:
            guesses = [guess(example) for example in examples]
            row["style given"] = run(examples, [domain] * len(examples))["marks F1"]
            row["style guessed"] = run(examples, guesses)["marks F1"]
            row["guessed right %"] = 100 * guesses.count(domain) / len(guesses)
    rows = list(table.values())
    table["mean"] = {column: float(np.mean([row[column] for row in rows])) for column in rows[0]}
    print_table(folder.name, table)
