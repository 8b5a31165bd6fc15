#include <pybind11/stl.h>

#include <algorithm>

#include "bindings/bindings.h"
#include "bindings/convert.h"
#include "kernel/pairwise.h"
#include "model/compression.h"
#include "train/cross_validation.h"
#include "train/train.h"

namespace cvsvm {
namespace {

// The arrays of a cvsvm.training_set.Prepared, which has checked them.
class HeldData {
  public:
    explicit HeldData(py::handle prepared)
        : samples_(prepared.attr("samples").cast<Array<float>>()) {
        if (samples_.size() == 0) throw InputError("there are no samples to train on");
        class_count_ = prepared.attr("class_count").cast<size_t>();
        copy(prepared.attr("classes"), classes_);
        copy(prepared.attr("targets"), targets_);
        copy(prepared.attr("weights"), weights_);
    }

    TrainingData view() const {
        return {view_of(samples_), classes_, class_count_, targets_, weights_};
    }

  private:
    template <class T>
    static void copy(const py::object& values, std::vector<T>& out) {
        if (!values.is_none()) out = vector_of<T>(values);
    }

    Array<float> samples_;
    size_t class_count_;
    std::vector<Index> classes_;
    std::vector<float> targets_;
    std::vector<double> weights_;
};

Formulation formulation_of(py::handle parameters) {
    const auto number = [&](const char* name) { return parameters.attr(name).cast<double>(); };
    const py::object weights = parameters.attr("class_weights");
    return {static_cast<SvmType>(parameters.attr("svm_type").cast<int>()), number("C"),
            number("nu"), number("p"),
            weights.is_none() ? std::vector<double>() : vector_of<double>(weights)};
}

StopRule stop_rule_of(py::handle rule) {
    const auto [mode, epsilon, count] = rule.cast<std::tuple<int, double, double>>();
    return {static_cast<StopRule::Mode>(mode), epsilon, count, 1};
}

py::tuple train_model(py::handle prepared, py::handle parameters, py::handle rule,
                      py::handle progress) {
    const HeldData held(prepared);
    const TrainingData data = held.view();
    const Kernel kernel = kernel_of(parameters);
    const Formulation formulation = formulation_of(parameters);
    const StopRule stop = stop_rule_of(rule);
    const Trained trained = run_engine(
        kernel, progress, [&](Team& team) { return train(data, kernel, formulation, stop, team); });

    const Functions& f = trained.functions;
    const py::array_t<double> reports({f.size(), sizeof(Report) / sizeof(double)},
                                      &trained.reports.front().ending);
    return py::make_tuple(
        array_of(trained.support_rows),
        py::make_tuple(array_of(f.rho), array_of(f.starts), array_of(f.index), array_of(f.alpha)),
        reports);
}

py::tuple validate(py::handle prepared, const py::list& candidates, const py::list& folds,
                   py::handle rule, bool wants_values, py::handle progress) {
    const HeldData held(prepared);
    const TrainingData data = held.view();
    const Kernel kernel = kernel_of(candidates[0]);
    const StopRule stop = stop_rule_of(rule);
    std::vector<Formulation> formulations;
    for (const py::handle candidate : candidates) formulations.push_back(formulation_of(candidate));
    std::vector<std::vector<Index>> fold_rows;
    for (const py::handle fold : folds) fold_rows.push_back(vector_of<Index>(fold));

    const HeldOut held_out = run_engine(kernel, progress, [&](Team& team) {
        return cross_validate(data, kernel, formulations, fold_rows, stop, wants_values, team);
    });
    const std::vector<bool> failed(held_out.failed.begin(), held_out.failed.end());
    return py::make_tuple(array_of(held_out.values), array_of(held_out.winners), failed);
}

py::array_t<float> compress(const Array<float>& vectors, py::handle source) {
    const Functions functions = functions_of(source);
    const MatrixView view = view_of(vectors);
    py::array_t<float> weights({functions.size(), view.cols});
    float* out = weights.mutable_data();
    run_engine(Kernel(), {}, [&](Team& team) { sum_vectors(view, functions, out, team); });
    return weights;
}

// numpy.unique with its inverse, which in NumPy takes longer than training a small model does.
py::tuple rank_labels(const Array<Index>& labels) {
    const std::vector<Index> given(labels.data(), labels.data() + labels.size());
    std::vector<Index> distinct = given, ranks;
    std::sort(distinct.begin(), distinct.end());
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    ranks.reserve(given.size());
    for (const Index label : given) {
        const auto place = std::lower_bound(distinct.begin(), distinct.end(), label);
        ranks.push_back(static_cast<Index>(place - distinct.begin()));
    }
    return py::make_tuple(array_of(distinct), array_of(ranks));
}

py::array_t<float> kernel_matrix(py::handle parameters, const Array<float>& a,
                                 const Array<float>& b) {
    const Kernel kernel = kernel_of(parameters);
    const MatrixView left = view_of(a), right = view_of(b);
    if (left.cols != right.cols) throw py::value_error("the samples differ in length");
    py::array_t<float> values({left.rows, right.rows});
    float* out = values.mutable_data();
    run_engine(kernel, {}, [&](Team& team) { pairwise_kernel(kernel, left, right, out, team); });
    return values;
}

}  // namespace

void bind_training(py::module_& module) {
    using namespace py::literals;
    module.def("train", train_model, "data"_a, "parameters"_a, "rule"_a, "progress"_a);
    module.def("cross_validate", validate, "data"_a, "candidates"_a, "folds"_a, "rule"_a,
               "wants_values"_a, "progress"_a);
    module.def("sum_vectors", compress, "vectors"_a, "functions"_a);
    module.def("rank_labels", rank_labels, "labels"_a);
    module.def("kernel_matrix", kernel_matrix, "parameters"_a, "a"_a, "b"_a);
}

}  // namespace cvsvm
