// Answers a validator's reads with values that a plan chooses, and writes those down as an input.
#pragma once

#include <charconv>
#include <cmath>
#include <cstdio>
#include <deque>

#include "texts.h"

namespace tribunal {

class Chooser : public Source {
public:
    Chooser(const Profiles& profiles, const Plan& plan) : profiles_(profiles), plan_(plan), random_(plan.seed) {}

    long long integer(SiteUse& use, long long low, long long high) override {
        if (low > high) end_trial(Outcome::Refused);
        SiteState& site = state_of(use);
        if (site.profile.is_size) end_scopes_after(site);
        long long value = choose(site, {low, high});
        if (value < low || value > high) end_trial(Outcome::Refused);

        site.scope.symbol_count++;
        site.latest = last_integer_ = value;
        if (site.profile.is_size) last_size_ = value;
        use.largest = std::max(use.largest, value);
        use.bound = std::max(use.bound, high);
        char digits[24];
        write(digits, std::to_chars(digits, digits + sizeof digits, value).ptr - digits);
        return value;
    }

    double real(double low, double high, int decimals) override {
        constexpr double MAX_STEPS = 1e15;
        double scale = std::pow(10, decimals);
        double first = std::max(std::ceil(low * scale), -MAX_STEPS);
        double last = std::min(std::floor(high * scale), MAX_STEPS);
        if (first > last) end_trial(Outcome::Refused);
        double value = random_.between(first, last) / scale;
        char digits[64];
        write(digits, snprintf(digits, sizeof digits, "%.*f", std::min(decimals, 30), value));
        report().work++;
        return value;
    }

    std::string text(SiteUse& use, const std::string& pattern, Extent extent) override {
        SiteState& site = state_of(use);
        if (!site.pattern || site.pattern_source != pattern) {
            site.pattern = PatternParser::parse(pattern);
            site.pattern_source = pattern;
        }
        std::string text;
        if (is_time_to_end(site)) {
            text = *site.profile.terminator;
        } else {
            Range lengths = extent == Extent::Character ? Range{1, 1} : lengths_of(site);
            use.bound = std::max(use.bound, lengths.high);
            text = choose_text(site, choose_length(site, lengths), lengths.high, extent, earlier_words_);
            if (text == site.profile.terminator) text = site.profile.words[0];
            if (!fits_class(*site.pattern, text)) end_trial(Outcome::Refused);
            if (site.choice.strategy != Strategy::EarlierWord && needs_earlier_words()) earlier_words_.push_back(text);
        }
        site.latest = text.size();
        use.largest = std::max(use.largest, site.latest);
        report().work += text.size();
        write(text.data(), text.size());
        return text;
    }

    void separator(char character) override {
        report().work++;
        write(&character, 1);
    }

    // A loop may ask before its first round or after it, so it gets about `rounds` of them.
    bool is_at(Line line, char separator) override {
        if (has_ended_) return true;
        int& count = loop_counts_[line.number];
        bool is_over = ++count > plan_.rounds;
        if (is_over) count = 0;
        has_ended_ = is_over && separator == 0;
        return is_over;
    }

    bool ignores_conditions() const override { return plan_.probe.has_value(); }

    void finish() override {
        for (SiteState& site : states_) site.end_scope();
    }

private:
    SiteState& state_of(SiteUse& use) {
        size_t index = &use - report().sites;
        if (index == states_.size()) {
            // A site in a branch that no known input takes has neither a profile nor a choice.
            static const Profile unknown;
            bool is_known = plan_.choices.count(use.key) > 0;
            const Profile& profile = is_known ? profiles_.at(use.key) : unknown;
            states_.emplace_back(use, profile, is_known ? plan_.choices.at(use.key) : Choice(), plan_.seed);
        }
        return states_[index];
    }

    const SiteState* find_state(SiteKey key) const {
        for (const SiteState& site : states_) {
            if (site.use.key == key) return &site;
        }
        return nullptr;
    }

    void end_scopes_after(const SiteState& size) {
        for (SiteState& site : states_) {
            if (site.profile.order > size.profile.order) site.end_scope();
        }
    }

    bool is_time_to_end(const SiteState& site) const {
        return site.profile.terminator && site.use.calls > plan_.rounds;
    }

    long long choose(SiteState& site, Range declared) {
        if (edge_end_) return declared.nearest(*std::exchange(edge_end_, std::nullopt));
        if (is_time_to_end(site)) return atoll(site.profile.terminator->c_str());
        if (site.choice.strategy == Strategy::Edge && !is_probed(site)) return start_edge(site, declared);

        Range range = usual_range(site, declared);
        if (is_probed(site)) return declared.nearest(std::max(range.low, 0LL) + plan_.probe->second);
        if (site.choice.strategy == Strategy::Symmetric) return choose_in_matrix(site, range, declared, last_size_);
        keep_comparisons(site, range);
        long long value = choose_integer(site, range, last_integer_);
        return is_excluded(site, value) ? (value < range.high ? value + 1 : range.nearest(value - 1)) : value;
    }

    bool is_probed(const SiteState& site) const { return plan_.probe && plan_.probe->first == site.use.key; }

    long long start_edge(SiteState& site, Range vertices) {
        if (vertices.width() > INT_MAX) end_trial(Outcome::Refused);
        const Profile& profile = site.profile;
        bool is_path = plan_.style == Style::Ordered;
        bool has_cycles = profile.has_cycle && profile.edges.below > 0 && profile.edges.above > 0;
        auto [from, to] = site.scope.edges.next(vertices.width(), is_path, has_cycles, site.random);
        if (profile.edges.above == 0 && profile.edges.below > 0) std::swap(from, to);
        edge_end_ = vertices.low + to;
        return vertices.low + from;
    }

    // Keeps the order that the known inputs always have between the values of one line.
    void keep_comparisons(const SiteState& site, Range& range) {
        for (const auto& [key, known] : site.profile.comparisons) {
            const SiteState* earlier = find_state(key);
            if (!earlier || known.count() < MIN_EVIDENCE) continue;
            int gap = known.equal == 0;
            if (known.below == 0) range.keep_from(earlier->latest + (earlier->latest < LLONG_MAX ? gap : 0));
            if (known.above == 0) range.keep_up_to(earlier->latest - (earlier->latest > LLONG_MIN ? gap : 0));
        }
        // A value must leave room for a later one that is always above or below it.
        for (const auto& [key, later] : profiles_) {
            auto entry = later.comparisons.find(site.use.key);
            if (entry == later.comparisons.end() || site.profile.is_size) continue;
            const Comparison& known = entry->second;
            if (known.count() < MIN_EVIDENCE || range.width() == 0) continue;
            if (known.above == known.count()) range.high--;
            if (known.below == known.count()) range.low++;
        }
    }

    // Whether the value would end the input, or equals one of its line that it never equals in known inputs.
    bool is_excluded(const SiteState& site, long long value) const {
        if (site.profile.terminator && atoll(site.profile.terminator->c_str()) == value) return true;
        for (const auto& [key, known] : site.profile.comparisons) {
            const SiteState* earlier = find_state(key);
            bool always_differs = known.equal == 0 && known.count() >= MIN_EVIDENCE && !site.profile.is_size;
            if (always_differs && earlier && earlier->latest == value) return true;
        }
        return false;
    }

    Range lengths_of(const SiteState& site) const {
        const Profile& profile = site.profile;
        const Pattern& pattern = *site.pattern;
        if (!pattern.is_class()) return {1, UNBOUNDED};
        Range lengths = {pattern.min_count, pattern.max_count};
        lengths.keep_from(1);
        if (profile.count > 2 && profile.least == profile.most) {
            return {lengths.nearest(profile.least), lengths.nearest(profile.least)};
        }
        for (SiteKey key : profile.length_sites) {
            const SiteState* size = find_state(key);
            if (size) return {lengths.nearest(size->latest), lengths.nearest(size->latest)};
        }
        return lengths;
    }

    size_t choose_length(SiteState& site, Range lengths) const {
        if (lengths.high == UNBOUNDED && site.profile.count > 0) lengths.keep_from(site.profile.least);
        lengths.keep_up_to(site.choice.cap);
        long long length =
            is_raised(site.profile, plan_.style) ? lengths.high : site.random.between(lengths.low, lengths.high);
        if (size_t(length) > plan_.max_bytes) end_trial(Outcome::TooLarge);
        return length;
    }

    static bool fits_class(const Pattern& pattern, const std::string& text) {
        if (!pattern.is_class()) return true;
        long long length = text.size();
        bool has_right_characters = pattern.is_open || text.find_first_not_of(pattern.characters) == text.npos;
        return has_right_characters && length >= pattern.min_count && length <= pattern.max_count;
    }

    bool needs_earlier_words() const {
        return std::any_of(plan_.choices.begin(), plan_.choices.end(),
                           [](const auto& entry) { return entry.second.strategy == Strategy::EarlierWord; });
    }

    void write(const char* bytes, size_t length) const {
        SharedReport& shared = report();
        if (shared.length + length > plan_.max_bytes) end_trial(Outcome::TooLarge);
        memcpy(shared.input + shared.length, bytes, length);
        shared.length += length;
    }

    const Profiles& profiles_;
    const Plan& plan_;
    Random random_;
    // The states, in the order of the report's sites.
    std::deque<SiteState> states_;
    long long last_integer_ = 0;
    long long last_size_ = 1;
    // The value of the next integer, once an edge has been started.
    std::optional<long long> edge_end_;
    std::vector<std::string> earlier_words_;
    std::map<int, int> loop_counts_;
    bool has_ended_ = false;
};

inline Trial try_plan(const Profiles& profiles, const Plan& plan) {
    Chooser chooser(profiles, plan);
    return run_trial(chooser);
}

}  // namespace tribunal
