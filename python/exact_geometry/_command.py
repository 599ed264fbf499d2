"""The command `exact-geometry`."""

import signal
import sys

from ._native import run_command


def main() -> int:
    # Python's own handler would not run until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(sys.argv)
