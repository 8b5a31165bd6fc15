#include "kernel/matrix.h"

#include <algorithm>

namespace cvsvm {

Group::Group(const KernelContext& context, std::vector<Index> samples, double cache_share)
    : members(std::move(samples)),
      columns(context.samples, members, context.team),
      rows(context, columns, members.front(), members.back() + 1, cache_share) {}

KernelMatrix::KernelMatrix(const KernelContext& context, Group& first, Group* second, Visits visits)
    : context_(context), groups_{&first, second} {
    lay_out(visits);
}

KernelMatrix::KernelMatrix(const KernelMatrix& parent, Span<const Index> positions)
    : context_(parent.context_),
      parent_(&parent),
      positions_in_parent_(positions.begin(), positions.end()) {
    std::vector<Index> members;
    members.reserve(positions.size());
    for (const Index position : positions) members.push_back(parent.sample(position));
    groups_[0] = &own_group_.emplace(context_, std::move(members), kShrunkShare);
    lay_out(Visits::one);
    positions_in_parent_.resize(size(), positions[positions.size() - 1]);
}

void KernelMatrix::lay_out(Visits visits) {
    for (size_t g = 0; g < group_count(); ++g) {
        const std::vector<Index>& members = groups_[g]->members;
        const size_t end = samples_.size() + groups_[g]->columns.width();
        samples_.insert(samples_.end(), members.begin(), members.end());
        samples_.resize(end, members.back());
        blocks_[g][g] = &groups_[g]->rows;
        if (group_count() == 2) {
            blocks_[g][1 - g] = &across_[g].emplace(
                context_, groups_[1 - g]->columns, members.front(), members.back() + 1, kPairShare);
        }
    }
    split_ = groups_[0]->columns.width();

    // A row of a large matrix goes out to main memory, which costs as much as some forty features.
    constexpr size_t kFitsProcessorCache = 3072;
    constexpr size_t kManyFeatures = 48;
    const Kernel& kernel = context_.samples.kernel();
    const bool is_dear = kernel.is(KernelType::custom) || kernel.is(KernelType::chi2) ||
                         context_.samples.features() >= kManyFeatures;
    keeps_rows_ = is_dear || size() <= kFitsProcessorCache * (visits == Visits::many ? 2 : 1);
}

void KernelMatrix::keep(Span<const Index> positions) {
    std::vector<Index> by_group[2];
    for (const Index position : positions) {
        const Index sample = samples_[position];
        if (parent_ && !blocks_[0][0]->find(sample)) {
            const Index source = positions_in_parent_[position];
            if (parent_->gather(source, {}, nullptr)) {
                blocks_[0][0]->keep(sample, [&](float* row) {
                    parent_->gather(source, positions_in_parent_, row);
                });
            }
        }
        by_group[static_cast<size_t>(position) >= split_].push_back(sample);
    }
    for (size_t g = 0; g < group_count(); ++g) {
        for (size_t h = 0; h < group_count(); ++h) blocks_[h][g]->keep(by_group[h]);
    }
}

bool KernelMatrix::gather(size_t position, Span<const Index> positions, float* out) const {
    const auto& blocks = blocks_[position >= split_];
    const float* parts[2] = {blocks[0]->find(samples_[position]), nullptr};
    parts[1] = blocks[1] ? blocks[1]->find(samples_[position]) : parts[0];
    if (!parts[0] || !parts[1]) return false;
    const auto split = static_cast<Index>(split_);
    const Index starts[2] = {0, split};
    for (const Index column : positions) {
        const bool g = column >= split;
        *out++ = parts[g][column - starts[g]];
    }
    return true;
}

void KernelMatrix::add_rows(Span<const Index> positions, Span<const double> weights,
                            double* out) const {
    std::vector<Index> samples;
    std::vector<double> factors;
    samples.reserve(positions.size());
    factors.reserve(positions.size());
    for (size_t h = 0; h < group_count(); ++h) {
        samples.clear();
        factors.clear();
        for (size_t m = 0; m < positions.size(); ++m) {
            if ((static_cast<size_t>(positions[m]) >= split_) != (h == 1)) continue;
            samples.push_back(samples_[positions[m]]);
            factors.push_back(weights[m]);
        }
        for (size_t g = 0; g < group_count() && !samples.empty(); ++g) {
            blocks_[h][g]->add(samples, factors, out + group_start(g));
        }
    }
}

}  // namespace cvsvm
