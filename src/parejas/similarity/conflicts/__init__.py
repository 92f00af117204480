"""What embeddings miss: two sentences that are worded alike and disagree on something important.

Each conflict is a strength from 0 to 1, the same in either order of the sentences. Most come in a
sure form and a looser one, and fitting decides how far to trust each.
"""

from pathlib import Path

# Model-written and model-labelled pairs with each conflict, and paraphrases that only seem to.
EXAMPLES = Path(__file__).with_name("examples.jsonl")
