// libFuzzer target: runs of numbers must agree with the C library, in both directions.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <string>
#include <vector>

#include "text/format.h"
#include "text/scan.h"

namespace {

using namespace cvsvm::text;

void require(bool condition) {
    if (!condition) std::abort();
}

bool same(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

double reference(std::string token) {
    if (token.find_first_of("nN") != std::string::npos) token.erase(token.find('.'), 1);
    char* end = nullptr;
    const double value = std::strtod(token.c_str(), &end);
    require(*end == '\0');
    return value;
}

void check_scan(std::string_view text, bool commas) {
    const Run run = scan_numbers(text, commas);
    require(run.length <= text.size() && run.values.size() == run.is_integer.size());
    const std::string taken(text.substr(0, run.length));
    std::size_t end = 0;
    for (std::size_t i = 0; i < run.values.size(); ++i) {
        const std::size_t start = taken.find_first_not_of(" \t\r\n,", end);
        end = taken.find_first_of(" \t\r\n,", start);
        const std::string token = taken.substr(start, end - start);
        require(same(run.values[i], reference(token)));
        require(run.is_integer[i] == (token.find_first_of(".eE") == std::string::npos));
    }
    require(run.values.empty() || end == std::string::npos);
}

template <class T>
void check_format(std::string_view bytes) {
    std::vector<T> values(bytes.size() / sizeof(T));
    if (values.empty()) return;
    std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
    const std::string text = format_numbers(values.data(), values.size(), {9, 7, true, false});
    const Run run = scan_numbers(text + " ]", true);
    require(run.values.size() == values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        require(same(static_cast<T>(run.values[i]), values[i]) && !run.is_integer[i]);
        if (!std::isfinite(values[i]) || values[i] == std::floor(values[i])) continue;
        char printed[32];
        std::snprintf(printed, sizeof printed, "%.*g", std::numeric_limits<T>::max_digits10,
                      static_cast<double>(values[i]));
        require(format_numbers(&values[i], 1, {0, 0, false, false}) == printed);
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    check_scan(text, true);
    check_scan(text, false);
    check_format<float>(text);
    check_format<double>(text);
    return 0;
}
