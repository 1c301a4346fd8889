"""Runs the kjit command that the package holds."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    command = Path(__file__).parent / "bin" / "kjit"
    # Python ignores these two, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(command, [str(command), *sys.argv[1:]])


if __name__ == "__main__":
    main()
