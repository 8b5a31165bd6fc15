// The parts of the module cvsvm._core. Their types are in python/cvsvm/_core.pyi.
#pragma once

#include <pybind11/pybind11.h>

namespace cvsvm {

void bind_settings(pybind11::module_& module);
void bind_predictor(pybind11::module_& module);
void bind_training(pybind11::module_& module);
void bind_text(pybind11::module_& module);

}  // namespace cvsvm
