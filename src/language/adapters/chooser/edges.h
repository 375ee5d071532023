// Makes the edges of a graph that suits most statements. It starts with a tree whose root is the first
// vertex. Every edge leads to a higher vertex, and none comes twice until all have come.
#pragma once

#include <utility>
#include <vector>

#include "random.h"

namespace tribunal {

class EdgeSupply {
public:
    using Edge = std::pair<uint64_t, uint64_t>;

    // The vertices are 0 to `last`. With `has_cycles`, edges outside the tree lead either way.
    Edge next(uint64_t last, bool is_path, bool has_cycles, Random& random) {
        if (last == 0) return {0, 0};
        if (parents_.size() < last) {
            uint64_t child = parents_.size() + 1;
            parents_.push_back(is_path ? child - 1 : random.up_to(child - 1));
            return {parents_.back(), child};
        }
        uint64_t pair_count = (last + 1) * (last + 1);
        while (true) {
            uint64_t round = pairs_tried_ / pair_count;
            uint64_t pair = shuffled(pairs_tried_++, pair_count - 1, last);
            uint64_t from = pair / (last + 1);
            uint64_t to = pair % (last + 1);
            if (from >= to) continue;
            bool is_in_tree = parents_[to - 1] == from;
            if (is_in_tree && round == 0) continue;
            // The second round has each edge the other way, which completes a directed graph.
            bool is_reversed = has_cycles && ((!is_in_tree && (from + to) % 2 == 1) != (round % 2 == 1));
            return is_reversed ? Edge(to, from) : Edge(from, to);
        }
    }

private:
    // The parent of each vertex after the root.
    std::vector<uint64_t> parents_;
    uint64_t pairs_tried_ = 0;
};

}  // namespace tribunal
