#include "kernel/samples.h"

#include <algorithm>
#include <cmath>

#include "simd/arrays.h"

namespace cvsvm {
namespace {

constexpr size_t kFewestFeaturesToSkip = 24;

size_t starts_per_row(size_t features) { return divide_up(features, kFeatureBlock) + 1; }

Term term_for(KernelType type, bool is_quick, bool skips_zeros) {
    switch (type) {
        case KernelType::rbf:
            return is_quick ? Term::product : Term::difference;
        case KernelType::chi2:
            return is_quick && skips_zeros ? Term::harmonic : Term::chi2;
        case KernelType::inter:
            return Term::minimum;
        default:
            return Term::product;
    }
}

}  // namespace

void Samples::assign(const Kernel& kernel, const Method& method, MatrixView matrix, Use use,
                     Team& team, Span<const Index> order) {
    kernel_ = &kernel;
    method_ = &method;
    matrix_ = matrix;
    order_ = order;
    rows_.resize(order.empty() ? matrix.rows : order.size());
    const size_t values = size() * features();
    if (!method_->origin.empty()) centred_.ensure(values);
    if (use == Use::rows &&
        (features() >= kFewestFeaturesToSkip || kernel_->is(KernelType::chi2))) {
        nonzeros_.ensure(values);
        block_starts_.ensure(size() * starts_per_row(features()));
    }
    const auto cycles = static_cast<double>(values + 30 * size());
    team.for_ranges(size(), 256, cycles, [&](size_t first, size_t last) {
        for (size_t i = first; i < last; ++i) prepare(i, use);
    });
}

void Samples::prepare(size_t i, Use use) {
    const size_t d = features();
    const float* x = original(i);
    const bool is_centred = !method_->origin.empty();
    if (is_centred) {
        float* moved = &centred_[i * d];
        std::transform(x, x + d, method_->origin.begin(), moved, std::minus<>());
        x = moved;
    }

    const KernelType type = kernel_->formula.type;
    float norm;
    if (type == KernelType::chi2 || type == KernelType::inter) {
        norm = static_cast<float>(loops<ArrayLoops>().sum(x, d));
    } else {
        loops<ArrayLoops>().dot_rows(x, 1, x, 1, d, &norm);
    }
    const Term term = term_for(type, norm <= method_->norm_limit, method_->skips_zeros);
    rows_[i] = {x, nullptr, nullptr, norm, term};

    if (use == Use::columns || term == Term::difference || term == Term::chi2) return;
    if (term == Term::harmonic) return list_nonzeros(i);  // Its terms are 0/0 at shared zeros.
    if (!method_->skips_zeros || is_centred || d < kFewestFeaturesToSkip) return;
    std::uint32_t count = 0;
    for (size_t k = 0; k < d; ++k) count += x[k] != 0;
    if (count < loops<TileLoops>().sparse_share * static_cast<double>(d)) list_nonzeros(i);
}

void Samples::list_nonzeros(size_t i) {
    const size_t d = features();
    std::uint8_t* list = &nonzeros_[i * d];
    std::uint32_t* starts = &block_starts_[i * starts_per_row(d)];
    rows_[i].nonzeros = list;
    rows_[i].block_starts = starts;

    const float* x = rows_[i].values;
    std::uint32_t count = 0;
    for (size_t first = 0; first < d; first += kFeatureBlock) {
        *starts++ = count;
        for (size_t k = 0, end = std::min(kFeatureBlock, d - first); k < end; ++k) {
            list[count] = static_cast<std::uint8_t>(k);
            count += std::abs(x[first + k]) > 0;
        }
    }
    *starts = count;
}

std::vector<float> Samples::diagonal(Team& team) const {
    std::vector<float> values(round_up(size(), kPadding));
    if (kernel_->is(KernelType::rbf) || kernel_->is(KernelType::chi2)) {
        std::fill(values.begin(), values.end(), 1.0f);
    } else if (kernel_->is(KernelType::custom)) {
        constexpr size_t kSide = 64;
        std::vector<float> square(kSide * kSide);
        for (size_t first = 0; first < size(); first += kSide) {
            team.checkpoint();
            std::vector<const Row*> some;
            for (const Row& row : Span(rows_.data(), size()).slice(first, kSide))
                some.push_back(&row);
            const std::vector<float> copy = gather_rows(some, features());
            const MatrixView view{copy.data(), some.size(), features()};
            kernel_->custom(view, view, square.data());
            for (size_t i = 0; i < view.rows; ++i) values[first + i] = square[i * view.rows + i];
        }
    } else {
        std::transform(rows_.begin(), rows_.end(), values.begin(), [](auto& r) { return r.norm; });
        if (kernel_->is(KernelType::poly) || kernel_->is(KernelType::sigmoid)) {
            loops<TileLoops>().from_products(kernel_->formula, values.data(), values.size());
        }
    }
    values.resize(size());
    if (loops<ArrayLoops>().first_non_finite(values.data(), size()) < size()) {
        report_non_finite(*kernel_);
    }
    return values;
}

std::vector<float> gather_rows(Span<const Row* const> rows, size_t features) {
    std::vector<float> copy;
    copy.reserve(rows.size() * features);
    for (const Row* row : rows) copy.insert(copy.end(), row->values, row->values + features);
    return copy;
}

}  // namespace cvsvm
