"""The main window: lays out the parts, and passes actions to the workers."""

from collections.abc import Callable
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QHBoxLayout,
    QMainWindow,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from virgule.errors import VirguleError
from virgule.files import write_atomically
from virgule.settings import Settings, save_settings
from virgule.ui.banner import Banner
from virgule.ui.keeper import Keeper
from virgule.ui.level_meter import LevelMeter
from virgule.ui.microphone_picker import MicrophonePicker
from virgule.ui.page import Page
from virgule.ui.record_button import RecordButton
from virgule.ui.status import Status
from virgule.ui.workers import Dictator, ModelLoader, Transcriber

RECORD_KEY = "Ctrl+R"
_CONFIRMATION_MS = 1500


class MainWindow(QMainWindow):
    settings_changed = Signal(Settings)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.setWindowTitle("Virgule")
        self.setAcceptDrops(True)
        self.resize(860, 600)
        self.loader = ModelLoader(settings)
        self.dictator, self.transcriber = Dictator(self.loader), Transcriber(self.loader)
        self.page, self.status, self.record = Page(), Status(), RecordButton()
        self.banner, self.offer = Banner(), Banner()
        self.picker = MicrophonePicker(settings.microphone)
        self.meter = LevelMeter(self.dictator.peak)
        self.progress = QProgressBar(maximum=1000, textVisible=False)
        self.progress.setAccessibleName("Progress")
        self.keeper = Keeper(self.page, self.offer, self.loader)
        self.buttons: dict[str, QPushButton] = {}
        self._loading, self._file = "", ""
        self._failed = self._has_dictated = self._start_next = self._closing = False
        self._lay_out()
        self._add_menus()
        self._connect()
        self._set_font_size()
        self.page.setFocus()
        self._show_state()

    def begin(self) -> None:
        """Starts the background work, once the window is up."""
        self.keeper.restore()
        self.picker.refresh()
        self.loader.preload()
        self._show_state()

    def _lay_out(self) -> None:
        self.page.setPlaceholderText(
            f"Press {RECORD_KEY} and speak, or drop a recording here. Nothing leaves this computer."
        )
        microphone = QVBoxLayout(spacing=8)
        microphone.addStretch()
        microphone.addWidget(self.picker)
        microphone.addWidget(self.meter)
        microphone.addStretch()
        header = QHBoxLayout(spacing=14)
        header.addWidget(self.record)
        header.addWidget(self.status, 1)
        header.addLayout(microphone)
        footer = QHBoxLayout()
        footer.addWidget(self._button("Open recording…", self.choose_recordings))
        footer.addWidget(self.progress, 100)
        footer.addWidget(self._button("Cancel", self.transcriber.cancel))
        footer.addStretch(1)
        footer.addWidget(self._button("Copy all", self.copy_all))
        footer.addWidget(self._button("Save…", self.save_as))
        self.setCentralWidget(QWidget())
        column = QVBoxLayout(self.centralWidget(), spacing=10)
        column.setContentsMargins(16, 8, 16, 14)
        column.addLayout(header)
        column.addWidget(self.offer)
        column.addWidget(self.banner)
        column.addWidget(self.page, 1)
        column.addLayout(footer)

    def _button(self, text: str, action: Callable[[], object]) -> QPushButton:
        button = self.buttons[text] = QPushButton(text)
        button.clicked.connect(lambda: action())
        return button

    def _add_menus(self) -> None:
        sample = Path(str(files("virgule_resources"))) / "sample.opus"
        menus: dict[str, list[tuple[str, str, Callable[[], object]]]] = {
            "&File": [
                ("Start or stop &dictation", RECORD_KEY, self.toggle_dictation),
                ("&Open recording…", "Ctrl+O", self.choose_recordings),
                ("&Try the sample recording", "", lambda: self.open_recordings([sample])),
                ("&Save text…", "Ctrl+S", self.save_as),
                ("Se&ttings…", "Ctrl+,", self.edit_settings),
                ("&Quit", "Ctrl+Q", self.close),
            ],
            "&Edit": [
                ("&Undo", "Ctrl+Z", self.page.undo),
                ("&Redo", "Ctrl+Shift+Z", self.page.redo),
                ("&Copy all", "Ctrl+Shift+C", self.copy_all),
                ("C&lear", "Ctrl+L", self.clear),
            ],
        }
        for title, entries in menus.items():
            menu = self.menuBar().addMenu(title)
            for text, key, action in entries:
                item = menu.addAction(text)
                item.setShortcut(QKeySequence(key))
                item.triggered.connect(lambda _=False, action=action: action())

    def _connect(self) -> None:
        self.record.clicked.connect(self.toggle_dictation)
        self.picker.picked.connect(self._use_microphone)
        self.loader.progressed.connect(self._show_loading)
        self.dictator.updated.connect(self.page.dictate)
        self.dictator.ended.connect(self._after_take)
        self.transcriber.began.connect(self._begin_file)
        self.transcriber.wrote.connect(self.page.append_text)
        self.transcriber.progressed.connect(self._show_progress)
        workers = self.loader, self.dictator, self.transcriber, self.keeper, self.picker.scanner
        for worker in workers:
            worker.noticed.connect(self.banner.show_message)
            worker.failed.connect(self.show_error)
            worker.ended.connect(self._show_state)

    def toggle_dictation(self) -> None:
        if self.dictator.listening:
            self.dictator.stop()
        elif self.dictator.busy:  # the last take's words are still settling
            self._start_next = not self._start_next
        elif self.transcriber.busy:
            self.banner.show_message("Wait for the recording to finish, or cancel it, to dictate.")
        else:
            self._clear_error()
            self._has_dictated = True
            self.page.begin_take()
            self.dictator.start(self.page.is_mid_sentence())
        self._show_state()

    def _after_take(self) -> None:
        self.page.dictate(self.page.draft, "")  # there is one only if the take failed
        self.keeper.save()
        if self._closing:
            self.close()
        elif self._start_next:
            self._start_next = False
            self.toggle_dictation()

    def choose_recordings(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self, "Open recordings")
        self.open_recordings([Path(name) for name in names])

    def open_recordings(self, paths: list[Path]) -> None:
        if self.dictator.busy:
            self.banner.show_message("Stop dictating first, then open the recording.")
        elif paths:
            self._clear_error()
            self.transcriber.start(paths)
            self._show_state()

    def _begin_file(self, name: str) -> None:
        self._file = name
        self.page.begin_paragraph()
        self._show_progress(0.0)
        self._show_state()

    def copy_all(self) -> None:
        QApplication.clipboard().setText(self.page.text())
        button = self.buttons["Copy all"]
        button.setText("Copied")
        QTimer.singleShot(_CONFIRMATION_MS, button, lambda: button.setText("Copy all"))

    def clear(self) -> None:
        self.page.selectAll()
        self.page.textCursor().removeSelectedText()  # unlike `clear`, this can be undone

    def save_as(self) -> bool:
        name, _ = QFileDialog.getSaveFileName(self, "Save text", "Dictation.txt", "Text (*.txt)")
        return bool(name) and self._attempt(lambda: write_atomically(Path(name), self.page.text()))

    def edit_settings(self) -> None:
        from virgule.ui.settings_dialog import SettingsDialog

        dialog = SettingsDialog(self.loader.settings, self)
        dialog.accepted.connect(lambda: self.change_settings(dialog.settings()))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def change_settings(self, settings: Settings) -> None:
        self._clear_error()
        self.loader.settings = settings
        self.loader.preload()
        self._set_font_size()
        self._attempt(lambda: save_settings(settings))
        self.settings_changed.emit(settings)
        self._show_state()

    def _use_microphone(self, name: str) -> None:
        self.change_settings(replace(self.loader.settings, microphone=name))
        if self.dictator.listening:
            self._start_next = True
            self.dictator.stop()

    def _set_font_size(self) -> None:
        self.page.setStyleSheet(f"QTextEdit {{ font-size: {self.loader.settings.font_size}pt; }}")

    def _attempt(self, action: Callable[[], None]) -> bool:
        try:
            action()
        except VirguleError as error:
            self.show_error(str(error))
            return False
        return True

    def show_error(self, message: str) -> None:
        self._failed = True
        self.banner.show_message(message, error=True, choices={"Dismiss": self._clear_error})
        self._show_state()

    def _clear_error(self) -> None:
        self._failed = False
        self.banner.hide()
        self._show_state()

    def _show_loading(self, stage: str, done: float | None) -> None:
        self._loading = stage if done is None else f"{stage}: {done:.0%}"
        self._show_state()

    def _show_progress(self, done: float) -> None:
        self.progress.setValue(round(min(1, done) * self.progress.maximum()))

    def _show_state(self) -> None:
        self.status.show_state(*self._describe_state())
        self.record.show_recording(self.dictator.listening, RECORD_KEY)
        self.meter.set_running(self.dictator.listening)
        for widget in (self.progress, self.buttons["Cancel"]):
            widget.setVisible(self.transcriber.busy)

    def _describe_state(self) -> tuple[str, str]:
        loading = "" if self.loader.ready else self._loading or "Loading the speech model"
        if self.dictator.listening:
            kept = f"{loading}. Your words are kept"
            return "Listening", kept if loading else f"{RECORD_KEY} to pause"
        if self.dictator.busy:
            return "Finishing", loading or "Settling the last words"
        if self.transcriber.busy:
            return "Transcribing", loading or self._file
        if self._failed:
            return "Error", f"{RECORD_KEY} to try again"
        if self.loader.busy:
            return "Loading", f"{loading}. You can start speaking"
        if self._has_dictated:
            return "Paused", f"The microphone is off. {RECORD_KEY} to go on"
        return "Ready", f"{RECORD_KEY} to dictate"

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.open_recordings([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        """Waits for the last words, unless asked twice; the journal then still has them."""
        self.transcriber.cancel()
        if self.dictator.busy and not self._closing:
            self._closing = True
            self.dictator.stop()
            self._show_state()
            event.ignore()
        elif not self.keeper.save() and self.page.text().strip():
            self._closing = False
            event.setAccepted(self._confirm_close())

    def _confirm_close(self) -> bool:
        choice = QMessageBox.StandardButton
        question = "The text could not be kept for next time. Save it somewhere else?"
        answer = QMessageBox.question(
            self, "Virgule", question, choice.Save | choice.Discard | choice.Cancel
        )
        return answer == choice.Discard or (answer == choice.Save and self.save_as())
