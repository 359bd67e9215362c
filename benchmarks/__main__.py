"""`make bench`: every table of docs/benchmarks.md. Each part runs in a process of its own."""

import subprocess
import sys

for part in (["commands"], ["instances"], ["limits"], ["sums"], ["inequalities", "--jobs", "2"]):
    print(f"\n## {part[0]}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{part[0]}", *part[1:]], check=True)
