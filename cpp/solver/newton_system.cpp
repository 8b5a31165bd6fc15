#include "solver/newton_system.h"

#include <algorithm>

#include "simd/arrays.h"
#include "solver/coordinates.h"

namespace cvsvm {

NewtonSystem::NewtonSystem(const KernelMatrix& matrix, const Dual& dual)
    : team_(matrix.context().team) {
    const Samples& samples = matrix.context().samples;
    std::vector<const float*> sources;
    std::vector<size_t> source_of;  // By unknown.
    for (size_t i = 0; i < dual.size(); ++i) {
        for (const size_t side : {kPlus, kMinus}) {
            if (dual[i].upper[side] == 0) continue;
            if (unknowns_.empty() || unknowns_.back().position != static_cast<Index>(i)) {
                sources.push_back(samples.original(matrix.sample(i)));
            }
            unknowns_.push_back({static_cast<Index>(i), side, dual[i].upper[side], 0});
            source_of.push_back(sources.size() - 1);
        }
    }
    const Coordinates coordinates(std::move(sources), samples.features(), team_);
    const size_t count = unknowns_.size();
    features_ = coordinates.dimension();
    goal_.resize(features_ + dual.rule().channels);
    width_ = round_up(dimension(), kPadding / 2);
    const size_t affordable = (size_t{1} << 22) / (width_ * width_);  // Each has its own matrix.
    parts_ = std::clamp<size_t>(std::min(count / 256, affordable), 1, 32);

    rows_ = Buffer<double>(count * width_);
    for_parts(static_cast<double>(width_), [&](size_t, size_t first, size_t last) {
        for (size_t k = first; k < last; ++k) {
            double* out = &rows_[k * width_];
            const size_t side = unknowns_[k].side;
            coordinates.write(source_of[k], sign_of(side), out);
            std::fill(out + features_, out + width_, 0.0);
            out[features_ + channel_of(side, dual.rule())] = sign_of(side);
        }
    });

    std::vector<double> y =
        combine([&](size_t k) { return dual[unknowns_[k].position].part[unknowns_[k].side]; });
    for (size_t f = features_; f < dimension(); ++f) std::swap(goal_[f], y[f]);
    std::vector<double> products(count);
    multiply(y, products);
    for (size_t k = 0; k < count; ++k) {
        Unknown& u = unknowns_[k];
        u.cost = dual.rule().tube - sign_of(u.side) * dual.residual()[u.position] - products[k];
    }
}

template <class Weight>
std::vector<double> NewtonSystem::combine(const Weight& weight) const {
    constexpr size_t kRun = 64;
    const ArrayLoops& arrays = loops<ArrayLoops>();
    std::vector<std::vector<double>> sums(parts_);
    for_parts(static_cast<double>(width_), [&](size_t part, size_t first, size_t last) {
        std::vector<double> sum(width_);
        for (; first < last; first += kRun) {
            const size_t count = std::min(kRun, last - first);
            double weights[kRun];
            for (size_t m = 0; m < count; ++m) weights[m] = weight(first + m);
            arrays.multiply_transposed(row(first), count, width_, weights, sum.data());
        }
        sums[part] = std::move(sum);
    });
    std::vector<double> total(width_);
    for (const auto& sum : sums) arrays.add_scaled(1, sum.data(), total.data(), sum.size());
    return total;
}

void NewtonSystem::factor(const std::vector<double>& d) {
    constexpr size_t kDepth = 48;
    normal_ = Cholesky(dimension());
    const size_t stride = normal_.stride();
    const ArrayLoops& arrays = loops<ArrayLoops>();
    std::vector<std::vector<double>> sums(parts_);
    const auto cycles = static_cast<double>(stride * stride) / 10;
    for_parts(cycles, [&](size_t part, size_t first, size_t last) {
        std::vector<double> sum(stride * stride);
        std::vector<double> scaled(kDepth * stride);
        for (size_t k = first; k < last;) {
            if (stride > 128) team_.checkpoint();
            size_t depth = 0;
            for (; k < last && depth < kDepth; ++k) {
                if (d[k] == 0) continue;
                const double root = std::sqrt(d[k]);
                std::transform(row(k), row(k + 1), &scaled[depth++ * stride],
                               [root](double x) { return root * x; });
            }
            arrays.add_squares(scaled.data(), depth, dimension(), stride, sum.data());
        }
        sums[part] = std::move(sum);
    });

    for (const auto& sum : sums) arrays.add_scaled(1, sum.data(), normal_.row(0), sum.size());
    for (size_t f = 0; f < features_; ++f) normal_.row(f)[f] += 1;
    normal_.factor(team_);
}

std::vector<double> NewtonSystem::solve(const std::vector<double>& y, const std::vector<double>& a,
                                        const std::vector<double>& d,
                                        const std::vector<double>& r) const {
    std::vector<double> step = combine([&](size_t k) { return a[k] + d[k] * r[k]; });
    for (size_t f = 0; f < dimension(); ++f) step[f] -= f < features_ ? y[f] : goal_[f];
    normal_.solve(step.data());

    return step;
}

void NewtonSystem::multiply(const std::vector<double>& y, std::vector<double>& out) const {
    for_parts(static_cast<double>(width_), [&](size_t, size_t first, size_t last) {
        loops<ArrayLoops>().multiply(row(first), last - first, width_, y.data(), &out[first]);
    });
}

double NewtonSystem::norm(size_t k) const {
    return loops<ArrayLoops>().dot(row(k), row(k), features_);
}

}  // namespace cvsvm
