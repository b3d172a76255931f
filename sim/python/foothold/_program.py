"""The program, as a process of its own. sweeping.py starts it."""

import sys

from foothold import _native

if __name__ == "__main__":
    status, out, err = _native.command(sys.argv[1:])
    sys.stdout.buffer.write(out.encode())
    sys.stderr.buffer.write(err.encode())
    sys.exit(status)
