#include "kernel/samples.h"

#include <algorithm>
#include <numeric>

#include "simd/arrays.h"

namespace cvsvm {
namespace {

constexpr double kListOverhead = 6;  // What visiting a list costs besides its entries.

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
    list_starts_.assign(size() + 1, 0);

    const auto for_each_sample = [&](const auto& body) {
        const auto cycles = static_cast<double>(values + 30 * size());
        team.for_ranges(size(), 128, cycles, [&](size_t first, size_t last) {
            for (size_t i = first; i < last; ++i) body(i);
        });
    };
    for_each_sample([&](size_t i) { list_starts_[i + 1] = prepare(i, use); });
    size_t visited = 0;  // A listed feature costs about half as much again as a dense one.
    for (const size_t room : Span(list_starts_.data() + 1, size()))
        visited += room > 0 ? std::min(features(), 3 * room / 2) : features();
    visited_features_ = visited / std::max<size_t>(size(), 1);
    std::partial_sum(list_starts_.begin(), list_starts_.end(), list_starts_.begin());
    if (list_starts_.back() == 0) return;
    nonzeros_.ensure(list_starts_.back());
    block_starts_.ensure(size() * starts_per_row(features()));
    for_each_sample([&](size_t i) {
        if (list_starts_[i + 1] > list_starts_[i]) list_nonzeros(i);
    });
}

// Returns the room that the sample's list of nonzero features needs, or 0 if it is to have none.
size_t Samples::prepare(size_t i, Use use) {
    const size_t d = features();
    const std::vector<float>& origin = method_->origin;
    const float* x = moved(original(i), origin, centred_.data() + i * origin.size());
    const float norm = kernel_->norm(x, d);
    const Term term =
        term_for(kernel_->formula.type, norm <= method_->norm_limit, method_->skips_zeros);
    rows_[i] = {x, nullptr, nullptr, norm, term};

    const bool must_list = term == Term::harmonic;  // Its terms are 0/0 at shared zeros.
    const bool may_list = (term == Term::product || term == Term::minimum) &&
                          method_->skips_zeros && d > 2 * kListOverhead;
    if (use == Use::columns || !(must_list || may_list)) return 0;
    std::uint32_t count = 0;
    for (size_t k = 0; k < d; ++k) count += x[k] != 0;
    const bool is_sparse =
        count + kListOverhead < loops<TileLoops>().sparse_share * static_cast<double>(d);
    return must_list || is_sparse ? std::max(count, 1u) : 0;
}

void Samples::list_nonzeros(size_t i) {
    const size_t d = features(), room = list_starts_[i + 1] - list_starts_[i];
    Nonzero* list = &nonzeros_[list_starts_[i]];
    std::uint32_t* starts = &block_starts_[i * starts_per_row(d)];
    rows_[i].nonzeros = list;
    rows_[i].block_starts = starts;

    const auto list_block = loops<TileLoops>().list_nonzeros;
    std::uint32_t count = 0;
    for (size_t first = 0; first < d; first += kFeatureBlock) {
        *starts++ = count;
        // The room is a limit because another thread may have written to the samples.
        count += static_cast<std::uint32_t>(list_block(rows_[i].values + first,
                                                       std::min(kFeatureBlock, d - first),
                                                       room - count, list + count));
    }
    *starts = count;
}

std::vector<float> Samples::diagonal(Team& team) const {
    std::vector<float> values(round_up(size(), kPadding));
    const auto require_finite = [&] {
        if (loops<ArrayLoops>().first_non_finite(values.data(), size()) < size())
            report_non_finite(*kernel_);
    };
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
        require_finite();  // SIGMOID would hide it.
        if (kernel_->is(KernelType::poly) || kernel_->is(KernelType::sigmoid)) {
            loops<TileLoops>().from_products(kernel_->formula, values.data(), values.size());
        }
    }
    require_finite();
    values.resize(size());
    return values;
}

std::vector<float> gather_rows(Span<const Row* const> rows, size_t features) {
    std::vector<float> copy;
    copy.reserve(rows.size() * features);
    for (const Row* row : rows) copy.insert(copy.end(), row->values, row->values + features);
    return copy;
}

}  // namespace cvsvm
