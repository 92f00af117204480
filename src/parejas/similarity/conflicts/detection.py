"""Every conflict of a pair."""

from parejas.arrays import Floats
from parejas.similarity.conflicts.names import name_conflicts
from parejas.similarity.conflicts.polarity import has_opposites, negation_conflicts, polarity
from parejas.similarity.conflicts.quantities import number_conflicts
from parejas.similarity.conflicts.roles import role_conflicts

SURE = ("number_in_place", "name_in_place", "negated_word", "opposite", "roles_in_place")
LOOSE = ("number", "name", "negation", "denial", "roles")
CONFLICTS = (*SURE, *LOOSE)
NO_CONFLICT = (0.0,) * len(CONFLICTS)
MAX_WORDS = 400  # The comparisons are quadratic, and a longer text has no one key detail.


def find_conflicts(one: str, two: str, cosines: Floats, alike: float) -> tuple[float, ...]:
    """The values of `CONFLICTS`. `cosines` compares each word of `one` with each word of `two`.

    `alike` is from 0 to 1. The more else differs, the less a conflict tells, above all a loose one.
    """
    if alike <= 0 or max(cosines.shape) > MAX_WORDS:
        return NO_CONFLICT
    negation, roles = negation_conflicts(one, two), role_conflicts(one, two)
    opposite = has_opposites(one, two)
    # Two reversals cancel: "no subió" and "bajó", or "A ganó a B" and "B perdió con A".
    if opposite and polarity(one).negations != polarity(two).negations:
        opposite, negation = False, (False, False, False)
    elif opposite and any(roles):
        opposite, roles = False, (False, False)
    number, name = number_conflicts(one, two), name_conflicts(one, two, cosines)
    sure = number[0], name[0], negation[0], opposite, roles[0]
    loose = number[1], name[1], *negation[1:], roles[1]
    return *(alike * value for value in sure), *(alike**2 * value for value in loose)
