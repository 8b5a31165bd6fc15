#include "kkt.h"

#include <algorithm>
#include <cmath>

#include "kernel/exact.h"

namespace cvsvm {
namespace {

constexpr double kOnBound = 1e-6;

// A training row of one function: its signed coefficient, its target z, and z - f(x).
struct Entry {
    double c, z, excess;
};

std::vector<Entry> entries_of(const Trained& trained, size_t q, const TrainingData& data,
                              const Formula& formula) {
    const Functions& f = trained.functions;
    std::vector<double> c(data.samples.rows);
    for (auto k = f.starts[q]; k < f.starts[q + 1]; ++k) {
        c[trained.support_rows[f.index[k]]] = f.alpha[k];
    }
    std::vector<Entry> entries;
    for (size_t i = 0; i < c.size(); ++i) {
        double z = data.targets.empty() ? 0 : data.targets[i];
        if (data.class_count > 0) {
            const ClassPair pair = class_pairs(data.class_count)[q];
            const auto own = static_cast<size_t>(data.classes[i]);
            if (own != pair[0] && own != pair[1]) continue;
            z = own == pair[0] ? 1 : -1;
        }
        const double value = exact_decision(trained, q, formula, data.samples, data.samples.row(i));
        entries.push_back({c[i], z, z - value});
    }
    return entries;
}

// Each coefficient is a difference of two parts in [0, bound]. At the optimum, raising a part that
// can rise gains nothing, and neither does lowering one that can fall.
double gap_of(const std::vector<Entry>& entries, const Formulation& formulation) {
    const SvmType type = formulation.type;
    const bool is_regression = type == SvmType::eps_svr || type == SvmType::nu_svr;
    const double budget = formulation.nu * static_cast<double>(entries.size());
    double sum = 0, mass = 0;
    for (const Entry& entry : entries) {
        sum += entry.c;
        mass += std::abs(entry.c);
    }
    // NU_SVC's coefficients were divided by the margin, which their known sum reveals.
    const double unit = type == SvmType::nu_svc ? budget / mass : 1;
    const double bound =
        type == SvmType::nu_svc || type == SvmType::one_class ? 1 / unit : formulation.C;

    double breach = std::abs(sum - (type == SvmType::one_class ? budget : 0)) / bound;
    if (type == SvmType::nu_svr) breach = std::max(breach, mass / bound - budget);
    // NU_SVR's tube is shut unless the budget is spent. Then the gains need only agree.
    const bool has_own_tube = type == SvmType::nu_svr && mass / bound > budget * (1 - kOnBound);
    double highest = has_own_tube ? -HUGE_VAL : 0, lowest = -highest;
    for (const Entry& entry : entries) {
        if (!std::isfinite(entry.excess)) return HUGE_VAL;
        for (const double sign : {1.0, -1.0}) {
            const double part = std::max(sign * entry.c, 0.0);
            const double upper = is_regression || (sign > 0) == (entry.z >= 0) ? bound : 0;
            const double gain =
                sign * entry.excess - (type == SvmType::eps_svr ? formulation.p : 0);
            if (part < upper * (1 - kOnBound)) highest = std::max(highest, gain);
            if (part > 0) lowest = std::min(lowest, gain);
            breach = std::max(breach, (part - upper) / bound);
        }
    }
    return std::max(breach, (highest - lowest) * unit);
}

}  // namespace

double exact_decision(const Trained& trained, size_t q, const Formula& formula, MatrixView samples,
                      const float* x) {
    const Functions& f = trained.functions;
    double sum = -f.rho[q];
    for (auto k = f.starts[q]; k < f.starts[q + 1]; ++k) {
        const float* vector = samples.row(trained.support_rows[f.index[k]]);
        sum += f.alpha[k] * exact_kernel(formula, vector, x, samples.cols);
    }
    return sum;
}

double kkt_gap(const Trained& trained, const TrainingData& data, const Formula& formula,
               const Formulation& formulation) {
    double gap = 0;
    for (size_t q = 0; q < trained.functions.size(); ++q) {
        gap = std::max(gap, gap_of(entries_of(trained, q, data, formula), formulation));
    }
    return gap;
}

}  // namespace cvsvm
