"""Asks where to export to."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMenu, QPushButton, QWidget

from virgule.files import write_atomically
from virgule.library.export import export_into, render
from virgule.library.store import Store
from virgule.library.transcript import Transcript
from virgule.ui.workers import Worker

FORMAT_NAMES = {
    "txt": "Plain text",
    "md": "Markdown",
    "docx": "Word document",
    "srt": "SubRip subtitles",
    "vtt": "WebVTT subtitles",
    "json": "JSON with word times",
}


def export_button(label: str, export: Callable[[str], object]) -> QPushButton:
    button = QPushButton(label)
    menu = QMenu(button)
    for format, name in FORMAT_NAMES.items():
        menu.addAction(f"{name} (.{format})", partial(export, format))
    button.setMenu(menu)
    return button


def export_one(parent: QWidget, worker: Worker, transcript: Transcript, format: str) -> None:
    """The dialog adds the extension before it asks about overwriting."""
    folder = Path(transcript.audio).parent if transcript.audio else Path.home()
    dialog = QFileDialog(parent, "Export", str(folder), f"{FORMAT_NAMES[format]} (*.{format})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(format)
    dialog.selectFile(f"{transcript.title}.{format}")

    def write(name: str) -> None:
        write_atomically(Path(name), render(transcript, format))
        worker.noticed.emit(f"Exported to {name}")

    dialog.fileSelected.connect(lambda name: worker.spawn(lambda: write(name)))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def export_many(parent: QWidget, worker: Worker, documents: list[int], format: str) -> None:
    def write() -> None:
        store = Store()
        for document in documents:
            export_into(Path(folder), store.load(document), format)
        worker.noticed.emit(f"Exported {len(documents)} to {folder}")

    if folder := QFileDialog.getExistingDirectory(parent, "Export into a folder"):
        worker.spawn(write)
