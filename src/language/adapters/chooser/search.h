// Searches for a plan that the validator accepts at a small size, and then raises the sizes.
//
// Its effort is counted in values and not in seconds, so that a seed gives the same input on any machine.
#pragma once

#include "sizes.h"

namespace tribunal {

// What a trial costs besides its values, and what one costs that ran out of time.
constexpr long long TRIAL_COST = 3000;
constexpr long long SLOW_TRIAL_COST = 15'000'000;
// What may be spent on the whole search, on mending a plan, and on mending one step of a bisection.
constexpr long long TOTAL_EFFORT = 40'000'000;
constexpr long long REPAIR_EFFORT = 3'000'000;
constexpr long long STEP_EFFORT = 200'000;
// A length whose bound is above this has none that a statement gives.
constexpr long long MAX_REAL_BOUND = 50'000'000;
// This length is tried in order to learn whether the validator checks a bound by itself.
constexpr long long OVERLONG = 2'000'001;

// Returns the round numbers above `low` and below `high`, which is what bounds usually are.
inline std::vector<long long> round_numbers(long long low, long long high) {
    std::vector<long long> numbers;
    for (long long power = 1; power <= high / 10 && power < LLONG_MAX / 1000; power *= 10) {
        for (int digits : {10, 15, 20, 25, 30, 40, 50, 60, 80}) {
            if (digits * power > low && digits * power < high) numbers.push_back(digits * power);
        }
    }
    return numbers;
}

class Search {
public:
    Search(const Profiles& profiles, const Plan& first) : profiles_(profiles), first_(first), random_(first.seed) {}

    // The best valid input so far, with its plan and its trial.
    struct Found {
        Plan plan;
        Trial trial;
        std::string input;
    };
    std::optional<Found> found;
    // The bounds that the validator checks after a read, and not in it.
    std::map<SiteKey, long long> checked_bounds;

    // No size is raised above `limit`.
    void run(long long limit) {
        if (!find_small_input(limit)) return;
        found->plan.max_bytes = MAX_INPUT_BYTES;

        std::vector<SiteKey> bounded, unbounded;
        for (const SiteUse& site : found->trial.sites) {
            auto profile = profiles_.find(site.key);
            if (profile == profiles_.end() || !is_raised(profile->second, first_.style)) continue;
            (has_bound(site) ? bounded : unbounded).push_back(site.key);
        }
        // The main size goes first in one style, since a bound on a product stops it short otherwise.
        if (first_.style == Style::Highest && bounded.size() > 1) adopt(with_cap({bounded[0]}, limit), 0);
        if (!bounded.empty() && !raise(bounded, limit) && bounded.size() > 1) {
            for (SiteKey key : bounded) raise({key}, limit);
        }
        for (SiteKey key : unbounded) raise_to_checked_bound(key, limit);
        spread_over_scopes();
    }

    bool has_bound(const SiteUse& site) const {
        return site.bound <= (profiles_.at(site.key).sets_length ? MAX_REAL_BOUND : UNBOUNDED - 1);
    }

private:
    bool find_small_input(long long limit) {
        Plan plan = first_;
        if (plan.style != Style::Varied) plan.max_bytes = 4 * MAX_PROBE_BYTES;
        if (adopt(plan, REPAIR_EFFORT)) return true;

        // A size may have to be a power of two or of three.
        for (long long cap : {4, 9}) {
            for (auto& [key, choice] : plan.choices) {
                if (profiles_.at(key).is_size) choice.cap = std::min(cap, limit);
            }
            if (adopt(plan, STEP_EFFORT)) return true;
        }
        return false;
    }

    Trial attempt(const Plan& plan) {
        Trial trial = try_plan(profiles_, plan);
        effort_ += trial.outcome == Outcome::TooSlow ? SLOW_TRIAL_COST : TRIAL_COST + trial.work;
        if (trial.is_valid()) found = {plan, trial, std::string(report().input, report().length)};
        return trial;
    }

    // Tries a plan, and mends it with up to this much effort. Returns whether a valid input came of it.
    bool adopt(Plan plan, long long effort) {
        long long end = std::min(effort_ + effort, TOTAL_EFFORT);
        Trial trial = attempt(plan);
        if (trial.is_valid()) return true;
        if (found && trial.outcome != Outcome::Refused) return false;

        const Plan before = plan;
        while (effort_ < end && !trial.is_valid()) {
            if (!change_one_site(plan, trial, end)) change_at_random(plan, trial, end);
        }
        if (trial.is_valid()) undo_needless_changes(before);
        return trial.is_valid();
    }

    // Returns the sites that a trial read, the most recent first, since those most likely caused its end.
    std::vector<SiteKey> suspects(Trial trial) const {
        std::sort(trial.sites.begin(), trial.sites.end(), [](auto& a, auto& b) { return a.last_used > b.last_used; });
        std::vector<SiteKey> keys;
        for (const SiteUse& site : trial.sites) {
            if (profiles_.count(site.key)) keys.push_back(site.key);
        }
        return keys;
    }

    // Makes the single change that gets furthest. Returns false if none passes more of the conditions.
    bool change_one_site(Plan& plan, Trial& trial, long long end) {
        std::vector<Plan> candidates(2, plan);
        for (Plan& reseeded : candidates) reseeded.seed = random_.next();
        for (SiteKey key : suspects(trial)) {
            for (Strategy strategy : alternatives(profiles_.at(key), plan.style)) {
                if (strategy == plan.choices[key].strategy) continue;
                candidates.push_back(plan);
                candidates.back().choices[key].strategy = strategy;
            }
        }
        int passed_before = trial.passed_conditions;
        for (const Plan& candidate : candidates) {
            if (effort_ >= end || trial.is_valid()) break;
            keep_if_better(candidate, plan, trial);
        }
        return trial.is_valid() || trial.passed_conditions > passed_before;
    }

    void change_at_random(Plan& plan, Trial& trial, long long end) {
        constexpr int TRIES = 150;
        for (int tries = 0; tries < TRIES && effort_ < end && !trial.is_valid(); tries++) {
            std::vector<SiteKey> keys = suspects(trial);
            Plan candidate = plan;
            candidate.seed = random_.next();
            for (int changes = random_.up_to(3); changes > 0 && !keys.empty(); changes--) {
                SiteKey key = keys[random_.up_to(random_.up_to(keys.size() - 1))];
                candidate.choices[key].strategy = random_.one_of(alternatives(profiles_.at(key), plan.style));
            }
            keep_if_better(candidate, plan, trial);
        }
    }

    void keep_if_better(const Plan& candidate, Plan& plan, Trial& trial) {
        Trial next = attempt(candidate);
        bool is_comparable = next.outcome == Outcome::Refused;
        if (next.is_valid() || (is_comparable && (trial.outcome != Outcome::Refused || next.got_further_than(trial)))) {
            plan = candidate;
            trial = next;
        }
    }

    // The earlier strategies follow the known inputs, so each is put back if the input stays valid.
    void undo_needless_changes(const Plan& before) {
        std::vector<SiteKey> changed;
        for (const auto& [key, choice] : before.choices) {
            if (found->plan.choices[key].strategy != choice.strategy) changed.push_back(key);
        }
        if (changed.size() < 2) return;
        for (SiteKey key : changed) {
            Plan plan = found->plan;
            plan.choices[key].strategy = before.choices.at(key).strategy;
            attempt(plan);
        }
    }

    // Returns the best plan with the caps of these sizes raised.
    Plan with_cap(const std::vector<SiteKey>& sizes, long long cap) const {
        Plan plan = found->plan;
        for (SiteKey key : sizes) plan.choices[key].cap = std::max(plan.choices[key].cap, cap);
        return plan;
    }

    // Raises sizes together as far as the validator lets them. Returns whether they got to `limit`.
    bool raise(const std::vector<SiteKey>& sizes, long long limit) {
        // Most faults of a plan show at a middling size, where they are cheap to mend.
        constexpr long long MIDDLING = 60;
        if (limit > MIDDLING && sizes_reached(sizes) < MIDDLING) adopt(with_cap(sizes, MIDDLING), REPAIR_EFFORT / 3);
        if (effort_ < TOTAL_EFFORT && adopt(with_cap(sizes, limit), REPAIR_EFFORT)) return true;

        // A bound may depend on another size, so it is that of the trial that failed.
        long long highest = 0;
        for (int index = 0; index < report().site_count; index++) {
            const SiteUse& site = report().sites[index];
            if (std::count(sizes.begin(), sizes.end(), site.key)) highest = std::max(highest, site.bound);
        }
        bisect(sizes, std::min(highest, limit), STEP_EFFORT);
        return false;
    }

    long long sizes_reached(const std::vector<SiteKey>& sizes) const {
        long long least = UNBOUNDED;
        for (SiteKey key : sizes) least = std::min(least, found->plan.choices.at(key).cap);
        return least;
    }

    void bisect(const std::vector<SiteKey>& sizes, long long too_large, long long effort) {
        std::vector<long long> caps = round_numbers(sizes_reached(sizes), too_large);
        size_t first = 0, end = caps.size();
        while (first < end && effort_ < TOTAL_EFFORT) {
            size_t middle = (first + end) / 2;
            if (adopt(with_cap(sizes, caps[middle]), effort)) {
                first = middle + 1;
            } else {
                end = middle;
            }
        }
    }

    // A size without a bound stays as small as in the known inputs, unless the validator refuses a huge one.
    void raise_to_checked_bound(SiteKey key, long long limit) {
        adopt(with_cap({key}, std::min(profiles_.at(key).most, limit)), 0);
        auto is_refused = [&](long long cap) { return try_plan(profiles_, with_cap({key}, cap)).outcome == Outcome::Refused; };
        if (!is_refused(OVERLONG)) return;
        bisect({key}, limit < OVERLONG ? limit + 1 : OVERLONG, 0);
        long long cap = sizes_reached({key});
        if (is_refused(cap + 1)) checked_bounds[key] = cap;
    }

    // The lengths of the scopes are known now, so sorted and rare values can spread over them.
    void spread_over_scopes() {
        Plan plan = found->plan;
        bool has_effect = false;
        for (auto& [key, choice] : plan.choices) {
            const SiteUse* site = found->trial.find(key);
            if (!site || site->shortest_scope == UNBOUNDED) continue;
            choice.scope_length = site->shortest_scope;
            has_effect |= choice.strategy == Strategy::Rising || choice.strategy == Strategy::Falling ||
                          (choice.strategy >= Strategy::Mixed && choice.strategy < Strategy::Distinct);
        }
        if (has_effect) attempt(plan);
    }

    const Profiles& profiles_;
    const Plan first_;
    Random random_;
    long long effort_ = 0;
};

}  // namespace tribunal
