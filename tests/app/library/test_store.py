import os
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

from support.sound import ROOT
from virgule.errors import VirguleError
from virgule.files import data_folder
from virgule.library import watcher
from virgule.library.jobs import Jobs, State
from virgule.library.store import Store
from virgule.library.transcript import TimedWord, Transcript
from virgule.library.watcher import Watcher


def found(store, query):
    return [entry.id for entry in store.search(query)]


def test_search_follows_edits_and_takes_any_query():
    store = Store()
    note = store.add_dictation("Buy café au lait.")
    talk = store.add_transcript(Transcript("Interview", "We bought zebras."))
    assert found(store, "") == [talk, note]
    assert found(store, "CAFE") == [note]
    assert found(store, 'interv "zeb*') == [talk]
    assert found(store, "NEAR( OR -") == []
    store.set_text(talk, "We sold horses.")
    assert (found(store, "zebras"), found(store, "horses")) == ([], [talk])


def test_deleted_words_leave_no_trace_in_a_private_file():
    store = Store()
    store.add_dictation("Something else.")
    store.delete([store.add_dictation("My password is xylophonic.")])
    assert b"xylophonic" not in store.path.read_bytes()
    assert stat.S_IMODE(store.path.stat().st_mode) == 0o600
    assert stat.S_IMODE(store.path.parent.stat().st_mode) == 0o700


def test_a_store_of_schema_1_opens_whole():
    with closing(sqlite3.connect(data_folder() / "library.sqlite")) as database:
        database.executescript((ROOT / "tests/data/library-1.sql").read_text())
    store = Store()
    heard = [TimedWord("Hello", 0.5, 0.9, 0.8), TimedWord(" there.", 1.0, 1.4, 0.9)]
    assert store.load(2) == Transcript(
        "Talk", "Ann:\tHello there.", heard, "/talk.wav", b"\x01\xff"
    )
    assert found(store, "milk") == [1]
    assert [(job.path, job.document) for job in Jobs(store).all()] == [(Path("/talk.wav"), 2)]


@pytest.mark.parametrize("kind", ["newer", "damaged"])
def test_a_store_that_cannot_be_read_is_named_and_left_alone(kind):
    path = Store().path
    if kind == "newer":
        Store().run("PRAGMA user_version = 99")
    else:
        path.write_bytes(b"not a database" * 100)
    before = path.read_bytes()
    with pytest.raises(VirguleError, match=r"library\.sqlite"):
        Store()
    assert path.read_bytes() == before


def test_the_queue_survives_a_restart(tmp_path):
    paths = [tmp_path / "a.wav", tmp_path / os.fsdecode(b"caf\xe9.wav")]
    Jobs(Store()).add(paths * 2)
    jobs = Jobs(Store())
    jobs.mark(jobs.waiting()[0].id, State.DONE)
    assert [job.path for job in Jobs(Store()).waiting()] == paths[1:]


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now


@pytest.fixture
def watch(tmp_path, monkeypatch):
    """Runs a freshly started watcher for a while, and gives the names that it transcribed."""
    clock = Clock()
    monkeypatch.setattr(watcher, "time", clock)
    (tmp_path / "in").mkdir()

    def run(seconds, each_second=lambda second: None):
        watching, done = Watcher(tmp_path / "in", None, "txt", Store()), []
        for second in range(seconds):
            each_second(second)
            clock.now += 1
            for path in watching.poll():
                watching.finish(path, Transcript(path.stem, f"{path.stat().st_size} bytes"))
                done.append(path.name)
        return done

    return run


def outputs(folder):
    return {path.name: path.read_text().strip() for path in folder.glob("a*.txt")}


def test_only_recordings_are_taken_and_only_once(tmp_path, watch):
    for name in ("notes.txt", "sums.xls", "a.WAV", ".a.wav"):
        (tmp_path / "in" / name).write_bytes(b"x" * 9000)
    assert watch(20) == ["a.WAV"]
    assert watch(20) == []
    (tmp_path / "in/a.WAV").touch()
    assert watch(20) == []
    (tmp_path / "in/a.WAV").write_bytes(b"y" * 9001)
    assert watch(20) == ["a.WAV"]
    assert outputs(tmp_path / "in") == {"a.txt": "9000 bytes", "a (2).txt": "9001 bytes"}


@pytest.mark.parametrize("every", [3, 8])
def test_a_slow_copy_gives_one_whole_transcript(tmp_path, watch, every):
    def copy(second):
        if second <= 24 and second % every == 0:
            with (tmp_path / "in/a.wav").open("ab") as file:
                file.write(os.urandom(10_000))

    watch(40, copy)
    assert outputs(tmp_path / "in") == {"a.txt": f"{(24 // every + 1) * 10_000} bytes"}
