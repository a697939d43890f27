"""Rewrites the recognizer's revisions, applying commands, fillers, terms and replacements."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from punct_core import HeardWord, Word
from punct_core.words import Ending
from virgule.rules.commands import FIRST_WORDS, Command, EndChance, Kind, find_command
from virgule.rules.vocabulary import Vocabulary, respell, squash
from virgule.settings import Settings
from virgule.speech.live import Revision

_FILLERS = frozenset({"um", "umm", "uh", "uhh", "uhm", "er", "erm"})
_REMEMBERED_ITEMS = 40
_CONTEXT_WORDS = 12


@dataclass(frozen=True)
class _Filler:
    pass


@dataclass(frozen=True)
class _Term:
    text: str


@dataclass(frozen=True)
class _Snippet:
    text: str


_Meaning = Command | _Filler | _Term | _Snippet | None


@dataclass(frozen=True)
class _Item:
    count: int
    """How many heard words it takes."""
    meaning: _Meaning = None


@dataclass(frozen=True)
class Reading:
    """The arguments of `RollingBuffer.revise`, and a command to carry out after them."""

    first: int
    words: list[Word]
    firm: int
    action: Kind | None = None


class Interpreter:
    """Once a phrase's words are firm its meaning is fixed, though its hints may still change."""

    def __init__(
        self, settings: Settings, english: bool, commands: bool, end_chance: EndChance
    ) -> None:
        self._commands = english and commands
        self._fillers = english and settings.drop_fillers
        self._end_chance = end_chance
        self._vocabulary = Vocabulary(settings.vocabulary)
        self._snippets = {
            squash(said): text for said, text in settings.replacements if squash(said)
        }
        self._snippet_reach = max(
            (len(said.split()) + 1 for said, _ in settings.replacements), default=0
        )
        self._phrases = [*self._snippets, *map(squash, self._vocabulary.terms)]
        self._heard: list[HeardWord] = []
        self._fixed: list[_Item] = []
        self._heard_before = 0  # words that are no longer in `_heard`
        self._written_before = 0
        self._state_before = _Spacing()

    def read(self, revision: Revision) -> Reading:
        """After a reading with an action, the words are numbered from zero again."""
        start = revision.first - self._heard_before
        self._heard[max(0, start) :] = revision.words[max(0, -start) :]
        firm_words = start + revision.firm
        place = sum(item.count for item in self._fixed)
        drafts: list[_Item] = []
        while place < len(self._heard):
            item = self._next_item(place)
            firm, place = self._heard[place:firm_words], place + item.count
            followed = place < len(self._heard) and not self._may_go_on(firm)
            if drafts or place > firm_words or not (followed or revision.paused):
                drafts.append(item)
            elif isinstance(item.meaning, Command) and item.meaning.kind in (
                Kind.SCRATCH,
                Kind.STOP,
            ):
                reading = replace(self._reading([]), action=item.meaning.kind)
                self._drop_heard(place)
                self._fixed, self._written_before, self._state_before = [], 0, _Spacing()
                return reading
            else:
                self._fixed.append(item)
        reading = self._reading(drafts)
        self._forget()
        return reading

    def _may_go_on(self, firm: Sequence[HeardWord]) -> bool:
        """Whether these words could begin a longer phrase, once the drafts after them settle."""
        said = squash("".join(word.token.key for word in firm))
        longer = (phrase.startswith(said) and phrase != said for phrase in self._phrases)
        return (self._commands and said in FIRST_WORDS) or any(longer)

    def _next_item(self, place: int) -> _Item:
        before, words = self._heard[max(0, place - _CONTEXT_WORDS) : place], self._heard[place:]
        for count in range(min(self._snippet_reach, len(words)), 0, -1):
            said = squash("".join(word.token.key for word in words[:count]))
            if said in self._snippets:
                return _Item(count, _Snippet(self._snippets[said]))
        if term := self._vocabulary.find(words):
            return _Item(term[1], _Term(term[0]))
        if self._commands and (command := find_command(before, words, self._end_chance)):
            return _Item(command[1], command[0])
        if self._fillers and words[0].token.key in _FILLERS and not words[0].token.word.isupper():
            return _Item(1, _Filler())
        return _Item(1)

    def _reading(self, drafts: list[_Item]) -> Reading:
        written: list[Word] = []
        state = replace(self._state_before)
        place = self._write(self._fixed, 0, state, written)
        firm = len(written)
        self._write(drafts, place, state, written)
        return Reading(self._written_before, written, firm)

    def _write(self, items: Sequence[_Item], place: int, state: "_Spacing", out: list[Word]) -> int:
        for item in items:
            _add(item.meaning, self._heard[place : place + item.count], state, out)
            place += item.count
        return place

    def _forget(self) -> None:
        old, self._fixed = self._fixed[:-_REMEMBERED_ITEMS], self._fixed[-_REMEMBERED_ITEMS:]
        written: list[Word] = []
        self._drop_heard(self._write(old, 0, self._state_before, written))
        self._written_before += len(written)

    def _drop_heard(self, count: int) -> None:
        del self._heard[:count]
        self._heard_before += count


@dataclass
class _Spacing:
    """What a command leaves for the word after it."""

    lead: str = ""
    at_line_start: bool = False


def _add(meaning: _Meaning, said: Sequence[HeardWord], state: _Spacing, out: list[Word]) -> None:
    last = said[-1]
    match meaning:
        case Command(Kind.MARK | Kind.CLOSE, text):
            out.append(replace(last, text=text, space=""))
        case Command(Kind.OPEN, text):
            state.lead += text
        case Command(Kind.BREAK, text):
            if out:
                out[-1] = replace(out[-1], ending=Ending.PARAGRAPH if text[1:] else Ending.LINE)
            out.append(replace(last, text="", space=text, ending=Ending.PARAGRAPH))
            state.at_line_start = True
        case Command():
            pass
        case _Filler() | _Snippet(""):
            if out and isinstance(previous := out[-1], HeardWord):
                # The comma that Whisper puts before a filler was for the filler.
                marks = previous.marks if previous.token.mark.ends_sentence else None
                out[-1] = replace(previous, marks=marks)
        case _:
            word: Word = said[0]
            if isinstance(meaning, _Term):
                word = respell(said, meaning.text)
            elif isinstance(meaning, _Snippet):
                word = replace(last, text=meaning.text, space=said[0].space, exact=True)
            space = "" if state.at_line_start else word.space
            out.append(replace(word, text=state.lead + word.text, space=space))
            state.lead, state.at_line_start = "", False
