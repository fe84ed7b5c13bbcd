from functools import partial

import numpy as np
import pytest

from ateam.errors import InputError
from ateam.tables.frames import table_from, values_for


def read(words):
    known = table_from([[word] for word in words], np.arange(len(words)) % 2)
    return known.table.columns[0], known.table.values[:, 0].tolist(), known.notices


@pytest.mark.parametrize(
    ("words", "values"),
    [
        (["1,234.5", "12"], [1234.5, 12]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["1\xa0234,5", "0,125"], [1234.5, 0.125]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["(3)", "4-", "\u22125", "\uff16"], [-3, -4, -5, 6]),
        (["$1,200.50", "-$3", "7"], [1200.5, -3, 7]),
        ([" $ 1,200.50 ", " $ (3.00)", " $ -   "], [1200.5, -3, 0]),
        (["R$ 1.200,50", "R$ 3"], [1200.5, 3]),
        (["CHF 1'200.50", "CHF -3"], [1200.5, -3]),
        (["80 m²", "62.5 m²"], [80, 62.5]),
        (["5 kg", "6.5kg"], [5, 6.5]),
        (["TRUE", "false"], [1, 0]),
        (["00202", "-inf", "1E3"], [202, -np.inf, 1000]),
    ],
)
def test_numbers_as_people_write_them(words, values):
    assert read(words)[1] == values


@pytest.mark.parametrize(
    "words",
    [["A11", "A12"], ["_5_", "_6_"], ["2", "3", "5more"], ["5 kg", "300 g"], ["10-19", "20-29"]],
)
def test_codes_stay_categories(words):
    assert read(words * 2)[0].categories == tuple(sorted(words))


def test_a_doubtful_comma_and_a_stray_word_get_a_notice():
    assert "thousands" in read(["1,234", "567"])[2][0]
    column, values, notices = read([f"{at}.5" for at in range(20)] + ["about 3"])
    assert (column.kind, np.isnan(values[-1])) == ("number", True)
    assert "'about 3'" in notices[0]


@pytest.mark.parametrize(
    ("words", "categories"),
    [
        ("male male Male. female", "female male"),
        ("no yes NO YES No", "NO YES"),
        ("M F F m f", "F M"),
        ("AA AA AA AA AA AA AA AA AA Aa aa", "AA Aa aa"),
        ("AABB AaBb aabb", "AABB AaBb aabb"),
        ("M m A a", "A M a m"),
    ],
)
def test_spellings_join_the_commonest_unless_case_has_a_meaning(words, categories):
    for ordered in (words.split(), words.split()[::-1]):
        column, values, _ = read(ordered * 2)
        assert column.categories == tuple(categories.split()) and min(values) == 0


def test_a_new_category_may_differ_in_case_if_only_one_fits():
    known = table_from([["no"], ["M"], ["AA"], ["Aa"]], [0, 1, 0, 1])
    new = values_for([["NO"], ["m"], ["aa"]], known.table.columns, known.names, False)
    assert new[:, 0].tolist() == [3, 2, -1]


@pytest.mark.parametrize(
    "words",
    [
        ["2024-01-31", "2024-02-01 12:00"],
        ["31/01/2024", "1/2/2024 12:00"],
        ["1/31/24", "2/1/24 12:00 PM"],
        ["31.01.2024", "01.02.2024 12:00:00"],
        ["Jan 31, 2024", "01-Feb-2024 12:00"],
        ["Wednesday, January 31st, 2024", "Thu, 01 Feb 2024 12:00:00 GMT"],
        ["31JAN2024", "Feb-01-2024 12:00"],
        ["2024/01/31", "2024-02-01T17:30:00+05:30"],
    ],
)
def test_dates_become_days(words):
    column, values, _ = read(words)
    assert (column.kind, values) == ("date", [19753, 19754.5])


def test_excels_months_are_their_first_days():
    assert read(["Jan-24", "Feb-24"])[1] == [19723, 19754]


def test_new_percentages_need_their_sign_since_a_workbook_holds_them_as_fractions():
    known = table_from([["46%"], ["5%"]], [0, 1])
    new = partial(values_for, columns=known.table.columns, names=known.names, named=False)
    assert new([["46%"], ["7"]]).tolist() == [[46], [7]]
    assert np.isnan(new([[np.nan]]))
    with pytest.raises(InputError, match="no % sign"):
        new([[0.46]])


def test_dates_that_leave_the_order_open_are_refused():
    with pytest.raises(InputError, match=r"'03/04/2024'.*year-month-day"):
        read(["03/04/2024", "05/06/2024"])
    assert read(["01/01/2024", "01/02/2024", "01/03/2024"])[1] == [19723, 19754, 19783]
