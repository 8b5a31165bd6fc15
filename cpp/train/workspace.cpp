#include "train/workspace.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "train/class_order.h"

namespace cvsvm {
namespace {

std::vector<size_t> group_starts(const TrainingData& data) {
    if (data.class_count == 0) return {0, data.samples.rows};
    std::vector<size_t> starts(data.class_count + 1);
    for (const Index c : data.classes) ++starts[c + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    return starts;
}

// The rows of a group, or of a block of variables from two.
size_t longest_row(const std::vector<size_t>& starts) {
    size_t widest = 0;
    for (size_t g = 1; g < starts.size(); ++g) {
        widest = std::max(widest, round_up(starts[g] - starts[g - 1], kPadding));
    }
    return starts.size() > 2 ? 2 * widest : widest;
}

// With a single task, the table is padded as its matrix is, which then needs no copy of a row.
std::vector<Index> table_layout(const std::vector<size_t>& starts) {
    std::vector<Index> layout;
    for (size_t g = 1; g < starts.size(); ++g) {
        const std::vector<Index> members = index_range(starts[g - 1], starts[g]);
        layout.insert(layout.end(), members.begin(), members.end());
        if (starts.size() <= 3) layout.resize(round_up(layout.size(), kPadding), members.back());
    }
    return layout;
}

}  // namespace

Workspace::Workspace(const TrainingData& data, const Kernel& kernel, Method method, Plan plan,
                     Team& team)
    : data_(data),
      method_(std::move(method)),
      plan_(plan),
      order_(data.class_count > 0 ? order_by_class(data.classes, data.class_count)
                                  : index_range(0, data.samples.rows)),
      group_starts_(group_starts(data)),
      tasks_(data.class_count > 0 ? class_pairs(data.class_count) : std::vector<ClassPair>{{0, 0}}),
      cache_(longest_row(group_starts_), data.samples.rows),
      context_{samples_, diagonal_, cache_, team},
      groups_(group_starts_.size() - 1) {
    samples_.assign(kernel, method_, data.samples, Samples::Use::rows, team, order_);
    diagonal_ = samples_.diagonal(team);
    if (plan.has_table) samples_.use(table_.emplace(samples_, table_layout(group_starts_), team));
    const auto cycles = static_cast<double>(data.samples.rows * data.samples.cols);
    team.for_each(groups_.size(), cycles, [&](size_t g) {
        const double share = groups_.size() > 2 ? kClassShare : kPairShare;
        groups_[g].emplace(context_, index_range(group_starts_[g], group_starts_[g + 1]), share);
    });
}

KernelMatrix Workspace::matrix(size_t task) {
    using Sharing = KernelMatrix::Sharing;
    const Sharing sharing = plan_.reuses_tasks ? Sharing::all
                            : task_count() > 1 ? Sharing::groups
                                               : Sharing::none;
    const auto [first, second] = tasks_[task];
    return {context_, *groups_[first], first == second ? nullptr : &*groups_[second], sharing};
}

size_t Workspace::size_of(size_t task) const {
    return groups_[tasks_[task][0]]->members.size() + groups_[tasks_[task][1]]->members.size();
}

void Workspace::for_each_task(const std::function<void(size_t)>& body) {
    // Sizes count only by their order of magnitude, so that pairs which share a class, and with it
    // the processor's cache, mostly stay neighbours.
    std::vector<int> magnitudes;
    for (size_t task = 0; task < tasks_.size(); ++task)
        magnitudes.push_back(std::ilogb(static_cast<double>(size_of(task))));
    std::vector<Index> order = index_range(0, tasks_.size());
    std::stable_sort(order.begin(), order.end(),
                     [&](Index a, Index b) { return magnitudes[a] > magnitudes[b]; });
    double cycles = 0;
    for (const Index task : order) cycles += 2e4 + 500 * static_cast<double>(size_of(task));
    context_.team.for_each(order.size(), cycles, [&](size_t i) { body(order[i]); });
}

}  // namespace cvsvm
