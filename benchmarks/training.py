"""Whether training on each kind of export helps the default model, on the 2015 newswire pairs.

python -m benchmarks.training RUN

Our scorer was calibrated on those pairs, so a gain here would be optimistic.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from datasets import load_dataset
from sentence_transformers import (
    SentenceTransformer,
    SentenceTransformerTrainer,
    SentenceTransformerTrainingArguments,
)
from sentence_transformers.sentence_transformer import losses

import parejas
from benchmarks.harness import DATA, show
from parejas.evaluation.labelled import read_labelled
from parejas.similarity.models import DEFAULT_MODEL

LOSSES = {
    "positives": "MultipleNegativesRankingLoss",
    "triplets": "MultipleNegativesRankingLoss",
    "scored": "CoSENTLoss",
}
STEPS, BATCH = 25, 16


def trained(export: Path, loss: str, steps: int) -> SentenceTransformer:
    model = SentenceTransformer(DEFAULT_MODEL, device="cpu")
    model[0].auto_model.get_input_embeddings().requires_grad_(False)  # It is most of the memory.
    with tempfile.TemporaryDirectory() as folder:
        rows = load_dataset(str(export), cache_dir=folder)["train"]
        arguments = SentenceTransformerTrainingArguments(
            folder,
            max_steps=steps,
            per_device_train_batch_size=BATCH,
            learning_rate=2e-5,
            use_cpu=True,
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
        )
        if steps:
            loss_function = getattr(losses, loss)(model)
            SentenceTransformerTrainer(model, arguments, rows, loss=loss_function).train()
    return model


def main() -> None:
    [news] = [own for own in read_labelled([DATA / "sts/fit"], 4) if own.name == "newswire"]

    def pearson(model: SentenceTransformer) -> str:
        one, two = (model.encode(list(side)) for side in zip(*news.pairs, strict=True))
        return f"{np.corrcoef(model.similarity_pairwise(one, two), news.gold)[0, 1]:.3f}"

    show("Before training", pearson(SentenceTransformer(DEFAULT_MODEL, device="cpu")))
    for training, loss in LOSSES.items():
        with tempfile.TemporaryDirectory() as folder:
            parejas.export(
                sys.argv[1], folder, format="huggingface", training=training, count=STEPS * BATCH
            )
            show(f"{training}, {loss}", pearson(trained(Path(folder), loss, STEPS)))


if __name__ == "__main__":
    main()
