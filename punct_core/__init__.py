"""Restores marks and capitals in English text, whole or one word at a time.

>>> Punctuator().punctuate("where is the station")
'Where is the station?'
"""

from punct_core.labels import Mark
from punct_core.punctuator import Punctuator
from punct_core.rolling import RollingBuffer
from punct_core.words import HeardWord, Update, Word

__all__ = ["HeardWord", "Mark", "Punctuator", "RollingBuffer", "Update", "Word"]
