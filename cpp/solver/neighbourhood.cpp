#include "solver/neighbourhood.h"

#include <algorithm>
#include <iterator>

namespace cvsvm {
namespace {

constexpr size_t kMostMembers = 256, kMostNeighbours = 216;
constexpr size_t kStride = kMostMembers | kPadding;

// A neighbour at a bound is left out if it is further from leaving it than this share of the
// centre's violation.
constexpr double kIdleMargin = 0.1;

}  // namespace

Neighbourhood::Neighbourhood(const KernelMatrix& matrix, const ResidentTile& tile, const Dual& dual)
    : matrix_(matrix),
      tile_(tile),
      dual_(dual),
      places_(dual.size()),
      is_member_(dual.size()),
      values_(kMostMembers * kStride) {
    for (size_t m = 0; m < kMostMembers; ++m) rows_.push_back(&values_[m * kStride]);
}

double Neighbourhood::choose(const Extremes* extremes, const Levels& levels,
                             const Neighbourhood& pending) {
    for (const Index m : members_) is_member_[m] = false;
    members_.clear();
    violators_.clear();
    for (size_t c = 0; c < dual_.rule().channels; ++c) {
        if (extremes[c].up <= extremes[c].down) continue;
        admit(extremes[c].up_place);
        admit(extremes[c].down_place);
        add_violators(extremes[c], c, levels[c], pending);
    }
    admit_neighbours(levels);

    // A repeated sample should not have its weight spread over its copies. So samples without any
    // come only as neighbours, which brings their copies too, and they lose ties by coming last.
    const auto has_weight = [&](Index m) { return coefficient(dual_[m]) != 0; };
    const auto weighted = static_cast<size_t>(
        std::partition(violators_.begin(), violators_.end(), has_weight) - violators_.begin());
    const size_t count = std::min(weighted, kMostMembers - members_.size());
    for (size_t k = 0; k < count; ++k) admit(violators_[k * weighted / count]);
    std::partition(members_.begin(), members_.end(), has_weight);
    return compute_rows() + 10 * static_cast<double>(dual_.size());
}

// Those that are at least half as bad as the worst in their direction.
void Neighbourhood::add_violators(const Extremes& found, size_t channel, double level,
                                  const Neighbourhood& pending) {
    for (const size_t direction : {kPlus, kMinus}) {
        const double halfway = (level + (direction == kPlus ? found.up : found.down)) / 2;
        const size_t count = loops<SolverLoops>().list_beyond(
            dual_.rates(channel), direction, sign_of(direction) * halfway, places_.data());
        std::copy_if(places_.data(), places_.data() + count, std::back_inserter(violators_),
                     [&](Index m) { return !pending.is_member_[m]; });
    }
}

void Neighbourhood::admit_neighbours(const Levels& levels) {
    Index centre = members_.front();
    double worst = 0;
    for (const Index m : violators_) {
        const double violation = dual_.violation(m, levels);
        if (violation > worst) worst = violation, centre = m;
    }
    const double least = -kIdleMargin * dual_.violation(centre, levels);
    const size_t count = loops<SolverLoops>().list_nearest(tile_.rows(), centre, dual_.size(),
                                                           kMostNeighbours, places_.data());
    for (const Index m : Span(places_.data(), count)) {
        if (dual_.violation(m, levels) > least) admit(m);
    }
}

void Neighbourhood::admit(size_t member) {
    if (!std::exchange(is_member_[member], true)) members_.push_back(static_cast<Index>(member));
}

// Computing these values again is quicker than picking them out of the tile's long rows.
double Neighbourhood::compute_rows() {
    constexpr size_t kRowsAtOnce = 24;
    const KernelContext& context = matrix_.context();
    std::vector<Index> samples(members_.size());
    diagonal_.assign(kMostMembers, 0);
    for (size_t m = 0; m < members_.size(); ++m) {
        samples[m] = matrix_.sample(tile_.members()[members_[m]]);
        diagonal_[m] = context.diagonal[samples[m]];
    }
    columns_.assign(context.samples, samples, context.team);
    const double cycles = matrix_.tile_cycles(samples.size(), samples.size());
    context.team.for_ranges(samples.size(), kRowsAtOnce, cycles, [&](size_t first, size_t last) {
        columns_.fill_rows(context.samples, {&samples[first], last - first}, 0, &rows_[first]);
    });
    return cycles;
}

}  // namespace cvsvm
