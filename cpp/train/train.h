#pragma once

#include <vector>

#include "train/report.h"

namespace cvsvm {

struct Trained {
    std::vector<Index> support_rows;  // Ascending.
    Functions functions;              // These index support_rows.
    std::vector<Report> reports;      // One for each function.
};

// Trains one function for each pair of classes, or a single one. Every function has a term, if
// need be with a zero coefficient, because OpenCV cannot load a model without support vectors.
Trained train(const TrainingData& data, const Kernel& kernel, const Formulation& formulation,
              const StopRule& stop, Team& team);

}  // namespace cvsvm
