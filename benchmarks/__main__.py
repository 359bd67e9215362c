"""`make bench`: every table of docs/benchmarks.md. Each part runs in a process of its own."""

import subprocess
import sys

PARTS = ("commands", "instances", "limits", "sums", "outlines", "inequalities --jobs 2")

for part in map(str.split, PARTS):
    print(f"\n## {part[0]}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{part[0]}", *part[1:]], check=True)
