// Gives the validator a known input, and records which site reads each value.
#pragma once

#include <cctype>
#include <string>
#include <vector>

#include "trial.h"

namespace tribunal {

struct KnownRead : RecordedRead {
    std::string text;
};

using KnownInput = std::vector<KnownRead>;

class Replay : public Source {
public:
    explicit Replay(const std::string& input) : input_(input) {}

    long long integer(SiteUse& site, long long low, long long high) override {
        size_t start = position_;
        long long value = atoll(take(Extent::Token).c_str());
        if (value < low || value > high) end_trial(Outcome::Refused);
        record({site.key, false, line_, low, high, value, start, position_ - start});
        return value;
    }

    double real(double, double, int) override { return atof(take(Extent::Token).c_str()); }

    std::string text(SiteUse& site, const std::string&, Extent extent) override {
        size_t start = position_;
        std::string text = take(extent);
        record({site.key, true, line_, 0, 0, static_cast<long long>(text.size()), start, text.size()});
        return text;
    }

    void separator(char character) override {
        if (input_[position_] != character) end_trial(Outcome::Refused);
        position_++;
        line_ += character == '\n';
    }

    bool is_at(Line, char separator) override { return input_[position_] == separator; }

    void skip_blanks() override {
        while (isspace(input_[position_])) separator(input_[position_]);
    }

private:
    std::string take(Extent extent) {
        if (position_ == input_.size()) end_trial(Outcome::Refused);
        size_t start = position_;
        if (extent == Extent::Character) {
            position_++;
        } else {
            const char* ends = extent == Extent::Token ? " \n" : "\n";
            position_ = std::min(input_.find_first_of(ends, start), input_.size());
        }
        return input_.substr(start, position_ - start);
    }

    static void record(const RecordedRead& read) {
        SharedReport& shared = report();
        if (shared.read_count == MAX_RECORDED_READS) end_trial(Outcome::TooLarge);
        shared.reads[shared.read_count++] = read;
    }

    const std::string& input_;
    size_t position_ = 0;
    int line_ = 0;
};

// Returns the reads of each input that the validator accepts.
inline std::vector<KnownInput> replay_all(const std::vector<std::string>& inputs) {
    std::vector<KnownInput> known;
    for (const std::string& input : inputs) {
        Replay replay(input);
        if (!run_trial(replay).is_valid() || report().read_count == 0) continue;
        KnownInput& reads = known.emplace_back();
        for (int index = 0; index < report().read_count; index++) {
            const RecordedRead& read = report().reads[index];
            reads.push_back({read, input.substr(read.start, read.length)});
        }
    }
    return known;
}

}  // namespace tribunal
