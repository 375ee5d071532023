// Parses testlib's patterns, and makes texts that match them. A pattern has characters, classes such as
// [a-z], groups, alternatives, and the counts ?, *, + and {m,n}. Spaces outside a class mean nothing.
#pragma once

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <string>
#include <vector>

#include "random.h"

namespace tribunal {

constexpr long long UNBOUNDED = LLONG_MAX;

// A class or a group, with how often it occurs.
struct Pattern {
    std::string characters;
    // Whether the class names the characters that it excludes, and so says little about the rest.
    bool is_open = false;
    std::vector<std::vector<Pattern>> alternatives;
    long long min_count = 1;
    long long max_count = 1;

    bool is_class() const { return alternatives.empty(); }

    // Appends a matching text, in which nothing repeats more than `cap` times unless it must.
    void append_to(std::string& text, Random& random, long long cap) const {
        long long count = random.between(min_count, std::clamp(cap, min_count, max_count));
        for (; count > 0; count--) {
            if (is_class()) {
                text += random.one_of(characters);
                continue;
            }
            for (const Pattern& part : alternatives[random.up_to(alternatives.size() - 1)]) {
                part.append_to(text, random, cap);
            }
        }
    }
};

class PatternParser {
public:
    // A pattern of one class, such as [a-z]{1,9}, comes back as that class.
    static Pattern parse(const std::string& source) {
        Pattern whole = PatternParser(source.empty() ? "[^]+" : source.c_str()).group();
        bool has_one_part = whole.alternatives.size() == 1 && whole.alternatives[0].size() == 1;
        return has_one_part ? whole.alternatives[0][0] : whole;
    }

private:
    explicit PatternParser(const char* source) : rest_(source) {}

    bool take(char expected) {
        bool is_next = *rest_ == expected;
        rest_ += is_next;
        return is_next;
    }

    char take_character() {
        if (rest_[1] != 0) take('\\');
        return *rest_++;
    }

    Pattern group() {
        Pattern result;
        result.alternatives.emplace_back();
        while (*rest_ != 0 && !take(')')) {
            if (take(' ')) continue;
            if (take('|')) {
                result.alternatives.emplace_back();
                continue;
            }
            Pattern part;
            if (take('(')) {
                part = group();
            } else if (take('[')) {
                part = character_class();
            } else {
                part.characters = take_character();
            }
            read_count(part);
            result.alternatives.back().push_back(part);
        }
        return result;
    }

    Pattern character_class() {
        Pattern result;
        result.is_open = take('^');
        std::string listed;
        while (*rest_ != 0 && !take(']')) {
            int first = take_character();
            bool is_range = rest_[0] == '-' && rest_[1] != ']' && rest_[1] != 0;
            int last = is_range && take('-') ? take_character() : first;
            for (int character = first; character <= last; character++) listed += char(character);
        }
        for (char character = ' '; character <= '~'; character++) {
            bool is_listed = listed.find(character) != std::string::npos;
            if (is_listed != result.is_open) result.characters += character;
        }
        return result;
    }

    void read_count(Pattern& part) {
        if (take('?')) {
            part.min_count = 0;
        } else if (take('+')) {
            part.max_count = UNBOUNDED;
        } else if (take('*')) {
            part.min_count = 0;
            part.max_count = UNBOUNDED;
        } else if (take('{')) {
            part.min_count = part.max_count = number();
            if (take(',')) part.max_count = *rest_ == '}' ? UNBOUNDED : number();
            take('}');
        }
    }

    long long number() {
        char* end;
        long long value = strtoll(rest_, &end, 10);
        rest_ = end;
        return value;
    }

    const char* rest_;
};

}  // namespace tribunal
