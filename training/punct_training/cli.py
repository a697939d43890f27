"""The `virgule-train` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from punct_training.corpus import CorpusError
from punct_training.trainer import Recipe, Trainer

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _main() -> None:
    """Train, evaluate and export Virgule's punctuator."""


@app.command()
def train(
    text: Annotated[Path, Argument(help="A folder of .txt, .jsonl or .jsonl.xz files.")],
    output: Annotated[Path, Argument(help="The run's folder. Run again to resume.")],
    dev: Annotated[Path | None, Option(help="Validation text; else 5% of TEXT.")] = None,
    encoder: Annotated[
        str, Option(help="Start from this Hugging Face model or punctuator folder.")
    ] = Recipe.encoder,
    teacher: Annotated[Path | None, Option(help="A trained network to learn from.")] = None,
    steps: Annotated[int, Option(min=1)] = Recipe.steps,
    minutes: Annotated[float, Option(help="Fit the schedule into this time.")] = Recipe.minutes,
    batch_tokens: Annotated[int, Option(min=1, help="Per process.")] = Recipe.batch_tokens,
    learning_rate: float = Recipe.learning_rate,
    dropout: Annotated[float, Option(help="Use 0 for under one pass.")] = Recipe.dropout,
    validate_every: Annotated[int, Option(min=1, help="Also saves.")] = Recipe.validate_every,
    validation_batches: Annotated[int, Option(min=1)] = Recipe.validation_batches,
    patience: Annotated[int, Option(help="Validations without gain to allow.")] = Recipe.patience,
    min_comma_rate: Annotated[
        float, Option(help="Skip documents with fewer commas per 100 words.")
    ] = Recipe.min_comma_rate,
    domain_loss: Annotated[float, Option(help="The domain head's weight.")] = Recipe.domain_loss,
    wide: Annotated[bool, Option(help="Wide windows only, for a teacher.")] = False,
    compile: Annotated[bool, Option(help="Use torch.compile; pays on a GPU.")] = False,
    seed: int = Recipe.seed,
) -> None:
    """Fine-tune an encoder on punctuated text. The best network goes to OUTPUT/best."""
    recipe = Recipe(**locals())
    try:
        progress = Trainer(recipe).run()
    except CorpusError as error:
        raise SystemExit(str(error)) from error
    typer.echo(f"{progress.step} steps, best validation loss {progress.best_loss:.4f}")


@app.command()
def export(
    source: Annotated[Path, Argument(help="A run's `best` folder.", exists=True)],
    target: Annotated[Path, Argument(help="Such as resources/punctuator.")],
) -> None:
    """Pack a trained network for use: six-bit weights, and a graph for the CPU."""
    from punct_training.export import export

    export(source, target)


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
