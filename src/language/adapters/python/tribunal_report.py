"""Reads Tribunal's request and writes the report, for each of Python's frameworks."""

from __future__ import annotations

import inspect
import linecache
import os
import re
import sys
import traceback
from types import TracebackType
from typing import Any

MAX_TEXT = 4000
# An assertion whose first operand is a literal, or is named so, has the expected value first.
EXPECTED_FIRST = re.compile(
    r"""assert(\w*\(|\s)\s*(expect|want|[-\d'"\[{]|True\b|False\b|None\b)"""
)
RUNS_ON_IMPORT = (
    "The tests import your file, which runs its top-level code. "
    'Put that code under `if __name__ == "__main__":`.'
)


class ExitOnImport(Exception):
    """A module that the tests import has tried to end the process."""


class Request:
    """What this run is to do. Reading it hides the token from the code that is tested."""

    def __init__(self) -> None:
        with open(0, encoding="utf-8", closefd=False) as stdin:
            self.token, *lines = stdin.read().rstrip("\n").split("\n")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        pairs = [line.split(" ", 1) for line in lines]
        self.files = [value for word, value in pairs if word == "file"]
        self.own = {os.path.abspath(value) for word, value in pairs if word == "own"}
        self.solution = [value for word, value in pairs if word == "solution"]
        self.tests = {value for word, value in pairs if word == "test"}
        self.runs_skipped = ["run", "skipped"] in pairs

    def wants(self, test_id: str) -> bool:
        return not self.tests or test_id in self.tests

    def is_own(self, path: str | None) -> bool:
        return path is not None and os.path.abspath(path) in self.own

    def extend_path(self) -> None:
        """Lets the tests import the submission. The framework must be imported before this."""
        folders = [os.path.dirname(path) for path in self.solution]
        sys.path[:1] = [os.path.abspath(folder) for folder in dict.fromkeys(["", *folders])]


class Report:
    """The report on descriptor 3."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.file = open(os.dup(3), "w", encoding="utf-8", errors="backslashreplace")
        os.close(3)

    def line(self, text: str) -> None:
        self.file.write(f"{self.request.token} {one_line(text)}\n")
        self.file.flush()

    def start(self, test_id: str) -> None:
        self.line(f"start {test_id}")

    def finish(self, status: str, sections: dict[str, str]) -> None:
        for name, text in sections.items():
            if text:
                self.file.write(f"{self.request.token} {name}\n{text[:MAX_TEXT]}\n")
        self.line(status)

    def describe(self, function: Any, path: str) -> None:
        """Reports where a test's code lies, and what Gradescope's decorators say about it."""
        for word, attribute in [("points", "__weight__"), ("score", "__score__")]:
            if hasattr(function, attribute):
                self.line(f"{word} {getattr(function, attribute)}")
        if hasattr(function, "__hide_errors__"):
            self.line("hidden")
        elif hasattr(function, "__visibility__"):
            self.line("public" if function.__visibility__ == "visible" else "hidden")
        if not self.request.tests:
            self.lines_of(function, path)

    def lines_of(self, code: Any, path: str) -> None:
        try:
            code = inspect.unwrap(code)
            if os.path.abspath(inspect.getfile(code)) == os.path.abspath(path):
                lines, first = inspect.getsourcelines(code)
                self.line(f"lines {max(first, 1)} {max(first, 1) + len(lines) - 1}")
        except (OSError, TypeError):
            pass

    def broken(self, path: str, error: BaseException) -> None:
        """Reports that none of a file's remaining tests can run."""
        self.line(f"broken {path}")
        sections = self.sections_for(error)
        # pytest raises OSError for a read of standard input.
        if isinstance(error, (ExitOnImport, EOFError, OSError)) and "<module>" in sections["trace"]:
            sections["message"] = f"{RUNS_ON_IMPORT}\n{sections['message']}"
        self.finish("error", sections)

    def is_hosts_fault(self, error: BaseException) -> bool:
        if not isinstance(error, ModuleNotFoundError) or error.name is None:
            return False
        frames = traceback.extract_tb(error.__traceback__)
        expected = {part for path in self.request.solution for part in re.split(r"[/.]", path)}
        is_submissions = any(self.request.is_own(frame.filename) for frame in frames)
        return not is_submissions and expected.isdisjoint(error.name.split("."))

    def sections_for(self, error: BaseException) -> dict[str, str]:
        """Explains an exception, with only the submission's own lines of its traceback.

        An exception that is the machine's fault is reported at once.
        """
        if self.is_hosts_fault(error):
            self.line(f"fault the tests need a module that is not installed ({error}); install it")
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if self.request.is_own(frame.filename)]
        lines = traceback.format_exception_only(type(error), error)
        if isinstance(error, SyntaxError):
            lines.insert(0, lines.pop())
        message = "".join(lines)
        if type(error) is AssertionError and error.args:
            message = message.removeprefix("AssertionError: ")
        sections = {"message": message, "trace": "".join(traceback.format_list(own[-8:]))}
        return sections | compared_values(error.__traceback__)


def compared_values(trace: TracebackType | None) -> dict[str, str]:
    """Returns the operands of the `assertEqual`, or its like, that a traceback leads into."""
    call = ""
    for frame, number in traceback.walk_tb(trace):
        name = frame.f_code.co_name
        if "__unittest" in frame.f_globals and re.fullmatch(r"assert(?!Not)\w*Equal", name):
            first, second = (frame.f_locals[local] for local in frame.f_code.co_varnames[1:3])
            return expected_and_got(first, second, call)
        call = source_at(frame.f_code.co_filename, number)
    return {}


def source_at(path: str, number: int) -> str:
    """Returns a line with the next, since a long call has its first argument there."""
    return linecache.getline(path, number) + linecache.getline(path, number + 1)


def expected_and_got(first: object, second: object, source: str) -> dict[str, str]:
    if EXPECTED_FIRST.match(source, max(source.find("assert"), 0)):
        first, second = second, first
    try:
        return {"expected": repr(second), "got": repr(first)}
    except Exception:
        return {}


def one_line(text: str) -> str:
    return text.replace("\n", " ").replace("\r", " ")
