#pragma once

#include <vector>

#include "train/formulation.h"

namespace cvsvm {

// What models that had not seen them made of the held-out rows. An *entry* is one row of one fold,
// counted through the folds in order. If the kernel itself fails, only `failed` is filled.
struct HeldOut {
    // By candidate, entry and class: the function of that class and the row's own, which is
    // positive for the lower of the two. Empty unless asked for. Without classes, the one function.
    std::vector<double> values;
    std::vector<Index> winners;  // By candidate and entry: the class with the most votes.
    std::vector<char> failed;    // By candidate: whether some fold had no answer.
};

// Trains each candidate once for each fold, on the rows that are not in the fold.
//
// A fold only takes the weight off its rows, so all folds and candidates share one kernel matrix.
// A candidate that differs from the one before by a larger C starts from that one's solution.
HeldOut cross_validate(const TrainingData& data, const Kernel& kernel,
                       const std::vector<Formulation>& candidates,
                       const std::vector<std::vector<Index>>& folds, const StopRule& stop,
                       bool wants_values, Team& team);

}  // namespace cvsvm
