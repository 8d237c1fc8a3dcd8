import pytest

from tests.support.files import keys, read, refusal, told


@pytest.mark.parametrize(
    "text",
    [
        "She ___.\nA) go\nB) goes\nANSWER: B",
        "She ___.\r\nA.go\r\nB.goes\r\n\r\nanswer: b\r\n",
        "1. She ___.\n(a) go\n(b) goes *",
        "Q1: She ___.\n  A) go\n  *B) goes",
        "1) She ___. a) go b) goes\nAns: goes",
        "1. She ___.\n1) go\n2) goes\nAnswer: 2",
        "She ___.\n- go\n- goes (correct)",
        "**1. She ___.**\nA) go\nB) goes\n**Answer:** B) goes",
        "問１　She ___.\nア go　イ goes\n正解：イ",
        "第1問 She ___.\n① go ② goes\n【正解】②",
        "She ___. {~go =goes}",
        "【問1】She ___.\n(1) go　(2) goes\n答え：(2)",
        "### Question 1\n**She ___.**\n- A) go\n- B) goes\n\nAnswer: B - goes\n\n---",
    ],
)
def test_a_question_however_it_is_typed(text):
    reading = read(text)
    [item] = reading.exam.items
    assert (item.text, item.choices, item.correct, reading.skipped) == (
        "She ___.",
        ("go", "goes"),
        ("goes",),
        (),
    )


def test_a_pasted_worksheet():
    exam = read(
        "Unit 3\n\n1. Complete it.\nA: How are you?\nB: ___\na) Fine\nb) Ten\nAnswer: a\n"
        "Explanation: A greeting.\n"
        "2. Capital of Italy?\nAnswer: Rome | Roma\n3. Rome is in Spain.\nAnswer: False\n"
        "Essay: Describe Rome.\nLength: 50-100 words"
    ).exam
    assert (exam.title, [item.kind for item in exam.items]) == ("Unit 3", ["single", "text", "truefalse"])
    assert exam.items[0].text == "Complete it.\nA: How are you?\nB: ___"
    assert exam.items[0].explanation == "A greeting."
    assert [(one.text, one.min_length, one.max_length) for one in exam.prompts] == [
        ("Describe Rome.", 50, 100)
    ]


@pytest.mark.parametrize("key", ["Answers:\n1. B\n2. A", "Answer key: 1-B, 2-A", "解答\n問1 B 問2 A"])
def test_an_answer_key_at_the_end(key):
    assert keys(read(f"1. One?\nA. x\nB. y\n\n2. Two?\nA. x\nB. y\n\n{key}")) == [("y",), ("x",)]


def test_aiken_text_that_looks_like_markup_is_text():
    reading = read(
        "A. Lincoln or <b>?\nA) int *\nB) {=x}\nANSWER: A\n"
        "Correct: an apple\nA) b\nB) a\nANSWER: A\n"
        "3.5 + 1?\nA) 4.5\nB) 5\nANSWER: A\n"
    )
    assert [item.text for item in reading.exam.items] == [
        "A. Lincoln or <b>?",
        "Correct: an apple",
        "3.5 + 1?",
    ]
    assert keys(reading) == [("int *",), ("b",), ("4.5",)]


def test_a_faulty_question_does_not_take_the_next_with_it():
    reading = read(
        "One choice\nA) x\nANSWER: A\n\nNo answer\nA) x\nB) y\nFine\nA) x\nB) y\nANSWER: B\n"
        "A gap\nA) x\nC) y\nANSWER: C\n\nA stray remark\n"
    )
    assert [item.text for item in reading.exam.items] == ["Fine"]
    assert told(reading.skipped) == [
        (1, "too_few_choices"),
        (5, "no_answer"),
        (12, "choice_order"),
        (17, "not_a_question"),
    ]


@pytest.mark.parametrize(
    ("gift", "kind", "correct", "tolerance"),
    [
        ("Q{T}", "truefalse", ("True",), 0),
        ("Q{FALSE#no#yes}", "truefalse", ("False",), 0),
        ("Q{=one =1}", "text", ("one", "1"), 0),
        ("Q{one}", "text", ("one",), 0),
        ("Q{#-2.5:0.1}", "number", ("-2.5",), 0.1),
        ("Q{#1..2}", "number", ("1.5",), 0.5),
        ("Q{#=%0%5:0 =%100%9:0#Yes}", "number", ("9",), 0),
        ("Q{~%50%a ~%50%b ~%-100%c}", "multiple", ("a", "b"), 0),
        ("Q{=a =b ~c}", "single", ("a", "b"), 0),
        ("Q{~a -> b =c -> d}", "single", ("c -> d",), 0),
        (r"Q{~\~ =\= \{\#\}\: \\n}", "single", (r"= {#}: \n",), 0),
    ],
)
def test_gift_answers(gift, kind, correct, tolerance):
    [item] = read(gift, "a.gift").exam.items
    assert (item.kind, item.correct, item.tolerance) == (kind, correct, tolerance)


def test_a_moodle_export():
    reading = read(
        "$CATEGORY: $course$/top/Units\n\n// [id:7]\n"
        "::Area::[html]<p>A square of 4&nbsp;m<sup>2</sup> has sides of "
        "{~<p>1</p>#No =2#Yes\n####<b>2 × 2</b>} m."
        '<img src\\="https\\://example.org/a.png"></p>\n\nDiscuss.{}\n',
        "a.txt",
    )
    [item] = reading.exam.items
    assert (item.id, item.topic, item.text) == ("7", "Units", "A square of 4 m² has sides of _____ m.")
    assert (item.choices, item.explanation, item.picture) == (
        ("1", "2"),
        "2 × 2",
        "https://example.org/a.png",
    )
    assert ([one.text for one in reading.exam.prompts], told(reading.notes)) == (
        ["Discuss."],
        [(4, "feedback_unused")],
    )


def test_what_gift_has_and_we_cannot_ask_is_listed():
    blocks = [
        "Read this.",
        "Match{=a -> b =c -> d}",
        "Open{=a",
        "Two{=a} and {=b}",
        "None{~a ~b}",
        "Half{=a ~%50%b}",
    ]
    reading = read("\n\n".join(blocks), "a.gift")
    causes = ["description", "matching", "gift_braces", "gift_two_answers", "gift_no_key"]
    assert told(reading.skipped) == list(zip(range(1, 11, 2), causes, strict=True))
    assert (keys(reading), told(reading.notes)) == ([("a",)], [(11, "partial_credit")])


def test_a_repeated_question_is_kept_under_another_id():
    reading = read("Q{T}\n\nQ{F}", "a.gift")
    assert (len({item.id for item in reading.exam.items}), told(reading.notes)) == (
        2,
        [(3, "question_twice")],
    )


def test_other_documents_are_refused_by_name():
    assert refusal(read, b"%PDF-1.7", "quiz.pdf") == [(None, "other_document")]


@pytest.mark.parametrize(
    ("stem", "choices"),
    [
        ("Which bark?\nI. cats\nII. dogs", "A. I only\nB. II only"),
        ("Which bark?\n1. cats\n2. dogs", "A. 1 only\nB. 2 only"),
        ("正しい組合せはどれか。\nア 猫は鳥\nイ 犬は獣\nウ 鯉は魚", "1. アとイ 2. イとウ 3. アとウ"),
        ("正誤の組合せはどれか。\na. 猫は鳥\nb. 犬は獣", "① 正 誤\n② 誤 正"),
    ],
)
def test_labelled_statements_stay_in_their_question(stem, choices):
    reading = read(f"1. {stem}\n{choices}\nAnswer: (B)\n2. Sky?\nA. red\nB. blue\nAnswer: B")
    first, second = reading.exam.items
    assert (first.text, first.correct, second.text) == (stem, first.choices[1:2], "Sky?")


def test_short_answers_may_share_the_line_of_a_key():
    assert keys(read("1. France?\n2. Italy?\n\nAnswers:\n1. Paris 2. Rome")) == [("Paris",), ("Rome",)]
