"""Runs a command as a user would, and measures it from outside."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

VIRGULE = (sys.executable, "-m", "virgule")
PEERS = Path(__file__).parent / "peers"
Command = Sequence[str | Path]


@dataclass(frozen=True)
class Event:
    seconds: float
    """Since the first sample."""
    final: str
    draft: str


@dataclass(frozen=True)
class LiveRun:
    events: list[Event]
    start_up: float
    stopped: float
    processor_seconds: float
    megabytes: float


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    megabytes: float


def run(command: Command) -> Run:
    began = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
    assert process.stdout
    output = process.stdout.read()
    megabytes = _wait(process)
    return Run(output, time.monotonic() - began, megabytes)


def run_live(command: Command) -> LiveRun:
    launched = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
    assert process.stdout
    events = []
    clock: dict[str, float] = {}
    processor: dict[str, float] = {}
    for line in process.stdout:
        now = time.monotonic()
        if not line.startswith("{"):
            continue
        event = json.loads(line)
        if event["event"] == "text":
            events.append(Event(now - clock["start"], event["final"], event["draft"]))
        else:
            clock[event["event"]] = now
            processor[event["event"]] = sum(psutil.Process(process.pid).cpu_times()[:2])
    megabytes = _wait(process)
    return LiveRun(
        events,
        start_up=clock["start"] - launched,
        stopped=clock["stop"] - clock["start"],
        processor_seconds=processor["stop"] - processor["start"],
        megabytes=megabytes,
    )


def _wait(process: "subprocess.Popen[str]") -> float:
    """Gives the peak memory in megabytes."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
