"""Tribunal's adapter for pytest, which is a plugin."""

from __future__ import annotations

import gc
import os
import sys
import unittest
from collections import Counter
from collections.abc import Generator
from typing import Any

import _pytest.reports
import _pytest.runner
import pytest
from tribunal_guard import Watch, lenient_imports, point_gradescope_here
from tribunal_report import Report, Request, expected_and_got, one_line, source_at

Wrapper = Generator[None, Any, None]


class Canary(pytest.Item):
    def runtest(self) -> None:
        with pytest.raises(ZeroDivisionError):
            pass

    def repr_failure(self, excinfo: Any, style: Any = None) -> str:
        return "it must fail"


class Plugin:
    def __init__(self, request: Request, report: Report) -> None:
        self.request = request
        self.report = report
        self.status = ""
        self.sections: dict[str, str] = {}
        # The operands of the last comparison that failed.
        self.compared: dict[str, str] = {}
        self.ids: dict[pytest.Item, str] = {}

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Wrapper:
        holders = [pytest, pytest.Function, pytest.Item, _pytest.runner, _pytest.reports.TestReport]
        holders += [_pytest.runner.CallInfo, unittest.TestCase, Plugin, Report]
        self.watch = Watch(self.report, holders)
        point_gradescope_here(self.request)
        self.request.extend_path()
        with lenient_imports(self.request):
            outcome = yield
        if outcome.excinfo is not None:
            error = outcome.excinfo[1]
            for path in self.request.files:
                self.report.broken(path, error.__cause__ or error)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection(self) -> Wrapper:
        with lenient_imports(self.request):
            yield

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            error = call.excinfo.value
            is_wrapped = isinstance(error, pytest.Collector.CollectError)
            self.report.broken(relative(node.path), is_wrapped and error.__cause__ or error)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, session: Any, items: list[pytest.Item]) -> None:
        first, last = (Canary.from_parent(session, name=name) for name in ("first", "last"))
        self.ids = ids_of(items)
        items[:] = [first, *(item for item in items if self.request.wants(self.ids[item])), last]
        if self.request.runs_skipped:
            for item in items:
                item.own_markers[:] = [mark for mark in item.own_markers if mark.name != "skip"]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        self.status = ""
        self.sections = {}
        self.compared = {}
        if isinstance(item, Canary):
            yield
            if self.status not in ("fail", "error"):
                self.report.line("tampered")
            return
        self.report.start(self.ids[item])
        outcome = yield
        self.watch.check()
        # Without a result, the end of the run is this test's failure.
        if outcome.excinfo is None:
            self.report.describe(getattr(item, "function", None), str(item.path))
            self.report.finish(self.status or "skip", self.sections)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> Wrapper:
        result = (yield).get_result()
        self.sections["output"] = result.capstdout + result.capstderr
        if self.status not in ("", "pass"):
            return
        if result.skipped or hasattr(result, "wasxfail"):
            self.status = "skip"
        elif result.failed:
            self.take_failure(call.excinfo.value if call.excinfo else AssertionError())
        elif call.when == "call":
            self.status = "pass"

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, exitstatus: int) -> None:
        # All is reported. pytest's own ending takes long, and so may a thread that a test has left.
        if exitstatus == pytest.ExitCode.TESTS_FAILED:
            os._exit(0)

    def take_failure(self, error: BaseException) -> None:
        is_assertion = isinstance(error, (AssertionError, pytest.fail.Exception))
        self.status = "fail" if is_assertion else "error"
        self.sections |= self.report.sections_for(error)
        if isinstance(error, pytest.fail.Exception):
            self.sections["message"] = str(error)
        elif is_assertion:
            self.sections |= self.compared

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self.compared = {}
        frame = sys._getframe()
        while frame.f_back and "@pytest_ar" not in frame.f_globals:
            frame = frame.f_back
        if op in ("==", "is"):
            source = source_at(frame.f_code.co_filename, frame.f_lineno)
            self.compared = expected_and_got(left, right, source)


def relative(path: Any) -> str:
    return os.path.relpath(path, START_FOLDER)


def ids_of(items: list[pytest.Item]) -> dict[pytest.Item, str]:
    """Gives each test an id. A number replaces its parameters, which may be the submission's."""
    ids = {}
    counts: Counter[str] = Counter()
    for item in items:
        name, has_parameters, _ = item.nodeid.partition("::")[2].partition("[")
        base = one_line(f"{relative(item.path)}::{name}")
        counts[base] += 1
        ids[item] = f"{base}[{counts[base]}]" if has_parameters else base
    return ids


def main() -> None:
    request = Request()
    options = ["-p", "no:cacheprovider", "--tb=no", "-q", "--no-header", "--no-summary"]
    options += ["--continue-on-collection-errors", "--maxfail=0", "--rootdir=."]
    # The framework's objects live to the end, so looking for garbage among them only costs time.
    gc.freeze()
    sys.exit(pytest.main([*options, "--", *request.files], [Plugin(request, Report(request))]))


# A test may change the working folder.
START_FOLDER = os.getcwd()

if __name__ == "__main__":
    main()
