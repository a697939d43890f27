"""Edits the settings."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QPushButton,
    QSpinBox,
    QWidget,
)

from virgule.settings import AUTO, Settings
from virgule.speech.models import MODELS, is_stored

# The commoner of Whisper's languages. The settings file takes any of the others.
_LANGUAGES = (
    "ar ca cs da de el en es fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh"
)
_DEVICES = {AUTO: "Automatic", "cpu": "Processor", "cuda": "NVIDIA graphics card"}
_THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}


class SettingsDialog(QDialog):
    def __init__(self, settings: Settings, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Settings")
        self._settings = settings
        self.choices = {
            "model": _choice(_model_labels(), settings.model),
            "language": _choice(_language_labels(), settings.language),
            "device": _choice(_DEVICES, settings.device),
            "theme": _choice(_THEMES, settings.theme),
        }
        self.font_size = QSpinBox(minimum=8, maximum=48, value=settings.font_size, suffix=" pt")
        folder = QPushButton("&Folder…", autoDefault=False)
        folder.clicked.connect(self._choose_folder)
        model = QHBoxLayout()
        model.addWidget(self.choices["model"], 1)
        model.addWidget(folder)
        self.choices["model"].setAccessibleName("Speech model")
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self, spacing=12)
        form.addRow("Speech model", model)
        form.addRow("&Language", self.choices["language"])
        form.addRow("&Run on", self.choices["device"])
        form.addRow("&Theme", self.choices["theme"])
        form.addRow("Text &size", self.font_size)
        form.addRow(buttons)

    def settings(self) -> Settings:
        chosen = {name: box.currentData() for name, box in self.choices.items()}
        return replace(self._settings, font_size=self.font_size.value(), **chosen)

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose a Whisper model's folder"):
            box = self.choices["model"]
            box.addItem(Path(folder).name, folder)
            box.setCurrentIndex(box.count() - 1)


def _choice(labels: dict[str, str], current: str) -> QComboBox:
    box = QComboBox()
    for value, label in (labels | {current: labels.get(current, current)}).items():
        box.addItem(label, value)
    box.setCurrentIndex(box.findData(current))
    return box


def _model_labels() -> dict[str, str]:
    labels = {AUTO: "Automatic, to suit this computer"}
    for name, megabytes in MODELS.items():
        languages = "English" if name.endswith(".en") else "many languages"
        size = "stored" if is_stored(name) else f"{megabytes} MB"
        labels[name] = f"{name} ({languages}, {size})"
    return labels


def _language_labels() -> dict[str, str]:
    names = {
        code: QLocale.languageToString(QLocale(code).language()) for code in _LANGUAGES.split()
    }
    return {AUTO: "Automatic"} | dict(sorted(names.items(), key=lambda item: item[1]))
