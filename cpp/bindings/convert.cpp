#include "bindings/convert.h"

#include <algorithm>

namespace cvsvm {
namespace {

// A copy, since the callable may keep its arguments.
py::array_t<float> matrix_of(MatrixView view) {
    return py::array_t<float>({view.rows, view.cols}, view.data);
}

}  // namespace

MatrixView view_of(const Array<float>& matrix) {
    if (matrix.ndim() != 2) throw py::value_error("a matrix is needed");
    return {matrix.data(), static_cast<size_t>(matrix.shape(0)),
            static_cast<size_t>(matrix.shape(1))};
}

Kernel kernel_of(py::handle parameters) {
    const auto number = [&](const char* name) { return parameters.attr(name).cast<double>(); };
    const auto type = static_cast<KernelType>(parameters.attr("kernel_type").cast<int>());
    Kernel kernel{{type, number("gamma"), number("coef0"), number("degree")}, nullptr};
    if (type != KernelType::custom) return kernel;

    kernel.custom = [parameters](MatrixView a, MatrixView b, float* out) {
        with_gil([&] {
            const auto call = py::module_::import("cvsvm.custom_kernel").attr("evaluate");
            const auto values = call(parameters.attr("custom_kernel"), matrix_of(a), matrix_of(b))
                                    .cast<Array<float>>();
            std::copy_n(values.data(), a.rows * b.rows, out);
        });
    };
    return kernel;
}

Functions functions_of(py::handle functions) {
    return {vector_of<double>(functions.attr("rho")),
            vector_of<std::int64_t>(functions.attr("starts")),
            vector_of<Index>(functions.attr("index")), vector_of<double>(functions.attr("alpha"))};
}

void raise_input_error(const InputError& failure) {
    try {
        py::set_error(py::module_::import("cvsvm.errors").attr("error"), failure.what());
    } catch (py::error_already_set& other) {
        other.restore();
    }
}

Team::Observer observer_of(py::handle progress) {
    return [progress](double fraction) {
        with_gil([&] {
            if (PyErr_CheckSignals() != 0) throw py::error_already_set();
            if (progress && !progress.is_none()) progress(fraction);
        });
    };
}

}  // namespace cvsvm
