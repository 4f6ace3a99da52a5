import sys
from pathlib import Path

count = len(Path(sys.argv[1]).read_text().splitlines())
Path("out.txt").write_text(f"{count}\n")
print("Counted.")
print("Only a few lines.", file=sys.stderr)
sys.exit(3)
