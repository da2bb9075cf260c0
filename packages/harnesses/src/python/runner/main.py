"""Serves one benchmark file: main.py FILE PLAN. The first launch lists the file and writes the plan, for the others."""

import gc
import os
import sys

if __name__ == "__main__":
    # Loading makes many objects and little garbage.
    gc.disable()
    # A container's root is read-only, and the official images come without bytecode.
    if not os.access(sys.path[0], os.W_OK):
        sys.pycache_prefix = os.path.join(os.path.dirname(sys.argv[2]), "pycache")
    from perfbot_runner.start import start

    del sys.path[0]
    start(sys.argv[1], sys.argv[2])
