def mean(values):
    return sum(values) / len(values)


def ends(values):
    return min(values), max(values)
