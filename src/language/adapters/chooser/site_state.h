// What a trial remembers of one site while it chooses values.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "edges.h"
#include "symbols.h"

namespace tribunal {

// What is forgotten when a site's scope ends.
struct ScopeState {
    long long symbol_count = 0;
    EdgeSupply edges;
    std::unordered_map<long long, long long> counts_by_last;
    std::unordered_set<std::string> words;
};

struct SiteState {
    SiteState(SiteUse& use, const Profile& profile, Choice choice, uint64_t seed)
        : use(use), profile(profile), choice(choice), random(seed ^ use.key), shuffle_seed(random.next()) {}

    long long known_symbol() {
        if (!symbols) symbols.emplace(profile.symbols, choice.strategy);
        return symbols->at(scope.symbol_count, choice.scope_length, random);
    }

    void end_scope() {
        if (scope.symbol_count == 0) return;
        use.shortest_scope = std::min(use.shortest_scope, scope.symbol_count);
        scope = {};
        shuffle_seed = random.next();
    }

    SiteUse& use;
    const Profile& profile;
    Choice choice;
    // Each site has its own random numbers, so that a change at one leaves the others as they were.
    Random random;
    uint64_t shuffle_seed;
    // The latest value, or the latest text's length.
    long long latest = 0;
    ScopeState scope;
    std::optional<SymbolSupply> symbols;
    std::string pattern_source;
    std::optional<Pattern> pattern;
    std::optional<bool> mixes_letters;
};

}  // namespace tribunal
