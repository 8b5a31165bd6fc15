#include <pybind11/stl.h>

#include "base/thread_count.h"
#include "bindings/bindings.h"
#include "bindings/convert.h"
#include "kernel/cache.h"
#include "simd/arrays.h"
#include "simd/choice.h"

// The C names by which threadpoolctl limits our threads.
extern "C" {
PYBIND11_EXPORT int cvsvm_get_num_threads() { return cvsvm::thread_count(); }
PYBIND11_EXPORT void cvsvm_set_num_threads(int count) { cvsvm::set_thread_count(count); }
}

namespace cvsvm {

void bind_settings(py::module_& module) {
    using namespace py::literals;
    module.def("num_threads", thread_count);
    module.def("set_num_threads", set_thread_count, "count"_a);
    module.def("cache_size", cache_size);
    module.def("set_cache_size", set_cache_size, "size"_a);
    module.def("instruction_sets", instruction_set_names);
    module.def("instruction_set", instruction_set_name);
    module.def("set_instruction_set", choose_instruction_set, "name"_a);
    module.def(
        "first_non_finite",
        [](const Array<float>& values) -> py::ssize_t {
            const auto size = static_cast<size_t>(values.size());
            const size_t place = loops<ArrayLoops>().first_non_finite(values.data(), size);
            return place < size ? static_cast<py::ssize_t>(place) : -1;
        },
        "values"_a);
}

}  // namespace cvsvm
