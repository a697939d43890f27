"""The words with which speakers hesitate, and take something back."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILLERS = _words("um umm ummm uh uhh uhhh uhm er err errr erm urm hm hmm ah ahh eh")
# Cues that, alone and with no mark after them, are more often just words.
ORDINARY = _words("no not or mean meant wait instead")
# Cues only in a set phrase: "scratch that", "my bad".
CUES_IN_PHRASES = _words(
    "scratch correction make excuse pardon cancel strike forget disregard bad guess better"
)
_PLAIN_CUES = _words(
    "nope sorry rather actually oops whoops oh nevermind rephrase ugh urgh ack oof darn"
)
# One of these marks a correction, where the tagger has also judged that there is one.
CUES = FILLERS | ORDINARY | CUES_IN_PHRASES | _PLAIN_CUES
# What else may stand in such a phrase: "let me say that again", "no, it was".
CUE_COMPANY = _words(
    "i me my that this it is was to say ask tell let let's and but so well just like know want"
    " wanted need needed should think said again hang hold on never mind please okay ok yet"
)
FLUENT_DOUBLES = _words("that had very really no many much so long far bye ha")
