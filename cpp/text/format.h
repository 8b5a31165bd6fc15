// Writes numbers as OpenCV 4.14 spells and wraps them.
#pragma once

#include <cstddef>
#include <string>

namespace cvsvm::text {

// Where a run starts and how it goes on.
struct Layout {
    std::size_t column;  // The length of the current line so far.
    std::size_t indent;  // Of continuation lines.
    bool commas;         // YAML and JSON: "a, b", with a space before the first as well.
    bool point_zero;     // JSON: a whole real ends in ".0" instead of ".".
};

// Whether an item that would end at `column` moves to a new line.
constexpr bool wraps(std::size_t column, std::size_t indent) {
    return column > 71 && column > indent + 10;
}

// Defined for float, double, std::int64_t and std::uint64_t. Every value reads back exactly,
// except that -0 is written as 0.
template <class T>
std::string format_numbers(const T* values, std::size_t count, Layout layout);

}  // namespace cvsvm::text
