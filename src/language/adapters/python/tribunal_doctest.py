"""Tribunal's adapter for doctest.

A text file is one test, and so is each docstring of a Python file. The examples start with the
names of the submission's modules, so they need no import.
"""

from __future__ import annotations

import contextlib
import doctest
import importlib
import os
import sys
from typing import Any

from tribunal_guard import Printed, Watch, import_file, lenient_imports
from tribunal_report import Report, Request


class Runner(doctest.DocTestRunner):
    """Runs one test, and keeps its first failure."""

    def __init__(self, report: Report) -> None:
        super().__init__(verbose=False, optionflags=doctest.FAIL_FAST)
        self.report = report
        self.status = "skip"
        self.sections: dict[str, str] = {}

    def report_success(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        self.status = "pass"

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        self.status = "fail"
        # A traceback has the frames of doctest itself, so only its last line is kept.
        if got.startswith("Traceback"):
            got = got.rstrip().rsplit("\n", 1)[-1]
        self.sections = {"message": f">>> {example.source}", "expected": example.want, "got": got}

    def report_unexpected_exception(
        self, out: Any, test: Any, example: doctest.Example, exc_info: Any
    ) -> None:
        self.status = "error"
        self.sections = self.report.sections_for(exc_info[1])
        self.sections["message"] += f">>> {example.source}"


def submission_names(request: Request) -> dict[str, Any]:
    names: dict[str, Any] = {}
    for path in reversed(request.solution):
        if os.path.exists(path):
            module_name = os.path.basename(path).removesuffix(".py")
            module = importlib.import_module(module_name)
            names[module_name] = module
            names |= {name: it for name, it in vars(module).items() if not name.startswith("__")}
    return names


def tests_in(path: str, names: dict[str, Any]) -> dict[str, tuple[doctest.DocTest, Any]]:
    """Returns each test by its id, with the function or class that it documents, if any."""
    if not path.endswith(".py"):
        with open(path, encoding="utf-8") as file:
            test = doctest.DocTestParser().get_doctest(file.read(), names, path, path, 0)
        return {f"{path}::{os.path.splitext(os.path.basename(path))[0]}": (test, None)}

    module = import_file(path)
    found = doctest.DocTestFinder().find(module, globs=vars(module) | names)
    tests = {}
    for test in sorted(found, key=lambda test: test.lineno or 0):
        name = test.name.removeprefix(f"{module.__name__}.")
        if test.examples:
            tests[f"{path}::{name.replace('.', '::')}"] = (test, vars(module).get(name))
    return tests


def run_canary(report: Report) -> None:
    runner = Runner(report)
    runner.run(doctest.DocTestParser().get_doctest(">>> 1\n2\n", {}, "canary", None, None))
    if runner.status != "fail":
        report.line("tampered")


def main() -> None:
    request = Request()
    report = Report(request)
    watch = Watch(report, [doctest, doctest.DocTestRunner, doctest.OutputChecker, Runner, Report])
    request.extend_path()

    for path in request.files:
        try:
            with lenient_imports(request), contextlib.redirect_stdout(Printed()):
                tests = tests_in(path, submission_names(request))
        except BaseException as error:
            report.broken(path, error)
            continue
        run_canary(report)
        for test_id, (test, documented) in tests.items():
            if request.wants(test_id):
                report.start(test_id)
                runner = Runner(report)
                runner.run(test, out=sys.stderr.write)
                watch.check()
                report.describe(documented, path)
                report.finish(runner.status, runner.sections)
    run_canary(report)


if __name__ == "__main__":
    main()
