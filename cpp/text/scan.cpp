#include "text/scan.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>

#include "text/powers_of_ten.h"

namespace cvsvm::text {
namespace {

constexpr std::uint64_t kMaxExactInteger = std::uint64_t{1} << 53;
constexpr std::size_t kMaxDigits = 19;                    // More may overflow 64 bits.
constexpr std::int64_t kMaxExponent = 1'000'000'000'000;  // Beyond any count of digits.

struct Number {
    double value;
    bool is_integer;
};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

class Cursor {
  public:
    explicit Cursor(std::string_view text) : at_(text.data()), end_(at_ + text.size()) {}

    const char* position() const { return at_; }
    char peek() const { return at_ == end_ ? '\0' : *at_; }

    bool take(char c) {
        if (peek() != c) return false;
        ++at_;
        return true;
    }

    // Takes a lower-case word, written in any case.
    bool take_word(std::string_view word) {
        const auto same = [](char wanted, char found) { return wanted == (found | 0x20); };
        if (static_cast<std::size_t>(end_ - at_) < word.size()) return false;
        if (!std::equal(word.begin(), word.end(), at_, same)) return false;
        at_ += word.size();
        return true;
    }

    // Takes a sign if there is one, and says whether it was a minus.
    bool take_sign() { return !take('+') && take('-'); }

    // Takes digits and appends them to `total`, modulo 2^64.
    std::string_view take_digits(std::uint64_t& total) {
        const char* first = at_;
        for (; is_digit(peek()); ++at_) total = 10 * total + static_cast<unsigned>(*at_ - '0');
        return {first, static_cast<std::size_t>(at_ - first)};
    }

    std::optional<std::int64_t> take_exponent() {
        const bool negative = take_sign();
        if (!is_digit(peek())) return std::nullopt;
        std::int64_t size = 0;
        for (; is_digit(peek()); ++at_) size = std::min(10 * size + (*at_ - '0'), kMaxExponent);
        return negative ? -size : size;
    }

    void skip_spaces() {
        while (is_space(peek())) ++at_;
    }

  private:
    const char* at_;
    const char* end_;
};

// The locale decides only what strtod takes for a decimal point, so the text is given none.
// std::from_chars would do, but Apple's library has long lacked it for doubles.
double round_slowly(std::string_view whole, std::string_view fraction, std::int64_t exponent) {
    std::string text(whole);
    text.append(fraction).append("e").append(std::to_string(exponent));
    return std::strtod(text.c_str(), nullptr);
}

std::optional<Number> take_magnitude(Cursor& cursor) {
    std::uint64_t digits = 0;
    const std::string_view whole = cursor.take_digits(digits);
    const bool has_point = cursor.take('.');
    const std::string_view fraction = cursor.take_digits(digits);
    if (whole.empty() && fraction.empty()) {
        using Limits = std::numeric_limits<double>;
        if (has_point && cursor.take_word("inf")) return Number{Limits::infinity(), false};
        if (has_point && cursor.take_word("nan")) return Number{Limits::quiet_NaN(), false};
        return std::nullopt;
    }

    std::int64_t exponent = -static_cast<std::int64_t>(fraction.size());
    const bool has_exponent = cursor.take('e') || cursor.take('E');
    if (has_exponent) {
        const std::optional<std::int64_t> written = cursor.take_exponent();
        if (!written) return std::nullopt;
        exponent += *written;
    }

    const bool is_integer = !has_point && !has_exponent;
    const bool is_exact =
        whole.size() + fraction.size() <= kMaxDigits && digits <= kMaxExactInteger;
    if (is_exact && std::abs(exponent) <= kMaxExactPower) {
        // Both operands are exact, so the one operation rounds correctly (Clinger, 1990).
        return Number{times_power_of_ten(static_cast<double>(digits), exponent), is_integer};
    }
    if (is_integer) return std::nullopt;
    return Number{round_slowly(whole, fraction, exponent), false};
}

bool take_separator(Cursor& cursor, bool commas) {
    if (!commas) return is_space(cursor.peek()) || cursor.peek() == '<';
    cursor.skip_spaces();
    return cursor.take(',') || cursor.peek() == ']';
}

}  // namespace

Run scan_numbers(std::string_view text, bool commas) {
    Run run;
    Cursor cursor(text);
    while (true) {
        cursor.skip_spaces();
        const bool negative = cursor.take_sign();
        const std::optional<Number> number = take_magnitude(cursor);
        const char* end = cursor.position();
        if (!number || !take_separator(cursor, commas)) return run;
        run.values.push_back(negative ? -number->value : number->value);
        run.is_integer.push_back(number->is_integer);
        run.length = static_cast<std::size_t>(end - text.data());
    }
}

}  // namespace cvsvm::text
