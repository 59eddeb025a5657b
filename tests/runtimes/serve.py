"""Runs the graph that its argument names. launch.py says how it is spoken to."""

import json
import sys
from pathlib import Path

from bitlex.classifier.text_graph import TextGraph

path = Path(sys.argv[1])
run = TextGraph(path.suffix.removeprefix("."), path.read_bytes())
for line in sys.stdin:
    outputs = run(bytes.fromhex(line)).items()
    print(json.dumps({name: [out.dtype.name, out.tolist()] for name, out in outputs}), flush=True)
