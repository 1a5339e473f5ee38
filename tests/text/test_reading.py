"""The model reads what a person reads."""

import time

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_metaphor import schema
from spacy_metaphor.text.cleaning import plain
from spacy_metaphor.text.reading import make_doc, read, word_mask
from spacy_metaphor.text.sentences import sentence_offsets

TEXTS = {
    "en": "She can't win this battle. Profits collapsed in March, and Ann attacked the plan!",
    "es": "La inflación se disparó, y el ministro atacó la propuesta. Me hundo (otra vez).",
}
AROUND = [("<b>", "</b>"), ('<a href="https://example.org/?a=1">', "</a>"), ("[i]", "[/i]")]
AROUND += [("**", "**"), ("_", "_"), ("[", "](https://example.org/a_(b))"), ("[url=x]", "[/url]")]
AROUND += [("🙏🏻", "❤️‍🩹"), ("\u200b", "\ufeff"), ("\u202a", "\u202c"), ("", "[12]"), ("", "²")]
AROUND += [("", "<sup>3</sup>"), ("", "1️⃣"), ("&lt;i&gt;", "&lt;/i&gt;"), *[("", "")] * 8]
BETWEEN = ["&nbsp;", "<br/>", " 😀 ", "🇪🇸", " <!-- a note --> ", " &#x200B; ", "\u00a0", *" " * 8]


@pytest.fixture(scope="module", params=TEXTS)
def tagger(request):
    nlp = spacy.blank(request.param)
    nlp.add_pipe("metaphor")
    return nlp


def found(nlp, text):
    """Each word's score, and the expressions, as `tag` gets them."""
    doc = nlp(make_doc(nlp, text))
    assert doc.text == text
    words = [
        (t.text, t._.metaphor_score) for t, own in zip(doc, word_mask(doc), strict=True) if own
    ]
    return words, [(e["head"], e["family"], e["score"]) for e in schema.get_expressions(doc)]


@given(st.data())
def test_markup_emoji_and_invisible_characters_change_no_label(tagger, data):
    text, noisy = TEXTS[tagger.lang], ""
    for chunk in text.split():
        (before, after), word = data.draw(st.sampled_from(AROUND)), chunk.strip(".,!()")
        noisy += chunk.replace(word, before + word + after) + data.draw(st.sampled_from(BETWEEN))
    assert found(tagger, noisy) == found(tagger, text)
    own, clean = tagger(noisy), tagger(text)
    assert max(t._.metaphor_score for t in own) == max(t._.metaphor_score for t in clean)


@given(st.text(max_size=300), st.sampled_from(["\n\n", "\r\n \r\n", "\n\n\n"]))
def test_nor_does_an_earlier_paragraph(tagger, earlier, gap):
    text = TEXTS[tagger.lang]
    (words, expressions), (both, all_) = found(tagger, text), found(tagger, earlier + gap + text)
    assert both[-len(words) :] == words and all_[len(all_) - len(expressions) :] == expressions


@given(st.lists(st.sampled_from([*"<>[]()*_&;#-\n .a😀ﬁ\xad", "amp", "b", "http://"])).map("".join))
def test_offsets_lead_back_into_the_untouched_text(text):
    doc = make_doc(spacy.blank("xx"), text)
    reading = read(doc)
    places = [reading.locate(i) for i in range(len(reading.whole.words))]
    assert doc.text == text and places == sorted(places)
    for (start, end), i in zip(places, reading.whole.indices, strict=True):
        assert doc[i].idx <= start < end <= doc[i].idx + len(doc[i])


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("Letters ﬂooded the oﬃce", "Letters flooded the office"),
        (
            "soa\xadred at-\ntacked well-\nknown Anglo-\nSaxon",
            "soared attacked well-known Anglo-Saxon",
        ),
        ("at<b>tack</b>ed 𝐡𝐚𝐫𝐝 &amp; fast", "attacked hard & fast"),
        ("so tired.but fine", "so tired. but fine"),
        ("see example.org, e.g. if 2 < 3 and x < y or snake_case", None),
        ("he said [sic] that [NAME] <went away> at 10:30:00", None),
        ("una <<batalla>> <sigh> on the [left] side [n=45] &notes; | a | b |", None),
        (
            "[QUOTE=Ann]my battle[/QUOTE]my war[td]lost[/td][b:1f]now[/b:1f]",
            "my battle my war lost now",
        ),
        (
            '<turn>a</turn><turn>war</turn> <a title="a > b">on</a> <details open>us</details>',
            "a war on us",
        ),
        (f'a <img src="data:{"x" * 5000}"> war <https://example.org>', "a war"),
        (r"\*fight\* **war**fare\nhttp://example.org😀goes on", "fight warfare goes on"),
        ("[a long\nfight](http://example.org 'Title') don\x92t", "a long fight don’t"),
    ],
)
def test_what_is_read(text, seen):
    assert plain(text, "en") == (seen or text)


@pytest.mark.parametrize(
    "glued",
    ["|X|", "||X||", ">!X!<", "^X", "X†", "Xᵃ", "X[a]", "X[note 1]", "X.12", "X,3", "X(1)", "X→on"]
    + ["X<3", "X[sic]", "[laughs]X", "[X][ref]", "<![CDATA[X]]>", r"\_X\_", "<P1>X", "X^^"],
)
def test_a_word_is_a_token_whatever_it_is_glued_to(glued):
    doc = make_doc(spacy.blank("en"), f"Prices {glued.replace('X', 'soared')} today")
    assert "soared" in [token.text for token in doc]


def test_two_line_breaks_in_markup_end_a_paragraph():
    assert len(read(spacy.blank("en")(r"One<br>two<br><br>three\n\nfour")).paragraphs()) == 3


@pytest.mark.parametrize("unit", ["</p>", '<a b="', "<a ", "[a ", "[a](", "|", "*", " ", "<!--"])
def test_cleaning_takes_linear_time(unit):
    started = time.process_time()
    plain("<i>" + unit * 10_000, "en")
    assert time.process_time() - started < 2


def test_markup_hides_no_long_run_of_signs_from_the_tokenizer():
    started = time.process_time()
    make_doc(spacy.blank("en"), "&quot;" * 10_000)
    assert time.process_time() - started < 2


def test_a_users_own_token_gets_its_words_label(nlp):
    doc = nlp("Prices soared🙏🏻and the <strong>minister</strong> attacked[3] the proposal.")
    marked = [span.text for span in doc.spans["metaphor"]]
    assert len(marked) == 2 and "soared" in marked[0] and "attacked" in marked[1]


def test_title_case_reads_as_lower_case(tagger):
    text = TEXTS[tagger.lang].replace("can't", "may").lower()
    scores = ([t._.metaphor_score for t in tagger(each)] for each in (text, text.title()))
    assert next(scores) == next(scores)


def test_sentences():
    text = 'Dr. Ruiz left. "Why?" <b>A heading</b>\n\nNext'
    offsets = sentence_offsets(spacy.blank("en")(text))
    assert [text[a:b] for a, b in offsets] == ["Dr. Ruiz left.", '"Why?"', "A heading", "Next"]
