// Random numbers that are the same with every compiler and standard library.
#pragma once

#include <cstdint>

namespace tribunal {

// Returns `high - low`, which may not fit in a signed number.
inline uint64_t span(long long low, long long high) { return uint64_t(high) - uint64_t(low); }

// This is the generator SplitMix64.
class Random {
public:
    explicit Random(uint64_t seed) : state_(seed) {}

    uint64_t next() {
        uint64_t bits = state_ += 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }

    uint64_t up_to(uint64_t most) { return most == UINT64_MAX ? next() : next() % (most + 1); }
    long long between(long long low, long long high) { return low + up_to(span(low, high)); }

    template <typename List>
    typename List::value_type one_of(const List& list) {
        return list[up_to(list.size() - 1)];
    }

private:
    uint64_t state_;
};

// Returns the number at `index` in a shuffled list of 0 to `most`, without making the list. Past the
// list's end comes another shuffle.
inline uint64_t shuffled(uint64_t index, uint64_t most, uint64_t seed) {
    if (most == 0) return 0;
    if (most < UINT64_MAX) {
        seed += index / (most + 1);
        index %= most + 1;
    }
    int bits = 64 - __builtin_clzll(most);
    uint64_t mask = UINT64_MAX >> (64 - bits);
    // Each step permutes the numbers of that many bits, so repeating it leads back into the range.
    do {
        Random keys(seed);
        for (int round = 0; round < 3; round++) {
            uint64_t key = keys.next();
            index = (index * (key | 1) + (key >> 32)) & mask;
            index ^= index >> ((bits + 1) / 2);
        }
    } while (index > most);
    return index;
}

}  // namespace tribunal
