import numpy as np
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose

from workbench import WorkbenchError
from workbench.formats.annotations.reading import read_tiers
from workbench.formats.clock_text import clock_seconds
from workbench.formats.table import Table

HOUR, DAY = 3600, 86_400


def seconds(*cells):
    return clock_seconds(Table("log.csv", {"t": pa.array(cells)}, np.arange(len(cells)) + 2), "t")


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1:02.5", 62.5),
        ("75:30,25", 4530.25),
        ("01:00:02:250", HOUR + 2.25),
        ("01:00:02-2500", HOUR + 2.25),
        ("01-00-02-25", HOUR + 2.25),
        ("1:00:02\u202fPM", 13 * HOUR + 2),
        ("2024-03-05T01:00:02.25+05:30", HOUR + 2.25),
        ("2024-03-05T01:00:02-0500", HOUR + 2),
        ("2024_03_05_01_00_02_25", HOUR + 2.25),
        ("20240305_010002250", HOUR + 2.25),
        ("2 days 01:00:02.25", 2 * DAY + HOUR + 2.25),
    ],
)
def test_a_time_counts_from_its_own_midnight(cell, expected):
    assert seconds(cell).tolist() == [expected]


@pytest.mark.parametrize(
    ("first", "second", "elapsed"),
    [
        ("2024-03-31T01:59:59+01:00", "2024-03-31T03:00:00+02:00", 1),
        ("2024-10-27T02:59:59.5+02:00", "2024-10-27T02:00:00.5+01:00", 1),
        ("2024-03-10T01:59:59-0500", "2024-03-10T03:00:00-0400", 1),
        ("2024-03-10 01:59:59.0 -05:00", "2024-03-10 03:00:00.0 -04:00", 1),
        ("01:59:59+01:00", "03:00:00+02:00", 1),
        ("2024-03-05T23:59:59Z", "2024-03-06T05:30:00+05:30", 1),
        ("2024-03-05 12:00:00 UTC", "2024-03-05 12:00:01Z", 1),
        ("2024-03-05 12:00:00", "2024-03-08 12:00:00", 3 * DAY),
        ("2024-01-02 12:00:00", "2024-02-02 12:00:00", 31 * DAY),
        ("2024-03-05 00:00:00", "2024-03-04 23:59:59", -1),
        ("28.02.2024 12:00:00", "01.03.2024 12:00:00", 2 * DAY),
        ("01/02/2024 23:59:59", "02/02/2024 00:00:00", 1),
        ("1/2/2024 11:59:59 PM", "1/3/2024 12:00:00 AM", 1),
        ("31/12/24 23:59:59", "01/01/25 00:00:00", 1),
        ("24-12-31 23:59:59", "25-01-01 00:00:00", 1),
        ("2024-31-12 23:59:59", "2025-01-01 00:00:00", 1),
        ("20240229235959000", "20240302000000000", DAY + 1),
        ("0 days 23:59:59", "3 days 00:00:00", 2 * DAY + 1),
        ("1 day, 23:59:59", "2 days, 0:00:00", 1),
    ],
)
def test_offsets_and_dates_count_towards_the_time_between_rows(first, second, elapsed):
    assert np.diff(seconds(first, second)).tolist() == [elapsed]


def test_empty_cells_and_bare_seconds_may_lie_among_dates():
    found = seconds("", "2024-03-05 00:00:01", "n/a", "2,5", "2024-03-06 00:00:00")
    assert_allclose(found, [np.nan, 1, np.nan, 2.5, DAY])


@pytest.mark.parametrize("cell", ["2024-02-30 12:00:00", "2024-02-28 12:61:00"])
def test_an_impossible_time_is_refused_with_its_line(cell):
    with pytest.raises(WorkbenchError, match=f"line 3: t holds '{cell}', which no clock shows"):
        seconds("2024-02-28 12:00:00", cell)


def test_a_span_may_end_on_a_later_date_than_it_starts(tmp_path):
    file = tmp_path / "labels.csv"
    file.write_text("start,end,label\n2024-03-05 23:59:50,2024-03-06 00:00:10,high\n")
    [tier] = read_tiers(file, None, [])
    assert tier.marks[0][:2] == (DAY - 10, DAY + 10)
