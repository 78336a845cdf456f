import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

CARDS = [("One, or two?", "一"), ("Say\nmore", '"No"')]


@pytest.mark.parametrize(
    "text",
    [
        'question,answer\n"One, or two?",一\n"Say\nmore","""No"""\n',
        '\ufeff问题,答案\r\n"One, or two?",一\r\n"Say\r\nmore","""No"""\r\n',
        'Answer;Tags;QUESTION\n一;x;One, or two?\n"""No""";;"Say\nmore"',
        'Front\tBack\nOne, or two?\t一\n"Say\nmore"\t"""No"""\n',
        'sep=~\nq~a\nOne, or two?~一\n"Say\nmore"~"""No"""\n',
        "My cards,,\n,,\n,问题 / Question,答案（简）\n,,\n\n"
        ',"One, or two?",一\n,"Say\nmore","""No""",,\n',
        'question , answer\n "One, or two?" , 一 \nquestion , answer\n"Say\nmore", """No"""\n',
        '问题，答案\nOne, or two?，一\n"Say\nmore"，"""No"""\n',
    ],
)
def test_tables_as_spreadsheets_save_them(cards, text):
    assert cards(text, "t.csv") == CARDS


def test_every_hint_column_counts_and_rows_keep_their_lines(read):
    text = '题目,一级提示,Hint 2,答案\n"a\nb",h1,h2,c\nd,,h3,e\n'
    items = read(text.encode("gb18030"), "t.tsv").chapter.items
    assert [(card.hints, card.place.line) for card in items] == [(("h1", "h2"), 2), (("h3",), 4)]


def test_a_card_has_the_same_id_in_a_table_and_in_markdown(read):
    assert read("q,a\none,two", "t.csv").chapter.items[0].id == read("one::two").chapter.items[0].id


def test_a_spreadsheets_unicode_text_is_a_table(cards):
    assert cards("问题\t答案\r\n一\t二\r\n".encode("utf-16"), "t.txt") == [("一", "二")]


def test_endless_stray_quotes_end_the_reading(read):
    reading = read("q,a\nfirst,1\n" + 'a",",\n' * 20_000, "t.csv")
    assert reading.chapter.items[0].question == "first"
    assert "from here on" in reading.faults[-1].message


def test_quotes_typed_as_text_stay_text(cards):
    assert cards('q\ta\n"Dog" in French?\tchien\n', "t.tsv") == [('"Dog" in French?', "chien")]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("only a question", "answer is empty"),
        (",only an answer", "question is empty"),
        ("one, two or three?,two", "more cells"),
        ('"open,x', "never closed"),
        ('x,"open', "never closed"),
        ("x," + "y" * 200_000, "131,072"),
    ],
    ids=range(6),
)
def test_a_faulty_row_is_reported_and_spares_the_others(read, row, reason):
    reading = read(f'q,a\nfirst,1\n{row}\nnext,2\n"last",3\n', "t.csv")
    assert [card.question for card in reading.chapter.items] == ["first", "next", "last"]
    [fault] = reading.faults
    assert fault.place.line == 3
    assert reason in fault.message


@pytest.mark.parametrize(
    "text", ["", "5.1,3.5,setosa\n4.9,3.0,setosa\n", "question,front,answer\na,b,c\n"]
)
def test_a_table_with_unclear_columns_is_refused(read, text):
    reading = read(text, "t.csv")
    assert reading.chapter is None
    assert "column" in reading.faults[0].message


CELL = (
    st.text('xy,;"\t\n字 ', min_size=1)
    .map(str.strip)
    .filter(lambda cell: cell and " \n" not in cell)
)


@given(st.lists(st.tuples(CELL, CELL)), st.sampled_from(",;\t"))
def test_whatever_a_spreadsheet_writes_is_read_back(cards, rows, separator):
    rows = [(f"{question}{number}", answer) for number, (question, answer) in enumerate(rows)]
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([("question", "answer"), *rows])
    assert cards(saved.getvalue(), "t.csv") == rows


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.txt", "dog\tchien\ncat\tchat\n"),
        ("t.csv", "sep=;\ndog;chien\n\ncat;chat;\n"),
        ("t.txt", "dog;chien\ncat;chat\n"),
        ("t.csv", "```csv\n,dog,,chien\n,cat,,chat\n```\n"),
        ("t.csv", "English,French\ndog,chien\ncat,chat\n"),
        ("t.txt", "<div>dog</div>\t\tchien\ttag\ncat\tchat\t\ttag\n"),
    ],
)
def test_a_table_of_cards_needs_no_header(cards, name, text):
    assert cards(text, name) == [("dog", "chien"), ("cat", "chat")]


@pytest.mark.parametrize(
    "text",
    [
        "name,score\nAda,3\nBo,4\n",
        "Why?,a,b,c\nHow?,d,e,f\n",
        "ham,Hi\nham,Bye\nham,So\n",
        "good,yes\nbad,no\nfine,yes\nnice,yes\n",
    ],
)
def test_data_makes_no_cards(read, text):
    assert read(text, "t.csv").chapter is None


def test_html_in_a_cell_is_shown_as_markdown_and_keeps_the_cards_id(read):
    [card] = read("q\ta\nIs <b>x</b><sup>2</sup> odd?\t`<b>`", "t.tsv").chapter.items
    assert (card.question, card.answer) == ("Is **x**² odd?", "`<b>`")
    assert card.id == read("Q: Is <b>x</b><sup>2</sup> odd?\nA: `<b>`").chapter.items[0].id


@pytest.mark.parametrize(
    "text",
    [
        "question,answer\nWhy?,So\nHow?,Thus\n",
        "问题，答案\nWhy?，So\nHow?，Thus\n",
        "Why?, So\nHow?, Thus\n",
        '"Why?","So"\n"How?","Thus"\n',
    ],
)
def test_a_text_file_may_be_a_table_with_commas(cards, text):
    assert cards(text, "a.txt") == [("Why?", "So"), ("How?", "Thus")]


@pytest.mark.parametrize(
    ("text", "cards", "faults"),
    [
        ("dog,chien\ncat,chat\n", 2, 0),
        ("dog, chien\ncat, chat\n", 0, 1),
        ("1,2,3\n4,5,6\n", 0, 1),
        ("First, we add.\nThen, we have 1,000.\n", 0, 0),
        ("白日依山尽，黄河入海流。\n欲穷千里目，更上一层楼。\n", 0, 0),
    ],
)
def test_text_with_commas_is_taken_or_reported_unless_it_is_prose(read, text, cards, faults):
    reading = read(text, "a.txt")
    assert (len(reading.chapter.items), len(reading.faults)) == (cards, faults)


@pytest.mark.parametrize("header", ["", "question,answer\n"])
@pytest.mark.parametrize("total", ["Total,5", "合计：,5.0", 'GRAND TOTAL,"$1,005"'])
def test_a_row_of_totals_is_reported_and_a_word_is_not(read, header, total):
    reading = read(f"{header}Rank of I2?,2\nRank of I3?,3\ntotal,gesamt\n{total}\n", "t.csv")
    assert [card.answer for card in reading.chapter.items] == ["2", "3", "gesamt"]
    assert [fault.place.line for fault in reading.faults] == [4 + bool(header)]


def test_comments_above_a_short_table_do_not_hide_it(read):
    reading = read("# Exported: today\n# By: me\nbias\terror\nvariance\tspread\n", "t.txt")
    assert [card.answer for card in reading.chapter.items] == ["error", "spread"]


@pytest.mark.parametrize(
    ("row", "count"), [("mot{0},word{0},noun", 12), ("Ann{0},Lee{0},sales", 0)]
)
def test_a_list_of_words_may_have_a_column_of_tags_but_a_list_of_people_is_data(read, row, count):
    chapter = read("\n".join(map(row.format, range(12))), "a.csv").chapter
    assert len(chapter.items if chapter else ()) == count


def test_a_header_of_two_languages_may_have_further_columns(cards):
    assert cards("korean,english,example,topic\n물,water,물 주세요,food\n", "a.csv") == [
        ("물", "water")
    ]


@pytest.mark.parametrize(
    "header",
    ["question,a,b,c,d,answer", "题目,选项A,选项B,选项C,选项D,答案", "Q,Ａ,Ｂ,Ｃ,Ｄ,Answer"],
)
@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("b", "- **B.** two"),
        ("A、C", "- **A.** one\n- **C.** a"),
        ("a", "a"),
        ("D", "D"),
        ("2", "2"),
    ],
)
def test_a_quiz_lists_its_choices_and_spells_out_the_letters(cards, header, given, shown):
    question = "Which?\n\n- **A.** one\n- **B.** two\n- **C.** a"
    assert cards(f"{header}\nWhich?,one,two,a,,{given}\n", "t.csv") == [(question, shown)]


def test_the_first_choice_of_a_quiz_without_answers_is_not_taken_for_one(read):
    assert read("question,A,B,C\nWhich?,one,two,three\n", "t.csv").chapter is None


def test_choices_and_an_explanation_leave_a_cards_id_alone(read):
    [plain] = read("q,answer\nWhich?,2", "t.csv").chapter.items
    text = "q,option 1,option 2,option 3,answer,解析\nWhich?,x,y,z,2,Because."
    [quiz] = read(text, "t.csv").chapter.items
    assert (quiz.id, quiz.more) == (plain.id, "Because.")
    assert "- **3.** z" in quiz.question


def test_rows_of_a_quiz_that_differ_only_in_their_choices_are_different_cards(read):
    rows = ["Which?,x,y,z,B", "Which?,u,v,w,B", "Which?,x,y,z,B"]
    reading = read("\n".join(["q,A,B,C,answer", *rows]), "t.csv")
    assert [card.answer for card in reading.chapter.items] == ["- **B.** y", "- **B.** v"]
    assert [fault.place.line for fault in reading.faults] == [4]


def test_a_quizs_columns_may_stand_in_any_order(cards):
    assert cards("answer,C,q,A,B\nb,z,Which?,x,y", "t.csv") == cards(
        "q,A,B,C,answer\nWhich?,x,y,z,b", "t.csv"
    )
