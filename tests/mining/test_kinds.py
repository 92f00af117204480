import pytest

from parejas.mining.kinds import pair_kind
from tests.support import cases


@pytest.mark.parametrize("case", cases("pair-kinds.jsonl"), ids=lambda case: case["kind"])
def test_kinds_in_either_order(case):
    assert pair_kind(case["sentence1"], case["sentence2"]) == case["kind"]
    assert pair_kind(case["sentence2"], case["sentence1"]) == case["kind"]


def test_capitals_do_not_make_two_headlines_one_template():
    assert pair_kind("EL FUEGO YA ESTÁ CONTROLADO", "CONTROLAN POR FIN EL INCENDIO") == "paraphrase"
