"""Lines gold up with another file, or says why it cannot."""

from collections.abc import Sequence

from parejas.errors import InputError
from parejas.evaluation.answers import Answers


def beside_gold[Item](
    gold: Answers, name: str, items: Sequence[tuple[int, Item | None]], heading: int
) -> list[tuple[int, float, Item]]:
    """For each line that gold scores: its number, its score, and the other file's item.

    `items` has each line's number and content. Its first `heading` lines come before any content.
    """
    mismatch = None
    # The files match line for line, or do so below their headings. A header in gold is not an
    # unscored pair, so the first way needs the other file to have nothing on that line either.
    for skip_gold, skip in [(0, 0), (gold.heading, heading)][gold.heading > heading :]:
        scores, others = gold.lines[skip_gold:], items[skip:]
        last_score = max(i for i, answer in enumerate(scores) if answer.score is not None)
        last_other = max(i for i, (_, item) in enumerate(others) if item is not None)
        if not last_score <= last_other < len(scores):
            continue
        matched = []
        for answer, (line, item) in zip(scores, others, strict=False):
            if answer.score is None:
                continue
            if item is None:
                mismatch = f"{name}, line {line} is empty, and {gold.name} scores that line."
                break
            matched.append((answer.line, answer.score, item))
        else:
            return matched
    filled = sum(item is not None for _, item in items)
    scored = sum(answer.score is not None for answer in gold.lines)
    raise InputError(
        mismatch
        or f"{gold.name} has {len(gold.lines):,} lines ({scored:,} with a score), and {name} has "
        f"{len(items):,} ({filled:,} filled). The two must match line for line."
    )
