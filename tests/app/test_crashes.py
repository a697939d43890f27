import json
import random
import stat
import subprocess
import time

import pytest

from support.desktop import VIRGULE, running, virgule
from support.sound import SAMPLE, blocks, errors, words
from virgule.audio.source import Source
from virgule.journal import interrupted_takes
from virgule.library.store import Store
from virgule.recovery import recover
from virgule.settings import Settings
from virgule.take import Take
from virgule.take_options import TakeOptions
from virgule.transcription import transcribe


class Instant(Source):
    def __init__(self, samples):
        super().__init__()
        self._samples = samples

    def _blocks(self):
        yield from blocks(self._samples)


def kill_after(seconds):
    """Gives the text that was final by then."""
    command = [*VIRGULE, "listen", "--json", "--model", "base.en", "--from", SAMPLE]
    with running(command, stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        time.sleep(seconds)
        assert interrupted_takes() == []  # it is alive, so it is not offered
        process.kill()
        return "".join(json.loads(line).get("final", "") for line in process.stdout)


@pytest.mark.parametrize("kills", [2, pytest.param(50, marks=pytest.mark.soak)])
def test_a_kill_at_any_moment_loses_at_most_two_seconds(models, speech, home, kills):
    spoken = list(transcribe(models, blocks(speech)))
    for seconds in (random.Random(trial).uniform(0.5, 13) for trial in range(1, kills + 1)):
        shown = kill_after(seconds)
        (take,) = interrupted_takes()
        assert {stat.S_IMODE(path.stat().st_mode) for path in home.glob("data/journal/*/*.*")} == {
            0o600
        }
        assert take.seconds > seconds - 2
        text = recover(models, take)
        assert text.startswith(shown)
        due = words("".join(word.text for word in spoken if word.end < seconds - 2))
        assert errors(" ".join(words(text)[: len(due)]), " ".join(due)) <= 3
        assert len(words(text)) <= sum(word.start < take.seconds for word in spoken) + 2
        take.discard()


def test_the_recover_command_prints_the_take_and_removes_it(models):
    kill_after(4)
    assert virgule("recover", "--model", "base.en").stdout.startswith("Good morning")
    assert interrupted_takes() == []


@pytest.mark.parametrize(("history", "keep_audio"), [(True, False), (False, False), (True, True)])
def test_a_clean_finish_keeps_only_what_the_user_wants(models, speech, home, history, keep_audio):
    with Take(
        Instant(speech), Settings(history=history, keep_audio=keep_audio), pytest.fail
    ) as take:
        list(take.changes(models, TakeOptions()))
    assert not list(home.glob("data/journal/*"))
    assert len(list(home.rglob("*.wav"))) == keep_audio
    assert [Store().text_of(entry.id) for entry in Store().search("tickets")] == [
        take.text
    ] * history


def test_dictation_goes_on_when_nothing_can_be_written(models, speech, home):
    (home / "data").write_text("a file where the folder should be")
    notices = []
    with Take(Instant(speech), Settings(history=False), notices.append) as take:
        list(take.changes(models, TakeOptions()))
    assert errors(take.text) <= 3
    assert len(notices) == 1
    assert "data" in notices[0]
