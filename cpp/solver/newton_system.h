#pragma once

#include <vector>

#include "base/buffer.h"
#include "kernel/matrix.h"
#include "solver/cholesky.h"
#include "solver/dual.h"

namespace cvsvm {

// A linear problem in terms of its weight vector, and the Newton equations for it.
//
// Each part that can move is an unknown a[k]. Its row A[k] is its sign times its centred sample,
// followed by its sign in the column of its channel. With y = (w, a bias for each channel), the
// gradient along a[k] is A[k]y + cost[k], and a solution has A'a = (w, the channels' sums).
//
// A Newton step changes a by D (r - A dy), for a diagonal D and a vector r of the caller's.
// Eliminating that leaves a system in dy alone, whose size is the number of features.
class NewtonSystem {
  public:
    struct Unknown {
        Index position;
        size_t side;
        double upper, cost;
    };

    // The dual's residual must be exact: it supplies the costs, as its parts supply the sums.
    NewtonSystem(const KernelMatrix& matrix, const Dual& dual);

    const std::vector<Unknown>& unknowns() const { return unknowns_; }
    // The length of y, which is padded with zeros.
    size_t width() const { return width_; }

    // Prepares `solve` for this D.
    void factor(const std::vector<double>& d);

    // The dy that, with the step in a that it implies, makes A'a what it should be.
    std::vector<double> solve(const std::vector<double>& y, const std::vector<double>& a,
                              const std::vector<double>& d, const std::vector<double>& r) const;

    // out = Ay
    void multiply(const std::vector<double>& y, std::vector<double>& out) const;

    // The squared length of A[k] without its channel's column.
    double norm(size_t k) const;

    // Calls body(part, first, last) on a fixed partition of the unknowns, side by side. Sums that
    // are gathered by part do not depend on the number of threads.
    template <class Body>
    void for_parts(double cycles_each, const Body& body) const {
        const size_t count = unknowns_.size(), step = divide_up(count, parts_);
        team_.for_ranges(count, step, cycles_each * static_cast<double>(count),
                         [&](size_t first, size_t last) { body(first / step, first, last); });
    }
    size_t parts() const { return parts_; }

  private:
    size_t dimension() const { return goal_.size(); }
    const double* row(size_t k) const { return rows_.data() + k * width_; }

    // A' times the vector whose entries are weight(k).
    template <class Weight>
    std::vector<double> combine(const Weight& weight) const;

    Team& team_;
    size_t features_, width_, parts_;
    std::vector<Unknown> unknowns_;
    Buffer<double> rows_;
    std::vector<double> goal_;  // Zeros, then the channels' sums.
    Cholesky normal_{0};
};

}  // namespace cvsvm
