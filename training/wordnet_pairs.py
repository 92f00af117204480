"""Pairs of common words in English and Spanish, labelled by the links between their synsets."""

import os
import random
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from wordfreq import zipf_frequency

from parejas.lexical.phrases import PhrasePair
from parejas.lexical.wordnet import WordNet
from parejas.similarity.encoder import load_encoder
from parejas.similarity.models import DEFAULT_MODEL, ensure_export
from training.lexical_data import LEXICAL, WORDNET

COMMON = 2.8  # on the Zipf scale
# Kinds of these exclude each other. Two kinds of person, act or idea often do not.
EXCLUSIVE = [
    *((name, 0) for name in ("animal", "artifact", "food", "body part", "region", "color")),
    *((name, 0) for name in ("time period", "unit", "language", "sport", "substance")),
    *(("plant", 1), ("food", 1)),
]
ENDINGS = {
    "v": [("ar", "a ó ado aron"), ("er", "e ió ido ieron"), ("ir", "e ió ido ieron")],
    "n": [("o", "os"), ("a", "as"), ("e", "es"), ("ón", "ones"), ("d", "des"), ("r", "res")],
    "a": [("o", "a os"), ("e", "e es"), ("al", "al ales")],
}
Words = dict[str, list[str]]  # by synset


@cache
def wordnet() -> WordNet:
    return WordNet([WORDNET, LEXICAL / "spanish" / "wn-data-spa.tab"])


def _is_common(word: str, language: str) -> bool:
    return (
        word.isalpha()
        and word.islower()
        and len(word) > 2
        and zipf_frequency(word, language) > COMMON
    )


def _sense(word: str, synset: str) -> int:
    return [own for own in wordnet().senses[word] if own[-1] == synset[-1]].index(synset)


def english_words() -> Words:
    """Each word only under its usual sense, in each part of speech."""
    known = wordnet()
    return {
        synset: [
            w for w in known.lemmas(synset)[:3] if _is_common(w, "en") and not _sense(w, synset)
        ]
        for synset in known.synsets()
    }


def spanish_words() -> Words:
    """The Spanish wordnet has no order of senses, so the model tells a word's usual one."""
    known, senses = wordnet(), defaultdict(list)
    for synset, words in known.translations.items():
        for word in filter(lambda word: _is_common(word, "es"), words):
            senses[word].append((synset, known.lemmas(synset)[0].lower()))
    texts = sorted({*senses, *(lemma for own in senses.values() for _, lemma in own)})
    encoder = load_encoder(ensure_export(DEFAULT_MODEL), os.process_cpu_count() or 1)
    vectors, usual = dict(zip(texts, encoder.vectors(texts), strict=True)), defaultdict(list)
    for word, own in senses.items():
        fits = {s: vectors[word] @ vectors[lemma] - 0.08 * _sense(lemma, s) for s, lemma in own}
        for synset in sorted(fits, key=fits.__getitem__)[-2:]:
            if (
                fits[synset] > max(0.4, max(fits.values()) - 0.1)
                and known.lemmas(synset)[0].islower()
            ):
                usual[synset].append(word)
    return usual


def from_wordnet(language: str, counts: dict[str, int]) -> list[PhrasePair]:
    """Up to `counts` of each label, with the commoner words more often."""
    lots, found = random.Random(0), {}
    words = {
        s: own for s, own in (spanish_words if language == "es" else english_words)().items() if own
    }
    for label, one, two in _links(list(words), lots):
        for a, b in ((a, b) for a in words[one] for b in words.get(two, ()) if a != b):
            rank = lots.random() - 0.6 * min(zipf_frequency(word, language) for word in (a, b))
            pair = PhrasePair(a, b, label=label)
            found.setdefault(pair.key, (rank, pair, one[-1] if one[-1] == two[-1] else ""))
    left, pairs = dict(counts), []
    for _, pair, letter in sorted(found.values()):
        if left.get(pair.label):
            left[pair.label] -= 1
            pairs += [pair, *(_inflected(pair, letter, lots) if language == "es" else ())]
    return pairs


def spanish_nouns(count: int) -> list[PhrasePair]:
    """Hypernyms of any nouns, to teach the direction for rare ones, and unrelated pairs too."""
    known, lots, pairs = wordnet(), random.Random(0), []
    words = known.translations
    for own in lots.sample([synset for synset in words if synset[-1] == "n"], count):
        near = (to for to, steps in known.ancestors(own).items() if 0 < steps <= 3)
        if above := [to for to in near if to in words and len(known.ancestors(to)) > 4]:
            both = lots.choice(words[own]), lots.choice(words[lots.choice(above)])
            pairs.append(PhrasePair(*both, label="forward"))
    nouns = [word for pair in pairs for word in pair[:2]]
    pairs += [PhrasePair(*lots.sample(nouns, 2), label="unrelated") for _ in range(count // 2)]
    return [pair for pair in pairs if pair.first != pair.second]


def _links(synsets: list[str], lots: random.Random) -> Iterator[tuple[str, str, str]]:
    """The closest relations first, since a pair of words takes the first that it has."""
    known, children = wordnet(), defaultdict(list)
    yield from (("equivalent", own, own) for own in synsets)
    yield from (("opposite", own, to) for own in synsets for to in known.links(own)["antonym"])
    for own in synsets:
        for to, steps in known.ancestors(own).items():
            # The top of the tree, with "entity" and "relation", is no part of everyday speech.
            if 0 < steps <= (8 if own[-1] == "n" else 2) and (
                own[-1] != "n" or len(known.ancestors(to)) > 6
            ):
                yield "forward", own, to
            if steps == 1:
                children[to].append(own)
    for own in synsets:
        links = known.links(own)
        yield from (("other-related", own, to) for to in links["whole"] + links["derived"])
    roots = {known.senses[name][sense] for name, sense in EXCLUSIVE}
    for parent, siblings in children.items():
        if len(siblings) < 40 and not roots.isdisjoint(known.ancestors(parent)):
            yield from (("alternative", own, lots.choice(siblings)) for own in siblings * 3)
    yield from (("unrelated", own, lots.choice(synsets)) for own in synsets * 2)


def _inflected(pair: PhrasePair, letter: str, lots: random.Random) -> list[PhrasePair]:
    """Both words in one other form, for about half of the pairs that have a regular one."""

    def forms(word: str) -> list[str]:
        end, others = next(
            (own for own in ENDINGS.get(letter, ()) if word.endswith(own[0])), ("", "")
        )
        return [word.removesuffix(end) + other for other in others.split()]

    both = zip(forms(pair.first), forms(pair.second), strict=False)
    real = [own for own in both if all(_is_common(word, "es") for word in own)]
    return (
        [PhrasePair(*lots.choice(real), label=pair.label)] if real and lots.random() < 0.5 else []
    )
