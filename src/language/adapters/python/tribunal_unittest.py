"""Tribunal's adapter for unittest."""

from __future__ import annotations

import sys
import unittest
from collections.abc import Iterator
from typing import Any

from tribunal_guard import Printed, Watch, import_file, lenient_imports, point_gradescope_here
from tribunal_report import Report, Request


class Canary(unittest.TestCase):
    def runTest(self) -> None:
        self.assertEqual(1, 2)


class Result(unittest.TestResult):
    """Reports the tests of one file."""

    def __init__(self, report: Report, watch: Watch, path: str) -> None:
        super().__init__()
        self.report = report
        self.watch = watch
        self.path = path
        self.is_in_test = False

    def startTest(self, test: unittest.TestCase) -> None:
        self.is_in_test = True
        self.status = "skip"
        self.sections: dict[str, str] = {}
        self.printed = Printed()
        self.streams = sys.stdout, sys.stderr
        sys.stdout = sys.stderr = self.printed
        self.report.start(id_of(test, self.path))

    def stopTest(self, test: unittest.TestCase) -> None:
        # Some releases of Python stop a skipped test that they have not started.
        if not self.is_in_test:
            return
        self.is_in_test = False
        sys.stdout, sys.stderr = self.streams
        self.watch.check()
        self.report.describe(getattr(type(test), test._testMethodName, None), self.path)
        self.report.finish(self.status, self.sections | {"output": self.printed.text()})

    def addSuccess(self, test: unittest.TestCase) -> None:
        if not self.sections:
            self.status = "pass"

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.add_problem(err[1])

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self.add_problem(err[1])

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err is not None:
            self.add_problem(err[1])

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        # A test with a skipped subtest has not passed.
        if self.is_in_test:
            self.sections = self.sections or {"message": reason}

    def add_problem(self, error: BaseException) -> None:
        if not self.is_in_test:
            self.report.broken(self.path, error)
        elif self.status == "skip":
            self.status = "fail" if isinstance(error, AssertionError) else "error"
            self.sections = self.report.sections_for(error)


def id_of(test: unittest.TestCase, path: str) -> str:
    return f"{path}::{type(test).__name__}::{test._testMethodName}"


def flattened(suite: Any) -> Iterator[unittest.TestCase]:
    if isinstance(suite, unittest.TestSuite):
        for member in suite:
            yield from flattened(member)
    else:
        yield suite


def run_canary(report: Report) -> None:
    result = unittest.TestResult()
    unittest.TestSuite([Canary()]).run(result)
    if len(result.failures) != 1:
        report.line("tampered")


def main() -> None:
    request = Request()
    report = Report(request)
    holders = [unittest, unittest.case, unittest.TestCase, unittest.TestSuite, Result, Report]
    watch = Watch(report, holders)
    point_gradescope_here(request)
    request.extend_path()

    for path in request.files:
        try:
            with lenient_imports(request):
                module = import_file(path)
        except BaseException as error:
            report.broken(path, error)
            continue
        run_canary(report)
        watch.check()
        found = flattened(unittest.TestLoader().loadTestsFromModule(module))
        tests = {id_of(test, path): test for test in found}
        wanted = [test for test_id, test in tests.items() if request.wants(test_id)]
        unittest.TestSuite(wanted).run(Result(report, watch, path))
    run_canary(report)


if __name__ == "__main__":
    main()
