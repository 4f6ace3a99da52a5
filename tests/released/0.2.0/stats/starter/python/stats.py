def mean(values):
    pass


def ends(values):
    pass
