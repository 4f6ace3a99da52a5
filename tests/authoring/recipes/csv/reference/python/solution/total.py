import csv
import os
import sys

if len(sys.argv) != 2:
    print("Usage: total FILE", file=sys.stderr)
    sys.exit(2)
name = sys.argv[1]
if name != "-" and not os.path.exists(name):
    sys.exit(f"No such file: {name}")
with open(0 if name == "-" else name) as rows:
    print("Total:", sum(int(row["amount"]) for row in csv.DictReader(rows)))
