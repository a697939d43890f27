"""Says what Virgule is doing, beside the record button."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QVBoxLayout, QWidget

from virgule.ui.banner import announce


class Status(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.state, self.detail = QLabel(), QLabel()
        column = QVBoxLayout(self, spacing=2)
        column.setContentsMargins(0, 0, 0, 0)
        column.addStretch()
        for label, name in ((self.state, "state"), (self.detail, "faint")):
            label.setObjectName(name)
            label.setTextFormat(Qt.TextFormat.PlainText)
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            column.addWidget(label)
        column.addStretch()

    def show_state(self, state: str, detail: str) -> None:
        if state != self.state.text():
            announce(self, state)
        self.state.setText(state)
        self.detail.setText(detail)
