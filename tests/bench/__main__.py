import argparse
import importlib
import tempfile
from pathlib import Path

from bench.bench import Bench

PARTS = ["kernels", "shapes", "large", "load", "scaling", "link"]

parser = argparse.ArgumentParser(prog="./bootstrap bench")
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
parser.add_argument("--peers", help="a program that runs a peer's script on processor 0")
arguments = parser.parse_args()
for part in arguments.parts or PARTS:
    print(f"\n==== {part}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        importlib.import_module(f"bench.{part}").run(Bench(Path(folder), arguments.peers))
