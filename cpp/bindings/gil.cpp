#include "bindings/gil.h"

#include <chrono>
#include <exception>
#include <thread>

namespace cvsvm {
namespace {

// Never returns if `body` is left by something other than a return or a C++ exception.
PYBIND11_NOINLINE void sleep_if_ended(const std::function<void()>& body) {
    struct Guard {
        const int exceptions = std::uncaught_exceptions();
        bool has_returned = false;

        ~Guard() {
            while (!has_returned && std::uncaught_exceptions() == exceptions) {
                std::this_thread::sleep_for(std::chrono::hours(1));
            }
        }
    } guard;
    body();
    guard.has_returned = true;
}

}  // namespace

WithoutGil::~WithoutGil() {
    sleep_if_ended([this] { PyEval_RestoreThread(state_); });
}

void with_gil(const std::function<void()>& body) {
    sleep_if_ended([&] {
        const pybind11::gil_scoped_acquire acquire;
        sleep_if_ended(body);  // Python code gives the GIL up and asks for it again.
    });
}

}  // namespace cvsvm
