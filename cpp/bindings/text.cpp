// Runs of numbers to and from text. A run is usually one short row, so these calls keep the GIL.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "bindings/bindings.h"
#include "text/format.h"
#include "text/scan.h"

namespace py = pybind11;
using namespace py::literals;

namespace cvsvm {
namespace {

template <class To, class From>
py::array_t<To> to_array(const std::vector<From>& values) {
    py::array_t<To> array(static_cast<py::ssize_t>(values.size()));
    std::copy(values.begin(), values.end(), array.mutable_data());
    return array;
}

py::tuple scan_numbers(const py::bytes& data, std::size_t start, bool commas) {
    const text::Run run = text::scan_numbers(std::string_view(data).substr(start), commas);
    return py::make_tuple(to_array<double>(run.values), to_array<bool>(run.is_integer),
                          start + run.length);
}

template <class T>
void bind_format_numbers(py::module_& module) {
    module.def(
        "format_numbers",
        [](const py::array_t<T, py::array::c_style>& values, std::size_t column, std::size_t indent,
           bool commas, bool point_zero) {
            return py::bytes(text::format_numbers(values.data(),
                                                  static_cast<std::size_t>(values.size()),
                                                  {column, indent, commas, point_zero}));
        },
        "values"_a.noconvert(), "column"_a, "indent"_a, "commas"_a, "point_zero"_a);
}

}  // namespace

void bind_text(py::module_& module) {
    module.def("scan_numbers", &scan_numbers, "data"_a, "start"_a, "commas"_a);
    module.def("wraps", &text::wraps, "column"_a, "indent"_a);
    bind_format_numbers<float>(module);
    bind_format_numbers<double>(module);
    bind_format_numbers<std::int64_t>(module);
    bind_format_numbers<std::uint64_t>(module);
}

}  // namespace cvsvm
