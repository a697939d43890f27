"""The main window: lays out the views, and joins them to the workers."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMessageBox, QTabWidget, QVBoxLayout, QWidget

from punct_core.shipped import shipped
from virgule.launchers import set_start_at_login
from virgule.settings import Settings, save_settings
from virgule.take_options import Change
from virgule.ui.banner import Banner
from virgule.ui.dictation_view import DictationView
from virgule.ui.dictator import Dictator
from virgule.ui.editor_view import EditorView
from virgule.ui.header import RECORD_KEY, Header
from virgule.ui.keeper import Keeper
from virgule.ui.library_view import LibraryView
from virgule.ui.parts import Action
from virgule.ui.queue_runner import QueueRunner
from virgule.ui.queue_view import QueueView
from virgule.ui.status import Status
from virgule.ui.workers import ModelLoader

_TAB_CHARACTERS = 28


class MainWindow(QMainWindow):
    settings_changed = Signal(Settings)
    quitting = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.setWindowTitle("Virgule")
        self.setAcceptDrops(True)
        self.resize(880, 640)
        self.hides_on_close = False
        self.loader = ModelLoader(settings)
        self.dictation, self.library, self.editor = (
            DictationView(self.loader),
            LibraryView(),
            EditorView(),
        )
        self.page = self.dictation.page
        self.dictator = Dictator(self.loader, self.page.is_mid_sentence)
        self.runner = QueueRunner(self.loader)
        self.queue = QueueView(self.runner)
        self.header = Header(settings.microphone, self.dictator.peak)
        self.banner, self.offer, self.tabs = Banner(), Banner(), QTabWidget(documentMode=True)
        self.keeper = Keeper(self.page, self.offer, self.loader)
        self._status = Status(self.loader, self.dictator, self.runner)
        self._kept_audio: Path | None = None
        self._quitting = False
        self._lay_out()
        self._add_menus()
        self._connect()
        self._show_settings()
        self._show_state()

    def begin(self) -> None:
        """Starts the background work, once the window is up."""
        self.keeper.restore()
        self.header.picker.refresh()
        self.runner.changed.emit()
        self._apply_settings()

    def _lay_out(self) -> None:
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.addTab(self.dictation, "Dictate")
        self.tabs.addTab(self.queue, "Recordings")
        self.tabs.addTab(self.library, "Library")
        self.tabs.setTabVisible(self.tabs.addTab(self.editor, ""), False)
        self.setCentralWidget(centre := QWidget())
        column = QVBoxLayout(centre)
        column.setSpacing(8)
        column.setContentsMargins(16, 6, 16, 14)
        for widget in (self.header, self.offer, self.banner):
            column.addWidget(widget)
        column.addWidget(self.tabs, 1)
        self.page.setFocus()

    def _add_menus(self) -> None:
        sample = shipped("sample.opus")
        menus: dict[str, list[tuple[str, str, Action]]] = {
            "&File": [
                ("Start or stop &dictation", RECORD_KEY, self.toggle_dictation),
                ("&Open recordings…", "Ctrl+O", self._choose_recordings),
                ("&Try the sample recording", "", lambda: self.open_recordings([sample])),
                ("&Settings…", "Ctrl+,", self.edit_settings),
                ("&Quit", "Ctrl+Q", self.quit),
            ],
            "&View": [
                ("&Dictate", "Ctrl+1", lambda: self.show_view(self.dictation)),
                ("&Recordings", "Ctrl+2", lambda: self.show_view(self.queue)),
                ("&Library", "Ctrl+3", lambda: self.show_view(self.library)),
                ("&Transcript", "Ctrl+4", self._show_editor),
            ],
        }
        for title, entries in menus.items():
            menu = self.menuBar().addMenu(title)
            for text, key, action in entries:
                item = menu.addAction(text)
                item.setShortcut(QKeySequence(key))
                item.triggered.connect(lambda _=False, action=action: action())

    def _connect(self) -> None:
        self.header.record.clicked.connect(self.toggle_dictation)
        self.header.picker.picked.connect(self._use_microphone)
        self.loader.progressed.connect(self._show_loading)
        self.dictator.began.connect(self._begin_take)
        self.dictator.changed.connect(self._show_change)
        self.dictator.take_ended.connect(self._end_take)
        self.dictator.kept_audio.connect(self._transcribe_kept_audio)
        self.dictator.state_changed.connect(self._follow_dictator)
        self.runner.changed.connect(self._show_state)
        self.runner.finished.connect(self._after_recording)
        self.queue.opened.connect(self.open_document)
        self.library.opened.connect(self.open_document)
        self.library.deleted.connect(self._after_deleting)
        for worker in (
            *(self.loader, self.dictator, self.runner, self.runner.clerk, self.keeper),
            *(self.header.picker.scanner, self.dictation.worker, self.library.worker),
            *(self.editor.edit.worker, self.editor.transport.worker),
        ):
            worker.noticed.connect(self.banner.show_message)
            worker.failed.connect(self.show_error)
            worker.ended.connect(self._show_state)

    def show_view(self, view: QWidget) -> None:
        self.tabs.setCurrentWidget(view)
        view.setFocus()

    def _show_editor(self) -> None:
        if self.editor.document:
            self.show_view(self.editor)

    def toggle_dictation(self) -> None:
        self.dictator.toggle(typing=False)

    def _begin_take(self) -> None:
        self._clear_error()
        self._status.has_dictated = True
        if not self.dictator.typing:
            self.show_view(self.dictation)
            self.page.begin_take()

    def _show_change(self, change: Change) -> None:
        if not self.dictator.typing:
            self.page.dictate(change)

    def _end_take(self) -> None:
        self.page.dictate(Change(self.page.draft))  # there is a draft only if the take failed
        self.keeper.save()
        self.library.refresh()

    def _follow_dictator(self) -> None:
        self.runner.hold(self.dictator.busy)
        self._show_state()
        if self._quitting and not self.dictator.busy:
            self.quit()

    def _transcribe_kept_audio(self, path: Path) -> None:
        self._kept_audio = None if self.dictator.typing else path.resolve()
        self.runner.add([path])

    def _choose_recordings(self) -> None:
        self.show_view(self.queue)
        self.queue.choose_files()

    def open_recordings(self, paths: list[Path]) -> None:
        self._clear_error()
        self.show_view(self.queue)
        self.runner.add(paths)

    def _after_recording(self, path: Path, document: int) -> None:
        self.library.refresh()
        if path == self._kept_audio:
            self.banner.show_message(
                "The take and its sound are in the library.",
                choices={"Edit": lambda: self.open_document(document), "Dismiss": self.banner.hide},
            )

    def open_document(self, document: int) -> None:
        def load() -> None:
            if (title := self.editor.load(document)) is not None:
                tab = self.tabs.indexOf(self.editor)
                short = title if len(title) <= _TAB_CHARACTERS else f"{title[:_TAB_CHARACTERS]}…"
                self.tabs.setTabText(tab, short.replace("&", "&&"))
                self.tabs.setTabVisible(tab, True)
                self.show_view(self.editor)

        self.library.worker.attempt(load)

    def _after_deleting(self, documents: list[int]) -> None:
        self.queue.refresh()
        if self.editor.document in documents:
            self.editor.document = None
            self.tabs.setTabVisible(self.tabs.indexOf(self.editor), False)

    def edit_settings(self) -> None:
        from virgule.ui.settings_dialog import SettingsDialog

        dialog = SettingsDialog(self.loader.settings, self)
        dialog.accepted.connect(lambda: self.change_settings(dialog.settings()))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def change_settings(self, settings: Settings) -> None:
        self._clear_error()
        before, self.loader.settings = self.loader.settings, settings
        self.keeper.attempt(lambda: save_settings(settings))
        if settings.start_at_login != before.start_at_login:
            self.keeper.attempt(lambda: set_start_at_login(settings.start_at_login))
        self.keeper.save()
        self._show_settings()
        self._apply_settings()

    def _show_settings(self) -> None:
        settings = self.loader.settings
        for edit in (self.page, self.editor.edit):
            edit.setStyleSheet(f"#page {{ font-size: {settings.font_size}pt; }}")

    def _apply_settings(self) -> None:
        settings = self.loader.settings
        self.loader.preload()
        self.runner.watch(settings.watched_folder, settings.export_format)
        self.settings_changed.emit(settings)
        self._show_state()

    def _use_microphone(self, name: str) -> None:
        self.change_settings(replace(self.loader.settings, microphone=name))
        if self.dictator.listening:
            self.dictator.stop()
            self.dictator.start(typing=False)

    def show_error(self, message: str) -> None:
        self._status.failed = True
        self.banner.show_message(message, error=True, choices={"Dismiss": self._clear_error})
        self._show_state()

    def _clear_error(self) -> None:
        self._status.failed = False
        self.banner.hide()
        self._show_state()

    def _show_loading(self, stage: str, done: float | None) -> None:
        self._status.note_loading(stage, done)
        self._show_state()

    def _show_state(self) -> None:
        self.header.show_state(*self._status.describe(), self.dictator.listening)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.open_recordings([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.hides_on_close:
            event.setAccepted(self.quit())
        elif not self.dictator.typing:
            self.dictator.stop()

    def quit(self) -> bool:
        """Waits for the last words, unless asked twice; the journal then still has them."""
        waiting = self._quitting = self.dictator.busy and not self._quitting
        if waiting:
            self.dictator.stop()
            return False
        saved = self.editor.save() and (self.keeper.save() or not self.page.text().strip())
        choice = QMessageBox.StandardButton
        question = "Some text could not be kept for next time. Quit and lose it?"
        if (
            not saved
            and QMessageBox.question(self, "Virgule", question, defaultButton=choice.No)
            != choice.Yes
        ):
            return False
        self.quitting.emit()
        return True
