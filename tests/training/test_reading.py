import json
import lzma

import pytest

from punct_core import Mark
from punct_training.corpus import CorpusError, mixed_case_spellings, read_corpus
from punct_training.evaluation import read_iwslt
from punct_training.labelling import IGNORE, label_text
from punct_training.metrics import f1


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("Wait: yes! No; why?", ",..?"),
        ("Mr. Smith -- the boss - left.", " , ,."),
        ("one—two and so... on", ",  , "),
        ('"Go," he said.', ", ."),
        ("It costs 3.14 in the U.S. today.", "      ."),
    ],
)
def test_marks_are_read_as_the_figures_define_them(text, marks):
    assert "".join(Mark(mark).text or " " for mark in label_text(text).marks) == marks


def test_capitals_of_position_teach_nothing_and_paragraph_ends_are_known():
    labelled = label_text("The NASA man met Ann. She left.\nBye.")
    assert labelled.cases == [IGNORE, 2, 0, 0, 1, IGNORE, 0, IGNORE]
    assert labelled.breaks == [IGNORE] * 4 + [0, IGNORE, 1, 1]


def test_all_three_formats_with_a_bom_and_crlf(tmp_path):
    text = "I like my iPhone,\r\nreally.\r\n\r\nDo you?"
    line = json.dumps({"text": "I like my iPhone, really.\nDo you?"}) + "\r\n\r\n"
    (tmp_path / "mail").mkdir()
    (tmp_path / "mail/a.txt").write_bytes(text.encode("utf-8-sig"))
    (tmp_path / "news.jsonl").write_bytes((line * 2).encode("utf-8-sig"))
    (tmp_path / "talk.jsonl.xz").write_bytes(lzma.compress(line.encode()))
    corpus = read_corpus(tmp_path)
    assert corpus.domains == ("mail", "news", "talk")
    assert corpus.labels[:, 0].tolist() == [0, 0, 0, 1, 2, 0, 3] * 4
    assert mixed_case_spellings(corpus) == {"iphone": "iPhone"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "Café, please.".encode("cp1252"), "not UTF-8"),
        ("a.jsonl", b'{"body": "x"}', "JSON object"),
        ("a.jsonl.xz", b"nonsense", "damaged"),
        ("a.pdf", b"", "no .txt"),
    ],
)
def test_unreadable_text_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CorpusError, match=cause):
        read_corpus(tmp_path)


def test_iwslt_clitics_join_their_word(tmp_path):
    (tmp_path / "t").write_text("it\tO\n's\tCOMMA\ndo\tO\nn't\tQUESTION\n")
    example = read_iwslt(tmp_path / "t")
    assert (example.words, example.marks) == (["it's", "don't"], [Mark.COMMA, Mark.QUESTION])


def test_f1_counts_a_wrong_mark_as_both_a_miss_and_a_false_one():
    assert f1([1, 2, 0, 3], [1, 1, 2, 3]) == pytest.approx(100 * 2 * 2 / (3 + 4))
