"""The flow that evaluates. Its table is kept as an artifact, to be seen in Prefect's UI."""

from collections.abc import Callable, Sequence
from functools import partial

from prefect.artifacts import create_table_artifact

from parejas.evaluation.figures import Evaluation
from parejas.flows.recording import in_flow, in_task
from parejas.flows.server import prefect_server
from parejas.flows.services import quiet

SHOWN = {"name", "n", "pearson", "weighted_pearson", "spearman", "mae"}


def evaluate_in_flow(evaluate: Callable[[], Evaluation], files: Sequence[str]) -> Evaluation:
    def record() -> Evaluation:
        evaluation = evaluate()
        table = [figures.model_dump(include=SHOWN) for figures in evaluation.sets]
        summary = f"Size-weighted Pearson: {evaluation.size_weighted_pearson:.4f}"
        create_table_artifact(table, key="parejas-evaluation", description=summary)
        return evaluation

    with quiet(), prefect_server():
        return in_flow("parejas-evaluate", partial(in_task, "evaluate", record), files=files)
