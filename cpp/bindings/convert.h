// Between Python's values and the engine's.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <vector>

#include "base/errors.h"
#include "base/team.h"
#include "bindings/gil.h"
#include "kernel/kernel.h"
#include "model/functions.h"

namespace cvsvm {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

// The view borrows from the array.
MatrixView view_of(const Array<float>& matrix);

template <class T>
std::vector<T> vector_of(py::handle values) {
    const auto array = values.cast<Array<T>>();
    return {array.data(), array.data() + array.size()};
}

template <class T>
py::array_t<T> array_of(const std::vector<T>& values) {
    return py::array_t<T>(static_cast<py::ssize_t>(values.size()), values.data());
}

// The kernel of a cvsvm.parameters.Parameters, which must outlive it.
Kernel kernel_of(py::handle parameters);

// Copies a cvsvm.model.Functions.
Functions functions_of(py::handle functions);

// Sets cvsvm.error as the current Python exception.
void raise_input_error(const InputError& failure);

// An observer that lets Ctrl-C through and calls `progress`, unless that is None.
Team::Observer observer_of(py::handle progress);

// Returns work(team), run without the GIL. A custom kernel is called from this thread only.
template <class Work>
auto run_engine(const Kernel& kernel, py::handle progress, const Work& work) {
    const WithoutGil released;
    Team team(observer_of(progress), kernel.custom ? Team::Threads::one : Team::Threads::many);
    return work(team);
}

}  // namespace cvsvm
