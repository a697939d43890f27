"""A transcript's text, with its speakers, its doubtful words and the word being played."""

from dataclasses import replace
from itertools import chain, takewhile

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QMouseEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from virgule.library.transcript import SPEAKER_END, TimedWord, Transcript
from virgule.ui.parts import qt_length
from virgule.ui.word_index import WordIndex
from virgule.ui.workers import Worker

_SETTLE_MS = 500
_DOUBT_COLOUR = QColor(240, 170, 0, 80)


class _Speakers(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        if name := speaker_of(text):
            bold = QTextCharFormat()
            bold.setFontWeight(QFont.Weight.Bold)
            self.setFormat(0, qt_length(name) + 1, bold)


def speaker_of(paragraph: str) -> str:
    name, found, _ = paragraph.partition(SPEAKER_END)
    return name if found else ""


class TranscriptEdit(QPlainTextEdit):
    word_clicked = Signal(float)
    settled = Signal()
    """The user has stopped typing for a moment."""
    _indexed = Signal(str, WordIndex)

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setObjectName("page")
        self.setAccessibleName("Transcript")
        self.worker = Worker()
        self._transcript = Transcript("", "")
        self._index: WordIndex | None = None  # None while it is out of date
        self._playing: TimedWord | None = None
        self._speakers = _Speakers(self.document())
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self.document().setDocumentMargin(16)
        self.setTabStopDistance(12)
        self._timer.timeout.connect(self._settle)
        self._indexed.connect(self._use_index)
        self.document().contentsChange.connect(self._note_edit)
        # Marking lays text out, which moves the scroll bar; marking again from there would crash.
        self.verticalScrollBar().valueChanged.connect(
            self._mark, Qt.ConnectionType.QueuedConnection
        )

    def load(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self.setPlainText(transcript.text)
        self._timer.stop()
        self._index_in_background()

    def transcript(self) -> Transcript:
        return replace(self._transcript, text=self.toPlainText())

    def index(self) -> WordIndex:
        self._index = self._index or WordIndex(self.transcript())
        return self._index

    def show_time(self, seconds: float) -> None:
        word = self._index.at_time(seconds + 0.05) if self._index and seconds else None
        if word != self._playing:
            self._playing = word
            if word and not self.viewport().rect().contains(self.cursorRect(self._cursor(word))):
                own = self.textCursor()
                own.setPosition(self.index().span(word)[0])
                self.setTextCursor(own)
                self.centerCursor()
            self._mark()

    def select_next_doubt(self) -> TimedWord | None:
        index = self.index()
        ahead = index.doubtful_from(self.textCursor().selectionEnd())
        if word := next(chain(ahead, index.doubtful_from(0)), None):
            cursor = self._cursor(word)
            marks = len(word.text) - len(word.text.rstrip(",.?!:;"))
            cursor.setPosition(cursor.position() - marks, QTextCursor.MoveMode.KeepAnchor)
            self.setTextCursor(cursor)
        return word

    def speakers(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(speaker_of, self.toPlainText().split("\n")))))

    def begin_turn(self, name: str) -> None:
        """At a paragraph's start this names its speaker; further in, it splits the paragraph."""
        cursor = self.textCursor()
        cursor.setPosition(cursor.selectionStart())
        old = speaker_of(cursor.block().text())
        label = qt_length(old + SPEAKER_END) if old else 0
        document, start = self.document(), cursor.block().position()
        place = cursor.position()
        while place > start + label and not document.characterAt(place - 1).isspace():
            place -= 1  # never in the middle of a word
        if place <= start + label:
            cursor.setPosition(start)
            place, gap = start + label, ""
        else:
            cursor.setPosition(place - 1)
            gap = "\n\n"
        cursor.setPosition(place, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(gap + name + SPEAKER_END)

    def rename_speaker(self, old: str, new: str) -> None:
        cursor, block = QTextCursor(self.document()), self.document().begin()
        cursor.beginEditBlock()
        while block.isValid():
            if speaker_of(block.text()) == old:
                cursor.setPosition(block.position())
                cursor.setPosition(
                    block.position() + qt_length(old), QTextCursor.MoveMode.KeepAnchor
                )
                cursor.insertText(new)
            block = block.next()
        cursor.endEditBlock()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        cursor = self.textCursor()
        clicked = event.button() == Qt.MouseButton.LeftButton and not cursor.hasSelection()
        if clicked and (word := self.index().at_position(cursor.position())):
            self.word_clicked.emit(word.start)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        QTimer.singleShot(0, self, self._mark)

    def _note_edit(self) -> None:
        self._index, self._playing = None, None
        self._timer.start()

    def _settle(self) -> None:
        self.settled.emit()
        self._index_in_background()

    def _index_in_background(self) -> None:
        transcript = self.transcript()
        self.worker.spawn(lambda: self._indexed.emit(transcript.text, WordIndex(transcript)))

    def _use_index(self, text: str, index: WordIndex) -> None:
        if text == self.toPlainText():
            self._index = index
            self._mark()

    def _cursor(self, word: TimedWord) -> QTextCursor:
        start, end = self.index().span(word)
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _mark(self) -> None:
        """Only what is on screen is marked, so a long transcript costs no more than a short one."""
        if (index := self._index) is None:
            return
        first = self.cursorForPosition(QPoint(0, 0)).position()
        last = self.cursorForPosition(self.viewport().rect().bottomRight()).position()
        visible = takewhile(lambda word: index.span(word)[0] <= last, index.doubtful_from(first))
        colours = [(word, _DOUBT_COLOUR) for word in visible]
        if self._playing:
            playing = self.palette().accent().color()
            playing.setAlpha(90)
            colours.append((self._playing, playing))
        selections = []
        for word, colour in colours:
            selection, style = QTextEdit.ExtraSelection(), QTextCharFormat()
            style.setBackground(colour)
            selection.cursor, selection.format = self._cursor(word), style
            selections.append(selection)
        self.setExtraSelections(selections)
