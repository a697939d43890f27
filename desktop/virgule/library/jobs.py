"""The queue of recordings, which lives in the store and so survives a restart."""

import json
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from virgule.library.store import Store


class State(StrEnum):
    WAITING = "waiting"  # also while it is being transcribed, so that a crash leaves it to do
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Job:
    id: int
    path: Path
    state: State
    message: str
    document: int | None


class Jobs:
    def __init__(self, store: Store) -> None:
        self.store = store

    def all(self) -> list[Job]:
        rows = self.store.run("SELECT * FROM jobs ORDER BY id")
        return [
            Job(number, Path(json.loads(path)), State(state), message, document)
            for number, path, state, message, document in rows
        ]

    def waiting(self) -> list[Job]:
        return [job for job in self.all() if job.state == State.WAITING]

    def add(self, paths: list[Path]) -> None:
        """A file that is waiting already is not added again."""
        waiting = {job.path for job in self.waiting()}
        new = [path for path in dict.fromkeys(map(Path.resolve, paths)) if path not in waiting]
        with self.store.transaction() as database:
            rows = [(json.dumps(str(path)), State.WAITING) for path in new]
            database.executemany("INSERT INTO jobs VALUES (NULL, ?, ?, '', NULL)", rows)

    def mark(self, job: int, state: State, message: str = "", document: int | None = None) -> None:
        message = message.encode(errors="replace").decode()
        statement = "UPDATE jobs SET state = ?, message = ?, document = ? WHERE id = ?"
        self.store.run(statement, state, message, document, job)

    def clear_finished(self) -> None:
        self.store.run("DELETE FROM jobs WHERE state != ?", State.WAITING)
