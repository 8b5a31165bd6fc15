#include "solver/audit.h"

#include <algorithm>
#include <numeric>

#include "base/magnitude.h"
#include "kernel/exact.h"

namespace cvsvm {
namespace {

constexpr double kRounding = 0x1p-24;

// Of the terms b[i] K(x[i], x[i]), which bound those of a residual.
struct TermSizes {
    double sum = 0, root_sum_of_squares = 0;
};

TermSizes term_sizes(const KernelMatrix& matrix, const Dual& dual) {
    double sum = 0, squares = 0;
    for (size_t i = 0; i < dual.size(); ++i) {
        const double term = coefficient(dual[i]) * matrix.context().diagonal[matrix.sample(i)];
        sum += std::abs(term);
        squares += term * term;
    }
    return {sum, std::sqrt(squares)};
}

// About how many roundings a quick kernel value is off by.
double roundings(const KernelMatrix& matrix) {
    constexpr double kPlain = 10;
    const Samples& samples = matrix.context().samples;
    const Formula& formula = samples.kernel().formula;
    if (formula.type == KernelType::poly) return kPlain * std::max(1.0, formula.degree);
    if (formula.type != KernelType::sigmoid) return kPlain;

    // The argument's error goes with the norms, but shows only in the few values that it does not
    // saturate.
    float norm = 0;
    for (size_t i = 0; i < matrix.size(); ++i)
        norm = std::max(norm, samples.row(matrix.sample(i)).norm);
    return std::max(kPlain, formula.gamma * norm / 100);
}

// An error in the decision function that is too small to matter.
double harmless_error(const Problem& problem, const Levels& levels) {
    if (problem.is_relative) return 0.01 * std::abs(half_spread(levels));
    return std::max(0.01 * std::max(1.0, largest_magnitude(problem.target)),
                    problem.is_one_class() ? 1e-5 * std::abs(levels[0]) : 0);
}

}  // namespace

double residual_noise(const KernelMatrix& matrix, const Dual& dual) {
    const bool is_exact = matrix.context().is_linear();
    return (is_exact ? 0x1p-44 : kRounding / 4) * term_sizes(matrix, dual).root_sum_of_squares;
}

std::optional<std::vector<double>> audit(const KernelMatrix& matrix, const Problem& problem,
                                         const Dual& dual, double tolerance, double drift) {
    const Samples& samples = matrix.context().samples;
    const Kernel& kernel = samples.kernel();
    if (kernel.is(KernelType::linear) || kernel.is(KernelType::custom)) return std::nullopt;

    // Quick kernel values are off by several roundings, but in a sum of many terms such errors
    // cancel down to less than one rounding of each.
    const TermSizes sizes = term_sizes(matrix, dual);
    const double noise = roundings(matrix) * kRounding * sizes.root_sum_of_squares + drift;
    if (noise <= 0.1 * tolerance) return std::nullopt;
    const Levels levels = dual.levels();
    const double harmless = harmless_error(problem, levels);
    if (noise <= kRounding * sizes.sum && noise <= harmless) return std::nullopt;

    // Noise is a typical size, so the margin is many times that.
    const std::vector<Index> doubtful = dual.unsettled(levels, tolerance + 30 * noise);
    const Changes terms = changes_from_zero(dual.variables());
    Dual exact = dual;
    std::vector<double> magnitudes(doubtful.size() + 1);
    const auto cycles = static_cast<double>(terms.positions.size() * (samples.features() + 60));
    matrix.context().team.for_each(
        doubtful.size(), cycles * static_cast<double>(doubtful.size()), [&](size_t m) {
            const float* x = samples.original(matrix.sample(doubtful[m]));
            double residual = problem.target[doubtful[m]], magnitude = 0;
            for (size_t k = 0; k < terms.positions.size(); ++k) {
                const float* y = samples.original(matrix.sample(terms.positions[k]));
                const double term =
                    terms.weights[k] * exact_kernel(kernel.formula, x, y, samples.features());
                residual += term;
                magnitude += std::abs(term);
            }

            exact.residual()[doubtful[m]] = residual;
            magnitudes[m] = magnitude;
        });

    if (!std::isfinite(std::accumulate(magnitudes.begin(), magnitudes.end(), 0.0)))
        report_non_finite(kernel);

    // The levels are part of the model, so an error in them counts too.
    const double explained = kRounding * *std::max_element(magnitudes.begin(), magnitudes.end());
    const double allowed = tolerance + std::min(explained, harmless);
    for (size_t c = 0; c < dual.rule().channels; ++c) {
        const Extremes found = exact.extremes(c);
        if (std::max(found.up, levels[c]) - std::min(found.down, levels[c]) > allowed) {
            return std::move(exact.residual());
        }
    }
    return std::nullopt;
}

}  // namespace cvsvm
