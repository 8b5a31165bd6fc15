#include "kernel/exact.h"

#include <algorithm>
#include <cmath>

namespace cvsvm {

double exact_kernel(const Formula& formula, const float* x, const float* y, size_t features) {
    const auto sum = [=](auto term) {
        double partial[4] = {};
        size_t k = 0;
        for (; k + 4 <= features; k += 4) {
            for (size_t i = 0; i < 4; ++i) partial[i] += term(x[k + i], y[k + i]);
        }
        for (; k < features; ++k) partial[0] += term(x[k], y[k]);
        return (partial[0] + partial[1]) + (partial[2] + partial[3]);
    };
    const auto product = [](double a, double b) { return a * b; };
    const auto square = [](double a, double b) { return (a - b) * (a - b); };
    const auto chi2 = [](double a, double b) {
        return a + b == 0 ? 0 : (a - b) * (a - b) / (a + b);
    };
    switch (formula.type) {
        case KernelType::poly:
            return std::pow(formula.gamma * sum(product) + formula.coef0, formula.degree);
        case KernelType::sigmoid:
            return std::tanh(formula.gamma * sum(product) + formula.coef0);
        case KernelType::rbf:
            return std::exp(-formula.gamma * sum(square));
        case KernelType::chi2:
            return std::exp(-formula.gamma * sum(chi2));
        case KernelType::inter:
            return sum([](double a, double b) { return std::min(a, b); });
        default:
            return sum(product);
    }
}

}  // namespace cvsvm
