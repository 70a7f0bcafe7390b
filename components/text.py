"""Users' text (file, column and scenario names, cells, and messages that quote them) kept as text."""

import html
import re

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$&]|:(?=[^\s\d])|^[-+=]|(?<=^\d)[.)](?= )|(?<=^\d\d)[.)](?= )")
# Links, icons and emoji are found after backslashes are removed, so only an invisible joiner stops them.
_RECOGNISED_LATER = re.compile(r":(?=//|[\w/+-]+:(?!\d))|www(?=\.)|(?<=\S)@(?=\S)|-(?=[->])", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def markdown(text: object) -> str:
    """For all that Streamlit renders as Markdown: labels, radio and pill options, alerts, st.table."""
    line = " ".join(str(text).split())
    return _MARKUP.sub(r"\\\g<0>", _RECOGNISED_LATER.sub(rf"\g<0>{_WORD_JOINER}", line))


def plotly(text: object) -> str:
    """For titles, trace names, tick labels and hover templates."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;")
