#include <pybind11/pybind11.h>

void bind_text(pybind11::module_& module);

PYBIND11_MODULE(_core, module) {
    module.doc() = "The C++ engine behind cvsvm.";
    bind_text(module);
}
