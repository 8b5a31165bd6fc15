// Reads runs of numbers, which are nearly all of a model file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace cvsvm::text {

struct Run {
    std::vector<double> values;
    std::vector<std::uint8_t> is_integer;  // Whether each was spelled with no point or exponent.
    std::size_t length = 0;                // The characters up to the end of the last number.
};

// Reads the numbers that `text` starts with, correctly rounded and whatever the locale.
//
// With `commas`, a number counts only if a comma or `]` comes next, as in YAML and JSON; without,
// only if white space or `<` does, as in XML. The run ends before anything else, and before an
// integer that a double cannot hold exactly, so that the caller can read or report that item.
Run scan_numbers(std::string_view text, bool commas);

}  // namespace cvsvm::text
