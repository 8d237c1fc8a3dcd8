from hypothesis import given, settings
from hypothesis import strategies as st
from markupsafe import Markup

from bot.channels.markup import Span, Styled, parse, split, utf16_length


def test_tags_become_spans_and_escaped_text_stays_text():
    html = Markup("<b>a <i>{}</i></b>\n<pre>x</pre>").format("<b>&amp;'")
    spans = (Span("b", 0, 11), Span("i", 2, 11), Span("pre", 12, 13))
    assert parse(html) == Styled("a <b>&amp;'\nx", spans)


def test_a_long_text_is_cut_between_paragraphs_and_keeps_its_style():
    parts = split(parse("<b>one two.\n\nthree</b> four"), 16, 100)
    assert parts == [Styled("one two.", (Span("b", 0, 8),)), Styled("three four", (Span("b", 0, 5),))]


def styled_letters(styled):
    return [
        (letter, {tag for tag, start, end in styled.spans if start <= place < end})
        for place, letter in enumerate(styled.text)
        if not letter.isspace()
    ]


pieces = st.lists(
    st.tuples(st.sampled_from(["{}", "<b>{}</b>", "<i><b>{}</b></i>"]), st.text("a語😀 \n<&。"))
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(pieces, st.integers(2, 30), st.integers(2, 5))
def test_parts_fit_and_lose_no_letter_or_style(pieces, most_units, most_spans):
    whole = parse("".join(Markup(template).format(words) for template, words in pieces))
    parts = split(whole, most_units, most_spans)
    assert all(0 < utf16_length(part.text) <= most_units and len(part.spans) <= most_spans for part in parts)
    assert [letter for part in parts for letter in styled_letters(part)] == styled_letters(whole)
