"""Fits the shipped scorers, with `parejas fit`.

python -m training.fit_profiles DATA [PROFILE...]
"""

import argparse
import tempfile
from pathlib import Path

from parejas.cli.main import main as parejas
from parejas.similarity.models import DEFAULT_MODEL
from parejas.similarity.scorer import PROFILES

MODELS = {
    "lexical": ["--no-model"],
    "fast": ["--model", DEFAULT_MODEL],
    "accurate": [
        *("--model", "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"),
        *("--model", "sentence-transformers/LaBSE"),
        *("--judge", "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"),
        # The judge recognises paraphrases by itself, so the scale needs less bending for them.
        *("--paraphrase-weight", "0.1", "--auxiliary-weight", "1"),
    ],
}


def fit_profile(data: Path, profile: str, out: Path) -> None:
    sets = data / "sts" / "fit"
    lines = (data / "paraphrase" / "two-translations.tsv").read_text("utf-8").splitlines()
    with tempfile.TemporaryDirectory() as folder:
        translations = Path(folder, "translations.txt")
        # The benchmarks use the second half.
        translations.write_text("\n".join(lines[: len(lines) // 2]), "utf-8")
        arguments = [
            *("fit", sets, "--paraphrases", translations, "--out", out, *MODELS[profile]),
            # STSb is machine-translated, and judged on another scale.
            *("--auxiliary", sets / "stsb-es-dev.csv", "--auxiliary-scale", 5),
        ]
        if status := parejas(list(map(str, arguments))):
            raise SystemExit(status)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("profiles", nargs="*", default=list(MODELS))
    options = parser.parse_args()
    for name in options.profiles:
        fit_profile(options.data, name, PROFILES / name)
