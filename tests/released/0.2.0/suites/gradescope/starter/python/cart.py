def total(prices):
    raise NotImplementedError('Write total.')


def shipping(cents):
    raise NotImplementedError('Write shipping.')
