"""Widgets that show and change a value of the workspace, and the model's controls that pages share."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from components import guard, workspace
from lagscope.identify.periods import LONGEST_FACTOR
from lagscope.model.spec import MAX_DIFFERENCES, SEASONAL_FIELDS, Spec
from lagscope.selection.criteria import CRITERIA
from lagscope.series.transforms import IDENTITY, LOG, MAX_POWER, Transform

HIGHEST_ORDERS = {"p": 12, "q": 12, "P": 3, "Q": 3}
# Each slider's words, its usual top, and its explanation.
ORDERS = {
    "p": ("AR order", HIGHEST_ORDERS["p"], "How many past values the model looks at."),
    "d": ("differences", MAX_DIFFERENCES, "How often to subtract the previous value, which removes a trend."),
    "q": ("MA order", HIGHEST_ORDERS["q"], "How many past forecast errors the model looks at."),
    "P": ("seasonal AR", HIGHEST_ORDERS["P"], "How many past seasons' values the model looks at."),
    "D": ("seasonal diff.", MAX_DIFFERENCES, "How often to subtract the value one season ago."),
    "Q": ("seasonal MA", HIGHEST_ORDERS["Q"], "How many past seasons' forecast errors the model looks at."),
    "m": ("season length", 366, "The steps in one season: 12 for months in a year, 7 for days in a week."),
}
_DRAWN, _PAGE, _STEPPING = "_drawn", "_page", "_stepping_power"
_SEASONAL = ("P", "D", "Q")
_TRANSFORMS = {"None": IDENTITY, "Log": LOG, "Box-Cox": Transform(0.5)}


def begin_page(name: str) -> None:
    if st.session_state.get(_PAGE) != name:
        st.session_state[_DRAWN] = {}
        st.session_state[_PAGE] = name


def bind[T](
    widget: Callable[..., Any],
    label: str,
    *args: Any,
    key: str,
    value: T,
    store: Callable[[T], object],
    **options: Any,
) -> T:
    """Draw a Streamlit input that shows `value` and hands a change to `store`, before the next run."""
    # On another page or with another range it is a new widget to Streamlit, and would start at its default.
    drawn = st.session_state.setdefault(_DRAWN, {})
    shape = hash(repr((args, [option for option in options.values() if not callable(option)])))
    # Otherwise it is written only when it differs, or a slow answer would drag back a slider that moved on.
    if drawn.get(key) != shape or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    widget(
        label, *args, key=key, on_change=guard.safely(lambda: store(st.session_state[key]), key), **options
    )
    guard.refusal(key)
    drawn[key] = shape
    return value


def setting(
    widget: Callable[..., Any], label: str, path: str, *args: Any, suggested: Any = None, **options: Any
) -> Any:
    """`bind` to a field of the analysis: `setting(st.toggle, "Floor at zero", "forecast.floor")`.

    While the field is None the widget shows `suggested`, and is marked so. Its key is the path.
    """
    work = workspace.current()
    value = work.get(path)
    if value is None and suggested is not None:
        label, value = marked(label, True), suggested
    return bind(widget, label, *args, key=path, value=value, store=lambda new: work.set(path, new), **options)


def marked(label: str, is_suggested: bool) -> str:
    return f"{label} :gray[· auto]" if is_suggested else label


def slider_name(name: str, season: int) -> str:
    """P for the first season's, P2 for the second's."""
    return f"{name}{season + 1}" if season else name


def order_slider(name: str, spec: Spec, season: int = 0, **options: Any) -> int:
    """One of p, d, q, P, D, Q and m, at its value in `spec`. Its key is `order_<slider name>`."""
    work = workspace.current()
    words, top, explanation = ORDERS[name]
    value: int = getattr(spec.season(season) if name in SEASONAL_FIELDS else spec, name)
    if name in _SEASONAL and spec.seasons[1:]:
        words = f"{words.removeprefix('seasonal ')} at {spec.season(season).m}"
    label = marked(f"**{name}** {words}", work.analysis.choices.order(name, season) is None)
    if name in _SEASONAL and spec.m == 1:
        options["disabled"], explanation = True, "Set the season length m to 2 or more first."
    # A season's length is typed: a slider has fewer pixels than there are lengths.
    is_typed = name == "m"
    return bind(
        st.number_input if is_typed else st.slider,
        label,
        (2 if season else 1) if is_typed else 0,
        max(LONGEST_FACTOR if is_typed else top, value),
        key=f"order_{slider_name(name, season)}",
        value=value,
        store=lambda new: (
            set_period(spec, season, new) if name == "m" else work.set_orders(season, **{name: new})
        ),
        **{"help": explanation, **options},
    )


def set_period(spec: Spec, season: int, m: int) -> None:
    work = workspace.current()
    work.set("choices", work.analysis.choices.with_period(season, m, spec.periods))


def remove_season_button(spec: Spec, season: int) -> None:
    st.button(
        "Remove season",
        key=f"remove_season_{season + 1}",
        icon=":material/close:",
        type="tertiary",
        on_click=set_period,
        args=(spec, season, 1),
    )


def transform_picker(spec: Spec, **options: Any) -> None:
    """None, log or Box-Cox with its λ."""
    work = workspace.current()
    power = spec.transform.power
    # λ = 0 is the log, but its box must stay for a user who is stepping through it.
    is_box_cox = bool(power) or (power == 0 and st.session_state.get(_STEPPING) == work.revision)

    def choose(transform: Transform, is_stepping: bool) -> None:
        st.session_state[_STEPPING] = work.revision if is_stepping else None
        work.set("choices.transform", transform)

    bind(
        st.segmented_control,
        marked("Transform", work.analysis.choices.transform is None),
        list(_TRANSFORMS),
        key="transform",
        value="None" if power is None else "Box-Cox" if is_box_cox else "Log",
        store=lambda name: choose(_TRANSFORMS[name], False),
        required=True,
        **options,
    )
    if is_box_cox:
        bind(
            st.number_input,
            "Box-Cox λ",
            -MAX_POWER,
            MAX_POWER,
            key="power",
            value=float(power or 0),
            store=lambda new: choose(Transform(round(new, 4) or 0.0), True),
            step=0.05,
            help="1 changes nothing, 0.5 is a square root and 0 is the log.",
        )


def constant_toggle(spec: Spec) -> None:
    work = workspace.current()
    is_possible = len(spec.differences) <= 1
    label = spec.constant_name.capitalize() if is_possible else "Constant"
    bind(
        st.toggle,
        marked(label, is_possible and work.analysis.choices.constant is None),
        key="constant",
        value=spec.constant,
        store=lambda new: work.set("choices.constant", new),
        disabled=not is_possible,
        help="The constant: a mean without differencing, a drift with one difference. Two remove both.",
    )


def criterion_picker(**options: Any) -> None:
    setting(
        st.segmented_control,
        "Choose by",
        "search.criterion",
        list(CRITERIA),
        format_func=CRITERIA.get,
        required=True,
        help="What the suggested model, the candidates and the search are ranked by. BIC charges more for "
        "each term and finds a true order more often. AICc aims at forecasts, and may also drop the mean.",
        **options,
    )
