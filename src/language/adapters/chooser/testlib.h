// A stand-in for testlib.h, whose reads choose their values. A validator that is built with it is a
// generator. It has the part of testlib's interface that validators commonly use, and none of its code.
#ifndef TRIBUNAL_STAND_IN_H
#define TRIBUNAL_STAND_IN_H

// Validators rely on getting these from testlib.h.
#include <algorithm>
#include <cctype>
#include <climits>
#include <cmath>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "reads.h"

class pattern {
public:
    explicit pattern(std::string source) : source_(std::move(source)) {}
    std::string src() const { return source_; }

private:
    std::string source_;
};

class InStream {
    using Line = tribunal::Line;
    using Extent = tribunal::Extent;
    using Name = const std::string&;

    // Validators give a pattern as an object or as its text.
    struct AnyPattern {
        AnyPattern(const char* text) : source(text) {}
        AnyPattern(const std::string& text) : source(text) {}
        AnyPattern(const pattern& given) : source(given.src()) {}
        std::string source;
    };

    template <typename Read>
    static auto spaced(int count, Read read) -> std::vector<decltype(read())> {
        std::vector<decltype(read())> values;
        for (int index = 0; index < count; index++) {
            if (index > 0) tribunal::read_separator(' ');
            values.push_back(read());
        }
        return values;
    }

public:
    int readInt(Line at = Line()) { return int(tribunal::read_unbounded_integer(at)); }
    int readInt(int low, int high, Name name = "", Line at = Line()) {
        return int(tribunal::read_integer(at, name, low, high));
    }
    int readInteger(int low, int high, Name name = "", Line at = Line()) {
        return readInt(low, high, name, at);
    }
    long long readLong(Line at = Line()) { return tribunal::read_unbounded_integer(at); }
    long long readLong(long long low, long long high, Name name = "", Line at = Line()) {
        return tribunal::read_integer(at, name, low, high);
    }
    unsigned long long readUnsignedLong(unsigned long long low, unsigned long long high, Name name = "",
                                        Line at = Line()) {
        return readLong(low, std::min<unsigned long long>(high, LLONG_MAX), name, at);
    }
    std::vector<int> readInts(int count, int low, int high, Name name = "", int = 1, Line at = Line()) {
        return spaced(count, [&] { return readInt(low, high, name, at); });
    }
    std::vector<long long> readLongs(int count, long long low, long long high, Name name = "", int = 1,
                                     Line at = Line()) {
        return spaced(count, [&] { return readLong(low, high, name, at); });
    }

    double readDouble(double low, double high, Name = "") { return tribunal::read_real(low, high, 2); }
    double readReal(double low, double high, Name = "") { return readDouble(low, high); }
    double readStrictDouble(double low, double high, int min_decimals, int max_decimals, Name = "") {
        return tribunal::read_real(low, high, std::max(min_decimals, std::min(2, max_decimals)));
    }
    double readStrictReal(double low, double high, int min_decimals, int max_decimals, Name = "") {
        return readStrictDouble(low, high, min_decimals, max_decimals);
    }

    std::string readToken(const AnyPattern& form = "", Name name = "", Line at = Line()) {
        return tribunal::read_text(at, name, form.source, Extent::Token);
    }
    std::string readWord(const AnyPattern& form = "", Name name = "", Line at = Line()) {
        return readToken(form, name, at);
    }
    std::vector<std::string> readTokens(int count, const AnyPattern& form = "", Name name = "", int = 1,
                                        Line at = Line()) {
        return spaced(count, [&] { return readToken(form, name, at); });
    }
    std::string readLine(const AnyPattern& form = "", Name name = "", Line at = Line()) {
        std::string line = tribunal::read_text(at, name, form.source, Extent::RestOfLine);
        readEoln();
        return line;
    }
    std::string readString(const AnyPattern& form = "", Name name = "", Line at = Line()) {
        return readLine(form, name, at);
    }
    char readChar(Line at = Line()) { return tribunal::read_text(at, "", "", Extent::Character)[0]; }
    char readChar(char expected) {
        tribunal::read_separator(expected);
        return expected;
    }

    char readSpace() { return readChar(' '); }
    void readEoln() { readChar('\n'); }
    void readEof() {}
    void skipBlanks() { tribunal::skip_blanks(); }
    bool eof(Line at = Line()) { return tribunal::is_at(at, 0); }
    bool seekEof(Line at = Line()) {
        skipBlanks();
        return eof(at);
    }
    // As in testlib, this consumes the line's end if it is there.
    bool eoln(Line at = Line()) {
        bool is_over = tribunal::is_at(at, '\n');
        if (is_over) readEoln();
        return is_over;
    }
};

static InStream inf;

// No input belongs to a testset or a group.
static const struct {
    std::string testset() const { return ""; }
    std::string group() const { return ""; }
} validator;

inline void registerValidation(int argc, char* argv[]) { tribunal::start(argc, argv); }
inline void setTestCase(int) {}
inline void unsetTestCase() {}

// The messages are never shown, so their arguments are not evaluated.
#define ensure(condition) tribunal::require(bool(condition), tribunal::Line())
#define ensuref(condition, ...) ensure(condition)
#define quitf(...) ensure(false)

inline std::string format(const char* form, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, form);
    vsnprintf(text, sizeof text, form, arguments);
    va_end(arguments);
    return text;
}

template <typename Value>
std::string toString(const Value& value) {
    std::ostringstream text;
    text << value;
    return text.str();
}

template <typename Value>
std::string vtos(const Value& value) {
    return toString(value);
}

#endif
