// Finds out which sites are sizes, by trying each with three rising values.
#pragma once

#include "chooser.h"

namespace tribunal {

// A probe's input is tiny, unless it never ends.
constexpr size_t MAX_PROBE_BYTES = 1 << 18;

struct ProbeResult {
    bool sets_length = true;
    bool sets_bound = true;
    // The sites whose upper bounds moved with the value.
    std::set<SiteKey> moved_bounds;
};

inline Plan probing_plan(const Profiles& profiles, SiteKey key, int offset) {
    Plan plan = first_plan(profiles, Style::Random, 0, SMALL);
    for (auto& [other, choice] : plan.choices) {
        // Any integer may still turn out to be a size.
        choice.cap = SMALL;
        const Profile& profile = profiles.at(other);
        if (!profile.is_text && (profile.is_size || !profile.is_repeated)) choice.strategy = Strategy::Highest;
    }
    plan.max_bytes = MAX_PROBE_BYTES;
    plan.probe = {key, offset};
    return plan;
}

inline ProbeResult probe(const Profiles& profiles, SiteKey key) {
    ProbeResult result;
    long long last_work = -1;
    long double last_bounds = -INFINITY;
    std::map<SiteKey, long long> first_bounds;
    for (int offset = 0; offset < 3; offset++) {
        Trial trial = try_plan(profiles, probing_plan(profiles, key, offset + 1));
        long double bounds = 0;
        for (const SiteUse& site : trial.sites) {
            bounds += site.bound == UNBOUNDED ? 0 : site.bound;
            long long first_bound = first_bounds.try_emplace(site.key, site.bound).first->second;
            if (site.bound != first_bound) result.moved_bounds.insert(site.key);
        }
        result.sets_length &= trial.work > last_work;
        result.sets_bound &= bounds > last_bounds;
        if (!result.sets_length && !result.sets_bound) break;
        last_work = trial.work;
        last_bounds = bounds;
    }
    return result;
}

// Returns the profile of every site, with its part as a size.
inline Profiles find_profiles(const std::vector<KnownInput>& known) {
    Profiles profiles = learn({}, known);
    SiteKey no_site = 0;
    Trial first = try_plan(profiles, probing_plan(profiles, no_site, 0));
    for (const SiteUse& site : first.sites) add_profile(profiles, site.key, site.is_text).is_repeated |= site.calls > 1;

    std::vector<SiteKey> keys(profiles.size());
    for (const auto& [key, profile] : profiles) keys[profile.order - 1] = key;
    std::vector<bool> sets_bound(keys.size());
    std::set<SiteKey> moved_bounds;
    for (size_t index = 0; index < keys.size(); index++) {
        Profile& profile = profiles[keys[index]];
        if (profile.is_text) {
            bool has_one_length = profile.count > 2 && profile.least == profile.most;
            bool is_a_word = profile.is_repeated && profile.count > 0 && has_few_words(profile);
            profile.sets_length = profile.length_sites.empty() && !has_one_length && !is_a_word;
        } else {
            ProbeResult result = probe(profiles, keys[index]);
            profile.sets_length = result.sets_length;
            sets_bound[index] = result.sets_bound;
            moved_bounds.merge(result.moved_bounds);
        }
        profile.is_size = profile.sets_length || (sets_bound[index] && !profile.is_repeated);
    }
    // In "n m" of each test, n is a size even if only m sets a length. The "l" of each query "l r" is none.
    for (size_t index = 0; index + 1 < keys.size(); index++) {
        if (sets_bound[index] && profiles[keys[index + 1]].sets_length) profiles[keys[index]].is_size = true;
    }

    // Scopes depend on the sizes, so the known inputs are studied again.
    Profiles sizes;
    for (SiteKey key : keys) {
        Profile& size = add_profile(sizes, key, profiles[key].is_text);
        size.is_size = profiles[key].is_size;
        size.sets_length = profiles[key].sets_length;
        size.is_repeated = profiles[key].is_repeated;
        size.has_moving_bound = moved_bounds.count(key) > 0;
    }
    return learn(sizes, known);
}

}  // namespace tribunal
