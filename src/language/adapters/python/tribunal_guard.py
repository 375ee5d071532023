"""Keeps a submission's mistakes and tricks from reaching beyond the tests that use it."""

from __future__ import annotations

import builtins
import contextlib
import importlib
import importlib.util
import io
import os
import sys
from collections.abc import Iterator
from types import ModuleType, SimpleNamespace
from typing import Any

from tribunal_report import MAX_TEXT, ExitOnImport, Report, Request


class Watch:
    """Notices when a function or a class of the framework has been replaced."""

    def __init__(self, report: Report, holders: list[Any]) -> None:
        self.report = report
        self.originals = [(vars(builtins), "AssertionError", AssertionError)]
        for holder in holders:
            names = vars(holder)
            self.originals += [(names, name, it) for name, it in names.items() if callable(it)]

    def check(self) -> None:
        if any(names.get(name) is not original for names, name, original in self.originals):
            self.report.line("tampered")


class Missing:
    """Stands for a name that the submission lacks, until the tests are imported."""


@contextlib.contextmanager
def lenient_imports(request: Request) -> Iterator[None]:
    """Lets `from stack import peek` succeed without `peek`, so only tests that use it fail."""
    real_import = builtins.__import__
    importers: list[dict[str, Any]] = []

    def lenient(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        try:
            module = real_import(name, globals, locals, fromlist, level)
        except SystemExit as ending:
            # The framework would take this for an order to stop.
            raise ExitOnImport("the program ended itself").with_traceback(
                ending.__traceback__
            ) from None
        if not fromlist or not globals or request.is_own(globals.get("__file__")):
            return module
        if not request.is_own(getattr(module, "__dict__", {}).get("__file__")):
            return module
        if all(wanted == "*" or hasattr(module, wanted) for wanted in fromlist):
            return module
        importers.append(globals)
        return SimpleNamespace(**{wanted: getattr(module, wanted, Missing) for wanted in fromlist})

    builtins.__import__ = lenient
    try:
        yield
    finally:
        builtins.__import__ = real_import
        for names in importers:
            for name in [name for name, value in names.items() if value is Missing]:
                del names[name]


def import_file(path: str) -> ModuleType:
    """Imports a file of tests, as a part of its package if it lies in one."""
    folder, name = os.path.split(os.path.abspath(path).removesuffix(".py"))
    while os.path.exists(os.path.join(folder, "__init__.py")) and folder != os.getcwd():
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    if folder not in sys.path:
        sys.path.insert(1, folder)
    # Two folders may each have a file of this name.
    sys.modules.pop(name, None)
    spec = importlib.util.spec_from_file_location(name, os.path.abspath(path))
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def point_gradescope_here(request: Request) -> None:
    """Makes Gradescope's `check_submitted_files` look in the working folder."""
    for path in request.files:
        with open(path, "rb") as file:
            if b"check_submitted_files" not in file.read():
                continue
        with contextlib.suppress(ImportError):
            files = importlib.import_module("gradescope_utils.autograder_utils.files")
            files.check_submitted_files.__defaults__ = (os.getcwd(),)


class Printed(io.TextIOWrapper):
    """A stream that keeps the start of what is written to it."""

    class Start(io.BytesIO):
        def write(self, data: Any) -> int:
            if self.tell() < MAX_TEXT:
                super().write(data)
            return len(data)

        def close(self) -> None:
            pass

    def __init__(self) -> None:
        self.start = Printed.Start()
        super().__init__(self.start, encoding="utf-8", errors="replace", write_through=True)

    def text(self) -> str:
        return self.start.getvalue().decode(errors="replace")
