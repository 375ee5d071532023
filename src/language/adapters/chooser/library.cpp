// The chooser turns a testlib validator into a generator. It is linked with a validator that was built
// against the stand-in for testlib.h, and takes over when that calls `registerValidation`:
//
// 1. It shows the validator the known inputs (replay.h), and learns what they have in common (profile.h).
// 2. It finds the reads that are sizes (sizes.h).
// 3. It gives each read a strategy (plan.h), mends those until the validator's own conditions hold, and
//    raises the sizes (search.h).
//
// The program's arguments are a style, a seed, and the most that a size may be. Its input is the known
// inputs, each ended by a zero byte. It prints an input, and exits with 1 if it finds none. For each size,
// the main one first, it prints a line "VALUE BOUND NAME" as error output. An unknown bound is 0.
//
// What it prints is only a proposal, which the real validator must still accept.

#include <cstdio>
#include <utility>

#include "search.h"

namespace tribunal {
namespace {

const std::map<std::string, Style> STYLES = {
    {"least", Style::Least},     {"varied", Style::Varied},   {"random", Style::Random},
    {"highest", Style::Highest}, {"ordered", Style::Ordered}, {"inner", Style::Inner},
};

std::vector<std::string> read_known_inputs() {
    std::vector<std::string> inputs(1);
    for (int byte; (byte = getchar()) != EOF;) {
        if (byte == 0) {
            inputs.emplace_back();
        } else {
            inputs.back() += char(byte);
        }
    }
    inputs.pop_back();
    return inputs;
}

// Where no site is a size, the first stands for one.
void print_sizes(const Profiles& profiles, const Search& search) {
    bool has_size = std::any_of(profiles.begin(), profiles.end(), [](auto& entry) { return entry.second.is_size; });
    bool is_any_short = false;
    for (const SiteUse& site : search.found->trial.sites) {
        auto profile = profiles.find(site.key);
        if (profile == profiles.end() || !(has_size ? profile->second.is_size : profile->second.order == 1)) continue;
        long long bound = search.has_bound(site) ? site.bound : 0;
        if (search.checked_bounds.count(site.key)) bound = search.checked_bounds.at(site.key);
        // The true bound would show only if the sizes that it follows from were at theirs.
        if (profile->second.has_moving_bound && is_any_short) bound = 0;
        is_any_short |= site.largest != bound;
        const char* name = site.name[0] != 0 ? site.name : site.is_text ? "a text" : "a number";
        fprintf(stderr, "%lld %lld %s%s\n", site.largest, bound, site.is_text ? "the length of " : "", name);
    }
}

}  // namespace

void start(int argc, char* argv[]) {
    if (current_source) return;
    if (argc != 4 || !STYLES.count(argv[1])) exit(2);
    Style style = STYLES.at(argv[1]);
    long long limit = atoll(argv[3]);

    Profiles profiles = find_profiles(replay_all(read_known_inputs()));
    auto is_inner = [](auto& entry) { return is_raised(entry.second, Style::Inner); };
    if (style == Style::Inner && std::none_of(profiles.begin(), profiles.end(), is_inner)) exit(1);
    Search search(profiles, first_plan(profiles, style, strtoull(argv[2], nullptr, 10), limit));
    search.run(limit);
    if (!search.found) exit(1);
    fwrite(search.found->input.data(), 1, search.found->input.size(), stdout);
    print_sizes(profiles, search);
    exit(0);
}

long long read_integer(Line line, const std::string& name, long long low, long long high) {
    return current_source->integer(use_site(line, name, false), low, high);
}

long long read_unbounded_integer(Line line) { return read_integer(line, "", LLONG_MIN, LLONG_MAX); }

double read_real(double low, double high, int decimals) { return current_source->real(low, high, decimals); }

std::string read_text(Line line, const std::string& name, const std::string& pattern, Extent extent) {
    return current_source->text(use_site(line, name, true), pattern, extent);
}

void read_separator(char separator) { current_source->separator(separator); }

bool is_at(Line line, char separator) { return current_source->is_at(line, separator); }

void skip_blanks() { current_source->skip_blanks(); }

void require(bool condition, Line line) {
    if (condition) {
        report().passed_lines |= uint64_t(1) << line.number % 64;
    } else if (!current_source->ignores_conditions()) {
        end_trial(Outcome::Refused);
    }
}

}  // namespace tribunal
