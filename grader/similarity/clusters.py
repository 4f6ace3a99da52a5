"""Sets of submissions that are linked by pairs which stand out."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.similarity.compared_work import Work
from grader.similarity.comparison import Pair


@dataclass
class Cluster:
    works: list[Work]
    links: list[Pair]
    """The fewest and closest pairs that join them all."""


def clusters(pairs: Sequence[Pair]) -> list[Cluster]:
    """From pairs with the highest score first. The largest cluster comes first."""
    found: dict[str, Cluster] = {}
    for pair in pairs:
        both = (found.setdefault(one.work.id, Cluster([one.work], [])) for one in (pair.first, pair.second))
        larger, smaller = sorted(both, key=lambda cluster: -len(cluster.works))
        if larger is not smaller:
            larger.works += smaller.works
            larger.links += [*smaller.links, pair]
            found.update((work.id, larger) for work in smaller.works)
    return sorted({id(cluster): cluster for cluster in found.values()}.values(), key=lambda one: -len(one.works))
