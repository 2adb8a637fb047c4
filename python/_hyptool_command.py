"""The command `hyptool`. It stands outside the package, so that it need not wait for NumPy to load."""

import os
import signal
import subprocess
import sys

ENGINE = os.path.join(os.path.dirname(__file__), "hyptool", "bin", "hyptool.exe" if os.name == "nt" else "hyptool")


def main() -> None:
    """Become the engine."""
    if sys.platform == "win32":
        # Windows cannot replace a process. The engine gets Ctrl-C too, and ends with its result so far.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([ENGINE, *sys.argv[1:]]))
    else:
        # Python ignores this signal, and the engine would inherit that.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execv(ENGINE, [ENGINE, *sys.argv[1:]])
