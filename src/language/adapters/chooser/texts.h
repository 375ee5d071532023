// Chooses one token or line by a site's strategy.
#pragma once

#include <string>
#include <vector>

#include "integers.h"

namespace tribunal {

// A class with more characters than this, such as all that can be printed, says little about a text.
constexpr size_t MAX_CLASS_SIZE = 70;

// Whether a new mix of the known characters is likely to be valid. Otherwise the text may have a form
// that nothing checks, such as that of a date or a formula.
inline bool allows_any_mix(const SiteState& site) {
    const Pattern& pattern = *site.pattern;
    const Profile& profile = site.profile;
    bool is_row = !profile.length_sites.empty() && profile.least < profile.most;
    bool has_narrow_class = !pattern.is_open && pattern.characters.size() <= MAX_CLASS_SIZE;
    return pattern.is_class() && (is_row || has_narrow_class || is_uniform(profile.symbols));
}

// Makes a text of known characters. It starts as a known text does, so that no number starts with 0.
inline std::string mix_letters(SiteState& site, size_t length) {
    std::string text;
    for (; text.size() < length; site.scope.symbol_count++) text += char(site.known_symbol());
    if (text.empty() || has_few_kinds(site.profile)) return text;

    char first = site.random.one_of(site.profile.words)[0];
    if (first != 0) text[0] = first;
    return text;
}

// Replaces each space that is at an end, or that follows another.
inline void tidy_spaces(std::string& text) {
    size_t letter = text.find_first_not_of(' ');
    if (letter == std::string::npos) return;
    for (size_t index = 0; index < text.size(); index++) {
        bool is_between_words = index > 0 && index + 1 < text.size() && text[index - 1] != ' ';
        if (text[index] == ' ' && !is_between_words) text[index] = text[letter];
    }
}

inline std::string by_pattern(SiteState& site, size_t length, Extent extent) {
    Pattern pattern = *site.pattern;
    if (pattern.is_class()) {
        pattern.min_count = pattern.max_count = length;
        if (pattern.is_open) pattern.characters = "abcdefghijklmnopqrstuvwxyz";
        if (extent == Extent::Token && pattern.characters[0] == ' ') pattern.characters.erase(0, 1);
    }
    std::string text;
    pattern.append_to(text, site.random, site.choice.cap);
    return text;
}

// Makes a text as the known ones are, as far as the pattern allows.
inline std::string new_text(SiteState& site, size_t length, Extent extent) {
    const Profile& profile = site.profile;
    if (profile.symbols.all.empty() || !site.pattern->is_class()) return by_pattern(site, length, extent);
    if (!site.mixes_letters) site.mixes_letters = allows_any_mix(site);
    if (!*site.mixes_letters) return site.random.one_of(profile.words);
    std::string text = mix_letters(site, length);
    tidy_spaces(text);
    return text;
}

// Tries ever longer texts until one is new in its scope.
inline std::string distinct_text(SiteState& site, size_t length, size_t max_length, Extent extent) {
    constexpr int MAX_TRIES = 40;
    std::string text;
    for (int tries = 1; tries <= MAX_TRIES; tries++) {
        // The known characters may be too few.
        bool uses_class = tries > MAX_TRIES / 2 && !site.pattern->is_open;
        text = uses_class ? by_pattern(site, length, extent) : new_text(site, length, extent);
        if (site.scope.words.insert(text).second) break;
        if (length < max_length) length++;
    }
    return text;
}

// `earlier` holds the texts that have been read so far.
inline std::string choose_text(SiteState& site, size_t length, size_t max_length, Extent extent,
                               const std::vector<std::string>& earlier) {
    const auto& words = site.profile.words;
    switch (site.choice.strategy) {
    case Strategy::ByPattern:
        if (site.pattern->is_open && !words.empty()) end_trial(Outcome::Refused);
        return by_pattern(site, length, extent);
    case Strategy::Distinct:
        return distinct_text(site, length, max_length, extent);
    case Strategy::EarlierWord:
        if (earlier.empty()) end_trial(Outcome::Refused);
        return site.random.one_of(earlier);
    case Strategy::KnownWord:
    case Strategy::FirstKnownWord:
    case Strategy::JoinedWords:
        if (words.empty()) end_trial(Outcome::Refused);
        break;
    default:
        return new_text(site, length, extent);
    }

    if (site.choice.strategy == Strategy::FirstKnownWord) return words[0];
    std::string text = site.random.one_of(words);
    // Several words are tried for the last gap, so that one may fill it.
    for (int misses = 0; site.choice.strategy == Strategy::JoinedWords && misses < 100;) {
        const std::string word = site.random.one_of(words);
        if (!word.empty() && text.size() + word.size() <= length) {
            text += word;
        } else {
            misses++;
        }
    }
    return text;
}

}  // namespace tribunal
