"""From live sound to final and draft text."""

from virgule.audio import Samples
from virgule.composer import Composer
from virgule.loading import Models
from virgule.settings import Settings
from virgule.speech.live import LiveRecognizer, Revision
from virgule.take_options import Change, TakeOptions

_SETTLE_SECONDS = 1.5  # of silence, after which only the very last mark is still a draft
FINISHED_SECONDS = 3.5  # longer than most people stop to think in the middle of a sentence


class Dictation:
    """One take. It depends on the sound alone, not on the clock, so it can be replayed."""

    def __init__(self, models: Models, settings: Settings, options: TakeOptions) -> None:
        self._parts = models.punctuator, settings, options
        self._live = LiveRecognizer(models.recognizer.steered(settings.vocabulary), models.language)
        self._silence = 0.0
        self.composer: Composer | None = None
        """Made with the first words, when the language is known."""

    @property
    def is_idle(self) -> bool:
        return self._live.silence > _SETTLE_SECONDS or (
            self._live.silence > 0 and not self.composer
        )

    @property
    def sounds_foreign(self) -> bool:
        return self._live.sounds_foreign

    def feed(self, samples: Samples) -> Change | None:
        """Takes up to MAX_FEED_SECONDS of sound. None means that the text has not changed."""
        if not (composer := self._revise(self._live.feed(samples))):
            return None
        before, self._silence = self._silence, self._live.silence
        if before < FINISHED_SECONDS <= self._silence:
            composer.settle(finished=True)
            self._live.forget()
        elif before < _SETTLE_SECONDS <= self._silence:
            composer.settle(finished=False)
        return composer.take_change()

    def finish(self, samples: Samples | None = None) -> Change | None:
        """Takes the last of the sound, if there is any, and makes all the text final."""
        if not (composer := self._revise(self._live.finish(samples))):
            return None
        composer.flush()
        return composer.take_change()

    def _revise(self, revision: Revision | None) -> Composer | None:
        if revision:
            self.composer = self.composer or Composer(*self._parts, self._live.language == "en")
            self.composer.revise(revision)
        return self.composer
