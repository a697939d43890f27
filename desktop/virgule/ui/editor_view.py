"""Corrects one transcript while listening to it. Edits save themselves."""

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QInputDialog

from virgule.library.store import Store
from virgule.ui.exporting import export_button, export_one
from virgule.ui.find_bar import FindBar
from virgule.ui.parts import View
from virgule.ui.transcript_edit import TranscriptEdit
from virgule.ui.transport import Transport

_RUN_UP_SECONDS = 1.0
_MAX_NAME = 80


class EditorView(View):
    def __init__(self) -> None:
        super().__init__()
        self.document: int | None = None
        self.edit, self.transport = TranscriptEdit(), Transport()
        self.find_bar = FindBar(self.edit)
        self.export = export_button("Export", self._export)
        self.setFocusProxy(self.edit)
        self.column.addWidget(self.transport)
        self.column.addWidget(self.edit, 1)
        self.column.addWidget(self.find_bar)
        self.add_row(
            self.button("Next doubt", self._next_doubt, "F8"),
            self.button("Find…", self.find_bar.begin, "Ctrl+F"),
            self.button("New turn…", self._new_turn, "Ctrl+T"),
            self.button("Rename…", self._rename_speaker, "F2"),
            None,
            self.copy_button("Copy all", self.edit.toPlainText, "Ctrl+Shift+C"),
            self.export,
        )
        self.buttons["New turn…"].setToolTip("Another speaker begins at the cursor (Ctrl+T)")
        self.buttons["Rename…"].setToolTip("Rename a speaker throughout (F2)")
        self.shortcut("Ctrl+E", self.export.showMenu)
        self.shortcut("Ctrl+Return", self._play_at_cursor)
        self.edit.settled.connect(self.save)
        self.edit.word_clicked.connect(self._play_from)
        self.edit.document().contentsChange.connect(self.transport.pause)
        self.transport.moved.connect(self.edit.show_time)

    def load(self, document: int) -> str | None:
        """Gives the title, or None if the last transcript's edits could not be saved."""
        if not self.save():
            return None
        transcript = Store().load(document)
        self.document = document
        self.edit.load(transcript)
        self.transport.load(transcript.audio, transcript.peaks)
        self.buttons["Next doubt"].setEnabled(bool(transcript.heard))
        return transcript.title

    def save(self) -> bool:
        def write() -> None:
            if self.document is not None and self.edit.document().isModified():
                Store().set_text(self.document, self.edit.toPlainText())
                self.edit.document().setModified(False)

        return self.edit.worker.attempt(write)

    def hideEvent(self, event: QHideEvent) -> None:
        self.transport.pause()
        self.save()

    def _play_from(self, seconds: float) -> None:
        if self.transport.isVisible():
            self.transport.play_from(seconds)

    def _play_at_cursor(self) -> None:
        if word := self.edit.index().at_position(self.edit.textCursor().position()):
            self._play_from(word.start)

    def _next_doubt(self) -> None:
        if word := self.edit.select_next_doubt():
            self.edit.setFocus()
            self._play_from(max(0.0, word.start - _RUN_UP_SECONDS))
        else:
            self.edit.worker.noticed.emit("No doubtful words are left.")

    def _ask_name(self, title: str, label: str, editable: bool) -> str:
        name, given = QInputDialog.getItem(self, title, label, self.edit.speakers(), 0, editable)
        return " ".join(name.split())[:_MAX_NAME] if given else ""

    def _new_turn(self) -> None:
        if name := self._ask_name("New turn", "Who speaks from here?", editable=True):
            self.edit.begin_turn(name)

    def _rename_speaker(self) -> None:
        if not self.edit.speakers():
            self._new_turn()
        elif (old := self._ask_name("Rename a speaker", "Which speaker?", editable=False)) and (
            new := self._ask_name("Rename a speaker", "New name", editable=True)
        ):
            self.edit.rename_speaker(old, new)

    def _export(self, format: str) -> None:
        export_one(self, self.edit.worker, self.edit.transcript(), format)
