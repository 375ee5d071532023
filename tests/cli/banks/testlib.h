// As much of testlib's interface as the validators of these tests use. Any fault exits with 3.
#include <cstdio>
#include <cstdlib>
#include <string>

#define ensuref(condition, ...) ((condition) ? void() : exit(3))

static struct {
    void expect(int character) { ensuref(getchar() == character); }
    void readSpace() { expect(' '); }
    void readEoln() { expect('\n'); }
    void readEof() { expect(EOF); }

    int readInt(int low, int high, const char* = "") {
        int value;
        ensuref(scanf("%d", &value) == 1 && value >= low && value <= high);
        return value;
    }

    // The pattern is not checked.
    std::string readToken(const char*, const char* = "") {
        std::string token;
        int next;
        while ((next = getchar()) > ' ') token += char(next);
        ungetc(next, stdin);
        return token;
    }
} inf;

inline void registerValidation(int, char**) {}
