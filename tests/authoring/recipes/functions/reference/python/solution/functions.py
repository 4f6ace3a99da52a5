def keep(items, test):
    return [item for item in items if test(item)]


def greatest(items, order):
    best = items[0]
    for item in items:
        best = item if order(item, best) > 0 else best
    return best


def compose(f, g):
    return lambda x: f(g(x))
