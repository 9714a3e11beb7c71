import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawl_and_count import Hit, read_number
from crawl_and_count.testing import rows

SHOP = """
[extractors.prices]
item = "li"
key = "b"
value = "i"
"""


def shelf(*prices):
    return "<meta charset=utf-8>" + "".join(f"<li><b>Pans</b><i>{price}</i>" for price in prices)


@pytest.mark.parametrize(
    ("text", "number"),
    {
        "4,5": "4.5",
        "1,299.00": "1299",
        "€12": "12",
        "1.299,50 €": "1299.5",
        "1\u202f299,50": "1299.5",
        "CHF 1'299.50": "1299.5",
        "1,299,000": "1299000",
        "₹1,29,900": "129900",
        "0,299": "0.299",
        "$.50": "0.5",
        "−€5": "-5",
        "12,-": "12",
        "4.5 out of 5 stars": "4.5",
        "4,5/5": "4.5",
        "1234.567": "1234.567",
        "Rs.12": "12",
        "3 kg": "3",
        "Price - 7": "7",
        "sold out": None,
        "-R$ 5,00": "-5",
        "-kr 5": "-5",
    }.items(),
)
def test_numbers_are_read_as_people_write_them(text, number):
    assert read_number(text) == (number and Decimal(number))


@pytest.mark.parametrize(
    "text",
    [
        "1,299",
        "1.299",
        "10-20",
        "12k",
        "2 million",
        "1.2.3",
        "1,29.0",
        "1/2",
        "4½",
        "$5 $4",
        "1.2 M",
        "1,5 Milliarden",
        "3만",
        "(12.50)",
        "12.50-",
    ],
)
def test_what_is_ambiguous_is_refused(text):
    with pytest.raises(ValueError, match=re.escape(text)):
        read_number(text)


@given(st.decimals(-(10**12), 10**12, places=2), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_price_in_any_style_comes_back(price, signs):
    assert read_number(f"{price:,}".translate(str.maketrans(",.", signs))) == price


def test_a_hit_that_counts_once_gives_its_value_once_and_sums_are_exact():
    def prices(page):
        yield from (Hit("a", str(place), value=value) for place, value in enumerate([0.1, 0.2, "-4,5", None]))
        yield Hit("large", value=10**15 - 1, weight=10**6)

    large, a = rows(prices, "<p>One", "<p>Two")
    assert (a.count, a.valued, a.sum, a.mean, a.min, a.max) == (4, 3, -4.2, -1.4, -4.5, 0.2)
    assert large.sum == 2 * 10**6 * (10**15 - 1)


def test_values_reach_every_output_and_are_the_same_on_hadoop(cli, hadoop):
    site = cli.write("shop.toml", SHOP)
    said = cli.count_files(site, {"a.html": shelf("€12", "4,5", "sold out"), "b.html": shelf("1,299.00")})
    assert "sum 1,315.5, mean 438.5, min 4.5, max 1,299" in said
    local = cli.rows("prices")
    cli("count", site, "--out", cli.out, "--executor", "hadoop", "--pages-per-task", "1")
    assert cli.rows("prices") == local
    cli("report", site, "--out", cli.out)
    cli("export", site, "prices.csv", "--counts", "prices", "--out", cli.out)
    for path in (cli.out / "report" / "prices.csv", cli.folder / "prices.csv"):
        assert path.read_text().strip().endswith("1315.5,438.5,4.5,1299")
    assert ">438.5<" in (cli.out / "report" / "index.html").read_text()


def test_an_ambiguous_value_makes_the_result_partial_until_the_decimal_sign_is_given(cli):
    said = cli.count_files(cli.write("shop.toml", SHOP), {"a.html": shelf("1,299", "1")}, code=3)
    assert "'1,299' can be read in two ways" in said
    cli.count_files(cli.write("shop.toml", SHOP + 'decimal = "."'), {})
    assert cli.rows("prices")[0]["sum"] == 1300
    assert "'$12|99' is not one" in cli.count_files("shop.toml", {"b.html": shelf("$12<sup>99</sup>")}, code=3)


def test_a_rule_reaches_the_item_that_encloses_its_own(cli):
    site = cli.write("a.toml", '[extractors.to]\nitem = "li"\nkey = "cite"\ngroup = "xpath:ancestor::li[1]/div/cite"')
    cli.count_files(
        site,
        {"a.html": "<ol><li><div><cite>Ann</cite></div><ol><li><div><cite>Bob</cite></div><ol><li>?<ol><li><cite>Cy"},
    )
    assert [(row["key"], row.get("group")) for row in cli.rows("to")] == [("Ann", None), ("Bob", "Ann"), ("Cy", None)]
