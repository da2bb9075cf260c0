"""Runs a file in the real pytest-benchmark: whole_launch.py FILE [OUTPUT NAME...]. With no output it lists."""

import sys

if __name__ == "__main__":
    from perfbot_runner.own_harness import list_file, run_file

    del sys.path[0]
    sys.exit(run_file(sys.argv[1], sys.argv[2], sys.argv[3:]) if sys.argv[2:] else list_file(sys.argv[1]))
