def count_passes(marks):
    pass
