"""The command's process. A program that imports the library keeps its own settings."""

import gc
import os

from tumortype.cli.main import main


def run() -> None:
    # After each product OpenBLAS would spin for a while, on the cores that our threads need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "17")
    # Imports make many objects that last, and searching them for cycles is wasted time.
    gc.set_threshold(50_000)
    try:
        main(prog_name="tumortype")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
