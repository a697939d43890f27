"""The page that dictation goes into, with what can be done to its text."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFileDialog

from virgule.files import write_atomically
from virgule.ui.page import Page
from virgule.ui.parts import View
from virgule.ui.workers import ModelLoader, Worker


class DictationView(View):
    _punctuated = Signal(QTextCursor, str, str)

    def __init__(self, loader: ModelLoader) -> None:
        super().__init__()
        self.page, self.worker = Page(), Worker()
        self._loader = loader
        self.page.setPlaceholderText("Speak, type, or drop a recording here.")
        self.setFocusProxy(self.page)
        self.column.addWidget(self.page, 1)
        self.add_row(
            self.button("Clear", self.clear, "Ctrl+L"),
            self.button("Punctuate", self.punctuate, "Ctrl+P"),
            None,
            self.copy_button("Copy all", self.page.text, "Ctrl+Shift+C"),
            self.button("Save…", self.save_as, "Ctrl+S"),
        )
        self.buttons["Punctuate"].setToolTip("Add marks to the selection, or to all (Ctrl+P)")
        self._punctuated.connect(self._replace)

    def clear(self) -> None:
        self.page.selectAll()
        self.page.textCursor().removeSelectedText()  # unlike `clear`, this can be undone

    def save_as(self) -> bool:
        name, _ = QFileDialog.getSaveFileName(self, "Save text", "Dictation.txt", "Text (*.txt)")
        text = self.page.text()
        return bool(name) and self.worker.attempt(lambda: write_atomically(Path(name), text))

    def punctuate(self) -> None:
        cursor = self.page.textCursor()
        if not cursor.hasSelection():
            cursor.select(QTextCursor.SelectionType.Document)
        before = cursor.selectedText()

        def work() -> None:
            from virgule.punctuation import load_punctuator, punctuate_document

            punctuator = load_punctuator(self._loader.settings, self.worker.noticed.emit)
            after = punctuate_document(punctuator, before.replace("\u2029", "\n"))
            self._punctuated.emit(cursor, before, after)

        self.worker.spawn(work)

    def _replace(self, cursor: QTextCursor, before: str, after: str) -> None:
        if cursor.selectedText() == before:
            cursor.insertText(after)
        else:
            self.worker.noticed.emit("The text changed meanwhile, so it was left as it is.")
