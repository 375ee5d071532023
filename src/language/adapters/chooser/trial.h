// A trial is one run of the validator, in a process of its own, on a known input or on chosen values.
// It reports through memory that it shares with the search. A *site* is one read in the validator's source.
#pragma once

#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "pattern.h"
#include "reads.h"

// C++ does not allow a call of `main` by that name.
extern "C" int validator_main(int argc, char* argv[]) __asm__("main");

namespace tribunal {

using SiteKey = uint64_t;

constexpr size_t MAX_INPUT_BYTES = 16 << 20;
constexpr int MAX_SITES = 128;
constexpr int MAX_RECORDED_READS = 20000;
constexpr int MAX_TRIAL_SECONDS = 3;

enum class Outcome { Refused, Valid, TooLarge, TooSlow };

// What a trial did at one site. For a text, the numbers are about its length.
struct SiteUse {
    SiteKey key;
    char name[32];
    bool is_text;
    long long calls;
    // The trial's work when the site was last read.
    long long last_used;
    long long largest;
    // The highest upper bound that the validator gave.
    long long bound;
    // The fewest symbols in any scope (see profile.h).
    long long shortest_scope;
};

// One value of a known input.
struct RecordedRead {
    SiteKey key;
    bool is_text;
    int input_line;
    long long low, high, value;
    size_t start, length;
};

struct SharedReport {
    Outcome outcome;
    // The number of values, characters and separators so far.
    long long work;
    // One bit for each line whose condition has held, modulo 64.
    uint64_t passed_lines;
    int site_count;
    int read_count;
    size_t length;
    SiteUse sites[MAX_SITES];
    RecordedRead reads[MAX_RECORDED_READS];
    char input[MAX_INPUT_BYTES];
};

inline SharedReport& report() {
    static void* memory =
        mmap(nullptr, sizeof(SharedReport), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return *static_cast<SharedReport*>(memory);
}

[[noreturn]] inline void end_trial(Outcome outcome) {
    report().outcome = outcome;
    _exit(0);
}

// Answers the validator's reads during a trial.
class Source {
public:
    virtual ~Source() = default;
    virtual long long integer(SiteUse& site, long long low, long long high) = 0;
    virtual double real(double low, double high, int decimals) = 0;
    virtual std::string text(SiteUse& site, const std::string& pattern, Extent extent) = 0;
    virtual void separator(char character) = 0;
    virtual bool is_at(Line line, char separator) = 0;
    virtual void skip_blanks() {}
    // Whether the trial goes on when one of the validator's conditions fails.
    virtual bool ignores_conditions() const { return false; }
    virtual void finish() {}
};

// This is set only in the process of a trial.
inline Source* current_source = nullptr;

struct Trial {
    Outcome outcome;
    long long work;
    int passed_conditions;
    // The sites in the order in which they were first read.
    std::vector<SiteUse> sites;

    bool is_valid() const { return outcome == Outcome::Valid; }

    bool got_further_than(const Trial& other) const {
        return std::pair(passed_conditions, work) > std::pair(other.passed_conditions, other.work);
    }

    const SiteUse* find(SiteKey key) const {
        auto found = std::find_if(sites.begin(), sites.end(), [&](auto& site) { return site.key == key; });
        return found == sites.end() ? nullptr : &*found;
    }
};

inline Trial run_trial(Source& source) {
    SharedReport& shared = report();
    memset(&shared, 0, offsetof(SharedReport, sites));
    pid_t child = fork();
    if (child < 0) _exit(2);
    if (child == 0) {
        close(STDOUT_FILENO);
        close(STDERR_FILENO);
        signal(SIGPROF, [](int) { end_trial(Outcome::TooSlow); });
        itimerval limit = {{0, 0}, {MAX_TRIAL_SECONDS, 0}};
        setitimer(ITIMER_PROF, &limit, nullptr);

        current_source = &source;
        char name[] = "validator";
        char* arguments[] = {name, nullptr};
        int exit_code = validator_main(1, arguments);
        source.finish();
        end_trial(exit_code == 0 ? Outcome::Valid : Outcome::Refused);
    }
    waitpid(child, nullptr, 0);
    std::vector<SiteUse> sites(shared.sites, shared.sites + shared.site_count);
    return {shared.outcome, shared.work, __builtin_popcountll(shared.passed_lines), sites};
}

// Finds or adds a site, and counts a read of it. Digits in its name are ignored, as they may be an index.
inline SiteUse& use_site(Line line, const std::string& name, bool is_text) {
    SiteKey key = line.number * 2 + is_text;
    for (char character : name) {
        if (character < '0' || character > '9') key = key * 1000003 + character;
    }
    SharedReport& shared = report();
    SiteUse* end = shared.sites + shared.site_count;
    SiteUse* site = std::find_if(shared.sites, end, [&](auto& known) { return known.key == key; });
    if (site == end) {
        if (shared.site_count == MAX_SITES) end_trial(Outcome::Refused);
        shared.site_count++;
        *site = {key, {}, is_text, 0, 0, LLONG_MIN, LLONG_MIN, UNBOUNDED};
        name.copy(site->name, sizeof site->name - 1);
    }
    site->calls++;
    site->last_used = ++shared.work;
    return *site;
}

}  // namespace tribunal
