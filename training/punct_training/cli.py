"""The `virgule-train` command."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

import torch
import typer
from typer import Argument, Option

from punct_training.architectures import Architecture
from punct_training.corpus import CorpusError, read_corpus, read_split, read_word_lists
from punct_training.punctuation_task import PunctuationTask, Recipe
from punct_training.tidy.spelling_task import SpellingTask
from punct_training.tidy.tagging_task import MINILM, TaggingTask
from punct_training.trainer import Schedule, Task, Trainer

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

Record = TypeVar("Record", Recipe, Schedule)
Text = Annotated[Path, Argument(help="A folder of .txt, .jsonl or .jsonl.xz files.")]
Output = Annotated[Path, Argument(help="The run's folder. Run again to resume.")]
Steps = Annotated[int, Option(min=1)]
Minutes = Annotated[float, Option(help="Fit the schedule into this time.")]
Rate = Annotated[float | None, Option(help="Else one that suits the network.")]
Dropout = Annotated[float, Option(help="Use 0 for under one pass.")]
ValidateEvery = Annotated[int, Option(min=1, help="Also saves.")]
MinCommaRate = Annotated[float, Option(help="Skip documents with fewer commas per 100 words.")]


@app.callback()
def _main(context: typer.Context) -> None:
    """Train, evaluate and export Virgule's networks."""
    context.with_resource(_plain_errors())


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except CorpusError as error:
        raise SystemExit(str(error)) from error


def _pick(record: type[Record], options: Mapping[str, Any]) -> Record:
    return record(**{f.name: options[f.name] for f in fields(record) if f.name in options})


def _run(options: Mapping[str, Any], make_task: Callable[[torch.device], Task]) -> None:
    progress = Trainer(_pick(Schedule, options), make_task).run()
    typer.echo(f"{progress.step} steps, best validation loss {progress.best_loss:.4f}")


@app.command()
def train(
    text: Text,
    output: Output,
    dev: Annotated[Path | None, Option(help="Validation text; else 5% of TEXT.")] = None,
    architecture: Annotated[
        Architecture, Option(help="All but `encoder` are small, and take only its embeddings.")
    ] = Recipe.architecture,
    encoder: Annotated[
        str, Option(help="Start from this Hugging Face model or punctuator folder.")
    ] = Recipe.encoder,
    vectors: Annotated[
        Path | None, Option(help="GloVe or fastText text, for a small network.", exists=True)
    ] = None,
    teacher: Annotated[Path | None, Option(help="A trained network to learn from.")] = None,
    steps: Steps = Schedule.steps,
    minutes: Minutes = Schedule.minutes,
    batch_tokens: Annotated[int, Option(min=1, help="Per process.")] = Recipe.batch_tokens,
    learning_rate: Rate = None,
    dropout: Dropout = Schedule.dropout,
    validate_every: ValidateEvery = Schedule.validate_every,
    validation_batches: Annotated[int, Option(min=1)] = Recipe.validation_batches,
    patience: Annotated[int, Option(help="Validations without gain to allow.")] = Schedule.patience,
    min_comma_rate: MinCommaRate = 0.0,
    domain_loss: Annotated[float, Option(help="The domain head's weight.")] = Recipe.domain_loss,
    wide: Annotated[bool, Option(help="Wide windows only, for a teacher.")] = False,
    compile: Annotated[bool, Option(help="Use torch.compile; pays on a GPU.")] = False,
    seed: int = Schedule.seed,
) -> None:
    """Train a punctuator on punctuated text. The best network goes to OUTPUT/best."""
    options = dict(locals())
    split = read_split(text, dev, min_comma_rate)
    _run(options, partial(PunctuationTask, _pick(Recipe, options), *split))


@app.command()
def train_tagger(
    text: Text,
    output: Output,
    pairs: Annotated[Path, Option(help='JSON lines of "noisy" and "clean".', exists=True)],
    dev: Annotated[Path, Option(help="More such pairs, for validation.", exists=True)],
    encoder: Annotated[str, Option(help="A Hugging Face model, or a tagger's folder.")] = MINILM,
    steps: Steps = 2500,
    minutes: Minutes = Schedule.minutes,
    learning_rate: Rate = None,
    dropout: Dropout = Schedule.dropout,
    validate_every: ValidateEvery = Schedule.validate_every,
) -> None:
    """Train tidy's keep-or-delete tagger on the pairs, and on stumbles made up from TEXT."""
    _run(locals(), partial(TaggingTask, read_split(text, None)[0], pairs, dev, encoder))


@app.command()
def train_speller(
    text: Text,
    output: Output,
    words: Annotated[
        list[Path] | None, Option(help="A list of standard words, beside TEXT's.", exists=True)
    ] = None,
    steps: Steps = 5000,
    minutes: Minutes = Schedule.minutes,
    learning_rate: Rate = None,
    validate_every: ValidateEvery = Schedule.validate_every,
) -> None:
    """Train tidy's character-level network on shorthand and slips made up from TEXT."""
    options, listed = dict(locals()), read_word_lists(words or ())
    _run(options, partial(SpellingTask, read_split(text, None)[0], listed))


@app.command()
def compare(
    text: Text,
    output: Output,
    test: Annotated[Path, Option(help="A folder of text to score on.", exists=True)],
    minutes: Annotated[float, Option(help="Training time for each of the nine networks.")] = 5,
    test_words: Annotated[int, Option(min=100, help="How much of TEST to use.")] = 40_000,
    domain: Annotated[str, Option(help="The domain that one BiLSTM learns alone.")] = "formal",
    encoder: Annotated[str, Option(help="The pretrained network.")] = Recipe.encoder,
) -> None:
    """Train each architecture for the same time, and write a table and a plot into OUTPUT."""
    from punct_training.comparison import Contest

    corpus, dev = read_split(text, None)
    sample = read_corpus(test).sample(test_words)
    typer.echo(Contest(corpus, dev, sample, encoder, output, minutes).run(domain), nl=False)


@app.command()
def export(
    source: Annotated[Path, Argument(help="A run's `best` folder.", exists=True)],
    target: Annotated[Path, Argument(help="Such as resources/punctuator.")],
    portable: Annotated[
        bool, Option(help="Also write plain ONNX, and Core ML if coremltools is installed.")
    ] = True,
) -> None:
    """Pack a trained network for use: six-bit weights, and a graph for the CPU."""
    from punct_training.export import export

    for name, error in export(source, target, portable).items():
        typer.echo(f"{target / name}: outputs within {error:.3%} of torch's")


@app.command()
def evaluate(
    texts: Annotated[list[Path], Argument(help="Folders of text, or IWSLT files.", exists=True)],
    model: Annotated[Path | None, Option(help="An exported folder; else the shipped one.")] = None,
    plot: Annotated[Path | None, Option(help="Draw F1 against look-ahead here.")] = None,
    styles: Annotated[bool, Option(help="Also measure the style input.")] = False,
) -> None:
    """Print scores for each mark and each domain."""
    from punct_training.text_report import report_domains, report_iwslt

    if files := [path for path in texts if path.is_file()]:
        report_iwslt(model, files, plot)
    for folder in filter(Path.is_dir, texts):
        report_domains(model, folder, styles)


@app.command()
def evaluate_tidy(
    texts: Annotated[
        list[Path], Argument(help="Files of pairs, or folders of clean text.", exists=True)
    ],
    model: Annotated[Path | None, Option(help="An exported folder; else the shipped one.")] = None,
    table: Annotated[
        Path | None, Option(help="Also score this table.json from a speller's run.", exists=True)
    ] = None,
) -> None:
    """Print how much tidying mends in rough text, and how little it changes in clean text."""
    from punct_training.tidy.report import report_pairs, report_prose

    for path in texts:
        if path.is_dir():
            report_prose(model, path)
        else:
            report_pairs(model, path, table)
