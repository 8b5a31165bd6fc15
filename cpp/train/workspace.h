#pragma once

#include <optional>
#include <vector>

#include "kernel/matrix.h"
#include "kernel/table.h"
#include "model/functions.h"

namespace cvsvm {

// By row. Each type uses only the arrays it needs; no weights means that all are 1.
struct TrainingData {
    MatrixView samples;
    Span<const Index> classes;  // From 0 up to class_count, each of which occurs.
    size_t class_count = 0;     // 0 unless the responses are classes.
    Span<const float> targets;
    Span<const double> weights;
};

// The data, arranged for one kernel: samples in order of class, and a group for each class. A
// *task* is one binary problem: a pair of classes or, without classes, all the data.
class Workspace {
  public:
    struct Plan {
        bool has_table;
        bool reuses_tasks;  // Whether each will be solved with many parameters and folds.
    };

    Workspace(const TrainingData& data, const Kernel& kernel, Method method, Plan plan, Team& team);

    const TrainingData& data() const { return data_; }
    const KernelContext& context() const { return context_; }
    Index row_of(Index sample) const { return order_[sample]; }

    size_t task_count() const { return tasks_.size(); }
    ClassPair classes_of(size_t task) const { return tasks_[task]; }
    KernelMatrix matrix(size_t task);

    // Calls body(task) for every task, side by side and the largest first.
    void for_each_task(const std::function<void(size_t)>& body);

  private:
    size_t size_of(size_t task) const;

    const TrainingData data_;
    const Method method_;
    const Plan plan_;
    const std::vector<Index> order_;
    const std::vector<size_t> group_starts_;
    const std::vector<ClassPair> tasks_;
    Samples samples_;
    std::optional<KernelTable> table_;
    std::vector<float> diagonal_;
    Cache cache_;
    const KernelContext context_;
    std::vector<std::optional<Group>> groups_;
};

}  // namespace cvsvm
