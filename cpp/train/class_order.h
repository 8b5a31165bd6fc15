#pragma once

#include <vector>

#include "base/views.h"

namespace cvsvm {

// The row numbers sorted by class, and within a class as OpenCV leaves them on Linux.
//
// OpenCV uses an unstable sort. Its order breaks ties between steps and is the order of a decision
// function's terms, so it is reproduced here whatever the standard library.
std::vector<Index> order_by_class(Span<const Index> classes, size_t class_count);

}  // namespace cvsvm
