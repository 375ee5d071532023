// Tribunal's adapter for GoogleTest. It is linked in as the program's `main`.

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <set>
#include <sstream>
#include <string>

namespace {

constexpr char kCanarySuite[] = "TribunalCanaryDeathTest";
// The number of assertions in canary.cpp.
constexpr int kCanaryFailures = 15;
constexpr size_t kMaxText = 4000;

// The request is read before any constructor of the submission's runs, which hides its token.
struct Request {
    std::string token;
    std::set<std::string> files;
    std::set<std::string> tests;
    bool runs_skipped = false;

    Request() {
        std::string text;
        char buffer[4096];
        for (ssize_t size; (size = read(0, buffer, sizeof buffer)) > 0;) text.append(buffer, size);
        dup2(open("/dev/null", O_RDONLY), 0);
        std::istringstream lines(text);
        std::getline(lines, token);
        for (std::string word, value; std::getline(lines, word, ' ') && std::getline(lines, value);) {
            if (word == "file") files.insert(value);
            if (word == "test") tests.insert(value);
            if (word == "run") runs_skipped = true;
        }
    }
};
const Request request __attribute__((init_priority(101)));

void report(const std::string &line, const std::string &text = "") {
    std::string lines = request.token + " " + line + "\n";
    if (!text.empty()) lines += text.substr(0, kMaxText) + "\n";
    dprintf(3, "%s", lines.c_str());
}

// Makes an id such as `tests/stack.cpp::Stack::Pops[Sizes/0]` of `Sizes/Stack.Pops/0`.
std::string id_of(const testing::TestInfo &test) {
    std::string file = test.file();
    if (file.rfind("./", 0) == 0) file.erase(0, 2);
    std::string suite = test.test_suite_name();
    std::string name = test.name();
    std::string parameters;
    if (test.type_param() != nullptr) {
        parameters = suite.substr(suite.rfind('/') + 1);
        suite.erase(suite.rfind('/'));
    }
    if (size_t slash = suite.rfind('/'); slash != std::string::npos) {
        parameters = suite.substr(0, slash + 1) + parameters;
        suite.erase(0, slash + 1);
    }
    if (size_t slash = name.find('/'); slash != std::string::npos) {
        parameters += name.substr(slash + 1);
        name.erase(slash);
    }
    return file + "::" + suite + "::" + name + (parameters.empty() ? "" : "[" + parameters + "]");
}

bool is_canary(const testing::TestInfo &test) { return std::string(test.test_suite_name()) == kCanarySuite; }

int count_failures(const testing::TestResult &result) {
    int count = 0;
    for (int index = 0; index < result.total_part_count(); index++) count += result.GetTestPartResult(index).failed();
    return count;
}

// Reports the two values of a failed EXPECT_EQ. A literal has no line "Which is", and is the expected one.
bool report_comparison(const std::string &message) {
    std::istringstream lines(message);
    std::string line;
    std::getline(lines, line);
    if (line != "Expected equality of these values:") return false;
    const std::string which = "    Which is: ";
    std::string codes[2];
    std::string values[2];
    int count = 0;
    while (std::getline(lines, line) && line.rfind("  ", 0) == 0) {
        if (line.rfind(which, 0) == 0 && count > 0) {
            values[count - 1] = line.substr(which.size());
        } else if (count < 2) {
            codes[count] = values[count] = line.substr(2);
            count++;
        }
    }
    int expected = codes[0] == values[0] || codes[0].rfind("expect", 0) == 0 ? 0 : 1;
    std::string rest;
    std::getline(lines, rest, '\0');
    report("message", codes[0] + " == " + codes[1] + " is false\n" + (lines || !line.empty() ? line + "\n" + rest : ""));
    report("expected", values[expected]);
    report("got", values[1 - expected]);
    return true;
}

class Listener : public testing::EmptyTestEventListener {
    void OnTestStart(const testing::TestInfo &test) override {
        if (!is_canary(test)) report("start " + id_of(test));
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        const testing::TestResult &result = *test.result();
        if (is_canary(test)) {
            if (count_failures(result) != kCanaryFailures) report("tampered");
            return;
        }
        for (int index = 0; index < result.total_part_count(); index++) {
            const testing::TestPartResult &part = result.GetTestPartResult(index);
            if (!part.failed()) continue;
            if (!report_comparison(part.message())) report("message", part.message());
            // An exception that escapes from a test has no place in a file.
            return report(part.file_name() == nullptr ? "error" : "fail");
        }
        report(result.Skipped() ? "skip" : "pass");
    }
};

// Returns a filter that names the canaries and the requested tests.
std::string filter() {
    std::string names = std::string(kCanarySuite) + ".*";
    const testing::UnitTest &all = *testing::UnitTest::GetInstance();
    for (int suite_index = 0; suite_index < all.total_test_suite_count(); suite_index++) {
        const testing::TestSuite &suite = *all.GetTestSuite(suite_index);
        for (int index = 0; index < suite.total_test_count(); index++) {
            const testing::TestInfo &test = *suite.GetTestInfo(index);
            const std::string id = id_of(test);
            bool is_listed = request.tests.empty() && request.files.count(id.substr(0, id.find("::")));
            if (is_listed || request.tests.count(id)) names += std::string(":") + suite.name() + "." + test.name();
        }
    }
    return names;
}

}  // namespace

extern "C" int __wrap_main(int argc, char **argv) {
    testing::InitGoogleTest(&argc, argv);
    testing::GTEST_FLAG(filter) = filter();
    testing::GTEST_FLAG(also_run_disabled_tests) = request.runs_skipped;
    testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new Listener);
    // The report says which tests failed. The exit code says only that the run reached its end.
    return std::min(RUN_ALL_TESTS(), 0);
}
