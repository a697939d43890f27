"""Dictation from outside the window: the hotkey, the tray, the overlay and `virgule toggle`."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from virgule.settings import Settings
from virgule.take_options import Change
from virgule.ui.hotkey import HotkeyWatcher
from virgule.ui.overlay import Overlay
from virgule.ui.tray import Tray
from virgule.ui.window import MainWindow


class Anywhere(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._dictator = window, window.dictator
        self.overlay, self.hotkey = Overlay(window.dictator.peak), HotkeyWatcher()
        self.tray = Tray(
            {
                "Show Virgule": self.show_window,
                "Start or stop dictation": self.toggle,
                "Quit": window.quit,
            }
        )
        self.tray.show()
        window.hides_on_close = self.tray.isSystemTrayAvailable()
        window.settings_changed.connect(self._use_settings)
        self.hotkey.pressed.connect(self.toggle)
        self.hotkey.let_go.connect(self._dictator.stop)
        self.hotkey.failed.connect(self._show_hotkey_problem)
        self._dictator.state_changed.connect(self._show_state)
        self._dictator.changed.connect(self._show_change)
        self._dictator.noticed.connect(self._show_notice)
        self._dictator.failed.connect(self._show_notice)

    def answer(self, request: str) -> None:
        if request == "toggle":
            self.toggle()
        elif request == "show" or not (self._window.hides_on_close or self._window.isVisible()):
            self.show_window()

    def toggle(self) -> None:
        self._dictator.toggle(typing=QApplication.activeWindow() is not self._window)

    def show_window(self) -> None:
        self._window.show()
        self._window.raise_()
        self._window.activateWindow()

    def _use_settings(self, settings: Settings) -> None:
        self.hotkey.watch(settings.hotkey)

    def _show_hotkey_problem(self, problem: str) -> None:
        self._window.banner.show_message(f"There is no global hotkey: {problem}.")

    def _show_state(self) -> None:
        dictator = self._dictator
        self.tray.show_listening(dictator.listening)
        self.overlay.show_state(dictator.listening, dictator.busy and dictator.typing)

    def _show_change(self, change: Change) -> None:
        if self._dictator.typing:
            self.overlay.show_draft(change.draft)

    def _show_notice(self, message: str) -> None:
        if self._dictator.typing:
            self.overlay.show_notice(message)
