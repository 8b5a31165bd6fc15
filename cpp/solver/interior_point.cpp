#include "solver/interior_point.h"

#include <algorithm>

#include "solver/newton_system.h"
#include "solver/start.h"

namespace cvsvm {
namespace {

constexpr double kMostDimensions = 2500;
constexpr double kTypicalSteps = 20;
constexpr size_t kMostSteps = 120;
constexpr double kElementCycles = 30;

// D is kept below this over a row's norm, or the Newton system would drown in its rounding. That
// acts as a proximal term, which slows a step but does not move the solution.
constexpr double kLargestWeight = 1e13;

using Vector = std::vector<double>;

// The unknowns a, their distances u from the upper bounds, the multipliers z of a >= 0 and t of
// u >= 0, and y as in NewtonSystem.
class CentralPath {
  public:
    CentralPath(const KernelMatrix& matrix, const Problem& problem, const Dual& dual)
        : problem_(problem), system_(matrix, dual), count_(system_.unknowns().size()) {
        for (Vector* v : {&a_, &u_, &z_, &t_, &da_, &dz_, &dt_, &d_, &r_, &gradient_, &products_,
                          &least_resistance_}) {
            v->resize(count_);
        }
        fates_.resize(count_, Fate::free);
        y_.resize(system_.width());

        double mean_cost = 0, mean_norm = 0, mean_upper = 0;
        for (size_t k = 0; k < count_; ++k) {
            least_resistance_[k] = system_.norm(k);
            mean_norm += least_resistance_[k] / static_cast<double>(count_);
            mean_cost += std::abs(system_.unknowns()[k].cost) / static_cast<double>(count_);
            mean_upper += system_.unknowns()[k].upper / static_cast<double>(count_);
        }
        // The nu types have no costs to set the scale of the gradient, but then their bounds do.
        const double scale = dual.rule().channels == 2 || mean_cost == 0
                                 ? std::max(mean_cost, mean_upper * mean_norm)
                                 : mean_cost;
        for (size_t k = 0; k < count_; ++k) {
            const auto& unknown = system_.unknowns()[k];
            least_resistance_[k] = (least_resistance_[k] + mean_norm) / kLargestWeight;
            a_[k] = u_[k] = unknown.upper / 2;
            z_[k] = std::max(unknown.cost, 0.0) + scale;
            t_[k] = std::max(-unknown.cost, 0.0) + scale;
        }
    }

    struct Step {
        // The mean of a z and u t before the step, which the path takes to zero.
        double complementarity;
        size_t changed_fates;
    };

    Step step() {
        system_.multiply(y_, gradient_);
        const double mean = mean_over([&](size_t k) {
            gradient_[k] += system_.unknowns()[k].cost;
            d_[k] = 1 / (z_[k] / a_[k] + t_[k] / u_[k] + least_resistance_[k]);
            da_[k] = dz_[k] = dt_[k] = 0;
            return (a_[k] * z_[k] + u_[k] * t_[k]) / 2;
        });
        system_.factor(d_);

        double length = aim_at(0);
        const double predicted = mean_over([&](size_t k) {
            const double move = length * da_[k];
            return ((a_[k] + move) * (z_[k] + length * dz_[k]) +
                    (u_[k] - move) * (t_[k] + length * dt_[k])) /
                   2;
        });
        const double changed = mean_over([&](size_t k) {
            const Fate fate = fate_of(k);
            return std::exchange(fates_[k], fate) != fate ? 1.0 : 0.0;
        });

        length = 0.995 * aim_at(mean * std::pow(predicted / mean, 3));
        for (size_t f = 0; f < y_.size(); ++f) y_[f] += length * dy_[f];
        for_all([&](size_t k) {
            a_[k] += length * da_[k];
            u_[k] -= length * da_[k];
            z_[k] += length * dz_[k];
            t_[k] += length * dt_[k];
        });
        return {mean, static_cast<size_t>(std::lround(changed * static_cast<double>(count_)))};
    }

    // Puts the unknowns that are heading for a bound on it, and zeroes the gradient of the rest.
    std::vector<Variable> candidate() {
        Vector a(count_), y = y_;
        for_all([&](size_t k) {
            const double upper = system_.unknowns()[k].upper;
            a[k] = fates_[k] == Fate::free ? a_[k] : fates_[k] == Fate::full ? upper : 0;
            d_[k] = fates_[k] == Fate::free ? 1 / (100 * least_resistance_[k] + 1e-300) : 0;
        });
        system_.factor(d_);
        for (int refinement = 0; refinement < 3; ++refinement) {
            system_.multiply(y, r_);
            for_all([&](size_t k) { r_[k] = -(r_[k] + system_.unknowns()[k].cost); });
            const Vector dy = system_.solve(y, a, d_, r_);
            system_.multiply(dy, products_);
            for (size_t f = 0; f < y.size(); ++f) y[f] += dy[f];
            for_all([&](size_t k) { a[k] += d_[k] * (r_[k] - products_[k]); });
        }

        std::vector<Variable> variables = problem_.variables;
        for (size_t k = 0; k < count_; ++k) {
            const auto& unknown = system_.unknowns()[k];
            variables[unknown.position].part[unknown.side] =
                a[k] > 0 ? std::min(a[k], unknown.upper) : 0;
        }

        for (Variable& v : variables) {
            const double both = problem_.rule.channels == 1 ? std::min(v.part[0], v.part[1]) : 0;
            for (double& part : v.part) part -= both;
        }
        restore_sums(variables, problem_, 1e-14);
        return variables;
    }

    size_t size() const { return count_; }

  private:
    enum class Fate : char { empty, free, full };

    // Of a slack and its multiplier, the one that a pure Newton step shrinks faster is the one that
    // ends at zero (Tapia's indicator). Unlike a threshold, this needs no scale.
    Fate fate_of(size_t k) const {
        const double to_empty = dz_[k] / z_[k] - da_[k] / a_[k];
        const double to_full = dt_[k] / t_[k] + da_[k] / u_[k];
        if (std::max(to_empty, to_full) <= 0) return Fate::free;
        return to_empty > to_full ? Fate::empty : Fate::full;
    }

    // Finds the direction towards the point where every a z and u t is `goal`, corrected by the
    // second-order term of the current direction. Returns the longest step, up to 1, that stays
    // within the bounds.
    double aim_at(double goal) {
        for_all([&](size_t k) {
            dz_[k] = (goal - da_[k] * dz_[k]) / a_[k];
            dt_[k] = (goal + da_[k] * dt_[k]) / u_[k];
            r_[k] = dz_[k] - dt_[k] - gradient_[k];
        });
        dy_ = system_.solve(y_, a_, d_, r_);
        system_.multiply(dy_, products_);

        Vector steepest(system_.parts(), 1);
        system_.for_parts(kElementCycles, [&](size_t part, size_t first, size_t last) {
            double fall = 1;
            for (size_t k = first; k < last; ++k) {
                da_[k] = d_[k] * (r_[k] - products_[k]);
                const double rise_a = da_[k] / a_[k], fall_u = da_[k] / u_[k];
                dz_[k] -= z_[k] * (1 + rise_a);
                dt_[k] -= t_[k] * (1 - fall_u);
                fall = std::max(fall, std::max(std::max(-rise_a, fall_u),
                                               std::max(-dz_[k] / z_[k], -dt_[k] / t_[k])));
            }
            steepest[part] = fall;
        });
        return 1 / *std::max_element(steepest.begin(), steepest.end());
    }

    template <class Term>
    double mean_over(const Term& term) const {
        Vector sums(system_.parts());
        system_.for_parts(kElementCycles, [&](size_t part, size_t first, size_t last) {
            double sum = 0;
            for (size_t k = first; k < last; ++k) sum += term(k);
            sums[part] = sum;
        });
        double total = 0;
        for (const double sum : sums) total += sum;
        return total / static_cast<double>(count_);
    }

    template <class Body>
    void for_all(const Body& body) const {
        system_.for_parts(kElementCycles / 4, [&](size_t, size_t first, size_t last) {
            for (size_t k = first; k < last; ++k) body(k);
        });
    }

    const Problem& problem_;
    NewtonSystem system_;
    const size_t count_;
    Vector a_, u_, z_, t_, y_;
    Vector da_, dz_, dt_, dy_;
    Vector d_, r_, gradient_, products_, least_resistance_;
    std::vector<Fate> fates_;
};

}  // namespace

double interior_point_cycles(const KernelMatrix& matrix, const Problem& problem) {
    const auto features = static_cast<double>(matrix.context().samples.features());
    const auto samples = static_cast<double>(matrix.size());
    const double d = std::min(features, samples);
    if (d > kMostDimensions) return HUGE_VAL;
    double unknowns = 0;
    for (const Variable& v : problem.variables)
        unknowns += (v.upper[kPlus] > 0) + (v.upper[kMinus] > 0);
    const double step = unknowns * (d * d / 10 + 4 * d + 200) + d * d * d / 16 + 5000;
    return kTypicalSteps * step + samples * d * features / 10;
}

size_t follow_central_path(const KernelMatrix& matrix, const Problem& problem, const Dual& dual,
                           const std::function<bool(std::vector<Variable>)>& accept) {
    CentralPath path(matrix, problem, dual);
    double first = 0, lowest = HUGE_VAL;
    for (size_t steps = 1, idle = 0;; ++steps) {
        matrix.context().team.checkpoint();
        const auto [complementarity, changed_fates] = path.step();
        if (steps == 1) first = complementarity;
        idle = complementarity < 0.95 * lowest ? 0 : idle + 1;
        lowest = std::min(lowest, complementarity);

        // Candidates cost about a step, so they wait until the fates have all but stopped changing.
        const bool is_over = steps == kMostSteps || idle > 15 || !(complementarity > 1e-30 * first);
        const bool looks_done =
            changed_fates <= path.size() / 2000 && complementarity < 1e-4 * first;
        if (((looks_done || is_over) && accept(path.candidate())) || is_over) return steps;
    }
}

}  // namespace cvsvm
