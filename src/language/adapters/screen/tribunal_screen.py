"""Runs a script on many inputs, each in a fork of this interpreter.

Its arguments are the script and the script's own arguments. docs/languages.md has the protocol.
"""

import atexit
import gc
import importlib
import os
import signal
import sys
import time
import types
from typing import NoReturn

# A fork need not import these again. None of them reads or writes the standard streams.
PRELOADED = (
    "array bisect collections copy dataclasses decimal fractions functools heapq itertools json "
    "math operator random re statistics string threading typing"
).split()


def preload(folder: str) -> None:
    """Imports the usual modules that the program's sources mention, and that it does not hide."""
    names = [name for name in os.listdir(folder) if name.endswith(".py")]
    text = b""
    for name in names:
        with open(os.path.join(folder, name), "rb") as source:
            text += source.read()
    for module in PRELOADED:
        if module.encode() in text and module + ".py" not in names:
            importlib.import_module(module)


def run_as_main(code: types.CodeType, seconds: float) -> NoReturn:
    """Runs the script in this fork, and ends as the interpreter would, but without tidying up."""
    status = 1
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        module = types.ModuleType("__main__")
        module.__file__ = code.co_filename
        sys.modules["__main__"] = module
        try:
            exec(code, vars(module))
        except SystemExit as stop:
            if stop.code:
                raise
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        atexit._run_exitfuncs()
        # This closes the files that the script has left open, which writes their buffers.
        vars(module).clear()
        sys.stdout.flush()
        status = 0
    finally:
        os._exit(status)


def redirect(descriptor: int, path: str) -> None:
    opened = os.open(path, os.O_RDWR | os.O_CREAT)
    if opened != descriptor:
        os.dup2(opened, descriptor)
        os.close(opened)


def replace_contents(descriptor: int, contents: bytes) -> None:
    os.ftruncate(descriptor, 0)
    os.pwrite(descriptor, contents, 0)
    os.lseek(descriptor, 0, os.SEEK_SET)


def main() -> None:
    del sys.argv[0]
    script = sys.argv[0]
    with open(script, "rb") as source:
        code = compile(source.read(), script, "exec")
    preload(os.path.dirname(script))
    sys.path[0] = os.path.dirname(script)

    requests = open(os.dup2(0, 10), "rb")
    replies = open(os.dup2(1, 11), "wb")
    output, max_bytes, each_ms, total_ms = map(int, requests.readline().split())
    redirect(0, ".screen-input")
    redirect(1, os.devnull)
    redirect(2, os.devnull)
    redirect(output, ".screen-output")
    # A collection in a fork would copy every page that holds an object. PyPy has no such call.
    getattr(gc, "freeze", gc.collect)()

    deadline = time.monotonic() + total_ms / 1000
    while time.monotonic() < deadline and (header := requests.readline()):
        size, *arguments = header.decode().split()
        replace_contents(0, requests.read(int(size)))
        replace_contents(output, b"")
        child = os.fork()
        if child == 0:
            sys.argv += arguments
            run_as_main(code, each_ms / 1000)
        _, status = os.waitpid(child, 0)
        length = os.fstat(output).st_size
        if status == 0 and length <= max_bytes:
            replies.write(b"%d\n" % length + os.pread(output, length, 0))
        else:
            replies.write(b"-\n")
        replies.flush()


if __name__ == "__main__":
    main()
