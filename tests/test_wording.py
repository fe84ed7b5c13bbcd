from ateam.wording import first_few, share, shortened


def test_a_long_name_keeps_both_its_ends():
    assert shortened("measurement\nof the week number 12", 15) == "measureme…er 12"


def test_a_tiny_share_has_no_exponent():
    assert [share(part, 10**9) for part in (123, 123 * 10**6, 10**9)] == [
        "0.000012%",
        "12%",
        "100%",
    ]


def test_a_long_list_is_cut_and_the_rest_counted():
    assert [first_few("abc", most) for most in (2, 3)] == ["a, b and 1 more", "a, b, c"]
