"""`virgule history`."""

import time
from typing import Annotated

from typer import Argument, Option


def history(
    words: Annotated[list[str] | None, Argument(help="Words to search for.")] = None,
    show: Annotated[int | None, Option(help="Print the entry with this number.")] = None,
    delete: Annotated[int | None, Option(help="Delete the entry with this number.")] = None,
) -> None:
    """List or search past dictations and transcripts."""
    from virgule.library.store import Store

    store = Store()
    if show is not None:
        print(store.load(show).text)
    elif delete is not None:
        store.delete([delete])
    else:
        for entry in store.search(" ".join(words or [])):
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.created))
            print(entry.id, when, entry.kind, entry.preview, sep="\t")
