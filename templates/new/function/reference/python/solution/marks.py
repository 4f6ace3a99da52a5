def count_passes(marks):
    passes = 0
    for mark in marks:
        if mark >= 50:
            passes += 1
    return passes
