#include "train/train.h"

#include "kernel/method.h"
#include "train/fit.h"
#include "train/tabulation.h"

namespace cvsvm {
namespace {

struct Function {
    std::vector<Index> rows;
    std::vector<double> alpha;
    double rho;
};

Function function_of(const Fit& fitted, const KernelMatrix& matrix, const Workspace& workspace) {
    Changes terms = changes_from_zero(fitted.solution.dual.variables());
    for (Index& position : terms.positions) position = workspace.row_of(matrix.sample(position));
    for (double& weight : terms.weights) weight *= -fitted.scaling.scale;
    if (terms.positions.empty())
        return {{workspace.row_of(matrix.sample(0))}, {0}, fitted.scaling.rho};
    return {std::move(terms.positions), std::move(terms.weights), fitted.scaling.rho};
}

// Lists each row that some function uses once, in training order.
void assemble(const std::vector<Function>& functions, size_t row_count, Trained& trained) {
    std::vector<Index> numbers(row_count);
    for (const Function& function : functions) {
        for (const Index row : function.rows) numbers[row] = 1;
    }
    for (size_t row = 0; row < row_count; ++row) {
        if (numbers[row] == 0) continue;
        numbers[row] = static_cast<Index>(trained.support_rows.size());
        trained.support_rows.push_back(static_cast<Index>(row));
    }
    auto& [rho, starts, index, alpha] = trained.functions;
    for (const Function& function : functions) {
        for (const Index row : function.rows) index.push_back(numbers[row]);
        alpha.insert(alpha.end(), function.alpha.begin(), function.alpha.end());
        starts.push_back(static_cast<std::int64_t>(index.size()));
        rho.push_back(function.rho);
    }
}

}  // namespace

Trained train(const TrainingData& data, const Kernel& kernel, const Formulation& formulation,
              const StopRule& stop, Team& team) {
    Method method;
    Workspace::Plan plan{};
    if (stop.mode == StopRule::Mode::opencv_steps) {
        method.rounds_as_opencv = true;
    } else {
        method = method_for_training(kernel, data.samples, formulation.coefficient_bound(data));
        plan.has_table = repays_table(data, kernel, formulation);
    }
    Workspace workspace(data, kernel, std::move(method), plan, team);

    const size_t tasks = workspace.task_count();
    StopRule task_stop = stop;
    task_stop.patience /= std::sqrt(static_cast<double>(tasks));
    std::vector<Function> functions(tasks);
    Trained trained;
    trained.reports.resize(tasks);
    workspace.for_each_task([&](size_t task) {
        KernelMatrix matrix = workspace.matrix(task);
        const Problem problem = pose(formulation, workspace, task, matrix, {});
        const Fit fitted =
            fit(matrix, problem, task_stop, std::nullopt, 1 / static_cast<double>(tasks));
        functions[task] = function_of(fitted, matrix, workspace);
        trained.reports[task] = report_on(problem, fitted.solution, fitted.scaling);
    });
    assemble(functions, data.samples.rows, trained);
    return trained;
}

}  // namespace cvsvm
