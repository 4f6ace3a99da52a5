def mean(values):
    return sum(values) / len(values)


def ends(values):
    return max(values), min(values)
