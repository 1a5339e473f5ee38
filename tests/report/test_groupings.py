from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_metaphor import MetaphorError
from spacy_metaphor.report import groupings, write_report
from spacy_metaphor.report.dates import Day, readings
from tests.marked import marked


@pytest.fixture
def groups(tmp_path):
    """The groups, with their numbers of texts, that `by` makes of the given columns."""

    def run(by, date_column=None, date_order=None, **columns):
        rows = zip(*columns.values(), strict=True)
        metas = (dict(zip(columns, row, strict=True)) for row in rows)
        records = (marked("A [road]", f"t{n}", **meta) for n, meta in enumerate(metas))
        dates = {"date_column": date_column, "date_order": date_order}
        split = write_report(records, tmp_path / "r.xlsx", by.split(), **dates).splits[-1]
        return [(group.name, group.texts) for group in split.groups]

    return run


SPELLINGS = """2021-03-04|2021/3/4|2021.03.04|20210304|2021-03-04T23:10:00.5+02:00|2021-03-04T10:00Z
2021-03-04 00:00:00|4 March 2021|March 4th, 2021|04-Mar-21|4 de marzo de 2021|mar., 4 mar. 2021
Thu, 04 Mar 2021 10:00:00 +0000|Thu Mar 04 10:00:00 +0000 2021|Mar 4, 2021 at 9:15 p.m. EST
jueves, 4 de Marzo del 2021 a las 9:15|44259|44259.5|1614852000|1614852000000|04MAR2021"""


def test_dates_in_many_spellings(groups):
    cells = SPELLINGS.replace("\n", "|").split("|")
    assert groups("day", date=cells) == [("2021-03-04", len(cells))]


@given(
    st.dates(date(1970, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["%d/%m/%Y", "%m-%d-%y %H:%M", "%d.%m.%y", "%A %d %B %Y", "%b %d, %Y"]),
)
def test_the_true_date_is_always_a_reading(day, spelling):
    assert Day(day.year, day.month, day.day) in readings(day.strftime(spelling)).values()


@given(st.text("0123456789/-.: marT²٣", max_size=24))
def test_every_reading_is_a_real_date(cell):
    assert all(day.start.year == day.year for day in readings(cell).values())


@pytest.mark.parametrize(
    "by, cells, order, names",
    [
        ("month", ["01/02/2024", "25/03/2024"], None, ["2024-02", "2024-03"]),
        ("month", ["01/02/24", "03/25/24"], None, ["2024-01", "2024-03"]),
        ("month", ["01/02/2024"], "dmy", ["2024-02"]),
        ("month", ["01/02/2024"], "mdy", ["2024-01"]),
        ("month", ["24-02-01"], "ymd", ["2024-02"]),
        ("month", ["01/02/24", "31/02/24"], "dmy", ["2024-02", "(no date)"]),
        ("year", ["4 May 21", "5 May 21", "32 May 21"], None, ["2021", "(no date)"]),
        ("year", ["01/02/2024", "03/04/2023"], None, ["2023", "2024"]),
        ("quarter", ["May 2024", "12/2023", "2024"], None, ["2023 Q4", "2024 Q2", "(no date)"]),
        ("week", ["2021-01-03", "2021-01-04"], None, ["2020-W53", "2021-W01"]),
        ("date", ["2010-05-01", "2020-06-01"], None, ["2010", "2020"]),
        ("date", ["2020-05-01", "2020-11-01", "soon"], None, ["2020-05", "2020-11", "(no date)"]),
    ],
)
def test_periods(groups, by, cells, order, names):
    assert [name for name, _ in groups(by, date_order=order, Fecha=cells)] == names


@pytest.mark.parametrize(
    "cells, order, message",
    [
        (["01/02/2024"], None, "'t0', '01/02/2024' could be 1 February 2024 or 2 January 2024"),
        (["25-03-21"], None, "--date-order dmy .* or --date-order ymd"),
        (["01/02/24", "31/02/24"], None, "only if the year comes first"),
        (["25/03/2024", "03/25/2024", "01/02/2024"], None, "mixes orders"),
        (["25/03/2024"], "mdy", "not a date with the month first"),
        (["2024-01-01"], "day", "must be dmy, mdy or ymd"),
    ],
)
def test_an_order_is_never_guessed(groups, cells, order, message):
    with pytest.raises(MetaphorError, match=message):
        groups("month", date_order=order, date=cells)


def test_the_date_column_is_found_or_asked_for(groups):
    assert groups("year", zip=["44259"], posted=["4 May 2020"]) == [("2020", 1)]
    two = {"born": ["1950-01-01"], "posted": ["2020-01-01"]}
    assert groups("year", "posted", **two) == [("2020", 1)]
    with pytest.raises(MetaphorError, match="'born' and 'posted' hold dates.*--date-column"):
        groups("year", **two)
    with pytest.raises(MetaphorError, match="such as 'x', are not dates"):
        groups("year", "a", a=["x"])


def test_columns(groups):
    wards = ["ward 10", " ward 9", "", "007", None]
    assert groups("WARD", Ward=wards) == [("007", 1), ("ward 9", 1), ("ward 10", 1), ("(blank)", 2)]
    assert groups("year", year=["2011-12", "2012-13"]) == [("2011-12", 1), ("2012-13", 1)]
    assert groups("role", role=["carer", "Carer", "Carer"]) == [("Carer", 3)]
    assert groups("family", family=["Roe"]) == [("Roe", 1)]
    assert groups("id family", a=["x"]) == [("t0", 1)]
    assert groups("a b", a="xxy", b="112") == [("x × 1", 2), ("y × 2", 1)]
    with pytest.raises(MetaphorError, match="no column 'c'. The columns are: 'a', 'b'"):
        groups("c", a="x", b="y")


def test_groups_past_the_limit_are_counted_together(groups, monkeypatch):
    monkeypatch.setattr(groupings, "MAX_GROUPS", 1)
    assert groups("a", a="xyyz") == [("y", 2), ("(2 smaller groups)", 2)]
