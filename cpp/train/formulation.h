// The five kinds of SVM, each as an instance of the programme in solver/variable.h.
#pragma once

#include <vector>

#include "solver/solution.h"
#include "train/workspace.h"

namespace cvsvm {

// With OpenCV's numbers.
enum class SvmType { c_svc = 100, nu_svc, one_class, eps_svr, nu_svr };

struct Formulation {
    SvmType type;
    double C, nu, p;
    std::vector<double> class_weights;  // For C_SVC; may be empty.

    // About the largest coefficient that a solution can have.
    double coefficient_bound(const TrainingData& data) const;
};

// One task's problem. Rows in `held_out`, which is by row or empty, are given no weight.
Problem pose(const Formulation& formulation, const Workspace& workspace, size_t task,
             const KernelMatrix& matrix, Span<const char> held_out);

// A solution as a decision function, f(x) = scale * (the sum of b[i] K(x[i], x)) - rho.
struct Scaling {
    double scale, rho;
};

Scaling scaling_of(const Problem& problem, const Solution& solution);

}  // namespace cvsvm
