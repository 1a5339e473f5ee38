"""Reads the speech in WebVTT and SubRip files with webvtt-py."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path

from ..errors import InputError
from ..tables import read_text
from .document import Document, Entry

_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s([^<>]*)>")
#: A dash or arrows for a new speaker, and then perhaps "Ana Ruiz:" or "[SPEAKER_01]:".
_LABEL = re.compile(
    r"(?P<dash>>>+\s*|[-–—]\s*(?!\d))?"
    r"(?:\[?(?P<name>[^\W\d_][^\s:,?!\]]*,?(?: [^\s:,?!\]]+){0,5})\]?:(?:\s+|$))?"
)
#: A line such as "[Music]" or "(laughs)".
_SOUND = re.compile(r"\[[^\]]*\]|\([^)]*\)")


def _read_cues(path: Path, problems: list[InputError]) -> Iterator[list[tuple[str | None, str]]]:
    """Each cue's lines, with the speaker that a voice tag names."""
    from webvtt import Caption, WebVTT
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    # To WebVTT, a line of spaces does not end a cue, so the next one's number would be speech.
    source = re.sub(r"\n[ \t]+(?=\n.*\n.*-->)", "\n", read_text(path).lstrip())
    try:
        file = WebVTT.from_string(source, format="vtt" if source.startswith("WEBVTT") else "srt")
    except (MalformedCaptionError, MalformedFileError) as error:
        raise InputError(path, None, f"this is not WebVTT or SubRip ({error})") from error
    for issue in file.parse_issues:
        if "-->" not in issue.lines[-1]:
            problems.append(InputError(path, f"line {issue.line}", "this is not a cue"))
    for cue in file.captions:
        lines = []
        for line in cue.lines:
            pieces = [None, *_VOICE.split(line)]
            for voice, raw in zip(pieces[::2], pieces[1::2], strict=True):
                text = Caption(text=raw).text if raw and re.search("[<&]", raw) else raw or ""
                if voice or text.strip():
                    lines.append((voice and voice.strip(), text.strip()))
        yield lines


def _speech(cues: list[list[tuple[str | None, str]]]) -> Iterator[tuple[tuple[int, str], str]]:
    """Each line's words, after the number of its turn and its speaker."""
    # Automatic captions scroll: a cue starts with the line that ended the one before.
    if 3 * sum(len(b) > 1 and a[-1] == b[0] for a, b in pairwise(cues)) >= len(cues):
        cues = [cues[0], *(b[1:] if a[-1] == b[0] else b for a, b in pairwise(cues))]
    starts = (_LABEL.match(cue[0][1]) for cue in cues if cue)
    names = Counter(match["name"] for match in starts if match and match["name"])
    labelled = 2 * names.total() > len(cues)
    # A meeting's transcript names the speaker of every cue, even one who speaks once.
    always = names.total() == len(cues) > len(names)
    tagged = any(voice for cue in cues for voice, _ in cue)
    turn, speaker, last = 0, "", "."
    for cue in cues:
        for n, (voice, text) in enumerate(cue):
            label = _LABEL.match(text)
            assert label
            name = "" if tagged else label["name"] or ""
            # "Ana Ruiz:" is a label, and "One more thing:" is speech.
            proper = name and not any(word.islower() for word in name.split())
            opens = not n or label["dash"] or last[-1] in ".!?"
            usual = labelled and names[name] > 1 or always and not n
            if name and (proper and (opens or name in names) or usual):
                voice, text = name, text[label.end() :]
            elif label["dash"]:
                text = text[label.end("dash") :]
                voice = voice or (None if text[:1].islower() and not n else "")
            if voice is not None and (voice != speaker or not voice):
                turn, speaker = turn + 1, voice
            if text and not _SOUND.fullmatch(text):
                yield (turn, speaker), (last := text)


def read_subtitles(path: Path, name: str, by_turn: bool) -> Iterator[Entry]:
    """A turn is one paragraph, however many cues it takes, so that no sentence is cut."""
    problems: list[InputError] = []
    cues = list(filter(None, _read_cues(path, problems)))
    yield from problems
    grouped = groupby(_speech(cues) if cues else (), key=lambda line: line[0])
    turns = [(who, " ".join(text for _, text in lines)) for (_, who), lines in grouped]
    if by_turn:
        for n, (speaker, text) in enumerate(turns, 1):
            yield Document(f"{name}:{n}", text, {"speaker": speaker}, str(path), f"turn {n}")
    else:
        yield Document(name, "\n\n".join(text for _, text in turns), {}, str(path))
