"""Rules of thumb, signatures, and the make-up of single bars."""

import numpy as np
import pandas as pd
import pytest

from lagscope.identify.correlogram import correlogram
from lagscope.identify.lags import lag_pairs, order_for, partial_pairs
from lagscope.identify.rules import rules_of_thumb
from lagscope.identify.signature import Signature, signatures
from lagscope.identify.state import State
from lagscope.model.simulate import Process, simulate


def read(values, m=1):
    found = signatures(correlogram(values, 37 if m > 1 else 24), (m,) if m > 1 else (), State("enough"))
    return found[m > 1][2]


def test_the_rules_on_the_airline_data(airline_changes):
    # Below lag 12, the ACF's spikes are at 1 and 3 and the PACF's at 1, 3 and 9. Both start negative.
    rules = rules_of_thumb(correlogram(airline_changes, 37), 12)
    assert [(rule.p, rule.q, rule.P, rule.Q, rule.is_folk) for rule in rules] == [
        (1, 1, 1, 1, False),
        (9, 3, 1, 1, False),
        (0, 0, 0, 0, True),
    ]


def test_without_a_season_the_rules_reach_lag_12(passengers, airline_changes):
    assert rules_of_thumb(correlogram(airline_changes))[1].q == 12
    # The PACF of the raw series runs 0.95, −0.23, and its ACF stays positive.
    folk = rules_of_thumb(correlogram(passengers.values))[2]
    assert (folk.p, folk.q) == (1, 12)


@pytest.mark.parametrize(
    ("process", "name"),
    [
        (Process(ar=(0.7,)), "AR(1)"),
        (Process(ar=(-0.7,)), "AR(1)"),
        (Process(ar=(0.5, 0.3)), "AR(2)"),
        (Process(ma=(0.7,)), "MA(1)"),
        (Process(ma=(0.8, 0.7)), "MA(2)"),
        (Process(ar=(0.7,), ma=(0.7,)), "mixed"),
        (Process(), "white noise"),
        (Process(ar=(1.0, -0.6)), "AR(2)"),
        (Process(ar=(0.6, -0.3)), "AR(2)"),
    ],
)
def test_the_ordinary_signature_is_usually_the_true_one(process, name):
    names = [read(simulate(process, 500, seed)).name for seed in range(30)]
    assert names.count(name) >= 22


@pytest.mark.parametrize(
    ("process", "name"),
    [
        (Process(seasonal_ar=(0.6,), m=12), "AR(1)"),
        (Process(seasonal_ma=(-0.7,), m=12), "MA(1)"),
        (Process(ar=(0.5,)), "white noise"),
    ],
)
def test_the_seasonal_signature_is_usually_the_true_one(process, name):
    names = [read(simulate(process, 500, seed), 12).name for seed in range(30)]
    assert names.count(name) >= 22


def test_textbook_patterns_cut_off_where_they_should():
    acf, pacf = Signature((1, 0), "", (-1,)).textbook()
    assert acf == pytest.approx((-0.75) ** np.arange(1, 9))
    assert pacf[1:] == pytest.approx(0)
    acf, pacf = Signature((0, 2), "", (1, 1)).textbook()
    assert acf[2:] == pytest.approx(0)
    assert abs(pacf[2]) > 0.1


@pytest.mark.parametrize("gaps", [[], [3, 40, 41]])
def test_the_parts_of_an_acf_bar_add_up_to_it(airline_changes, gaps):
    airline_changes[gaps] = np.nan
    found = correlogram(airline_changes)
    bar = lag_pairs(pd.Series(airline_changes), found, 12)
    assert bar.pairs["part"].sum() == pytest.approx(found.acf[12])
    assert bar.pairs.loc[20, ["value", "earlier", "earlier_date"]].tolist() == [*airline_changes[[20, 8]], 8]
    assert bar.largest(1)["part"].item() == bar.pairs["part"].min()
    assert bar.culprits.empty


def test_two_odd_dates_are_named_as_the_cause_of_their_spike():
    data = pd.Series(simulate(Process(), 100, seed=0), pd.date_range("2020-01-01", periods=100))
    data.iloc[[30, 37]] = 12
    assert list(lag_pairs(data, correlogram(data), 7).culprits) == list(data.index[[30, 37]])


@pytest.mark.parametrize("lag", [1, 2, 5])
def test_the_residuals_behind_a_pacf_bar_are_those_of_two_regressions(lag):
    data = pd.Series(simulate(Process(ma=(0.8,)), 3_000, seed=0))
    found = correlogram(data)
    bar = partial_pairs(data, found, lag)
    table = np.column_stack([data.shift(step) - data.mean() for step in range(lag + 1)])[lag:]
    between = table[:, 1:-1]
    for residuals, end in ((bar.forward, table[:, 0]), (bar.backward, table[:, -1])):
        assert residuals.to_numpy() == pytest.approx(
            end - between @ np.linalg.lstsq(between, end)[0], abs=0.02
        )
    assert bar.correlation == pytest.approx(found.pacf[lag], abs=0.003)


def test_a_bar_stands_for_an_order():
    found = [order_for(lag, (12,), is_partial=False) for lag in (3, 24, 13, 48)]
    assert found == [(0, "q", 3), (0, "Q", 2), None, None]
    assert [order_for(lag, (24, 168), False) for lag in (48, 168, 336)] == [
        (0, "Q", 2),
        (1, "Q", 1),
        (1, "Q", 2),
    ]
    assert [order_for(12, (m,), is_partial=True)[1:] for m in (1, 12, 4)] == [("p", 12), ("P", 1), ("P", 3)]


def test_an_ordinary_ma_term_is_not_read_as_a_seasonal_one():
    values = np.diff(np.random.default_rng(1).normal(size=2_000))
    found = correlogram(values, 24)
    # An MA(1) with θ = −1 has no autocorrelation at lag 7, and a partial one of −1/8.
    assert abs(found.acf[7]) < found.acf_band[7] < -found.pacf[7]
    assert read(values, 7).name == "white noise"


def test_a_reading_that_is_called_sure_is_seldom_wrong():
    found = [read(simulate(Process(ar=(0.5, 0.2)), 150, seed)) for seed in range(40)]
    assert sum("Unsure" in each.reading for each in found) >= 8
    assert sum("No other" in each.reading and each.name != "AR(2)" for each in found) <= 2
    assert "No other pattern comes close" in read(simulate(Process(ar=(1.0, -0.6)), 2_000, 0)).reading


def test_chance_spikes_in_clean_noise_are_not_blamed_on_a_date():
    blamed = []
    for seed in range(60):
        data = pd.Series(simulate(Process(), 60, seed))
        found = correlogram(data)
        spikes = np.flatnonzero(np.abs(found.acf) > found.acf_band)[1:]
        blamed += [len(lag_pairs(data, found, lag).culprits) > 0 for lag in spikes]
    assert len(blamed) > 15
    assert np.mean(blamed) < 0.06


def test_a_bar_far_below_its_scatters_correlation_is_explained(passengers):
    found = correlogram(passengers.data, 36)
    own = np.corrcoef(passengers.values[36:], passengers.values[:-36])[0, 1]
    assert f"108 pairs alone have a correlation of {own:.2f}" in lag_pairs(passengers.data, found, 36).remark
    assert not lag_pairs(passengers.data, found, 1).remark
