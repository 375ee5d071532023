// Draws a site's symbols from those of the known inputs.
//
// A symbol that every known scope has equally often, such as a maze's start, is placed just as often.
// The strategy decides on the rest. Mixed draws with the known frequencies. Filled takes the most common
// symbol, and FilledWithSecond the next. Sparse fills too, but adds what no known scope lacks.
#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "plan.h"

namespace tribunal {

class SymbolSupply {
public:
    SymbolSupply(const Symbols& known, Strategy strategy) {
        std::set<long long> counted;
        std::vector<std::pair<int, long long>> by_frequency;
        for (const auto& [symbol, total] : known.totals) {
            auto [fewest, most] = known.count_range(symbol);
            bool is_counted = fewest == most && known.by_scope.size() > 2;
            if (is_counted || strategy == Strategy::Sparse) placed_.insert(placed_.end(), fewest, symbol);
            if (is_counted) {
                counted.insert(symbol);
            } else {
                by_frequency.emplace_back(total, symbol);
            }
        }
        std::sort(by_frequency.rbegin(), by_frequency.rend());

        if (by_frequency.empty()) {
            others_ = known.all;
        } else if (strategy == Strategy::Sparse || strategy == Strategy::Filled) {
            others_ = {by_frequency[0].second};
        } else if (strategy == Strategy::FilledWithSecond) {
            others_ = {by_frequency[by_frequency.size() > 1].second};
        } else {
            for (long long symbol : known.all) {
                if (!counted.count(symbol)) others_.push_back(symbol);
            }
        }
    }

    // Returns the symbol at `index` of a scope. The placed ones spread from its start to its end.
    long long at(long long index, long long scope_length, Random& random) const {
        if (others_.empty()) end_trial(Outcome::Refused);
        long long count = placed_.size();
        long long step = count > 1 ? std::max((scope_length - 1) / (count - 1), 1LL) : 1;
        if (index % step == 0 && index / step < count) return placed_[index / step];
        return random.one_of(others_);
    }

private:
    std::vector<long long> placed_;
    std::vector<long long> others_;
};

}  // namespace tribunal
