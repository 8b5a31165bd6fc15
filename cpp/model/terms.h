#pragma once

#include <vector>

#include "model/functions.h"

namespace cvsvm {

// The terms of the decision functions, arranged for evaluation.
//
// Support vectors are put in order of class and cut into tiles. A tile then serves few functions,
// each with a long run of terms, so its kernel values are used up while they are in the cache.
struct Terms {
    // Only the terms of `members`, out of `vector_count` vectors.
    Terms(const Functions& functions, std::vector<Index> members, size_t vector_count,
          size_t class_count, size_t tile_size);

    struct Run {
        size_t function;
        size_t first, last;  // In `places` and `alpha`.
    };

    std::vector<Index> order;  // The support vector at each place.
    std::vector<Index> places;
    std::vector<double> alpha;
    std::vector<Run> runs;
    std::vector<size_t> tile_starts;  // In `runs`.
};

}  // namespace cvsvm
