#pragma once

#include <vector>

#include "base/views.h"
#include "solver/variable.h"

namespace cvsvm {

// A variable that could be in a block.
struct Candidate {
    float violation;
    Index position;
};

// Leaves the `most` worst violators, in any order.
void keep_worst(std::vector<Candidate>& list, size_t most);

// Candidates to move up, and to move down. A block needs both.
struct Candidates {
    std::vector<Candidate> by_direction[2];

    // Leaves `most` in all, half in each direction if there are enough, and returns whether any
    // had to go. They are the worst, but for the share `spread`: those are evenly spaced, from a
    // start that varies with `round`.
    bool cut(size_t most, double spread = 0, size_t round = 0);
};

}  // namespace cvsvm
