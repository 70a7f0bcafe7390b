"""The words and figures that follow a drag, as HTML for both the page and the live answers."""

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape
from math import isfinite, nan
from pathlib import Path

import streamlit as st

from components import workspace
from components.shelf import Tried, last_comparable
from lagscope.formatting import estimate, number, signed
from lagscope.hypothesis import SIGNIFICANCE
from lagscope.model.checks import Check, Light
from lagscope.model.equation import backshift
from lagscope.model.fit import Fit
from lagscope.model.spec import Spec
from lagscope.needs.finding import Finding
from lagscope.regressors.design import Design
from lagscope.regressors.groups import groups, joint_test
from lagscope.regressors.transfer import coefficients

CRITERIA = {"AIC": "aic", "AICc": "aicc", "BIC": "bic"}
_LONG_CRITERION = 10_000
_LONGEST_UNFOLDED = 3
_GLUE = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_mount = st.components.v2.component("lagscope_readout", js=_GLUE, isolate_styles=False)


def show(key: str, html: str, on_pick: Callable[[int], object] | None = None) -> None:
    """`on_pick` is a callback, and gets the value of the button that was pressed."""

    def picked() -> None:
        if on_pick and (value := st.session_state[key].get("pick")):
            on_pick(int(value))

    _mount(key=key, data={"html": html, "turn": workspace.current().turn}, on_pick_change=picked)


def title(spec: Spec) -> str:
    """A long name gets smaller letters, and may break before a season."""
    return f'<h3 style="--letters: {len(spec.label)}">{escape(spec.label).replace("](", "]<wbr>(")}</h3>'


def lit(light: Light, headline: str, rest: str = "") -> str:
    words = f"<b>{escape(headline)}</b> {escape(rest)}"
    return f'<p class="lit"><i class="{light}" role="img" aria-label="{light}"></i>{words}</p>'


def checks(found: Iterable[Check]) -> str:
    return "".join(lit(check.light, f"{check.name}.", check.sentence) for check in found)


def criteria(now: Tried, trail: Sequence[Tried]) -> str:
    """Each with its change from the last model that it can be compared with."""
    last, headings, values = last_comparable(now, trail), [], []
    for label, name in CRITERIA.items():
        value = getattr(now, name)
        change = value - getattr(last, name) if last else nan
        note = f' <span class="{"better" if change < 0 else "worse"}">{signed(change)}</span>'
        headings.append(label + note if isfinite(change) and round(change, 1) else label)
        values.append(number(value, ",.1f" if abs(value) < _LONG_CRITERION else ",.0f"))
    return table(headings, row(values))


def table(headings: Iterable[str], rows: str) -> str:
    return f"<table><thead>{row(headings, tag='th')}</thead>{rows}</table>"


def row(cells: Iterable[str], kind: str = "", tag: str = "td") -> str:
    return f'<tr class="{kind}">{"".join(f"<{tag}>{cell}</{tag}>" for cell in cells)}</tr>'


def terms(fit: Fit, design: Design, findings: Sequence[Finding], note: str = "") -> str:
    """The coefficients, the equation unless regressors make it long, and the summary."""
    parts = [f"σ {estimate(fit.sigma2**0.5)}", f"log-likelihood {number(fit.loglik, ',.2f')}"]
    parts += [f"n&nbsp;{fit.nobs:,}"] if fit.converged else [f"n&nbsp;{fit.nobs:,}", "<b>not converged</b>"]
    remark = f'<p class="aside">{escape(note)}</p>' if note else ""
    is_short = len(design.parts) <= _LONGEST_UNFOLDED
    equation = f"<p>{escape(_breakable(backshift(fit)))}</p>" if is_short else ""
    return f'{_coefficients(fit, design, findings)}{equation}<p class="aside">{" · ".join(parts)}</p>{remark}'


def _coefficients(fit: Fit, design: Design, findings: Sequence[Finding]) -> str:
    if not fit.names:
        return "<p>This model has no coefficients.</p>"
    found = coefficients(fit, design)
    rows = [
        _tested([escape(name), estimate(value, error), estimate(error)], p_value)
        for name, (value, error, _, p_value) in zip(found.index, found.to_numpy(), strict=True)
    ]
    bodies = ["".join(rows[: len(rows) - len(design.parts)])]
    owners = {term.name: finding.name for finding in findings for term in finding.terms}
    for name, members in groups(fit, design, owners).items():
        body = "".join(rows[member] for member in members)
        if len(members) > _LONGEST_UNFOLDED:
            test = joint_test(fit, members)
            fold = f"<details><summary>{escape(name)}</summary></details>"
            body = _tested([fold, f"{len(members)} terms", "jointly"], test.p_value if test else nan) + body
        bodies.append(body)
    return table(["Term", "Estimate", "s.e.", "p"], "".join(f"<tbody>{body}</tbody>" for body in bodies))


def _tested(cells: list[str], p_value: float) -> str:
    chance = "&lt;.001" if p_value < 0.001 else number(p_value, ".3f")
    return row([*cells, chance], "" if p_value < SIGNIFICANCE else "weak")


def _breakable(equation: str) -> str:
    """Lines break between factors, or before a term of a long one."""
    return re.sub(r"(?<=[+−]) |(?<=\(1) | (?=ε)", "\u00a0", equation).replace(")(", ")\u200b(")
