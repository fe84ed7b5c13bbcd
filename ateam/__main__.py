"""`python -m ateam` is the `ateam` command."""

import sys

from ateam.cli import main

if __name__ == "__main__":
    sys.exit(main())
