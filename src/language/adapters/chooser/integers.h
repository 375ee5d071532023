// Chooses one integer by a site's strategy.
#pragma once

#include <algorithm>

#include "site_state.h"

namespace tribunal {

struct Range {
    long long low, high;

    uint64_t width() const { return span(low, high); }
    long long nearest(long long value) const { return std::clamp(value, low, high); }

    // Narrows the range as far as that leaves a value in it.
    void keep_from(long long value) { low = nearest(value); }
    void keep_up_to(long long value) { high = nearest(value); }

    // Keeps the values that are within `distance` of the one nearest to zero.
    void keep_small(long long distance) {
        long long middle = nearest(0);
        if (span(middle, high) > uint64_t(distance)) high = middle + distance;
        if (span(low, middle) > uint64_t(distance)) low = middle - distance;
    }
};

// Narrows a range to what the known inputs allow, and then to the site's cap.
inline Range usual_range(const SiteState& site, Range range) {
    const Profile& profile = site.profile;
    bool is_unbounded = range.low == LLONG_MIN && range.high == LLONG_MAX;
    if (is_unbounded && profile.count == 0) {
        range = {1, SMALL};
    } else if (is_unbounded) {
        range = {profile.least, profile.is_size ? UNBOUNDED : profile.most};
    }
    // Validators often allow 0 where the statement says "natural number".
    if (range.low == 0 && profile.count >= MIN_EVIDENCE && profile.least > 0) range.keep_from(1);
    if (profile.terminator && atoll(profile.terminator->c_str()) == range.low) {
        range.keep_from(std::min(profile.least, std::max(range.low + 1, 1LL)));
    }
    if (profile.is_size) {
        range.keep_up_to(site.choice.cap);
    } else {
        range.keep_small(site.choice.cap);
    }
    return range;
}

// Returns how far the next of a sorted list's values is from the one before, given the room that is left.
inline uint64_t sorted_step(SiteState& site, uint64_t room) {
    long long left = site.choice.scope_length - site.scope.symbol_count;
    if (room == 0 || left <= 0) return std::min<uint64_t>(room, 1);
    if (room < uint64_t(left)) return site.random.up_to(left - 1) < room;
    return room / left - site.random.up_to((room / left - 1) / 2);
}

inline long long choose_in_matrix(const SiteState& site, Range range, Range declared, long long width) {
    if (width < 1) end_trial(Outcome::Refused);
    long long row = site.scope.symbol_count / width;
    long long column = site.scope.symbol_count % width;
    if (row == column) return declared.nearest(0);
    Random of_pair(site.shuffle_seed + std::min(row, column) * width + std::max(row, column));
    return of_pair.between(range.low, range.high);
}

// `last` is the integer that was read just before, at any site.
inline long long choose_integer(SiteState& site, Range range, long long last) {
    uint64_t index = site.scope.symbol_count;
    uint64_t wrapped = range.width() == UINT64_MAX ? index : index % (range.width() + 1);
    switch (site.choice.strategy) {
    case Strategy::Lowest:
        return range.low;
    case Strategy::Highest:
        return range.high;
    case Strategy::BelowHighest:
        return range.high - (range.width() > 0);
    case Strategy::CountUp:
        return range.low + wrapped;
    case Strategy::CountFromSecond:
        return wrapped == range.width() ? range.low : range.low + wrapped + 1;
    case Strategy::CountDown:
        return range.high - wrapped;
    case Strategy::Distinct:
        return range.low + shuffled(index, range.width(), site.shuffle_seed);
    case Strategy::NewWithLast:
        return range.low + shuffled(site.scope.counts_by_last[last]++, range.width(), site.shuffle_seed * 31 + last);
    case Strategy::Rising:
        if (index == 0 || site.latest < range.low) return range.low;
        range.keep_from(site.latest);
        return range.low + sorted_step(site, range.width());
    case Strategy::Falling:
        if (index == 0 || site.latest > range.high) return range.high;
        range.keep_up_to(site.latest);
        return range.high - sorted_step(site, range.width());
    case Strategy::EqualLast:
        return range.nearest(last);
    case Strategy::OneBelowLast:
        return range.nearest(last - 1);
    case Strategy::Mixed:
    case Strategy::Sparse:
    case Strategy::Filled:
        return range.nearest(site.known_symbol());
    case Strategy::BelowLast:
        range.keep_up_to(last - 1);
        break;
    case Strategy::AboveLast:
        range.keep_from(last + 1);
        break;
    case Strategy::Small:
        range.keep_small(SMALL);
        break;
    default:
        break;
    }
    return site.random.between(range.low, range.high);
}

}  // namespace tribunal
