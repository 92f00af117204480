"""A trained classifier of phrase pairs, and its file: NumPy arrays and JSON, with no pickle."""

import itertools
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple
from zipfile import BadZipFile

import numpy as np
from pydantic import BaseModel

from parejas.arrays import Floats
from parejas.corpus.streams import require_file
from parejas.errors import InputError
from parejas.lexical.features import Embedded, Resources, feature_names, pair_features
from parejas.lexical.memory import Memory
from parejas.lexical.network import logits
from parejas.lexical.phrases import PhrasePair
from parejas.lexical.relations import FLIPPED, RELATIONS
from parejas.similarity.calibration import Member
from parejas.similarity.models import Export
from parejas.store.atomic import whole

SHIPPED = Path(__file__).with_name("classifier.npz")
BLOCK = 40_000  # pairs that share one embedding of each phrase
AT_ONCE = 1000  # pairs in the networks
Say = Callable[[str], None]


class Relation(NamedTuple):
    label: str
    probabilities: dict[str, float]  # of every label; 0 for one that training never saw


class Facts(BaseModel):
    format: Literal[1] = 1
    members: list[Member]
    relations: list[str]
    features: list[str]
    networks: int
    wordnet: list[str]  # where they were at training
    ppdb: list[str]


@dataclass(frozen=True)
class Classifier:
    facts: Facts
    memory: Memory
    axes: list[Floats]
    scaling: Floats  # each feature's mean and weight
    networks: list[dict[str, Floats]]

    def save(self, path: Path) -> None:
        arrays = {f"axes {number}": axes for number, axes in enumerate(self.axes)}
        for number, network in enumerate(self.networks):
            arrays |= {f"{number} {name}": own.astype(np.float16) for name, own in network.items()}
        with whole(path) as partial, partial.open("wb") as file:
            facts = np.array(self.facts.model_dump_json().encode())
            parts = {"facts": facts, "links": self.memory.links, "scaling": self.scaling}
            np.savez_compressed(file, allow_pickle=False, **parts, **arrays)

    @classmethod
    def load(cls, path: Path | None) -> Classifier:
        try:
            with np.load(require_file(path or SHIPPED), allow_pickle=False) as saved:
                facts = Facts.model_validate_json(saved["facts"].item())
                networks: list[dict[str, Floats]] = [{} for _ in range(facts.networks)]
                for number, _, name in (key.partition(" ") for key in saved):
                    if number.isdecimal():
                        networks[int(number)][name] = saved[f"{number} {name}"].astype(np.float32)
                axes = [saved[f"axes {number}"] for number in range(len(facts.members))]
                return cls(facts, Memory(saved["links"]), axes, saved["scaling"], networks)
        except ValueError, LookupError, TypeError, EOFError, BadZipFile, zlib.error:
            raise InputError(
                f"{path} is not a file from parejas lexical train, or is damaged, or comes from a "
                "later parejas."
            ) from None

    def classify(
        self,
        pairs: Sequence[PhrasePair],
        threads: int,
        say: Say,
        wordnet: Sequence[str] = (),
        ppdb: Sequence[str] = (),
    ) -> Iterator[Relation]:
        """`wordnet` and `ppdb` say where those of the training are now."""
        pairs = [pair.lowered() for pair in pairs]
        since = "the classifier was trained. Train it again with parejas lexical train."
        exports = [member.export(say, since) for member in self.facts.members]
        resources = Resources(
            self._place("wordnet", wordnet), self._place("ppdb", ppdb), pairs, say
        )
        if feature_names(resources) != self.facts.features:
            raise InputError("The classifier has other features than this parejas. Train it again.")
        for block in itertools.batched(pairs, BLOCK, strict=False):
            # In one order, so that not even rounding or a tie can tell a pair from its reverse.
            ordered = [min(pair, pair.swapped()) for pair in block]
            distinct = sorted(set(ordered))
            found = self._probabilities(distinct, exports, resources, threads)
            rows = dict(zip(distinct, found.round(4).tolist(), strict=True))
            for pair, own in zip(block, ordered, strict=True):
                names = RELATIONS if pair == own else [RELATIONS[label] for label in FLIPPED]
                chances = dict(zip(names, rows[own], strict=True))
                label = max(chances, key=chances.__getitem__)
                yield Relation(label, {name: chances[name] for name in RELATIONS})

    def _probabilities(
        self, pairs: list[PhrasePair], exports: list[Export], resources: Resources, threads: int
    ) -> Floats:
        embedded = Embedded.of(pairs, exports, threads)
        texts, cosines = embedded.projected(self.axes)
        features = np.dstack([pair_features(pairs, self.memory, resources), cosines])
        features = (features - self.scaling[0]) * self.scaling[1]
        scores = np.empty((len(self.networks), len(pairs), len(RELATIONS)))
        for part in (slice(start, start + AT_ONCE) for start in range(0, len(pairs), AT_ONCE)):
            vectors = texts[embedded.rows[:, part]].reshape(2, -1, 2 * texts.shape[1])
            scores[:, part] = [logits(own, vectors, features[:, part]) for own in self.networks]
        scores[..., ~np.isin(RELATIONS, self.facts.relations)] = -np.inf
        odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
        chances: Floats = (odds / odds.sum(axis=-1, keepdims=True)).mean(axis=0)
        chances[[pair.first == pair.second for pair in pairs]] = np.equal(RELATIONS, "equivalent")
        return chances

    def _place(self, resource: str, given: Sequence[str]) -> Sequence[str]:
        trained: list[str] = getattr(self.facts, resource)
        if given and not trained:
            raise InputError(
                f"The classifier was trained without --{resource}, and cannot use it. Train one "
                "with it, by parejas lexical train."
            )
        lost = [name for name in trained if not Path(name[name.find("=") + 1 :]).exists()]
        if lost and not given:
            raise InputError(f"The classifier needs {lost[0]}. Give --{resource} its new place.")
        return given or trained
