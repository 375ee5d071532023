// A plan gives each site a strategy by which its values are chosen. The first plan follows the sites'
// profiles and the style of input that is wanted.
#pragma once

#include <cctype>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "profile.h"

namespace tribunal {

enum class Strategy {
    // For integers. "Last" is the integer that was read just before, at any site.
    Random, Small, Lowest, Highest, BelowHighest, Rising, Falling, CountUp, CountFromSecond, CountDown,
    EqualLast, OneBelowLast, BelowLast, AboveLast, NewWithLast,
    // This site and the next are the ends of an edge, in a connected graph without loops or repeats.
    Edge,
    // The values fill a symmetric matrix with zeros on its diagonal, as wide as the last size.
    Symmetric,
    // For integers and texts. The first four draw on the known symbols, as symbols.h describes.
    Mixed, Sparse, Filled, FilledWithSecond, Distinct,
    // For texts.
    ByPattern, KnownWord, FirstKnownWord, JoinedWords, EarlierWord,
};

enum class Style {
    // Sizes and values are at their lower bounds.
    Least,
    // Sizes are random, and each site's strategy varies with the seed.
    Varied,
    // The remaining styles make the sizes as large as they can be.
    Random,
    Highest,
    // Lists are sorted, and trees are paths.
    Ordered,
    // The sizes that are read many times are large, such as those of each test, and the others small.
    Inner,
};

// Sizes start no larger than this, and those that are not raised stay so.
constexpr long long SMALL = 6;
// A site with no more different symbols than this chooses among kinds, such as the cells of a maze.
constexpr size_t MAX_KINDS = 6;

struct Choice {
    Strategy strategy = Strategy::Random;
    // The most that a size or a text's length may be, and how far another value may be from its lowest.
    long long cap = SMALL;
    // The number of symbols that each scope is known to have, or 0. Sorted and rare values spread over it.
    long long scope_length = 0;
};

struct Plan {
    std::map<SiteKey, Choice> choices;
    uint64_t seed = 0;
    Style style = Style::Random;
    // How often a loop runs that only a terminator or the input's end stops.
    int rounds = 3;
    size_t max_bytes = MAX_INPUT_BYTES;
    // A site that is always this far above its lowest value, with the validator's conditions ignored.
    std::optional<std::pair<SiteKey, int>> probe;
};

// Whether a text has only one sort of character, so that any other mix of them is likely to be valid.
inline bool is_uniform(const Symbols& symbols) {
    std::set<int> sorts;
    for (const auto& [symbol, count] : symbols.totals) sorts.insert(isalpha(symbol) ? 0 : isdigit(symbol) ? 1 : symbol);
    return sorts.size() == 1;
}

inline bool has_few_words(const Profile& profile) {
    size_t different = std::set<std::string>(profile.words.begin(), profile.words.end()).size();
    return different <= 16 && profile.words.size() >= 3 * different;
}

inline bool has_few_kinds(const Profile& profile) {
    return profile.symbols.totals.size() <= MAX_KINDS && profile.symbols.all.size() >= 4 * MIN_EVIDENCE;
}

inline Strategy text_strategy(const Profile& profile, Style style) {
    if (profile.count == 0) return Strategy::ByPattern;
    if (profile.copies == profile.count && !has_few_words(profile)) return Strategy::EarlierWord;
    bool is_row = !profile.length_sites.empty() && profile.least < profile.most;
    if (!is_row && profile.is_repeated && has_few_words(profile)) return Strategy::KnownWord;
    if (!is_row && profile.is_repeated && profile.repeats == 0) return Strategy::Distinct;
    return style == Style::Highest && (is_row || profile.repeats > 0 || !profile.is_repeated) ? Strategy::Sparse
                                                                                              : Strategy::Mixed;
}

// Returns the strategy of an integer that is no size.
inline Strategy value_strategy(const Profile& profile, Style style) {
    if (!profile.is_repeated) {
        return style == Style::Least ? Strategy::Lowest : style == Style::Highest ? Strategy::Highest : Strategy::Random;
    }
    if (profile.count > 0 && profile.edges.count() == profile.count) return Strategy::Edge;
    if (profile.rises >= MIN_EVIDENCE && profile.falls == 0) return Strategy::Rising;
    if (profile.falls >= MIN_EVIDENCE && profile.rises == 0) return Strategy::Falling;
    if (has_few_kinds(profile)) return style == Style::Highest ? Strategy::Sparse : Strategy::Mixed;
    if (style == Style::Ordered) return Strategy::Falling;
    if (profile.repeats == 0) {
        return style == Style::Least ? Strategy::CountUp : style == Style::Highest ? Strategy::CountDown : Strategy::Distinct;
    }
    return style == Style::Least ? Strategy::Lowest : style == Style::Highest ? Strategy::Highest : Strategy::Random;
}

// Whether the style makes this size as large as it can be.
inline bool is_raised(const Profile& profile, Style style) {
    return profile.is_size && style >= Style::Random && profile.is_repeated == (style == Style::Inner);
}

// In the style Varied, `size_cap` is the most that a size may be.
inline Plan first_plan(const Profiles& profiles, Style style, uint64_t seed, long long size_cap) {
    Plan plan;
    plan.seed = seed;
    plan.style = style;
    Random random(seed);
    bool has_small_values = style == Style::Varied && random.up_to(1) == 0;
    if (style == Style::Varied) plan.rounds = int(random.between(1, std::min(size_cap, SMALL)));
    if (style == Style::Least) plan.rounds = 1;

    for (const auto& [key, profile] : profiles) {
        Style own_style = style;
        if (style == Style::Varied) {
            // Half of the sites are random.
            own_style = random.one_of(std::vector{Style::Least, Style::Highest, Style::Ordered});
            if (random.up_to(1) == 0) own_style = Style::Random;
        }
        Choice& choice = plan.choices[key];
        choice.cap = style == Style::Varied ? size_cap : style == Style::Least ? 1 : SMALL;
        if (profile.is_text) {
            choice.strategy = text_strategy(profile, own_style);
        } else if (!profile.is_size) {
            choice.strategy = value_strategy(profile, own_style);
            choice.cap = has_small_values ? 2 * size_cap : UNBOUNDED;
        } else if (style == Style::Least) {
            choice.strategy = Strategy::Lowest;
        } else if (is_raised(profile, style) || (style == Style::Inner && !profile.sets_length)) {
            choice.strategy = Strategy::Highest;
        } else if (style == Style::Inner) {
            choice = {Strategy::Highest, 2};
        }
    }
    return plan;
}

// Returns the strategies that may take the place of a site's first, the most varied first.
inline std::vector<Strategy> alternatives(const Profile& profile, Style style) {
    using S = Strategy;
    if (profile.is_text) {
        return {S::Mixed, S::ByPattern, S::Distinct, S::EarlierWord, S::Sparse, S::JoinedWords,
                S::Filled, S::FilledWithSecond, S::KnownWord, S::FirstKnownWord};
    }
    if (is_raised(profile, style)) {
        if (profile.order == 1) return {S::Highest, S::BelowHighest};
        return {S::Highest, S::BelowHighest, S::EqualLast, S::OneBelowLast, S::BelowLast, S::Lowest};
    }
    return {S::Random, S::Distinct, S::Edge, S::AboveLast, S::BelowLast, S::NewWithLast, S::Rising, S::Falling,
            S::Symmetric, S::Mixed, S::Small, S::Sparse, S::CountUp, S::CountFromSecond, S::CountDown,
            S::EqualLast, S::OneBelowLast, S::Highest, S::Lowest, S::Filled};
}

}  // namespace tribunal
