from datetime import date

import pytest

from parejas.corpus.dates import parse_date


@pytest.mark.parametrize(
    "spelling",
    [
        "2023-11-05",
        "2023-11-05T23:30:00-05:00",
        "2023/11/5",
        "20231105",
        "05/11/2023",
        "5.11.23",
        "5 de noviembre de 2023",
        "Sun, 05 Nov 2023 23:30:00 -0500",
        "1699185600",
        "1699185600000",
    ],
)
def test_spellings_of_one_day(spelling):
    assert parse_date(spelling) == date(2023, 11, 5)


@pytest.mark.parametrize(
    "spelling", ["ayer", "2023", "noviembre de 2023", "2023-13-40", "11/25/2023"]
)
def test_a_day_is_never_guessed(spelling):
    assert parse_date(spelling) is None
