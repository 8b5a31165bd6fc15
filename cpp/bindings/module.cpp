#include "bindings/bindings.h"
#include "bindings/convert.h"

PYBIND11_MODULE(_core, module) {
    module.doc() = "The C++ engine behind cvsvm.";
    pybind11::register_local_exception_translator([](std::exception_ptr thrown) {
        try {
            if (thrown) std::rethrow_exception(thrown);
        } catch (const cvsvm::InputError& failure) {
            cvsvm::raise_input_error(failure);
        }
    });
    cvsvm::bind_settings(module);
    cvsvm::bind_predictor(module);
    cvsvm::bind_training(module);
    cvsvm::bind_text(module);
}
