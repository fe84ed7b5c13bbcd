"""Run benchmarks: `python -m experiments.benchmarks [NAME ...] [--full] [--save]`."""

import argparse
import contextlib
import importlib
import io
import os
import platform
import sys
from pathlib import Path

HERE = Path(__file__).parent
NAMES = sorted(path.stem for path in HERE.glob("[a-z]*.py") if "\ndef run(" in path.read_text())


class Echo(io.StringIO):
    """Keeps what is printed, and shows it too."""

    def write(self, text: str) -> int:
        print(text, end="", file=sys.__stdout__, flush=True)
        return super().write(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"default: all of {', '.join(NAMES)}")
    parser.add_argument("--full", action="store_true", help="every data set, fold and seed")
    parser.add_argument("--save", action="store_true", help="rewrite experiments/results/NAME.md")
    options = parser.parse_args()
    # Peers get one thread too, and idle BLAS threads would count as CPU time.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    for name in options.names or NAMES:
        benchmark = importlib.import_module(f"experiments.benchmarks.{name}")
        command = f"python -m experiments.benchmarks {name}{' --full' * options.full}"
        machine = f"{os.cpu_count()} {platform.machine()} cores, Python {platform.python_version()}"
        with contextlib.redirect_stdout(Echo()) as printed:
            print(f"# {name}\n\n{benchmark.__doc__.strip()}\n\nFrom `{command}` on {machine}.")
            benchmark.run(quick=not options.full)
        if options.save:
            (HERE.parent / "results" / f"{name}.md").write_text(printed.getvalue())


if __name__ == "__main__":
    main()
