// Giving up the GIL, and taking it back.
//
// Before 3.14, CPython ends a daemon thread that asks for the GIL during shutdown by unwinding its
// stack, which aborts the process if there is C++ on it. Here such a thread sleeps instead, as
// later versions make it do.
#pragma once

#include <pybind11/pybind11.h>

#include <functional>

namespace cvsvm {

class WithoutGil {
  public:
    WithoutGil() : state_(PyEval_SaveThread()) {}
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;
    ~WithoutGil();

  private:
    PyThreadState* const state_;
};

void with_gil(const std::function<void()>& body);

}  // namespace cvsvm
