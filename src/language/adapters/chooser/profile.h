// Learns from the known inputs what each site's values are like.
//
// A statement often promises more than its validator checks, such as distinct values or a connected
// graph. So what holds in every known input is kept in the new ones.
//
// A *size* is a site whose value sets how much follows, or how high later values may be. A site's
// *scope* ends when an earlier size is read again, as at the start of the next test of several. A
// *symbol* is a character of a text, or the value of an integer.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "replay.h"

namespace tribunal {

// Fewer values than this show no rule.
constexpr int MIN_EVIDENCE = 8;

// How often each symbol occurs at a site.
struct Symbols {
    // Every occurrence, so that a random element is drawn with the known frequencies.
    std::vector<long long> all;
    std::map<long long, int> totals;
    std::vector<std::map<long long, int>> by_scope;

    // Returns the fewest and the most times that one scope has the symbol.
    std::pair<int, int> count_range(long long symbol) const {
        std::pair<int, int> range(INT_MAX, 0);
        for (const auto& counts : by_scope) {
            int count = counts.count(symbol) ? counts.at(symbol) : 0;
            range = {std::min(range.first, count), std::max(range.second, count)};
        }
        return range;
    }
};

// How a site's values compare with the latest value of an earlier site.
struct Comparison {
    int below = 0, equal = 0, above = 0;
    int count() const { return below + equal + above; }
};

struct Profile {
    // The position among all sites, by first read, from 1.
    size_t order = SIZE_MAX;
    bool is_text = false;
    bool is_size = false;
    // Whether a size sets how much follows, and not only a bound.
    bool sets_length = false;
    bool is_repeated = false;
    // Whether its upper bound follows from an earlier value, as in `readInt(1, n)`.
    bool has_moving_bound = false;

    // The number of values, with the least and the most. For a text those are lengths.
    int count = 0;
    long long least = LLONG_MAX, most = LLONG_MIN;
    // How often, within a scope, a value was seen before, rose and fell.
    int repeats = 0, rises = 0, falls = 0;
    // The value that ends the input, as in "0 0".
    std::optional<std::string> terminator;
    Symbols symbols;
    std::map<SiteKey, Comparison> comparisons;

    std::vector<std::string> words;
    // The sites whose latest value was always this text's length.
    std::set<SiteKey> length_sites;
    // How many of the texts had been read before at another site.
    int copies = 0;

    // How often this site and the next were the two ends of an edge, and how those compared.
    Comparison edges;
    bool has_cycle = false;
};

using Profiles = std::map<SiteKey, Profile>;

inline Profile& add_profile(Profiles& profiles, SiteKey key, bool is_text) {
    auto [entry, is_new] = profiles.try_emplace(key);
    if (is_new) {
        entry->second.order = profiles.size();
        entry->second.is_text = is_text;
    }
    return entry->second;
}

// Finds the sites whose last value is always the same, lies on the last line, and marks that line.
inline void learn_terminators(Profiles& profiles, const std::vector<KnownInput>& inputs) {
    const KnownInput& first = inputs[0];
    bool line_is_marked = false;
    for (const KnownRead& candidate : first) {
        if (candidate.input_line != first.back().input_line) continue;
        bool is_always_last = true, occurs_earlier = false, has_other_values = false;
        for (const KnownInput& input : inputs) {
            bool is_last = false;
            for (const KnownRead& read : input) {
                if (read.key != candidate.key) continue;
                occurs_earlier |= is_last;
                has_other_values |= read.text != candidate.text;
                is_last = read.text == candidate.text;
            }
            is_always_last &= is_last;
        }
        if (is_always_last && has_other_values && inputs.size() > 2 && (line_is_marked || !occurs_earlier)) {
            profiles[candidate.key].terminator = candidate.text;
            line_is_marked = true;
        }
    }
}

// Adds the reads of one known input to the profiles.
class Learner {
public:
    Learner(Profiles& profiles, const KnownInput& input) : profiles_(profiles), input_(input) {}

    void learn() {
        for (size_t index = 0; index < input_.size(); index++) {
            const KnownRead& read = input_[index];
            Profile& profile = profiles_[read.key];
            profile.is_repeated |= latest_.count(read.key) > 0;
            if (profile.terminator && read.input_line == input_.back().input_line) continue;
            if (profile.is_size && !read.is_text) end_scopes_after(profile);

            learn_order(profile, read);
            if (read.is_text) {
                learn_text(profile, read);
            } else {
                learn_comparisons(profile, read);
                if (index + 1 < input_.size()) learn_edge(profile, read, input_[index + 1]);
            }
            profile.count++;
            profile.least = std::min(profile.least, read.value);
            profile.most = std::max(profile.most, read.value);
            latest_[read.key] = &read;
        }
    }

private:
    struct Scope {
        std::set<std::string> values;
        std::set<std::pair<long long, long long>> edges;
    };

    void end_scopes_after(const Profile& size) {
        for (const auto& [key, profile] : profiles_) {
            if (profile.order > size.order) scopes_.erase(key);
        }
    }

    void learn_order(Profile& profile, const KnownRead& read) {
        auto [scope, is_new] = scopes_.try_emplace(read.key);
        if (is_new) {
            profile.symbols.by_scope.emplace_back();
        } else {
            profile.rises += read.value > latest_[read.key]->value;
            profile.falls += read.value < latest_[read.key]->value;
        }
        profile.repeats += !scope->second.values.insert(read.text).second;

        std::vector<long long> symbols(read.text.begin(), read.text.end());
        if (!read.is_text) symbols = {read.value};
        for (long long symbol : symbols) {
            profile.symbols.all.push_back(symbol);
            profile.symbols.totals[symbol]++;
            profile.symbols.by_scope.back()[symbol]++;
        }
    }

    void learn_text(Profile& profile, const KnownRead& read) {
        profile.words.push_back(read.text);
        profile.copies += first_readers_.try_emplace(read.text, read.key).first->second != read.key;
        for (const auto& [key, earlier] : latest_) {
            if (earlier->value != read.value) {
                profile.length_sites.erase(key);
            } else if (profile.count == 0) {
                profile.length_sites.insert(key);
            }
        }
    }

    // Only integers of one line with one upper bound are compared, as those measure the same thing.
    void learn_comparisons(Profile& profile, const KnownRead& read) {
        for (const auto& [key, earlier] : latest_) {
            bool is_alike = !earlier->is_text && earlier->high == read.high;
            if (key == read.key || earlier->input_line != read.input_line || !is_alike) continue;
            count(profile.comparisons[key], read.value, earlier->value);
        }
    }

    // Two integers are an edge if they share a line and a range, and a size has set that range.
    void learn_edge(Profile& profile, const KnownRead& from, const KnownRead& to) {
        bool is_pair = !to.is_text && to.key != from.key && to.input_line == from.input_line &&
                       to.low == from.low && to.high == from.high;
        bool has_vertex_count = std::any_of(latest_.begin(), latest_.end(), [&](const auto& entry) {
            return profiles_[entry.first].is_size && uint64_t(entry.second->value) == span(to.low, to.high) + 1;
        });
        if (!is_pair || !has_vertex_count) return;
        count(profile.edges, to.value, from.value);
        auto& edges = scopes_[from.key].edges;
        edges.emplace(from.value, to.value);
        profile.has_cycle |= edges.count({to.value, from.value}) > 0;
    }

    static void count(Comparison& comparison, long long value, long long earlier) {
        comparison.below += value < earlier;
        comparison.equal += value == earlier;
        comparison.above += value > earlier;
    }

    Profiles& profiles_;
    const KnownInput& input_;
    std::map<SiteKey, const KnownRead*> latest_;
    std::map<SiteKey, Scope> scopes_;
    std::map<std::string, SiteKey> first_readers_;
};

// Completes `profiles`, which say at most which sites are sizes.
inline Profiles learn(Profiles profiles, const std::vector<KnownInput>& inputs) {
    for (const KnownInput& input : inputs) {
        for (const KnownRead& read : input) add_profile(profiles, read.key, read.is_text);
    }
    if (!inputs.empty()) learn_terminators(profiles, inputs);
    for (const KnownInput& input : inputs) Learner(profiles, input).learn();
    return profiles;
}

}  // namespace tribunal
