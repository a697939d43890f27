"""Shows a text field and keeps its state in a file: `text_field_program.py REPORT NAME`."""

import json
import sys
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QPlainTextEdit

report, name = Path(sys.argv[1]), sys.argv[2]
chords = []


class Field(QPlainTextEdit):
    def keyPressEvent(self, event):
        shortcut = event.modifiers() & (Qt.ControlModifier | Qt.MetaModifier | Qt.AltModifier)
        sends = event.key() == Qt.Key_Return and not event.modifiers() & Qt.ShiftModifier
        if sends or (shortcut and event.key() < Qt.Key_Escape):
            chords.append(event.key())
        super().keyPressEvent(event)


def write():
    state = {"window": int(field.winId()), "text": field.toPlainText(), "chords": chords}
    report.with_suffix(".new").write_text(json.dumps(state))
    report.with_suffix(".new").replace(report)


application = QApplication([name])
application.setApplicationName(name)
application.setDesktopFileName(name)
field = Field()
field.show()
timer = QTimer(interval=50)
timer.timeout.connect(write)
timer.start()
application.exec()
