"""From a new process to a first answer, beside gensim: python -m tests.benchmarks.startup"""

import compileall
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

import bitlex
import bitlex_assets
from bitlex_export import pipeline
from tests.benchmarks.markdown import heading, row

OURS = "from bitlex import load"  # `import bitlex` alone loads next to nothing
IMPORT = f"""
import time
a = time.perf_counter(); import numpy
b = time.perf_counter(); {OURS}
print(b - a, time.perf_counter() - b)
"""
FIRST = """
import time
{imports}
def memory(key):
    return next(int(line.split()[1]) for line in open("/proc/self/status") if key in line) * 1024
before, start = memory("VmRSS"), time.perf_counter()
{load}.most_similar("queen")
print(time.perf_counter() - start, memory("VmHWM") - before)
"""


def median_of(code, runs):
    lines = (subprocess.check_output([sys.executable, "-c", code]) for _ in range(runs))
    return np.median([[float(number) for number in line.split()] for line in lines], axis=0)


def main():
    compileall.compile_dir(Path(bitlex.__file__).parent, quiet=1)  # as pip does on installing
    numpy_time, import_time = median_of(IMPORT, 21)
    seconds, memory = median_of(FIRST.format(imports=OURS, load="load()"), 21)
    first, _ = median_of(FIRST.format(imports=OURS, load="load('english-1')"), 21)
    with tempfile.TemporaryDirectory() as folder:
        path = pipeline.export(bitlex_assets.TABLE, Path(folder, "vectors.bin"))["path"]
        vectors, saved = KeyedVectors.load_word2vec_format(path, binary=True), f"{folder}/saved.kv"
        vectors.fill_norms()  # saved too, so that the first query need not compute them
        vectors.save(saved)
        load = f"gensim.models.KeyedVectors.load({saved!r}, mmap='r')"
        peer_seconds, _ = median_of(FIRST.format(imports="import gensim", load=load), 7)
    size = bitlex.info()["size"] + bitlex.info("english-1")["size"]
    heading("Measure", "bitlex", "Compared with", "Ratio")
    ours, theirs = f"{1e3 * seconds:.1f} ms", f'gensim with `mmap="r"`: {1e3 * peer_seconds:.0f} ms'
    row("Open and first query", ours, theirs, f"{peer_seconds / seconds:.0f} times as fast")
    row("The same", ours, f"`english-1`: {1e3 * first:.1f} ms", f"{seconds / first:.2f} times")
    ours, theirs = f"{1e3 * import_time:.1f} ms", f"`import numpy`, {1e3 * numpy_time:.0f} ms"
    row(f"`{OURS}`", ours, theirs, f"adds {import_time / numpy_time:.0%}")
    ours, theirs = f"{memory / 1e6:.1f} MB", f"the files, {size / 1e6:.1f} MB"
    row("Memory for a first query", ours, theirs, f"{memory / size:.2f} times")


if __name__ == "__main__":
    main()
