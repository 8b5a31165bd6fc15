#include "text/format.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>
#include <type_traits>

#include "text/powers_of_ten.h"

namespace cvsvm::text {
namespace {

constexpr std::size_t kMaxLength = 32;  // "-1.7976931348623157e+308" has 24 characters.

// Each `put` writes at `out` and returns the end of what it wrote.
char* put(char* out, std::string_view text) { return std::copy(text.begin(), text.end(), out); }

template <class T>
char* put_integer(char* out, T value) {
    return std::to_chars(out, out + kMaxLength, value).ptr;
}

// printf's "%.9g" for a float that is not whole and is at least 1e-4 in size.
// It has at most 12 decimals, and 24 bits times 5^12 fit a double, so scaling is exact.
char* put_nine_digits(char* out, double value) {
    if (value < 0) *out++ = '-';
    int decimals = 2;  // A float that is not whole is below 1e7.
    while (times_power_of_ten(std::abs(value), decimals) < 1e8) ++decimals;
    const auto rounded = std::llrint(times_power_of_ten(std::abs(value), decimals));

    char digits[kMaxLength];
    const char* end = put_integer(digits, rounded);
    const auto whole_digits = (end - digits) - decimals;
    while (end[-1] == '0') --end;
    const std::string_view text(digits, static_cast<std::size_t>(end - digits));
    if (whole_digits <= 0) return put(std::fill_n(put(out, "0."), -whole_digits, '0'), text);
    const auto point = static_cast<std::size_t>(whole_digits);
    return put(put(put(out, text.substr(0, point)), "."), text.substr(point));
}

template <class T>
char* put_real(char* out, T value, bool point_zero) {
    if (std::isnan(value)) return put(out, ".Nan");
    if (std::isinf(value)) return put(out, value < 0 ? "-.Inf" : ".Inf");

    // OpenCV leaves the point off whole doubles from 2^31 to 1e17, and its older versions then
    // read them as integers that wrap around. Here they keep it.
    constexpr double kLimit = std::is_same_v<T, float> ? 2147483648.0 : 1e17;
    const double wide = value;
    if (std::abs(wide) < kLimit || wide == std::numeric_limits<std::int32_t>::min()) {
        const auto whole = static_cast<std::int64_t>(wide);
        if (static_cast<double>(whole) == wide) {
            return put(put_integer(out, whole), point_zero ? ".0" : ".");
        }
        if (std::is_same_v<T, float> && std::abs(wide) >= 1e-4) return put_nine_digits(out, wide);
    }
    // This overload of to_chars sets the oldest macOS that can be targeted: 13.3.
    constexpr int kDigits = std::numeric_limits<T>::max_digits10;
    return std::to_chars(out, out + kMaxLength, wide, std::chars_format::general, kDigits).ptr;
}

template <class T>
char* put_number(char* out, T value, [[maybe_unused]] bool point_zero) {
    if constexpr (std::is_integral_v<T>) {
        return put_integer(out, value);
    } else {
        return put_real(out, value, point_zero);
    }
}

}  // namespace

template <class T>
std::string format_numbers(const T* values, std::size_t count, Layout layout) {
    std::string text;
    std::size_t column = layout.column;
    for (std::size_t i = 0; i < count; ++i) {
        char item[kMaxLength];
        const auto length =
            static_cast<std::size_t>(put_number(item, values[i], layout.point_zero) - item);
        if (layout.commas && i > 0) {
            text.push_back(',');
            ++column;
        }
        if (layout.commas || i > 0) {
            const bool new_line = wraps(column + length, layout.indent);
            text.push_back(new_line ? '\n' : ' ');
            if (new_line) text.append(layout.indent, ' ');
            column = new_line ? layout.indent : column + 1;
        }
        text.append(item, length);
        column += length;
    }
    return text;
}

template std::string format_numbers(const float*, std::size_t, Layout);
template std::string format_numbers(const double*, std::size_t, Layout);
template std::string format_numbers(const std::int64_t*, std::size_t, Layout);
template std::string format_numbers(const std::uint64_t*, std::size_t, Layout);

}  // namespace cvsvm::text
