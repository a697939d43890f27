"""Tidies rough text: the stumbles of speech, shorthand and slips.

>>> Tidier().tidy("on Monday, no, I mean Tuesday")
'on Tuesday'
"""

from punct_core.tidy.changes import Change
from punct_core.tidy.tidier import MAX_CHARACTERS, Tidier

__all__ = ["MAX_CHARACTERS", "Change", "Tidier"]
