"""The queue of recordings, with the text of the selected one as it streams in."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit, QProgressBar, QSplitter, QTreeWidgetItem

from virgule.audio.clock import clock
from virgule.library.jobs import Job, State
from virgule.ui.exporting import export_button, export_many
from virgule.ui.parts import Table, View
from virgule.ui.queue_runner import QueueRunner


class QueueView(View):
    opened = Signal(int)

    def __init__(self, runner: QueueRunner) -> None:
        super().__init__()
        self._runner = runner
        self._jobs: list[Job] = []
        self._streaming, self._streamed = 0, list[str]()
        self._previewed: tuple[int, int | None] | None = None
        self.table = Table("Queue", ["Recording", "Status"], "Drop recordings or folders here.")
        self.table.setColumnWidth(0, 260)
        self.preview = QPlainTextEdit(readOnly=True)
        self.preview.setObjectName("page")
        self.preview.setAccessibleName("Preview")
        self.preview.setPlaceholderText("The text appears here as it is heard.")
        self.preview.document().setDocumentMargin(12)
        self.progress = QProgressBar(maximum=1000, textVisible=False)
        self.progress.setAccessibleName("Progress")
        self.progress.hide()
        self._export = export_button("Export all", self._export_all)
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        split.addWidget(self.table)
        split.addWidget(self.preview)
        self.setFocusProxy(self.table)
        self.column.addWidget(split, 1)
        self.column.addWidget(self.progress)
        self.add_row(
            self.button("Add files…", self.choose_files),
            self.button("Add folder…", self.choose_folder),
            self.button("Clear finished", runner.clear_finished),
            None,
            self.button("Cancel", lambda: self._each(runner.cancel, State.WAITING)),
            self.button("Retry", lambda: self._each(runner.retry, State.FAILED, State.CANCELLED)),
            self.button("Edit", self._open),
            self._export,
        )
        self.table.itemSelectionChanged.connect(self._show_selection)
        self.table.itemActivated.connect(self._open)
        runner.changed.connect(self.refresh)
        runner.wrote.connect(self._stream)
        runner.progressed.connect(self._show_progress)

    def choose_files(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self, "Add recordings")
        self._runner.add([Path(name) for name in names])

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Add a folder of recordings"):
            self._runner.add([Path(name)])

    def refresh(self) -> None:
        self._runner.attempt(self._fill)

    def _fill(self) -> None:
        selected = {job.id for job in self._selected()}
        current = self._runner.current
        jobs = self._runner.jobs.all()
        if current and (not selected or selected == {self._streaming} or self._is_stale(selected)):
            selected = {current.id}  # the selection follows the work until the user moves it
        if current and current.id != self._streaming:
            self._streaming, self._streamed = current.id, []
            self.progress.setValue(0)
        self._jobs = jobs
        self.table.blockSignals(True)
        while self.table.topLevelItemCount() > len(jobs):
            self.table.takeTopLevelItem(len(jobs))
        for row, job in enumerate(jobs):
            item = self.table.topLevelItem(row) or QTreeWidgetItem(self.table)
            status = "Transcribing" if job == current else job.state.capitalize()
            item.setText(0, job.path.name)
            item.setText(1, f"{status}: {job.message}" if job.message else status)
            item.setSelected(job.id in selected)
        self.table.blockSignals(False)
        self.progress.setVisible(current is not None)
        self._show_selection()

    def _is_stale(self, selected: set[int]) -> bool:
        return not self.table.hasFocus() and len(selected) == 1

    def _selected(self) -> list[Job]:
        rows = map(self.table.indexOfTopLevelItem, self.table.selectedItems())
        return [self._jobs[row] for row in sorted(rows)]

    def _each(self, action: Callable[[Job], None], *states: State) -> None:
        for job in self._selected():
            if job.state in states:
                action(job)

    def _show_selection(self) -> None:
        selected = self._selected()
        states = {job.state for job in selected}
        self.buttons["Cancel"].setVisible(State.WAITING in states)
        self.buttons["Retry"].setVisible(bool(states & {State.FAILED, State.CANCELLED}))
        self.buttons["Edit"].setEnabled(any(job.document for job in selected))
        self.buttons["Clear finished"].setEnabled(any(j.state != State.WAITING for j in self._jobs))
        self._export.setEnabled(any(job.document for job in self._jobs))
        shown = (selected[0].id, selected[0].document) if selected else None
        if shown != self._previewed or (shown and not shown[1]):
            self._previewed = shown
            self._runner.attempt(lambda: self.preview.setPlainText(self._text_of(selected)))

    def _text_of(self, selected: list[Job]) -> str:
        if selected and selected[0].document:
            return self._runner.jobs.store.text_of(selected[0].document)
        return "".join(self._streamed) if selected and selected[0].id == self._streaming else ""

    def _stream(self, job: int, text: str) -> None:
        if job != self._streaming:
            return
        self._streamed.append(text)
        if self._previewed == (job, None):
            bar = self.preview.verticalScrollBar()
            at_bottom = bar.value() == bar.maximum()
            cursor = QTextCursor(self.preview.document())
            cursor.movePosition(QTextCursor.MoveOperation.End)
            cursor.insertText(text)
            if at_bottom:
                bar.setValue(bar.maximum())

    def _show_progress(self, done: float, seconds_left: float) -> None:
        self.progress.setValue(round(done * self.progress.maximum()))
        current = self._runner.current
        if current in self._jobs and (item := self.table.topLevelItem(self._jobs.index(current))):
            item.setText(1, f"Transcribing: {done:.0%}, {clock(seconds_left)} left")

    def _open(self) -> None:
        if documents := [job.document for job in self._selected() if job.document]:
            self._previewed = None  # the text may be edited
            self.opened.emit(documents[0])

    def _export_all(self, format: str) -> None:
        documents = [job.document for job in self._jobs if job.document]
        export_many(self, self._runner.clerk, documents, format)
