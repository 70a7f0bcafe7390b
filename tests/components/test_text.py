import pytest

from components import text


@pytest.mark.parametrize(
    "plain", ["Sales 2024", "Prix (€), 12:30", "It has 3 rows. Add more: 40 are needed.", "a-b"]
)
def test_ordinary_words_are_left_alone(plain):
    assert text.markdown(plain) == text.plotly(plain) == plain


@pytest.mark.parametrize(
    ("given", "escaped"),
    [
        ("![](x)", r"!\[\](x)"),
        ("$a$ *b* <i>", r"\$a\$ \*b\* \<i\>"),
        (":red[x]", r"\:red\[x\]"),
        ("1. first", r"1\. first"),
        ("one\n\n# two", r"one \# two"),
    ],
)
def test_markdown_is_escaped(given, escaped):
    assert text.markdown(given) == escaped


def test_plotly_tags_and_templates_are_escaped():
    assert text.plotly("<b>%{y}</b> &lt;") == "&lt;b&gt;%&#123;y}&lt;/b&gt; &amp;lt;"
