#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "solver/loops.h"

namespace cvsvm {

// An instance of the programme in variable.h, with an entry for each position of a KernelMatrix.
struct Problem {
    std::vector<double> target;
    std::vector<Variable> variables;  // With their bounds, and both parts zero.
    Rule rule{0, 1};
    double totals[2] = {};  // The sum of each side's parts at the start, which fixes the channels.

    // The solution will be divided by its margin, so the gap counts in units of that.
    bool is_relative = false;

    bool is_one_class() const { return rule.channels == 1 && totals[kPlus] > 0; }
};

// By channel, the rate at which free variables rest: the multiplier of the channel's sum.
using Levels = std::array<double, 2>;

// A feasible point, with its residual.
class Dual {
  public:
    Dual(std::vector<Variable> variables, std::vector<double> residual, Rule rule);

    // The variables at these positions, padded.
    Dual subset(Span<const Index> positions) const;

    size_t size() const { return variables_.size(); }
    Rule rule() const { return rule_; }
    const std::vector<Variable>& variables() const { return variables_; }
    const Variable& operator[](size_t i) const { return variables_[i]; }

    // The caller keeps the residual in step.
    void set(size_t i, const Variable& variable);
    std::vector<double>& residual() { return residual_; }
    const std::vector<double>& residual() const { return residual_; }

    Rates rates(size_t channel) const;
    Extremes extremes(size_t channel) const;
    Extremes extremes(size_t channel, Span<const Index> positions) const;
    double gap() const;

    // How far a variable's rate in this direction, or in either, is beyond the level of its worst
    // channel. It is negative where the variable is content.
    double violation(size_t i, size_t direction, const Levels& levels) const {
        double worst = -HUGE_VAL;
        for (size_t c = 0; c < rule_.channels; ++c) {
            const double rate = residual_[i] + offsets_[(2 * c + direction) * size() + i];
            worst = std::max(worst, sign_of(direction) * (rate - levels[c]));
        }
        return worst;
    }
    double violation(size_t i, const Levels& levels) const {
        return std::max(violation(i, kPlus, levels), violation(i, kMinus, levels));
    }

    // The positions, ascending, of all but the variables that sit at a bound and whose rate would
    // have to change by more than `margin` for them to leave it.
    std::vector<Index> unsettled(const Levels& levels, double margin) const;

    // The mean rate of the free variables or, without any, the middle of the range allowed.
    // `minus_residual` stands in for the residual on the minus side, where that is kept apart.
    Levels levels(const double* minus_residual = nullptr) const;

  private:
    std::vector<Variable> variables_;
    std::vector<double> residual_;
    Rule rule_;
    std::vector<double> offsets_;  // By channel, direction and position.
};

// Changes to some coefficients, in the form in which they come off the residual.
struct Changes {
    std::vector<Index> positions;
    std::vector<double> weights;  // Old coefficient minus new.

    explicit Changes(size_t expected = 0) {
        positions.reserve(expected);
        weights.reserve(expected);
    }

    void record(size_t position, double weight) {
        if (weight == 0) return;
        positions.push_back(static_cast<Index>(position));
        weights.push_back(weight);
    }
    void record(size_t position, const Variable& before, const Variable& after) {
        record(position, coefficient(before) - coefficient(after));
    }
};

// The changes that lead from zero to these variables.
Changes changes_from_zero(const std::vector<Variable>& variables);

// Half the distance between two channels' levels: for NU_SVC, the margin in the function's units.
inline double half_spread(const Levels& levels) { return (levels[kMinus] - levels[kPlus]) / 2; }

}  // namespace cvsvm
