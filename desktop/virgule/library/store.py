"""The SQLite file that holds transcripts, dictations, the queue and the watched files."""

import json
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from virgule.errors import VirguleError
from virgule.files import data_folder
from virgule.library.transcript import TimedWord, Transcript

# The file's user_version is the number of these that have run. Add to the list; never edit it.
_MIGRATIONS = [
    """
    CREATE TABLE documents (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, created REAL NOT NULL,
        title TEXT NOT NULL, text TEXT NOT NULL);
    CREATE TABLE recordings (
        document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
        audio TEXT NOT NULL, heard TEXT NOT NULL, peaks BLOB NOT NULL);
    CREATE TABLE jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, state TEXT NOT NULL,
        message TEXT NOT NULL, document INTEGER REFERENCES documents ON DELETE CASCADE);
    CREATE TABLE watched (
        path TEXT PRIMARY KEY, size INTEGER NOT NULL, digest TEXT NOT NULL,
        modified INTEGER NOT NULL, output TEXT NOT NULL, output_digest TEXT NOT NULL);
    CREATE VIRTUAL TABLE search USING fts5(title, text, content=documents, content_rowid=id);
    CREATE TRIGGER added AFTER INSERT ON documents BEGIN
        INSERT INTO search(rowid, title, text) VALUES (new.id, new.title, new.text); END;
    CREATE TRIGGER removed AFTER DELETE ON documents BEGIN
        INSERT INTO search(search, rowid, title, text)
            VALUES ('delete', old.id, old.title, old.text); END;
    CREATE TRIGGER edited AFTER UPDATE ON documents BEGIN
        INSERT INTO search(search, rowid, title, text)
            VALUES ('delete', old.id, old.title, old.text);
        INSERT INTO search(rowid, title, text) VALUES (new.id, new.title, new.text); END;
    """
]
DICTATION, TRANSCRIPT = "dictation", "transcript"
_TITLE_WORDS = 8
_PREVIEW_CHARACTERS = 160


@dataclass(frozen=True)
class Entry:
    id: int
    kind: str
    created: float
    title: str
    preview: str


class Store:
    """Each call has a connection of its own, so any thread or process may use the store."""

    def __init__(self) -> None:
        self.path = data_folder() / "library.sqlite"
        with self.transaction() as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > len(_MIGRATIONS):
                raise VirguleError(f"{self.path}: written by a newer Virgule; please upgrade")
            for number, script in enumerate(_MIGRATIONS[version:], version + 1):
                for statement in _statements(script):
                    database.execute(statement)
                database.execute(f"PRAGMA user_version = {number}")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self.path.exists():
                self.path.touch(0o600)
            with closing(sqlite3.connect(self.path, timeout=20, isolation_level=None)) as database:
                database.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
                database.execute("BEGIN IMMEDIATE")
                with database:
                    yield database
        except (sqlite3.Error, OSError) as error:
            raise VirguleError(f"{self.path}: {getattr(error, 'strerror', error)}") from error

    def run(self, statement: str, *values: Any) -> list[Any]:
        with self.transaction() as database:
            return database.execute(statement, values).fetchall()

    def add_dictation(self, text: str) -> int:
        with self.transaction() as database:
            return _insert(database, DICTATION, " ".join(text.split()[:_TITLE_WORDS]), text)

    def add_transcript(self, transcript: Transcript) -> int:
        heard = [[w.text, *(round(number, 3) for number in w[1:4])] for w in transcript.heard]
        with self.transaction() as database:
            document = _insert(database, TRANSCRIPT, transcript.title, transcript.text)
            values = document, json.dumps(transcript.audio), json.dumps(heard), transcript.peaks
            database.execute("INSERT INTO recordings VALUES (?, ?, ?, ?)", values)
            return document

    def load(self, document: int) -> Transcript:
        rows = self.run(
            "SELECT title, text, heard, audio, peaks FROM documents"
            " LEFT JOIN recordings ON document = id WHERE id = ?",
            document,
        )
        if not rows:
            raise VirguleError("That transcript has been deleted.")
        title, text, heard, audio, peaks = rows[0]
        words = [TimedWord(*word) for word in json.loads(heard or "[]")]
        return Transcript(title, text, words, json.loads(audio or '""'), peaks or b"")

    def text_of(self, document: int) -> str:
        return "".join(
            text for (text,) in self.run("SELECT text FROM documents WHERE id = ?", document)
        )

    def set_text(self, document: int, text: str) -> None:
        self.run("UPDATE documents SET text = ? WHERE id = ?", text, document)

    def delete(self, documents: list[int]) -> None:
        """Leaves no trace of the words in the file, and removes any sound that Virgule kept."""
        kept = data_folder() / "recordings"
        sounds = [Path(self.load(document).audio) for document in documents]
        with self.transaction() as database:
            database.executemany("DELETE FROM documents WHERE id = ?", [(d,) for d in documents])
            database.execute("INSERT INTO search(search) VALUES ('optimize')")
        for sound in sounds:
            if sound.parent == kept:
                sound.unlink(missing_ok=True)

    def search(self, query: str = "", limit: int = -1) -> list[Entry]:
        """Newest first. Each word of the query must begin a word of the title or text."""
        if words := re.findall(r"\w+", query):
            rows = self.run(
                "SELECT id, kind, created, documents.title, snippet(search, 1, '', '', '…', 24)"
                " FROM search JOIN documents ON id = search.rowid WHERE search MATCH ?"
                " ORDER BY id DESC LIMIT ?",
                " ".join(f'"{word}"*' for word in words),
                limit,
            )
        else:
            rows = self.run(
                "SELECT id, kind, created, title, substr(text, 1, ?) FROM documents"
                " ORDER BY id DESC LIMIT ?",
                _PREVIEW_CHARACTERS,
                limit,
            )
        return [
            Entry(n, kind, when, title, " ".join(text.split()))
            for n, kind, when, title, text in rows
        ]


def _insert(database: sqlite3.Connection, kind: str, title: str, text: str) -> int:
    title = title.encode(errors="replace").decode()  # a file's name may be in any encoding
    values = kind, time.time(), title, text
    return (
        database.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?)", values).lastrowid or 0
    )


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit first, and a migration must be all or nothing."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
