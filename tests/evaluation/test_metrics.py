import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from parejas.evaluation import metrics
from parejas.evaluation.figures import Outcome, evaluate

score = st.integers(0, 20).map(lambda n: n / 5)


def outcome(gold, scores, confidences=np.nan):
    gold, scores = np.array(gold, float), np.array(scores, float)
    return Outcome("a", range(len(gold)), gold, scores, np.broadcast_to(confidences, len(gold)))


@given(st.lists(st.tuples(score, score, st.integers(1, 9)), min_size=2, max_size=40))
def test_metrics_equal_scipys(rows):
    gold, scores, weights = np.array(rows).T
    assume(np.ptp(gold) and np.ptp(scores))
    assert metrics.pearson(gold, scores) == pytest.approx(stats.pearsonr(gold, scores)[0])
    assert metrics.spearman(gold, scores) == pytest.approx(stats.spearmanr(gold, scores)[0])
    one, two = (np.repeat(values, weights.astype(int)) for values in (gold, scores))
    assert metrics.pearson(gold, scores, weights) == pytest.approx(stats.pearsonr(one, two)[0])
    assert metrics.spearman(gold, scores, weights) == pytest.approx(stats.spearmanr(one, two)[0])


def test_the_two_means_and_the_top_of_the_scale():
    result = evaluate([outcome([0, 4], [4, 0]), outcome([0, 1, 2, 3, 3, 4], [0, 1, 2, 3, 3, 4])])
    assert (result.mean_pearson, result.size_weighted_pearson) == pytest.approx((0, 0.5))
    [figures] = evaluate([outcome([0, 2, 3, 4, 4], [0, 3, 2, 2, 4])]).sets
    assert (figures.mae, figures.precision, figures.recall) == pytest.approx((0.8, 1 / 2, 1 / 3))


def test_confidence_is_judged_by_errors_of_half_a_point():
    sure = evaluate([outcome([0, 1, 2, 3], [0.5, 1, 2, 4], [90, 90, 50, 50])]).confidence
    assert (sure.calibration_error, sure.brier) == pytest.approx((0.05, 0.13))
    assert sure.best_constant_brier == pytest.approx(3 / 16)


def test_the_interval_matches_fishers_and_the_paired_test_sees_a_small_steady_gain():
    random = np.random.default_rng(0)
    gold, noise, extra = random.uniform(0, 4, 500), random.normal(size=500), random.normal(size=500)
    better, worse = outcome(gold, gold + noise), outcome(gold, gold + noise + 0.3 * extra)
    result = evaluate([better], [worse])
    low, high = result.sets[0].intervals["pearson"]
    assert (low, high) == pytest.approx(
        stats.pearsonr(gold, gold + noise).confidence_interval(), abs=0.01
    )
    assert low < result.comparison.other_pearson
    assert result.comparison.p_value < 0.05
    assert evaluate([better], [better]).comparison.p_value == 1
