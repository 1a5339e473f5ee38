"""Deciding on the server's page, as Chromium shows it."""

import re

from tests.marked import expressed, marked


def standing(served):
    """Each mark that somebody decided on."""
    served.corpus.refresh()
    parts = map(served.corpus.page, range(len(served.corpus.part_documents)))
    return {line["text"]: line for part in parts for line in part["lines"] if "coder" in line}


def select(tab, screen, words):
    """Select letters of the text, as a mouse or a finger does."""
    script = """(body, words) => {
        const node = [...body.childNodes].find((node) => node.data?.includes(words));
        const at = node.data.indexOf(words);
        getSelection().setBaseAndExtent(node, at, node, at + words.length);
    }"""
    tab.eval_on_selector(f"#{screen}-screen .body", script, words)
    tab.wait_for_function("() => selected")


def test_one_key_a_decision_with_undo(serve, visit, posts, size):
    served = serve(posts, ["role"])
    tab = visit(served.address + "#lines", size)
    tab.keys("j" * (size == "phone") + "arr")
    assert tab.texts("#lines mark.accepted") == ["fight"]
    assert tab.texts("#lines mark.rejected") == ["lost her battle", "battles"]
    tab.wait_for_selector("#tally:has-text('4 expressions')")
    tab.wait_for_selector("#count:text-is('4 lines')")
    assert tab.keys("u").texts("#lines .chosen mark.open") == ["battles"]

    tab.keys("fspo\n").keys("tHospital\n").keys("v3\n").keys("chope, Anger\n").keys("nOdd <b>\n")
    tab.keys("q").keys("p").keys("p")
    line = standing(served)["so battles end"]
    assert [line[key] for key in ("family", "topic", "vividness", "codes", "note", "head")] == [
        *("Sport and games", "Hospital", 3, "hope, Anger", "Odd <b>", "battles")
    ]
    assert line["coder"] == "Ana" and re.fullmatch(r"\d{4}-.*\+00:00", line["time"])
    assert tab.keys("wo").texts("#lines .chosen mark") == ["battles"]
    assert tab.go("lines?codes=anger").found == ["battles"]
    assert "Hospital as Sport and games1" in tab.go("overview").texts("#pairs svg text")
    tab.select_option("#narrowing [name=kind]", "simile")
    assert tab.settle().texts("#pairs svg text.ink")[::2] == ["Death as People1"]

    assert tab.go("lines?status=near").found == ["drown"]
    tab.size == "phone" and tab.click("#lines mark")
    tab.click("[data-do=accept]")
    assert "drown" in tab.go("lines?family=Water").found
    tab.reload()
    assert tab.settle().keys("u").texts("#lines mark.near") == ["drown"]


def test_adding_by_selecting_or_typing_words(serve, visit, posts, size):
    served = serve(posts)
    tab = visit(served.address + "#texts?part=0", size)
    select(tab, "texts", "oward Ma")
    tab.click("#texts-screen [data-do=mark]").keys("jou\n").keys("tim\n")
    line = standing(served)["toward May"]
    assert (line["family"], line["topic"], line["status"]) == ("Journey", "Time", "accepted")
    tab.go("texts?part=3").keys("m").keys("the LODGER\n").keys("\n").keys("\n")
    assert standing(served)["the lodger"]["head"] == "lodger"
    tab.keys("m").keys("a cat\n")
    assert "“a cat” is not in this text" in tab.text_content("#message")


def test_checking_the_sample_gives_corrected_rates_and_agreement(serve, visit, size):
    texts = (f"We [fight:Illness:War] on day {n}, and [?drown:Emotion:Water]." for n in range(40))
    records = [expressed(text, str(n)) for n, text in enumerate(texts)]
    tab = visit(serve(records).address + "#accuracy", size)
    assert "0 of the 40 passages" in tab.texts("#accuracy-screen")[0]
    start = "j" * (size == "phone")
    tab.go("check").keys(f"{start}rd" * 2 + f"{start}jad" * 8 + "d" + "u")
    assert tab.texts("#progress")[0].startswith("10 of 40 passages")
    tab.go("accuracy")
    assert tab.texts("#precision b, #recall b") == ["80%", "50%"]
    # Each text has 7 words. In the sample, 16 expressions are true where the tagger found 10.
    assert tab.texts("#corrected-rate b") == [f"{1000 * 1.6 / 7:.1f}"]
    assert tab.texts("#outlook thead th") == ["10now", "20+10", "40all"] and tab.fits

    other = visit(serve(records, coder="Ben").address + "#check", size)
    assert other.texts("#check-screen mark.open") == ["fight"]
    other.keys("ddd").go("accuracy")
    assert other.texts(".differences th") == ["3 differences", "Ana", "Ben"]
    assert other.texts(".agreement tbody tr:first-child td")[:2] == ["4", "40%"]
    assert other.click(".differences a").texts("#texts-screen .chosen") == ["fight"]
    paragraph = other.go("methods").text_content("#paragraph")
    assert "Two coders checked a simple random sample of 10 of the 40" in paragraph
    assert "F1 was 0.40" in paragraph and "Angelopoulos" in paragraph


def test_two_tabs_do_not_undo_each_other(serve, visit, posts, size):
    served = serve(posts)
    one, two = (visit(served.address + "#lines", size) for _ in range(2))
    start = "j" * (size == "phone")
    one.keys(start + "r")
    two.keys(start + "a")
    assert "Not saved: Ana has just changed “fight”" in two.text_content("#message")
    assert two.texts("#lines .chosen mark.rejected") == ["fight"]
    two.keys("aa")
    assert "Not saved" in one.keys("u").text_content("#message")
    assert {text: line["status"] for text, line in standing(served).items()} == {
        "fight": "accepted",
        "lost her battle": "accepted",
    }


def test_a_full_disk_is_an_error_on_the_page(serve, visit, posts, size):
    served = serve(posts)
    tab = visit(served.address + "#lines", size).keys("j" * (size == "phone") + "a")
    # SQLite reports a file that may not grow just as it reports a full disk.
    database = served.corpus.log._connection
    database.execute("PRAGMA max_page_count = 1")
    tab.keys("n").fill("#edit [name=note]", "long " * 1900)
    assert re.match("Not saved.*disk is full", tab.keys("\n").text_content("#message.error"))
    assert list(standing(served)) == ["fight"] and not tab.texts("#lines .noted")
    database.execute("PRAGMA max_page_count = 1000")
    assert tab.keys("r").texts("#lines mark.rejected") == ["lost her battle"]
    assert not tab.is_visible("#message")


def test_output_without_expressions_is_checked_word_by_word(serve, visit):
    records = [marked(f"We [fight:War] [in] storm {n}.", str(n)) for n in range(12)]
    tab = visit(serve(records).address + "#check")
    assert tab.texts("#check-screen mark") == ["fight"] and not tab.is_visible("#edit [name=topic]")
    tab.keys("m").keys("storm\n").keys("weather\n").keys("d" * 10).go("accuracy")
    assert tab.texts("#precision b, #recall b") == ["100%", "91%"]
    assert tab.texts("#corrected-rate b") == ["220.0"]
    assert len(tab.go("lines?unit=function").found) == 12
