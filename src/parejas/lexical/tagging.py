"""Tags sentences with spaCy, and spells their words as PPDB does."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from parejas.errors import InputError

MAX_WORDS = 3
_PENN = {"(": "-lrb-", ")": "-rrb-", "[": "-lsb-", "]": "-rsb-", "’s": "'s", "n’t": "n't"}

Tagged = list[tuple[str, str]]  # each word, and its tag


def tag_sentences(sentences: Iterable[str], model: str) -> dict[str, Tagged]:
    import spacy

    # A model's package keeps its files one folder down.
    folder = Path(model).expanduser()
    configs = [*folder.glob("config.cfg"), *folder.glob("*/config.cfg")]
    try:
        tagger = spacy.load(
            configs[0].parent if configs else model,
            exclude=["parser", "ner", "lemmatizer", "senter"],
        )
    except OSError, ValueError:
        raise InputError(
            f"spaCy cannot load the tagger {model}. Install it with python -m spacy download "
            "en_core_web_sm, or from conda-forge as spacy-model-en_core_web_sm, or give --tagger "
            "its folder."
        ) from None
    if tagger.lang != "en" or "tagger" not in tagger.pipe_names:
        raise InputError(f"{model} is not an English model with a tagger.")
    texts = sorted(set(sentences), key=lambda text: (len(text), text))
    return dict(zip(texts, map(_words, tagger.pipe(texts)), strict=True))


def _words(tokens: Any) -> Tagged:
    """PPDB has "t-shirt" as one word, and spaCy as three. It takes the tag of its last part."""
    words: Tagged = []
    for token in tokens:
        text = _PENN.get(token.lower_, token.lower_)
        if token.i and not (before := token.nbor(-1)).whitespace_:
            after = token.nbor().text if token.i + 1 < len(tokens) and not token.whitespace_ else ""
            opens = text == "-" and before.text[-1].isalnum() and after[:1].isalnum()
            if opens or (before.text == "-" and len(words[-1][0]) > 1):
                text = words.pop()[0] + text
        words.append((text, token.tag_))
    return words


def phrases_of(words: Tagged) -> dict[str, set[str]]:
    """Each run of up to three words, with the tags that it has in the sentence."""
    found: dict[str, set[str]] = {}
    for start in range(len(words)):
        for end in range(start + 1, min(start + MAX_WORDS, len(words)) + 1):
            phrase, tags = map(" ".join, zip(*words[start:end], strict=True))
            found.setdefault(phrase, set()).add(tags)
    return found
