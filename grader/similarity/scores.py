"""The score of a pair: the share of their code that two have in common, with rare code counting most."""

from collections.abc import Sequence

from grader.similarity.overlap import Overlap
from grader.similarity.profiles import Profile

# The shared weight is set against a mean of the two sizes that leans to the smaller, so that padding hides little.
_LEAN = 0.6
# A program made only of what many have must not score like a rare one, and neither must a few lines.
_LEAST_MEAN_WEIGHT = 0.3
_FEWEST_FEATURES = 40
# Shared comments close up to this much of the gap between the code's score and 1. Other comments cost nothing.
_COMMENTS_CLOSE = 0.5
_FEWEST_PHRASES = 5


class Scores:
    """The scores among profiles of one language."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._code = Overlap([profile.features for profile in profiles])
        self._comments = Overlap([profile.phrases for profile in profiles])
        self.holders = self._code.holders
        sizes = [
            max(weight, _LEAST_MEAN_WEIGHT * len(profile.features), _FEWEST_FEATURES)
            for weight, profile in zip(self._code.weights, profiles, strict=True)
        ]
        self._as_smaller = [size**-_LEAN for size in sizes]
        self._as_larger = [size ** (_LEAN - 1) for size in sizes]
        self._comment_scales = [
            max(weight, len(profile.phrases) * _LEAST_MEAN_WEIGHT, _FEWEST_PHRASES) ** -0.5
            for weight, profile in zip(self._comments.weights, profiles, strict=True)
        ]

    def row(self, one: int) -> list[float]:
        """From 0 to 1 for each other profile, and 0 for this one."""
        smaller, larger = self._as_smaller[one], self._as_larger[one]
        code = [
            shared * (smaller * as_larger if smaller > as_smaller else larger * as_smaller)
            for shared, as_smaller, as_larger in zip(
                self._code.row(one), self._as_smaller, self._as_larger, strict=True
            )
        ]
        scale = _COMMENTS_CLOSE * self._comment_scales[one]
        row = [
            score + (1 - score) * shared * scale * other_scale
            for score, shared, other_scale in zip(code, self._comments.row(one), self._comment_scales, strict=True)
        ]
        row[one] = 0
        return row
