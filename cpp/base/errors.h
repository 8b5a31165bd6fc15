#pragma once

#include <stdexcept>

namespace cvsvm {

// The data and the parameters do not make a problem that has an answer. Users see the message.
class InputError : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

}  // namespace cvsvm
