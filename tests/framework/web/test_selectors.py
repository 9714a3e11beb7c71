from hypothesis import given
from hypothesis import strategies as st

from crawl_and_count import Page

NAMES = st.sampled_from(["a", "B", "post-12", "alt2", "my-quote", "c-टिप्पणी", "box★"])
SIMPLE = st.one_of(
    NAMES.map(".{}".format),
    st.sampled_from(
        [
            "p",
            "#x",
            "#y",
            "[class*=uote]",
            "[title='.a, (b']",
            "[class^=post]",
            "p /* .x */",
            "p:not([title='[class*=x]'])",
        ]
    ),
)
SELECTORS = st.recursive(
    SIMPLE,
    lambda inner: (
        st.builds(str.format, st.sampled_from(["{}, {}", "{} > {}", ":is({}, {})", ":not({}) :is({})"]), inner, inner)
        | SIMPLE.map("p:has({})".format)
    ),
)


@given(st.lists(st.lists(NAMES, max_size=2), max_size=4), SELECTORS, st.sampled_from(["", "<!doctype html>"]))
def test_a_shortened_selector_matches_the_same(classes, selector, doctype):
    html = doctype + "".join(
        f"<p class='{' '.join(names).lower()}' title='.a, (b'><b id=x class='{' '.join(names)}'>" for names in classes
    )
    page = Page("http://a.test/", html.encode())
    assert page.select(selector) == page.dom.select(page.shortened(selector)) == page.dom.select(selector)
