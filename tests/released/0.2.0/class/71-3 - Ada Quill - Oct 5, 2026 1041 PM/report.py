import stats

print(stats.mean([int(word) for word in input("Values: ").split()]))
