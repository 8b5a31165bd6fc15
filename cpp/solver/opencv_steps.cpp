#include "solver/opencv_steps.h"

#include <algorithm>
#include <cfloat>

#include "solver/start.h"

namespace cvsvm {
namespace {

// One part of one variable. OpenCV treats the two parts as unrelated unknowns.
struct Unknown {
    size_t side, place;
};

// The new values of two parts with opposite signs, whose difference stays fixed.
void step_together(double& a, double& b, double upper_a, double upper_b, double distance) {
    const double difference = a - b;
    a += distance;
    b += distance;
    if (difference > 0 && b < 0) a = difference, b = 0;
    if (difference <= 0 && a < 0) a = 0, b = -difference;
    if (difference > upper_a - upper_b && a > upper_a) a = upper_a, b = upper_a - difference;
    if (difference <= upper_a - upper_b && b > upper_b) a = upper_b + difference, b = upper_b;
}

// The new values of two parts with the same sign, whose sum stays fixed.
void step_across(double& a, double& b, double upper_a, double upper_b, double distance) {
    const double sum = a + b;
    a -= distance;
    b += distance;
    if (sum > upper_a && a > upper_a) a = upper_a, b = sum - upper_a;
    if (sum <= upper_a && b < 0) a = sum, b = 0;
    if (sum > upper_b && b > upper_b) a = sum - upper_b, b = upper_b;
    if (sum <= upper_b && a < 0) a = 0, b = sum;
}

class OpenCvSteps {
  public:
    OpenCvSteps(KernelMatrix& matrix, const Problem& problem)
        : matrix_(matrix),
          problem_(problem),
          variables_(start_in_order(problem)),
          scratch_(2 * matrix.size()) {
        for (const size_t side : {kPlus, kMinus}) {
            Half& half = halves_[side];
            half.group = side == kPlus ? 0 : matrix.group_count() - 1;
            half.start = matrix.group_start(half.group);
            half.size = matrix.group(half.group).columns.width();
            half.residual = problem.target;
            for (double& residual : half.residual) residual -= sign_of(side) * problem.rule.tube;
            for (auto& offsets : half.offsets) offsets.resize(matrix.size());
            for (size_t t = half.start; t < half.start + half.size; ++t) {
                refresh({side, t});
                half.is_used |= variables_[t].upper[side] > 0;
            }
            half.extremes = loops<SolverLoops>().extremes(half.rates());
        }
        add_starting_rows();
    }

    Solution run(const StopRule& stop) {
        // Without a reachable epsilon or a modest count, OpenCV would run for hours.
        const double patience = 1e5 + 100 * static_cast<double>(matrix_.size());
        double steps = 0, best_gap = HUGE_VAL, best_step = 0;
        for (;; ++steps) {
            if (static_cast<std::uint64_t>(steps) % 16 == 0) matrix_.context().team.checkpoint();
            const auto [i, j, gap] = select();
            if (gap < stop.epsilon) return finish(Ending::converged, steps);
            if (steps >= stop.count) return finish(Ending::capped, steps);
            if (gap < best_gap) best_gap = gap, best_step = steps;
            const bool is_stuck = best_gap < 1e-9 && steps - best_step > patience;
            if (is_stuck || !step(i, j)) return finish(Ending::stalled, steps);
        }
    }

  private:
    // The unknowns of one side. Arrays are indexed by position, of which they use one group's.
    struct Half {
        size_t group, start, size;
        bool is_used = false;
        std::vector<double> residual;  // With the tube.
        std::vector<double> offsets[2];
        Extremes extremes;

        Rates rates() const {
            return {&residual[start], {&offsets[kPlus][start], &offsets[kMinus][start]}, size};
        }
    };

    struct Pair {
        Unknown i, j;
        double gap;
    };

    void refresh(Unknown u) {
        for (const size_t direction : {kPlus, kMinus}) {
            halves_[u.side].offsets[direction][u.place] =
                offset(variables_[u.place], direction, u.side, Rule{0, 2});
        }
    }

    void add_starting_rows() {
        for (const size_t side : {kPlus, kMinus}) {
            std::vector<Index> started;
            for (size_t t = 0; t < variables_.size(); ++t) {
                if (variables_[t].part[side] > 0) started.push_back(static_cast<Index>(t));
            }
            matrix_.keep(started);
            for (const Index t : started) {
                matrix_.context().team.checkpoint();
                const Rows row = rows_of(t, 0);
                update(row, sign_of(side) * variables_[t].part[side], row, 0);
            }
        }
    }

    // Ties go to the plus side, whose unknowns OpenCV numbers first.
    Pair select() const {
        const Extremes &plus = halves_[kPlus].extremes, &minus = halves_[kMinus].extremes;
        const auto up = [&](size_t side) {
            return Unknown{side, halves_[side].start + halves_[side].extremes.up_place};
        };
        const auto down = [&](size_t side) {
            return Unknown{side, halves_[side].start + halves_[side].extremes.down_place};
        };
        if (problem_.rule.channels == 2) {
            const double plus_gap = plus.up - plus.down, minus_gap = minus.up - minus.down;
            if (plus_gap > minus_gap) return {up(kPlus), down(kPlus), plus_gap};
            return {down(kMinus), up(kMinus), minus_gap};
        }
        return {up(minus.up > plus.up ? kMinus : kPlus),
                down(minus.down < plus.down ? kMinus : kPlus),
                std::max(plus.up, minus.up) - std::min(plus.down, minus.down)};
    }

    using Rows = std::array<const float*, 2>;  // A kernel row's part for each side.

    Rows rows_of(size_t position, size_t slot) {
        Rows rows{};
        for (size_t g = 0; g < matrix_.group_count(); ++g) {
            float* scratch = &scratch_[slot * matrix_.size() + matrix_.group_start(g)];
            rows[g] = rows[1] = matrix_.row(position, g, scratch);
        }
        return rows;
    }

    // Returns whether anything moved.
    bool step(Unknown i, Unknown j) {
        const Rows row_i = rows_of(i.place, 0), row_j = rows_of(j.place, 1);
        const auto at = [&](const Rows& row, Unknown u) {
            return row[u.side][u.place - halves_[u.side].start];
        };
        const float bend = at(row_i, i) + at(row_j, j) - 2 * at(row_i, j);
        const double curvature = std::max(std::abs(bend), FLT_EPSILON);
        const auto gradient = [&](Unknown u) {
            return -sign_of(u.side) * halves_[u.side].residual[u.place];
        };

        double &a = variables_[i.place].part[i.side], &b = variables_[j.place].part[j.side];
        const double old_a = a, old_b = b;
        const double upper_a = variables_[i.place].upper[i.side];
        const double upper_b = variables_[j.place].upper[j.side];
        if (i.side != j.side) {
            step_together(a, b, upper_a, upper_b, (-gradient(i) - gradient(j)) / curvature);
        } else {
            step_across(a, b, upper_a, upper_b, (gradient(i) - gradient(j)) / curvature);
        }
        if (!std::isfinite(a + b)) report_non_finite(matrix_.context().samples.kernel());
        refresh(i);
        refresh(j);
        update(row_i, sign_of(i.side) * (a - old_a), row_j, sign_of(j.side) * (b - old_b));
        return a != old_a || b != old_b;
    }

    void update(const Rows& first, double first_change, const Rows& second, double second_change) {
        for (const size_t side : {kPlus, kMinus}) {
            Half& half = halves_[side];
            if (!half.is_used) continue;
            const PairUpdate pair{{first[side], second[side]}, {first_change, second_change}};
            half.extremes =
                loops<SolverLoops>().update_pair(pair, &half.residual[half.start], half.rates());
        }
    }

    Solution finish(Ending ending, double steps) {
        const Half &plus = halves_[kPlus], &minus = halves_[kMinus];
        const Levels levels = Dual(variables_, plus.residual, {0, problem_.rule.channels})
                                  .levels(minus.residual.data());
        std::vector<double> residual(matrix_.size());
        for (size_t t = 0; t < residual.size(); ++t) {
            residual[t] = t < plus.size ? plus.residual[t] + problem_.rule.tube : minus.residual[t];
            if (!std::isfinite(residual[t])) report_non_finite(matrix_.context().samples.kernel());
        }
        return {Dual(std::move(variables_), std::move(residual), problem_.rule), levels, ending,
                steps, true};
    }

    KernelMatrix& matrix_;
    const Problem& problem_;
    std::vector<Variable> variables_;
    Half halves_[2];
    Buffer<float> scratch_;
};

}  // namespace

Solution take_opencv_steps(KernelMatrix& matrix, const Problem& problem, const StopRule& stop) {
    return OpenCvSteps(matrix, problem).run(stop);
}

}  // namespace cvsvm
