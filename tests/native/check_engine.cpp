// Checks the engine without Python, for other processors and for ThreadSanitizer.
//
// At each instruction set, every type and kernel must reach a KKT point, give the same bits on one
// thread and on several, and predict what double precision does. The arguments, if any, are the
// instruction sets that the processor is expected to offer.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>
#include <string>
#include <thread>

#include "base/thread_count.h"
#include "kernel/cache.h"
#include "kkt.h"
#include "model/model.h"
#include "simd/choice.h"
#include "train/cross_validation.h"

namespace cvsvm {
namespace {

constexpr int kThreads = 4;
constexpr StopRule kSolve{StopRule::Mode::solve, 1e-4, 0, 1};
constexpr StopRule kOpenCvSteps{StopRule::Mode::opencv_steps, 1e-4, 1e6, 1};

struct Shape {
    size_t rows, features, classes;
    double density;
    bool is_large;  // Too slow to check with every kernel under an emulator.
};

constexpr Shape kShapes[] = {
    {37, 1, 2, 1, false},       // Less than a tile in both directions.
    {211, 17, 3, 1, false},     // One feature past the widest vector.
    {101, 133, 2, 0.2, false},  // Two blocks of features, in sparse rows.
    {900, 24, 7, 1, true},      // Pairs side by side.
    {2100, 6, 2, 1, true},      // More than a working set.
};

// Overlapping classes with features in [0, 1], and a noisy target.
class Table {
  public:
    explicit Table(const Shape& shape) : shape_(shape) {
        std::mt19937 bits(1);
        const auto uniform = [&] { return static_cast<float>(bits() >> 8) * 0x1p-24f; };
        std::vector<float> centres(shape.classes * shape.features);
        std::generate(centres.begin(), centres.end(), uniform);
        for (size_t i = 0; i < shape.rows; ++i) {
            const size_t own = i % shape.classes;
            for (size_t k = 0; k < shape.features; ++k) {
                const float value = 0.4f * centres[own * shape.features + k] + 0.6f * uniform();
                samples_.push_back(uniform() < shape.density ? value : 0);
            }
            classes_.push_back(static_cast<Index>(own));
            targets_.push_back(std::sin(4 * samples_.back()) + uniform());
        }
    }

    TrainingData data_for(SvmType type) const {
        TrainingData data;
        data.samples = {samples_.data(), shape_.rows, shape_.features};
        if (type == SvmType::c_svc || type == SvmType::nu_svc) {
            data.classes = classes_;
            data.class_count = shape_.classes;
        } else if (type != SvmType::one_class) {
            data.targets = targets_;
        }
        return data;
    }

  private:
    const Shape shape_;
    std::vector<float> samples_, targets_;
    std::vector<Index> classes_;
};

struct Case {
    std::string name;
    TrainingData data;
    Kernel kernel;
    Formulation formulation;
};

// SIGMOID stays where tanh is convex, so that the problem has a single optimum.
Case case_of(const Table& table, SvmType type, KernelType kernel) {
    const TrainingData data = table.data_for(type);
    const bool is_sigmoid = kernel == KernelType::sigmoid;
    const double scale = is_sigmoid ? 0.5 : kernel == KernelType::poly ? 1 : 6;
    const Formula formula{kernel, scale / static_cast<double>(data.samples.cols),
                          is_sigmoid ? -1 : 0.5, 3};
    return {"type " + std::to_string(static_cast<int>(type)) + ", kernel " +
                std::to_string(static_cast<int>(kernel)) + ", " +
                std::to_string(data.samples.rows) + " rows",
            data,
            {formula, nullptr},
            {type, 1, type == SvmType::nu_svc ? 0.85 : 0.15, 0.4, {}}};
}

int checks = 0, failures = 0;

void expect(bool holds, const Case& task, const std::string& claim) {
    ++checks;
    if (holds) return;
    ++failures;
    std::printf("FAILED (%s, %s): %s\n", instruction_set_name().c_str(), task.name.c_str(),
                claim.c_str());
}

template <class Work>
auto on_threads(int count, const Work& work) {
    set_thread_count(count);
    Team team(nullptr);
    return work(team);
}

Trained check_training(const Case& task, const StopRule& stop) {
    const auto run = [&](Team& team) {
        return train(task.data, task.kernel, task.formulation, stop, team);
    };
    const Trained alone = on_threads(1, run), shared = on_threads(kThreads, run);
    const Functions &a = alone.functions, &b = shared.functions;
    expect(alone.support_rows == shared.support_rows && a.index == b.index && a.alpha == b.alpha &&
               a.rho == b.rho,
           task, "the model is the same on any number of threads");

    const double gap = kkt_gap(alone, task.data, task.kernel.formula, task.formulation);
    expect(gap <= kSolvedGap, task, "the KKT gap, " + std::to_string(gap) + ", is small");
    return alone;
}

// Several callers meet a new model at once, as it makes its working copies on first use.
void check_prediction(const Case& task, const Trained& trained) {
    const MatrixView samples = task.data.samples;
    std::vector<float> vectors;
    for (const Index row : trained.support_rows) {
        vectors.insert(vectors.end(), samples.row(row), samples.row(row) + samples.cols);
    }
    const Model model(task.kernel, {vectors.data(), trained.support_rows.size(), samples.cols},
                      trained.functions, std::vector<float>(task.data.class_count));
    const size_t functions = model.function_count(), few = 19;

    const auto decide = [&](size_t rows, size_t batch, Team::Threads threads) {
        std::vector<double> values(rows * functions);
        Team team(nullptr, threads);
        for (size_t i = 0; i < rows; i += batch) {
            model.decide({samples.row(i), batch, samples.cols}, &values[i * functions], team);
        }
        return values;
    };
    std::vector<double> alone, shared, singly[2];
    std::thread callers[] = {
        std::thread([&] { alone = decide(samples.rows, samples.rows, Team::Threads::one); }),
        std::thread([&] { shared = decide(samples.rows, samples.rows, Team::Threads::many); }),
        std::thread([&] { singly[0] = decide(few, 1, Team::Threads::one); }),
        std::thread([&] { singly[1] = decide(few, 1, Team::Threads::many); })};
    for (std::thread& caller : callers) caller.join();
    expect(alone == shared && singly[0] == singly[1], task,
           "predictions are the same on any number of threads");

    // Kernel values are floats, so the error grows with the terms, which the coefficients bound.
    double mass = 1;
    for (const double alpha : trained.functions.alpha) mass += std::abs(alpha);
    const auto is_exact = [&](const std::vector<double>& values, size_t i) {
        const double exact = exact_decision(trained, i % functions, task.kernel.formula, samples,
                                            samples.row(i / functions));
        return std::abs(values[i] - exact) <= 2e-6 * mass;
    };
    bool agree = true;
    for (size_t i = 0; i < few * functions; ++i) {
        agree = agree && is_exact(singly[0], i) && is_exact(alone, alone.size() - 1 - i);
    }
    expect(agree, task, "predictions agree with double precision");
}

void check_cross_validation(const Case& task) {
    std::vector<Formulation> candidates(2, task.formulation);
    candidates[1].C *= 2;
    std::vector<std::vector<Index>> folds(4);
    for (size_t i = 0; i < task.data.samples.rows; ++i) {
        folds[i / 7 % folds.size()].push_back(static_cast<Index>(i));
    }
    const auto run = [&](Team& team) {
        return cross_validate(task.data, task.kernel, candidates, folds, kSolve, true, team);
    };
    const HeldOut alone = on_threads(1, run), shared = on_threads(kThreads, run);
    expect(alone.values == shared.values && alone.failed == std::vector<char>(2), task,
           "cross-validation succeeds alike on any number of threads");
}

void check_shape(const Shape& shape) {
    const Table table(shape);
    for (const SvmType type :
         {SvmType::c_svc, SvmType::nu_svc, SvmType::one_class, SvmType::eps_svr, SvmType::nu_svr}) {
        for (const KernelType kernel : {KernelType::linear, KernelType::poly, KernelType::rbf,
                                        KernelType::sigmoid, KernelType::chi2, KernelType::inter}) {
            const bool is_common = (kernel == KernelType::linear || kernel == KernelType::rbf) &&
                                   (type == SvmType::c_svc || type == SvmType::nu_svr);
            if (shape.is_large && !is_common) continue;
            const Case task = case_of(table, type, kernel);
            check_prediction(task, check_training(task, kSolve));
            if (type == SvmType::c_svc) check_training(task, kOpenCvSteps);
            if (type == SvmType::c_svc && is_common) check_cross_validation(task);
        }
    }
    if (shape.is_large) {
        const size_t usual = cache_size();
        set_cache_size(1 << 20);  // Threads compete for the last of it.
        check_training(case_of(table, SvmType::c_svc, KernelType::chi2), kSolve);
        set_cache_size(usual);

        Case narrow = case_of(table, SvmType::c_svc, KernelType::rbf);  // Most variables are free.
        narrow.kernel.formula.gamma *= 50;
        narrow.formulation.C = 10;
        check_training(narrow, kSolve);
    }
}

}  // namespace
}  // namespace cvsvm

int main(int argc, char** argv) {
    using namespace cvsvm;
    const std::vector<std::string> sets = instruction_set_names(), expected(argv + 1, argv + argc);
    if (!expected.empty() && sets != expected) {
        std::printf("FAILED: the best instruction set is %s, of %zu\n", sets[0].c_str(),
                    sets.size());
        return 1;
    }
    for (const std::string& set : sets) {
        choose_instruction_set(set);
        checks = 0;
        for (const Shape& shape : kShapes) check_shape(shape);
        std::printf("%s: %d checks, %d failures so far\n", set.c_str(), checks, failures);
        std::fflush(stdout);
    }
    return failures > 0;
}
