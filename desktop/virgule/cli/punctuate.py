"""`virgule punctuate`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from virgule.cli.console import Device, Style, settings_with, tell
from virgule.errors import VirguleError
from virgule.files import decode_text, failure


def punctuate(
    file: Annotated[Path | None, Argument(help="UTF-8 text; standard input if left out.")] = None,
    rolling: Annotated[bool, Option("--rolling", help="Use the live 21-word buffer.")] = False,
    style: Style = None,
    device: Device = None,
) -> None:
    """Add marks and capitals to English text, or to .srt or .vtt captions."""
    from virgule.punctuation import MAX_BYTES, load_punctuator, punctuate_document

    piped = file is None or str(file) == "-"
    name = "standard input" if piped else str(file)
    try:
        with sys.stdin.buffer if piped else Path(name).open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise failure(name, error) from error
    if len(data) > MAX_BYTES:
        raise VirguleError(f"{name}: larger than the limit of {MAX_BYTES // 10**6} MB")
    text = decode_text(data, name)
    punctuator = load_punctuator(settings_with(style=style, device=device), tell)
    result = punctuate_document(punctuator, text, rolling)
    print(result, end="\n" if result and not result.endswith("\n") else "")
