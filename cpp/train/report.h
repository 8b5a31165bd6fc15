#pragma once

#include "train/formulation.h"

namespace cvsvm {

// How one task's solve ended, in the units of its decision function. All are doubles, because
// reports are stored as a matrix with these columns.
struct Report {
    double ending;  // An Ending.
    double steps;
    double gap;
    double primal;  // The two objectives meet at the optimum, the primal from above.
    double dual;
    double free_vectors;
    double bounded_vectors;
    double margin;  // Its width in feature space, 2 / |w|.
};

Report report_on(const Problem& problem, const Solution& solution, Scaling scaling);

}  // namespace cvsvm
