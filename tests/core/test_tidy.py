import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from punct_core.shipped import shipped
from punct_core.tidy import MAX_CHARACTERS, Tidier
from punct_core.tidy.changes import apply_changes
from punct_core.tidy.line import Line
from punct_core.tidy.stumbles import without_stumbles
from punct_core.tidy.usage import Usage


@pytest.fixture(scope="module")
def tidier():
    return Tidier()


@pytest.fixture(scope="module")
def usage():
    return Usage(shipped("tidy") / "speller")


@pytest.mark.parametrize(
    ("rough", "clean"),
    [
        ("on Monday, no, I mean Tuesday", "on Tuesday"),
        ("I I think we we should go.", "I think we should go."),
        ("We went to, um, the shop.", "We went to the shop."),
        ("Um, so that is the plan.", "So that is the plan."),
        ("Order 15, sorry, 50 boxes.", "Order 50 boxes."),
        ("send it to john no wait to mary by friday", "send it to mary by friday"),
        ("I was going to, I wanted to ask you about it.", "I wanted to ask you about it."),
        ("c u 2moro", "see you tomorrow"),
        ("C U 2MORO, UM, AT THE THE PUB", "SEE YOU TOMORROW, AT THE PUB"),
        ("I'm gonna be l8, sry", "I'm going to be late, sorry"),
        ("r u going 2 the party? i dont know", "are you going to the party? I don't know"),
        ("pls bring 2 tickets, c u at 4", "please bring 2 tickets, see you at 4"),
        ("We will recieve teh parcel.", "We will receive the parcel."),
        ("recieve teh parcel", "receive the parcel"),
        ("We were suprised by it tommorow.", "We were surprised by it tomorrow."),
        ("c u on Monday", "see you on Monday"),
        ("ok.wat time r u free", "ok.what time are you free"),
        ("it was tooooo goooood, plsss come", "it was too good, please come"),
        ("What are you doin' here?", "What are you doing here?"),
        ("thx😀 it is in the den", "thanks😀 it is in the den"),
        ("pls fly to the U. S. soon", "please fly to the U. S. soon"),
        ("thx, see notes.txt or go.to", "thanks, see notes.txt or go.to"),
        ("The rep- report is due.", "The report is due."),
        ("Ann called at noon, sorry, Bea.", "Bea called at noon."),
        ("When was Rome founded, no sorry, Paris?", "When was Paris founded?"),
        ("Order 15 boxes, sorry, 50.", "Order 50 boxes."),
        ("Send it to Ann on Monday, sorry, to Bea.", "Send it to Bea on Monday."),
        ("It is on Monday in room 4, no wait, Tuesday.", "It is on Tuesday in room 4."),
        ("Ann\xa0called\xa0at\xa0noon,\xa0sorry,\xa0Bea.", "Bea\xa0called\xa0at\xa0noon."),
        ("Ann called Boë Gétô at 2, sorry, 3.", "Ann called Boë Gétô at 3."),
        ("john called at noon sorry mary", "mary called at noon"),
        ("Can you, could you send me the file?", "Could you send me the file?"),
        ("thx, r u still wrkng on the prjct", "thanks, are you still working on the project"),
    ],
)
def test_rough_text_is_tidied(tidier, rough, clean):
    assert tidier.tidy(rough) == clean


@pytest.mark.parametrize(
    "text",
    [
        "No, I did not say that.",
        "I mean what I say, and I am sorry that he had had enough.",
        "She would rather wait, or take the 9:15 to Luton.",
        "Call 555 555 0199, not 555 0100.",
        "It was very, very cold in Walla Walla and Bora Bora.",
        "Vitamin c, plan b and the u-turn: let u = 2 and n = 4.",
        "What I meant was that it came with a deep scratch there, still red.",
        'I say "um" and "uh" a lot.',
        "You never heard of it, did you? No, living as you do.",
        "Let u be a vector.",
        "If u and v are parallel, stop.",
        "The coeds and her fiance had mousse.",
        "Shhh, grrr, he said 'come in' twice.",
        "I missed your call, sorry, Mark.",
        "Go on, go on!",
        "It covers the pre- and post-war years.",
        "Wij zien ook dat de helft van de mensen in de arme regio's werkloos is.",
        "Daarover hebben wij gisteren uitvoerig gesproken met onze collega's uit Brussel.\n"
        "Dat is vooral dom.\n",
        "Take him to the ER at once.",
        "The eosinophils phosphorylate kubectl, says Mr Wat of the BTW group.",
        "See example.org/u/thx or write to u2@example.org.",
        "Wir haben das Haus in der Stadt am Montag um acht verkauft, also war er da.",
        "In a market economy, no government agency sets the price.",
        "Er kommt um acht. 東京 です です",
        "  indented\tand spaced  \r\n\r\n",
        "",
    ],
)
def test_clean_text_stays_as_it_is(tidier, text):
    assert tidier.tidy(text) == text


def cut(usage, marked):
    """As if the tagger were sure of each word that begins with a tilde."""
    line = Line(marked.replace("~", ""), usage)
    return without_stumbles(line, [float(word[0] == "~") for word in marked.split()])


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("~Ann called at noon, ~sorry, Bea. Then we ate.", "Bea called at noon. Then we ate."),
        ("We met in ~Rome. ~No, ~wait. The park.", "We met in the park."),
        ("Ann called at ~noon, ~sorry, Bea.", "Bea called at noon."),
        ("When was ~Rome ~founded, ~no ~sorry, Paris?", "When was Paris founded?"),
        ("We need three chairs for the ~hall, ~no, four.", "We need four chairs for the hall."),
        ("~Ann flew to Rome, ~sorry, Bea.", "Bea flew to Rome."),
        ("Ann flew to ~Rome, ~sorry, Paris.", "Ann flew to Paris."),
        ("~Sarah flew to Berlin, ~sorry, Munich.", "Sarah flew to Munich."),
        ("~Um, Ann called at ~noon, ~sorry, Bea.", "Bea called at noon."),
        ("~Um, ~the the plan is fine.", "The plan is fine."),
        ("It was ~2, ~no, ~3, ~no, 4.", "It was 4."),
        ("Ann met Tom at ~noon, ~sorry, Bea.", "Ann met Tom at noon, sorry, Bea."),
        ("Ask ~Ann's ~brother, ~sorry, Bea.", "Ask Bea."),
        ("Take the ~red one, ~sorry, blue.", "Take the blue one."),
        ("He sent it, ~no, ~sorry, them.", "He sent it, no, sorry, them."),
        ("Take ~12 ~uh red chairs.", "Take 12 red chairs."),
        ("~I ~was ~going ~to, I want it.", "I want it."),
        ("~I ~think, I think so.", "I think so."),
        ("Bring ~the ~red folder, ~sorry, the blue one.", "Bring the blue one."),
        ("We left, ~um.", "We left."),
        ("I do ~not like it.", "I do not like it."),
        ("Bring ~12 chairs.", "Bring 12 chairs."),
        ("Ask ~Ann about it.", "Ask Ann about it."),
        ("I will ~not ~go go home.", "I will not go go home."),
        ("He said ~(the the end)", "He said (the the end)"),
    ],
)
def test_what_the_tagger_marks_goes_only_where_that_is_safe(usage, marked, wanted):
    assert cut(usage, marked) == wanted


@pytest.mark.parametrize(
    "marked",
    [
        "We hope that we will ~see ~good ~will prevail.",
        "~A ~few ~months ~ago, a letter came.",
        "If ~you ~can, you should.",
        "They came ~in, in spite of the rain.",
        "It went ~on ~and on and on.",
        "They died of ~old ~age, old age and fatigue.",
        "Build a ~system ~in ~which ~no client is turned away.",
        "He was a ~medium-sized ~man, ~rather plump.",
        "He was ~so ~mean, so very mean.",
        "~I'm ~running ~late, ~sorry, see you at 5.",
        "~Can't ~make ~it, ~sorry, maybe Friday.",
        "~I ~didn't ~see ~your ~message, ~sorry, I was driving.",
        "~The ~invoice ~is ~wrong, ~excuse ~me, can you fix it?",
        "I like ~it, ~I ~mean it.",
        "Thanks, ~Sam, and ~sorry, Alex.",
        "Send it to the ~boss, ~no, Ann.",
        "Ann called at ~noon. ~Sorry, Bea.",
    ],
)
def test_what_a_writer_meant_stays_though_the_tagger_is_sure(usage, marked):
    assert cut(usage, marked) == marked.replace("~", "")


WORDS = "u 2 I I the the no, um mean gonna Ann Bea. sorry, Um, re- 7 not ok... lor"
PIECES = st.sampled_from(f'{WORDS} ( ) - 😀 é "we x@y.z \n \r\n \t '.split(" "))


@given(st.lists(PIECES, max_size=70).map(" ".join) | st.text(max_size=40))
def test_lines_are_kept_and_the_changes_give_the_result(tidier, text):
    result = tidier.tidy(text)
    assert result.count("\n") == text.count("\n")
    assert apply_changes(text, tidier.changes(text)) == result


@given(st.lists(st.tuples(PIECES, st.floats(0, 1)), max_size=30))
def test_no_judgement_of_the_tagger_can_add_a_word(usage, drawn):
    line = Line(" ".join(piece for piece, _ in drawn), usage)
    left = [word.key for word in line.words]
    result = without_stumbles(line, [chance for _, chance in drawn][: len(left)])
    for word in Line(result, usage).words:
        assert word.key in left
        left.remove(word.key)


def test_too_long_a_text_is_refused(tidier):
    with pytest.raises(ValueError, match="limit"):
        tidier.tidy(" " * (MAX_CHARACTERS + 1))


@pytest.mark.parametrize(("name", "megabytes"), [("tidy", 15), ("light", 8)])
def test_the_weights_are_small(name, megabytes):
    assert sum(path.stat().st_size for path in shipped(name).rglob("*.*")) <= megabytes * 1e6


def test_tidy_and_the_light_punctuator_need_no_torch():
    program = """
import sys
sys.modules["torch"] = None
from punct_core import Punctuator
from punct_core.tidy import Tidier
print(Punctuator(model="light").punctuate(Tidier().tidy("where r u")))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "Where are you?\n"
