import shutil
import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAccessible, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QWidget

from support.desktop import microphone_is_open, needs, speak
from support.sound import SAMPLE, errors, ffmpeg, write
from virgule.journal import Journal
from virgule.library.jobs import State
from virgule.library.store import Store
from virgule.library.transcript import TimedWord, Transcript
from virgule.settings import load_settings
from virgule.take_options import Change
from virgule.ui.settings_dialog import SettingsDialog
from virgule.ui.tidy_dialog import TidyDialog

LONG = 90_000  # milliseconds


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    window.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier))


def states(window):
    return [job.state for job in window.runner.jobs.all()]


def state(window):
    return window.header.state.text()


@needs("pulseaudio", "ffmpeg")
def test_speech_in_the_microphone_becomes_text_even_while_the_models_load(
    window, qtbot, tmp_path, speech, models, monkeypatch
):
    loaded = threading.Event()
    monkeypatch.setattr("virgule.loading.load_models", lambda *_: loaded.wait() and models)
    window.change_settings(
        replace(window.loader.settings, model="another", microphone="microphone")
    )
    assert state(window) == "Loading"
    assert not microphone_is_open()
    drafts = []
    window.dictator.changed.connect(lambda change: drafts.append(change.draft))
    qtbot.keyClick(window.page, Qt.Key_R, Qt.ControlModifier)
    qtbot.waitUntil(microphone_is_open)
    player = speak(write(tmp_path / "a.wav", speech))
    qtbot.waitUntil(lambda: window.header.meter.value() > 20)
    qtbot.wait(4000)
    assert (state(window), window.page.text()) == ("Listening", "")
    loaded.set()
    qtbot.waitUntil(lambda: player.poll() is not None, timeout=LONG)
    qtbot.mouseClick(window.header.record, Qt.LeftButton)
    qtbot.waitUntil(lambda: state(window) == "Paused", timeout=LONG)
    text = window.page.toPlainText()
    assert errors(text) <= 3
    assert text.startswith("Good morning")
    assert "tickets? If" in text
    assert text.endswith("eat.")
    assert any(drafts)
    qtbot.waitUntil(lambda: not microphone_is_open())


@needs("pulseaudio")
def test_the_picker_offers_real_sources_and_a_missing_one_is_an_error(window, qtbot):
    qtbot.waitUntil(lambda: window.header.picker.findText("Microphone") > 0)
    assert window.header.picker.findData("speakers.monitor") > 0
    window.change_settings(replace(window.loader.settings, microphone="Headset"))
    window.toggle_dictation()
    qtbot.waitUntil(lambda: state(window) == "Error")
    assert "Headset" in window.banner.label.text()


@needs("ffmpeg", "pulseaudio")
def test_drop_transcribe_correct_export_and_reopen(open_window, qtbot, tmp_path):
    window = open_window()
    (tmp_path / "bad.wav").write_text("not sound")
    drop(window, tmp_path / "bad.wav", shutil.copy(SAMPLE, tmp_path))
    qtbot.waitUntil(lambda: states(window) == [State.FAILED, State.DONE], timeout=LONG)
    qtbot.waitUntil(lambda: window.queue.buttons["Edit"].isEnabled())
    assert errors(window.queue.preview.toPlainText()) <= 3
    qtbot.mouseClick(window.queue.buttons["Edit"], Qt.LeftButton)
    editor = window.editor
    word = next(word for word in editor.edit.index().words if word.text == " museum")

    cursor = editor.edit.textCursor()
    cursor.setPosition(word.place + 2)
    spot = editor.edit.cursorRect(cursor).center()
    qtbot.mouseClick(editor.edit.viewport(), Qt.LeftButton, pos=spot)
    assert editor.transport.seconds == word.start
    assert editor.edit.extraSelections()[-1].cursor.selectedText() == "museum"
    qtbot.waitUntil(lambda: editor.transport.seconds > word.end)
    qtbot.mouseDClick(editor.edit.viewport(), Qt.LeftButton, pos=spot)
    qtbot.keyClicks(editor.edit, "gallery")
    assert not editor.transport.playing

    next(a for a in editor.export.menu().actions() if ".srt" in a.text()).trigger()
    dialog = editor.findChild(QFileDialog)
    dialog.accept()
    qtbot.waitUntil((tmp_path / "sample.srt").exists)
    assert "gallery" in ffmpeg("-i", tmp_path / "sample.srt", tmp_path / "read.vtt").read_text()
    assert window.close()

    window = open_window()
    window.show_view(window.library)
    qtbot.keyClicks(window.library.search, "gallery")
    window.library.table.topLevelItem(0).setSelected(True)
    qtbot.mouseClick(window.library.buttons["Edit"], Qt.LeftButton)
    corrected = next(w for w in window.editor.edit.index().words if w.text == " gallery")
    assert (corrected.start, corrected.end) == pytest.approx((word.start, word.end))


@needs("ffmpeg", "pulseaudio")
def test_dictation_holds_the_queue_and_a_job_can_be_cancelled_and_retried(
    window, qtbot, tmp_path, speech
):
    window.toggle_dictation()
    drop(window, write(tmp_path / "a.wav", np.tile(speech, 2)))
    qtbot.waitUntil(lambda: window.queue.buttons["Cancel"].isVisible())
    qtbot.wait(2500)
    assert window.queue.preview.toPlainText() == ""
    window.queue.buttons["Cancel"].click()
    window.toggle_dictation()
    qtbot.waitUntil(lambda: not window.runner.busy, timeout=LONG)
    assert states(window) == [State.CANCELLED]
    window.queue.buttons["Retry"].click()
    qtbot.waitUntil(lambda: states(window) == [State.DONE], timeout=LONG)


def test_a_watched_folder(window, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr("virgule.library.watcher._QUIET_SECONDS", 0.5)
    (tmp_path / "in").mkdir()
    window.change_settings(
        replace(window.loader.settings, watched_folder=str(tmp_path / "in"), export_format="vtt")
    )
    shutil.copy(SAMPLE, tmp_path / "in")
    qtbot.waitUntil(lambda: states(window) == [State.DONE], timeout=LONG)
    assert (tmp_path / "in/sample.vtt").read_text().startswith("WEBVTT")


def test_the_editors_tools(window, qtbot):
    text = "😀 We saw a cat. The cat ran."
    heard = [
        TimedWord(f" {w}", n, n + 0.9, 0.2 if w == "ran." else 0.9)
        for n, w in enumerate(text.split())
    ]
    document = Store().add_transcript(Transcript("Cats", text, heard))
    window.open_document(document)
    editor, edit = window.editor, window.editor.edit
    qtbot.keyClick(edit, Qt.Key_F8)
    assert edit.textCursor().selectedText() == "ran"
    edit.find("he cat", edit.document().FindFlag.FindBackward)
    edit.begin_turn("Speaker")
    edit.rename_speaker("Speaker", "Bo")
    editor.find_bar.wanted.setText("cat")
    editor.find_bar.replacement.setText("big cat")
    editor.find_bar.replace_all()
    assert edit.toPlainText() == "😀 We saw a big cat.\n\nBo:\tThe big cat ran."
    edit.undo()
    qtbot.waitUntil(lambda: Store().text_of(document) == "😀 We saw a cat.\n\nBo:\tThe cat ran.")
    assert [(turn.speaker, turn.words[0].start) for turn in edit.transcript().turns] == [
        ("", 0),
        ("Bo", 5),
    ]


def test_a_three_hour_transcript_scrolls_marking_only_what_is_in_view(window):
    heard = [
        TimedWord(f"{' ' if n % 50 else chr(10)}w{n}", n / 3, n / 3, n % 9) for n in range(30_000)
    ]
    text = "".join(word.text for word in heard)
    window.open_document(Store().add_transcript(Transcript("Long", text, heard)))
    edit = window.editor.edit
    assert len(edit.index().words) == 30_000
    for step in range(1, 100):
        edit.verticalScrollBar().setValue(step * edit.verticalScrollBar().maximum() // 100)
        QApplication.processEvents()
        assert 0 < len(edit.extraSelections()) < 100


def test_pasted_text_is_punctuated_copied_saved_and_kept(open_window, qtbot, tmp_path, monkeypatch):
    window = open_window()
    window.page.insertPlainText("where is the station")
    window.dictation.buttons["Punctuate"].click()
    qtbot.waitUntil(lambda: window.page.text() == "Where is the station?", timeout=LONG)
    window.dictation.buttons["Copy all"].click()
    assert QApplication.clipboard().text() == "Where is the station?"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "a.txt"), ""))
    window.dictation.buttons["Save…"].click()
    assert (tmp_path / "a.txt").read_text() == "Where is the station?"
    window.close()
    assert open_window().page.text() == "Where is the station?"


def test_with_history_off_the_page_is_not_kept_on_disk(window, home):
    window.page.insertPlainText("secret")
    window.keeper.save()
    window.change_settings(replace(window.loader.settings, history=False))
    window.close()
    assert not any(b"secret" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_an_interrupted_take_is_offered_and_not_doubled(open_window, qtbot, speech, home):
    journal = Journal(pytest.fail)
    journal.add_sound(speech)
    journal.add_text(Change("Good morning, Anna"), 1.25)
    journal.close(finished=False)
    (home / "data/page.txt").write_text("Earlier. Good morning,")
    window = open_window()
    qtbot.waitUntil(window.offer.isVisible)
    window.offer.buttons["Recover"].click()
    qtbot.waitUntil(lambda: window.page.text().endswith("eat."), timeout=LONG)
    assert errors(window.page.text().removeprefix("Earlier.")) <= 3
    assert not list(home.glob("data/journal/*"))


def test_settings_persist_and_change_the_theme(window, qtbot):
    window.edit_settings()
    dialog = window.findChild(SettingsDialog)
    dialog.fields["theme"].setCurrentText("Dark")
    dialog.fields["vocabulary"].setPlainText(" Kubernetes \r\n\nAnn Lee\n")
    dialog.fields["replacements"].model().setData(
        dialog.fields["replacements"].model().index(0, 0), "bye"
    )
    dialog.fields["replacements"].model().setData(
        dialog.fields["replacements"].model().index(0, 1), r"Yours,\nAnn"
    )
    dialog.accept()
    saved = load_settings()
    assert (saved.theme, saved.vocabulary) == ("dark", ("Kubernetes", "Ann Lee"))
    assert saved.replacements == (("bye", "Yours,\nAnn"),)
    assert QApplication.palette().base().color().lightness() < 80


def test_damaged_settings_give_a_message_and_a_working_window(open_window, home):
    (home / "settings.toml").write_text("[[[")
    assert "settings.toml" in open_window().banner.label.text()


def test_everything_that_takes_the_focus_has_a_name_for_screen_readers(window):
    dialog = SettingsDialog(window.loader.settings, window)
    views = window.centralWidget().findChildren(QWidget) + list(dialog.fields.values())
    for widget in views:
        focusable = widget.focusPolicy() & Qt.TabFocus and not widget.focusProxy()
        own = not widget.objectName().startswith(("qt_", "Scroll")) and not widget.inherits(
            "QListView"
        )
        if focusable and own and not widget.inherits("QTabBar"):
            name = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Name)
            assert name or widget.inherits("QComboBox"), widget
    assert all(b.text() or b.accessibleName() for b in window.header.findChildren(QAbstractButton))


def test_tidy_shows_its_changes_and_can_be_undone(window, qtbot):
    rough = "<b>All</b> is well 😀\nc u 2moro <i>\nWe met on Monday, no, I mean Tuesday."
    window.page.setPlainText(rough)
    qtbot.keyClick(window.page, Qt.Key_T, Qt.ControlModifier)
    qtbot.waitUntil(lambda: window.findChild(TidyDialog) is not None, timeout=LONG)
    dialog = window.findChild(TidyDialog)
    assert dialog.preview.toPlainText().startswith("c u 2morosee you tomorrow <i>\n\nWe met")
    assert window.page.text() == rough
    dialog.accept()
    assert window.page.text() == "<b>All</b> is well 😀\nsee you tomorrow <i>\nWe met on Tuesday."
    window.page.undo()
    assert window.page.text() == rough
