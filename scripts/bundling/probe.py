"""Run a script with the bundle's own Python and libraries. Only the trial has this program."""

import sys
from pathlib import Path

exec(compile(Path(sys.argv[1]).read_bytes(), sys.argv[1], "exec"))
