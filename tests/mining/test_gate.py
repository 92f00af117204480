import numpy as np
import pytest

from parejas.mining import gate
from parejas.mining.gate import Evidence

CANDIDATES = np.geomspace(5, 5000, 800).astype(int)


def run_gate(chance, target, seed, needed=0):
    """The recall reached and estimated, and the share scored, if `chance` is each level's truth."""
    random = np.random.default_rng(seed)
    level = np.repeat(np.arange(len(CANDIDATES)), CANDIDATES)
    hit, draw = random.random(len(level)) < chance[level], random.random(len(level))

    def evidence(chosen):
        counts = (np.bincount(level[m], minlength=len(CANDIDATES)) for m in (chosen, chosen & hit))
        return Evidence(CANDIDATES, *counts)

    rates = gate.pilot_rates(CANDIDATES, needed)  # 0, as if the forecast had foreseen no hit.
    sampled = draw < gate.second_rates(evidence(draw < rates[level]), rates, target)[level]
    levels = gate.cut_off(evidence(sampled), target)
    scored = sampled | (level < levels)
    found, missed = hit[scored].sum(), gate.unscored_hits(evidence(sampled))[levels:].sum()
    return found / max(1, hit.sum()), found / (found + missed), scored.mean()


@pytest.mark.parametrize("target", [0.7, 0.85, 0.95, 0.98])
@pytest.mark.parametrize(("half_way", "power"), [(500, 2), (3000, 3), (20_000, 2), (2000, 1.3)])
def test_the_target_is_met_and_estimated_on_unlike_corpora(target, half_way, power):
    chance = 1 / (1 + (gate.ranks(CANDIDATES) / half_way) ** power)
    reached, estimated, _ = np.transpose([run_gate(chance, target, seed) for seed in range(12)])
    assert reached.mean() > target - 0.03
    assert np.abs(reached - estimated).mean() < 0.05


@pytest.mark.parametrize(("half_way", "power"), [(500, 2), (800, 1.3), (1000, 1)])
def test_a_thin_pilot_serves_when_the_likely_levels_are_scored_whole(half_way, power):
    chance = 1 / (1 + (gate.ranks(CANDIDATES) / half_way) ** power)
    needed = np.searchsorted(np.cumsum(CANDIDATES), 4000)
    reached = [run_gate(chance, 0.97, seed, needed)[0] for seed in range(4)]
    assert np.mean(reached) > 0.94


def test_the_gate_opens_when_promise_says_nothing():
    reached, _, _ = run_gate(np.full(len(CANDIDATES), 0.2), 0.98, seed=0)
    assert reached > 0.97


def test_a_corpus_without_hits_does_not_go_through_the_model():
    _, _, scored = run_gate(np.zeros(len(CANDIDATES)), 0.98, seed=0)
    assert scored < 0.03
