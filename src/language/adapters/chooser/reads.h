// What the stand-in for testlib.h asks of the chooser. library.cpp explains the whole.
#pragma once

#include <string>

namespace tribunal {

// The line of the validator from which a call is made.
struct Line {
    explicit Line(int line = __builtin_LINE()) : number(line) {}
    int number;
};

// Where a text ends.
enum class Extent { Token, RestOfLine, Character };

// Searches for an input, prints it and exits. It returns only in a trial, which runs the validator.
void start(int argc, char* argv[]);

long long read_integer(Line line, const std::string& name, long long low, long long high);
long long read_unbounded_integer(Line line);
double read_real(double low, double high, int decimals);
// An empty pattern allows any text.
std::string read_text(Line line, const std::string& name, const std::string& pattern, Extent extent);
void read_separator(char separator);
// Whether a loop that reads up to `separator` is over. The separator of the input's end is 0.
bool is_at(Line line, char separator);
void skip_blanks();
// Ends the trial unless one of the validator's own conditions holds.
void require(bool condition, Line line);

}  // namespace tribunal
