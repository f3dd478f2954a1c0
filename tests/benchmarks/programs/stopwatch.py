"""Run a command, then print its seconds and peak megabytes.

This is a small process of its own because a child's peak starts from its parent's size.
"""

import os
import sys
import time

started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(f"\n[{time.perf_counter() - started}, {peak / 1e6}]")
sys.exit(os.waitstatus_to_exitcode(status))
