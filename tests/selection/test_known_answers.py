"""Textbook series, and series drawn from textbook fits, reach their known answers with nothing given."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from statsmodels.tsa.arima_process import arma_acovf

from benchmarks import identification as bench
from lagscope import fit
from lagscope.identify.choices import Choices
from lagscope.model.checks import checks
from lagscope.model.diagnostics import Diagnosis
from lagscope.model.roots import flaw
from lagscope.model.simulate import Process, simulate
from lagscope.project.analysis import Analysis
from lagscope.reading.examples import EXAMPLES
from lagscope.reading.in_memory import as_series
from lagscope.reading.reader import ReadOptions, Source
from lagscope.regressors.effects import effects
from lagscope.regressors.plan import Column, RegressorPlan
from lagscope.regressors.shaping import Proposal, cross_correlation, happens_once
from lagscope.regressors.transfer import coefficients
from lagscope.selection.advice import next_step
from lagscope.selection.reasons import reasons
from lagscope.selection.search import remark_on_roots
from lagscope.selection.suggestion import Hints, Identifier, suggest
from tests.model.test_textbook import CASES

BY_NAME = {case["name"]: case for case in CASES}


def monthly(*terms, **columns):
    table = pd.DataFrame(columns)
    table.index = pd.date_range("1969-01-01", periods=len(table), freq="MS", name="date")
    source = Source("months.csv", table.to_csv().encode())
    return Analysis(source, ReadOptions(value="y"), plan=RegressorPlan(terms))


def with_proposal(analysis):
    (term,) = analysis.plan.terms
    proposal = cross_correlation(analysis.fit(), analysis.design(), term.name).proposal
    shaped = replace(term, lags=proposal.lags, decay=proposal.decay)
    return replace(analysis, plan=RegressorPlan((shaped,)))


def test_internet_usage_offers_both_published_models():
    # Makridakis, Wheelwright and Hyndman (1998), chapter 7, and R's auto.arima.
    cards = suggest(np.array(BY_NAME["WWWusage"]["y"], dtype=float)).ranking().shortlist
    assert [each.spec.order for each in cards[:2]] == [(1, 1, 1), (3, 1, 0)]


def test_the_lynx_offers_morans_model_and_says_why_another_leads():
    suggestion = Analysis(EXAMPLES["lynx"].source).suggestion()
    cards = suggestion.ranking().shortlist[:4]
    why = {each.spec.label: reason for each, reason in zip(cards, reasons(suggestion, cards), strict=True)}
    assert "best match for the PACF" in why["log ARIMA(2,0,0) with mean"]
    assert "a significant gain over the plots' AR(2)" in why[cards[0].spec.label]


def test_a_needless_term_is_called_no_gain():
    suggestion = suggest(simulate(Process(ar=(1.0, -0.6)), 500, seed=1))
    first, second = reasons(suggestion, suggestion.ranking().shortlist[:2])
    assert first == "p = 2: the best match for the PACF."
    assert "no significant gain" in second


def test_the_seat_belt_law_lowers_deaths_and_no_page_asks_for_another_transform():
    # Harvey and Durbin (1986): about a fifth fewer drivers were killed or seriously injured.
    case = BY_NAME["log Seatbelts drivers on petrol price and law"]
    drivers, law = np.exp(case["y"]).round(), case["exog"]["law"]
    analysis = monthly(Column("law"), y=drivers, law=law)
    model, suggestion = analysis.fit(), analysis.suggestion()
    found = effects(model, analysis.design()).loc["law"]
    assert found["upper"] < 0
    assert found["effect"] / drivers[-35:-23].mean() == pytest.approx(-0.2, abs=0.05)
    advice = next_step(Diagnosis(model), suggestion.identifier)
    assert (advice.spec or model.spec).transform == suggestion.transform.value
    assert happens_once(analysis.design(), Column("law"))


def test_the_sales_indicator_reaches_its_transfer_function_and_shows_its_decay():
    # Box and Jenkins, Series M: a delay of 3, ω = 4.7 and δ = 0.73.
    plan = RegressorPlan((Column("Indicator"),))
    analysis = with_proposal(Analysis(EXAMPLES["sales"].source, ReadOptions(value="Sales"), plan=plan))
    model = analysis.fit()
    table = coefficients(model, analysis.design())
    assert model.spec.order == (0, 1, 1)
    assert list(table.index[-2:]) == ["Indicator lag 3, fading", "Indicator: decay δ"]
    assert list(table["estimate"][-2:]) == pytest.approx([4.70, 0.727], abs=0.015)
    assert table["std_error"].iloc[-1] == pytest.approx(0.00495, rel=0.05)  # R's profile likelihood
    assert {check.name: check.light for check in checks(Diagnosis(model), table)}["Terms"] == "pass"


def test_a_seasonal_input_that_leads_by_five_months_is_found():
    # Drawn after Shumway and Stoffer's fit of recruitment on the Southern Oscillation Index.
    x = 0.3 * np.cos(np.arange(453) * np.pi / 6) + 0.25 * simulate(Process(ar=(0.55,)), 453, seed=1)
    noise = 7 * simulate(Process(ar=(1.27, -0.42)), 453, seed=2)
    analysis = with_proposal(monthly(Column("x"), y=70 + lfilter([0] * 5 + [-21], [1, -0.8], x) + noise, x=x))
    found = coefficients(analysis.fit(), analysis.design())["estimate"]
    assert analysis.spec().order == (2, 0, 0)
    assert found["x lag 5, fading"] == pytest.approx(-21, abs=3)
    assert found["x: decay δ"] == pytest.approx(0.8, abs=0.06)
    again = cross_correlation(analysis.fit(), analysis.design(), "x")
    assert "[12]" in again.filter_label and not again.has_feedback


@pytest.mark.parametrize("feedback", [0, 0.5])
def test_an_input_that_follows_the_series_is_pointed_out(feedback):
    own, noise = np.random.default_rng(3).normal(size=(2, 300))
    x = own + feedback * np.roll(noise, 2)
    analysis = monthly(Column("x"), y=noise + 0.5 * x, x=x)
    found = cross_correlation(analysis.fit(), analysis.design(), "x")
    assert (found.proposal, found.has_feedback) == (Proposal((0,)), bool(feedback))


def test_a_mild_fixed_season_is_kept_undifferenced_and_called_fixed():
    values = simulate(Process(ar=(0.6,)), 450, seed=0) + np.resize(
        np.random.default_rng(0).normal(size=12), 450
    )
    suggestion = suggest(values, Choices().with_orders(m=12))
    best = suggestion.ranking().best
    assert best.spec.label == "SARIMA(1,0,0)(1,0,1)[12] with mean"
    assert flaw(best) is None and "nearly fixed" in remark_on_roots(best)


def test_a_mild_season_is_differenced_if_it_never_fades():
    def share(process):
        samples = (simulate(process, 300, seed) for seed in range(20))
        return np.mean([suggest(each, Choices(d=process.d).with_orders(m=12)).base.D for each in samples])

    assert share(Process(d=1, ma=(-0.5,), D=1, seasonal_ma=(-0.75,), m=12)) >= 0.9
    assert share(Process(ar=(0.5,), seasonal_ar=(0.5,), m=12)) == 0


def test_a_week_with_closed_days_is_differenced():
    series = as_series(pd.Series(simulate(Process(), 140, seed=0), pd.date_range("2024-01-01", periods=140)))
    week = Choices().with_orders(m=7)
    found = [
        Identifier(series, hints=Hints(keeps_week=keeps)).suggest(week).base.D for keeps in (False, True)
    ]
    assert found == [0, 1]


def test_a_close_call_on_d_says_so_and_a_clear_one_does_not():
    persistent = simulate(Process(ar=(0.85,)), 60, seed=1)
    assert "too little evidence to rule out d = 0" in suggest(persistent).d.reason
    assert "too little" not in suggest(simulate(Process(), 300, seed=1)).d.reason


def test_an_unusually_large_error_is_named_by_the_checks():
    values = simulate(Process(), 200, seed=0) + 6 * (np.arange(200) == 120)
    model = fit(pd.Series(values, pd.date_range("2000-01-01", periods=200, freq="MS")), (0, 0, 0))
    assert "Jan 2010" in {check.name: check.sentence for check in checks(Diagnosis(model))}["Normality"]


def test_the_ceiling_is_the_rate_of_the_exact_likelihood_ratio():
    (phi, theta), rate = bench.ceiling(Process(ar=(0.5, 0.3)), 1, 1)
    lags = np.abs(np.subtract.outer(*[np.arange(bench.LENGTH)] * 2))
    own, twin = (
        np.linalg.cholesky(arma_acovf(ar, ma, bench.LENGTH)[lags])
        for ar, ma in (([1, -0.5, -0.3], [1]), ([1, -phi], [1, theta]))
    )
    shocks = np.random.default_rng(0).normal(size=(bench.LENGTH, 2_000))
    squares = np.square(np.linalg.solve(twin, own @ shocks)).sum(axis=0) - np.square(shocks).sum(axis=0)
    wins = squares / 2 > np.log(own.diagonal() / twin.diagonal()).sum()
    assert rate == pytest.approx(wins.mean(), abs=0.025)


@pytest.mark.parametrize(
    "process",
    [Process(ar=(1.0, -0.6)), Process(ar=(-0.5, 0.3)), Process(ma=(-0.6, 0.4)), Process(ma=(-0.6,))],
)
def test_the_textbook_picture_has_the_signs_of_the_bars(process):
    suggestion = suggest(simulate(process, 1_000, seed=0), Choices(d=0).with_orders(m=1))
    signature, order = suggestion.signatures[0][2], len(process.ar + process.ma)
    acf, pacf = signature.textbook()
    drawn, seen = (pacf, suggestion.correlogram.pacf) if process.ar else (acf, suggestion.correlogram.acf)
    assert list(np.sign(drawn[:order])) == list(np.sign(seen[1 : order + 1]))
    assert drawn[order:] == pytest.approx(0, abs=1e-9)
