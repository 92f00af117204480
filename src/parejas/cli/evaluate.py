"""Compare a system's scores with gold."""

import argparse
from typing import Any

import parejas
from parejas.cli.options import SEVERAL, add_scale
from parejas.cli.output import aligned, figure
from parejas.errors import InputError
lazy from parejas.evaluation.figures import Evaluation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="GOLD SYSTEM", help="each set's gold, then its answers")
    add("--json", dest="as_json", action="store_true", help="print the figures as JSON")
    add("--report", metavar="FILE.html", help="write a page with plots and the worst errors")
    add("--against", metavar="SYSTEM", help="another system's answers: a paired test", **SEVERAL)
    add("--pairs", metavar="FILE", help="each set's sentences, if not beside its gold", **SEVERAL)
    add_scale(parser, "--gold-scale", "gold's")
    add_scale(parser, "--system-scale", "the system's")
    add("--flow", action="store_true", help="run as a Prefect flow, which records the figures")


def run(files: list[str], as_json: bool = False, **options: Any) -> None:
    if len(files) % 2:
        raise InputError(f"{files[-1]} has no partner. Give the files in twos: GOLD SYSTEM.")
    evaluation = parejas.evaluate(zip(files[::2], files[1::2], strict=True), **options)
    if as_json:
        print(evaluation.model_dump_json(indent=1, exclude={"sets": {"__all__": {"points"}}}))
    else:
        print("\n".join(table(evaluation)))


def table(evaluation: Evaluation) -> list[str]:
    def span(interval: tuple[float, float]) -> str:
        return "{:.3f} to {:.3f}".format(*interval)

    rows = [
        ["Set", "Pairs", "Pearson", "95% interval", "Weighted", "Spearman", "MAE", "P(3+)", "R(3+)"]
    ]
    for s in evaluation.sets:
        rest = map(figure, (s.weighted_pearson, s.spearman, s.mae, s.precision, s.recall))
        rows.append([s.name, f"{s.n:,}", figure(s.pearson), span(s.intervals["pearson"]), *rest])
    for name, key in {"Mean": "mean_pearson", "Size-weighted": "size_weighted_pearson"}.items():
        rows.append([name, "", figure(getattr(evaluation, key)), span(evaluation.intervals[key])])
    notes = [
        f"{s.name}: gold leaves {s.unscored:,} pairs unscored."
        for s in evaluation.sets
        if s.unscored
    ]
    notes += [
        f"{s.name}: no weighted Pearson, since the pairs with a confidence over 0 do not vary."
        for s in evaluation.sets
        if s.weighted_pearson is None
    ]
    if sure := evaluation.confidence:
        notes.append(
            f"Confidence: calibration error {sure.calibration_error:.3f}, Brier score "
            f"{sure.brier:.3f} (best constant {sure.best_constant_brier:.3f})."
        )
    if test := evaluation.comparison:
        notes.append(
            f"Against the other system's {test.other_pearson:.4f}: {test.difference:+.4f} "
            f"({span(test.interval)}), p = {test.p_value:.3f}."
        )
    return aligned(rows) + notes
