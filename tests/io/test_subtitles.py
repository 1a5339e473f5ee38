from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


def subtitles(suffix, cues):
    point, top = (".", "WEBVTT\n\nNOTE by Jane\n\n") if suffix == "vtt" else (",", "")
    times = "00:00:{0:02}{2}000 --> 00:00:{1:02}{2}000"
    blocks = (f"{n}\n{times.format(n, n + 1, point)}\n{cue}\n" for n, cue in enumerate(cues, 1))
    return f"t.{suffix}", top + "\n".join(blocks)


@pytest.mark.parametrize(
    "suffix, cues",
    [
        (
            "vtt",
            ["<v Ana>Prices soared</v>", "<v Ana>and we\n<i>sank</i>.", "<v.loud Ben>Did you?"],
        ),
        ("vtt", ["<v Ana>Prices <00:00:01.500>soared", "and we sank.</v> <v Ben>Did you?</v>"]),
        ("vtt", ["ana ruiz: Prices soared", "ana ruiz: and we sank.", "Dr. Ben: Did you?"]),
        ("vtt", ["Prices soared", "Prices soared\nand we sank.", "and we sank.\n>> Did you?"]),
        ("srt", ["[Music]", "ANA: Prices soared", "and we sank.\nBEN: Did you?"]),
        ("srt", ["[SPEAKER_00]: Prices soared and we sank.", "[SPEAKER_01]: Did you?"]),
        ("srt", [r'{\an8}<font color="red">Prices</font> soared', "- and we sank.\n- Did you?"]),
    ],
)
def test_only_speech_is_read_and_a_turn_is_a_paragraph(read, suffix, cues):
    found = read(*subtitles(suffix, cues))
    assert (found.texts, found.problems) == (["Prices soared and we sank.\n\nDid you?"], "")


def test_speech_may_hold_a_colon_a_number_or_a_repeat(read):
    cues = ["One more thing: it was", "1999", "at 10:30.", "No.", "No."]
    assert read(*subtitles("srt", cues)).texts == [" ".join(cues)]


def test_lines_makes_each_turn_a_document(read):
    found = read(*subtitles("vtt", ["<v Ana>We", "<v Ana>sank.", "<v Ben>Oh."]), lines=True)
    assert found.texts == ["We sank.", "Oh."]
    assert found.meta == [{"speaker": "Ana"}, {"speaker": "Ben"}]


def test_a_broken_cue_is_listed(read):
    name, content = subtitles("vtt", ["We sank.", "Lost", "We swam."])
    found = read(name, content.replace("02.000 -->", "02.000 ->"))
    assert found.texts == ["We sank. We swam."] and "line 9" in found.problems


@settings(max_examples=25)
@given(
    st.sets(st.integers(1, 6)), st.sampled_from(["vtt", "srt"]), st.sampled_from(["", " ", "\r"])
)
def test_a_sentence_is_whole_however_it_is_cut(read, cuts, suffix, line_end):
    words, edges = (
        ["Prices", "soared", "and", "Ana", "attacked", "the", "plan."],
        [0, *sorted(cuts), 7],
    )
    name, content = subtitles(suffix, [" ".join(words[a:b]) for a, b in pairwise(edges)])
    assert read(name, content.replace("\n", f"{line_end}\n")).texts == [" ".join(words)]


def test_a_meeting_names_a_speaker_who_speaks_once(read):
    cues = ["ana: We sank", "Ruiz, Eva de (she/her): Go on.", "ana: Well: we swam."]
    found = read(*subtitles("vtt", cues), lines=True)
    assert found.texts == ["We sank", "Go on.", "Well: we swam."]
