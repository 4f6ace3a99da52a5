"""How much each set of features shares with every other, where a feature weighs more the fewer have it.

The answer comes one row at a time, so a table of all pairs is never held.
"""

import math
import sys
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

_UNIT = 256
"""Weights are whole numbers of 1/_UNIT, so that sums are exact in any order."""
_LANE = "I"
_LANE_BYTES = array(_LANE).itemsize
# One addition of two packed rows takes as long as a loop over this share of a row.
_WORTH_PACKING = 1 / 60
_MOST_PACKED_BYTES = 200_000_000
_FEATURES_AT_ONCE = 100_000


def rarity(holders: int, among: int) -> float:
    """1 for what only two have, falling to nearly 0 for what all have."""
    among = max(among, 2)
    return math.log((among + 1) / max(holders, 2)) / math.log((among + 1) / 2)


class Overlap:
    def __init__(self, features: Sequence[Sequence[int]]) -> None:
        """Each set is sorted, and holds numbers of 64 bits."""
        self._count = count = len(features)
        self.holders: dict[int, int] = {}
        """How many have each feature that more than one has."""
        # Features with the same holders are added up once, together.
        together: Counter[tuple[int, ...]] = Counter()
        for holders in _holders_by_feature(features):
            self.holders.update(zip(holders, map(len, holders.values()), strict=True))
            together.update(map(tuple, holders.values()))
        self._loose: list[list[tuple[tuple[int, ...], int]]] = [[] for _ in features]
        self._packed: list[list[int]] = [[] for _ in features]
        discounts, room = [0] * count, _MOST_PACKED_BYTES
        weights = [round(_UNIT * rarity(held, count)) for held in range(count + 1)]
        for those in sorted(together, key=len, reverse=True):
            weight = weights[len(those)] * together[those]
            discount = _UNIT * together[those] - weight
            if len(those) > 4 + count * _WORTH_PACKING and (room := room - count * _LANE_BYTES) > 0:
                packed = self._pack(those, weight)
                for one in those:
                    self._packed[one].append(packed)
                    discounts[one] += discount
            else:
                loose = those, weight
                for one in those:
                    self._loose[one].append(loose)
                    discounts[one] += discount
        self.weights = [len(own) - discount / _UNIT for own, discount in zip(features, discounts, strict=True)]
        """Of all the features of each set."""

    def _pack(self, those: Sequence[int], weight: int) -> int:
        """A whole row as one long number, which Python adds to another at the speed of C."""
        row = array(_LANE, bytes(self._count * _LANE_BYTES))
        for one in those:
            row[one] = weight
        return int.from_bytes(row, sys.byteorder)

    def row(self, one: int) -> list[float]:
        """The weight of what this set shares with each set."""
        packed = sum(self._packed[one]).to_bytes(self._count * _LANE_BYTES, sys.byteorder)
        row = array(_LANE, packed).tolist()
        for those, weight in self._loose[one]:
            for other in those:
                row[other] += weight
        return [weight / _UNIT for weight in row]


def _holders_by_feature(features: Sequence[Sequence[int]]) -> Iterator[dict[int, list[int]]]:
    """Of each feature that more than one has, for one range of features at a time, which keeps the tables small."""
    ranges = 1 + sum(map(len, features)) // _FEATURES_AT_ONCE
    starts = [0] * len(features)
    for number in range(1, ranges + 1):
        end = -(2**63) + 2**64 * number // ranges
        holders = defaultdict(list)
        for one, own in enumerate(features):
            start, starts[one] = starts[one], bisect_left(own, end, starts[one])
            for feature in own[start : starts[one]]:
                holders[feature].append(one)
        yield {feature: those for feature, those in holders.items() if len(those) > 1}
