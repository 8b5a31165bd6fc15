// The base class of cvsvm.SVM. It is written against CPython's own interface, because a one-row
// prediction takes about as long as pybind11 does to dispatch a call.
#include <algorithm>
#include <cstring>

#include "base/errors.h"
#include "bindings/bindings.h"
#include "bindings/convert.h"
#include "model/model.h"

namespace cvsvm {
namespace {

constexpr long kRawOutput = 1;
constexpr double kCyclesToReleaseGil = 3e4;

PyTypeObject* plain_array_type = nullptr;  // numpy.ndarray; a subclass may carry a mask.

// The engine's form of a cvsvm.model.Model.
struct Engine {
    explicit Engine(py::handle source)
        : vectors(source.attr("vectors").cast<Array<float>>()),
          model(kernel_of(source.attr("parameters")), view_of(vectors),
                functions_of(source.attr("functions")), labels_of(source)) {}

    static std::vector<float> labels_of(py::handle source) {
        const py::object labels = source.attr("class_labels");
        if (!labels.is_none()) {
            const std::vector<Index> exact = vector_of<Index>(labels);
            return {exact.begin(), exact.end()};
        }
        if (source.attr("parameters").attr("is_classifier").cast<bool>()) return {1, 0};
        return {};
    }

    const Array<float> vectors;
    const Model model;
};

struct Predictor {
    PyObject ob_base;
    PyObject* source;  // The cvsvm.model.Model, or null.
    PyObject* engine;  // A capsule, so that a call under way can keep it alive.
};

// One prediction. It holds on to the model, which another thread may replace meanwhile.
class Call {
  public:
    Call(PyObject* self, py::handle samples) : self_(self), samples_(samples) {
        hold_model();
        if (model_ && is_ready(samples)) {
            queries_ = py::reinterpret_borrow<py::object>(samples);
            return;
        }
        // Converting raises if there is no model. It runs Python code, so the model can change.
        queries_ = self_.attr("_queries")(samples);
        if (!model_ || !is_ready(queries_)) hold_model();
        if (!model_ || !is_ready(queries_)) {
            throw InputError("the model was replaced by one for other samples during the call");
        }
    }

    const Model& model() const { return *model_; }

    MatrixView queries() const {
        const auto array = py::reinterpret_borrow<py::array>(queries_);
        return {static_cast<const float*>(array.data()),
                array.ndim() == 1 ? 1 : static_cast<size_t>(array.shape(0)), model_->features()};
    }

    template <class Work>
    void run(const Work& work) const {
        const MatrixView view = queries();
        try {
            if (model_->cycles() * static_cast<double>(view.rows) >= kCyclesToReleaseGil) {
                return run_engine(model_->kernel(), {}, [&](Team& team) { work(view, team); });
            }
            Team team(nullptr, Team::Threads::one);
            work(view, team);
        } catch (const NonFiniteSample&) {
            self_.attr("_queries")(samples_);  // It says where.
            throw InputError("samples holds NaN or infinity");
        }
    }

  private:
    void hold_model() {
        const auto* predictor = reinterpret_cast<Predictor*>(self_.ptr());
        source_ = py::reinterpret_borrow<py::object>(predictor->source);
        engine_ = py::reinterpret_borrow<py::object>(predictor->engine);
        model_ = engine_
                     ? &static_cast<Engine*>(PyCapsule_GetPointer(engine_.ptr(), nullptr))->model
                     : nullptr;
    }

    // A plain, aligned, C-contiguous float32 array of samples of the right length, or one sample.
    bool is_ready(py::handle samples) const {
        if (Py_TYPE(samples.ptr()) != plain_array_type) return false;
        if (!py::array_t<float, py::array::c_style>::check_(samples)) return false;
        const auto array = py::reinterpret_borrow<py::array>(samples);
        const py::ssize_t rank = array.ndim();
        return (rank == 1 || rank == 2) &&
               static_cast<size_t>(array.shape(rank - 1)) == model_->features() &&
               reinterpret_cast<std::uintptr_t>(array.data()) % alignof(float) == 0;
    }

    const py::handle self_, samples_;
    py::object source_, engine_, queries_;
    const Model* model_ = nullptr;
};

// Matches a vector call's arguments to their names. Only the first is required.
template <size_t N>
std::array<py::handle, N> arguments(const char* function, const char* const (&names)[N],
                                    PyObject* const* values, Py_ssize_t count, PyObject* keywords) {
    const auto refuse = [&](const std::string& reason) {
        throw py::type_error(function + ("() " + reason));
    };
    if (static_cast<size_t>(count) > N) refuse("takes at most " + std::to_string(N) + " arguments");
    std::array<py::handle, N> found;
    std::copy_n(values, count, found.begin());
    for (Py_ssize_t k = 0; keywords && k < PyTuple_GET_SIZE(keywords); ++k) {
        PyObject* keyword = PyTuple_GET_ITEM(keywords, k);
        size_t i = 0;
        while (i < N && PyUnicode_CompareWithASCIIString(keyword, names[i]) != 0) ++i;
        if (i == N || found[i]) {
            refuse("got an unexpected or repeated argument " + std::string(py::repr(keyword)));
        }
        found[i] = values[count + k];
    }
    if (!found[0]) refuse("needs the argument '" + std::string(names[0]) + "'");
    return found;
}

bool wants_raw_output(py::handle flags) {
    if (!flags || flags.is_none()) return false;
    if (!PyIndex_Check(flags.ptr())) {
        throw py::type_error(std::string("flags must be an integer, not ") +
                             Py_TYPE(flags.ptr())->tp_name);
    }
    const Py_ssize_t bits = PyNumber_AsSsize_t(flags.ptr(), nullptr);
    if (bits == -1 && PyErr_Occurred()) throw py::error_already_set();
    return bits & kRawOutput;
}

// As in cv2, the caller's array is filled if it is just right, and otherwise left alone.
py::array_t<float> results_for(py::handle given, size_t rows) {
    if (given && py::array_t<float, py::array::c_style>::check_(given)) {
        const auto array = py::reinterpret_borrow<py::array_t<float>>(given);
        const bool is_aligned =
            reinterpret_cast<std::uintptr_t>(array.data()) % alignof(float) == 0;
        if (array.ndim() == 2 && static_cast<size_t>(array.shape(0)) == rows &&
            array.shape(1) == 1 && array.writeable() && is_aligned) {
            return array;
        }
    }
    return py::array_t<float>({rows, size_t{1}}, {sizeof(float), sizeof(float)});
}

py::object predict(PyObject* self, PyObject* const* values, Py_ssize_t count, PyObject* keywords) {
    const auto [samples, given, flags] =
        arguments("predict", {"samples", "results", "flags"}, values, count, keywords);
    const bool raw = wants_raw_output(flags);
    const Call call(self, samples);
    if (call.queries().rows == 0) return py::make_tuple(0.0, py::none());
    py::array_t<float> results = results_for(given, call.queries().rows);
    float* out = results.mutable_data();
    call.run([&](MatrixView view, Team& team) { call.model().predict(view, raw, out, team); });
    return py::make_tuple(0.0, results);
}

py::object predict_one(PyObject* self, PyObject* const* values, Py_ssize_t count,
                       PyObject* keywords) {
    const auto [sample, flags] =
        arguments("predictOne", {"sample", "flags"}, values, count, keywords);
    const bool raw = wants_raw_output(flags);
    const Call call(self, sample);
    if (const size_t rows = call.queries().rows; rows != 1) {
        throw InputError("predictOne takes one sample, but got " + std::to_string(rows) +
                         "; use predict");
    }
    float result;
    call.run([&](MatrixView view, Team& team) { call.model().predict(view, raw, &result, team); });
    return py::float_(result);
}

py::object decide(PyObject* self, PyObject* const* values, Py_ssize_t count, PyObject* keywords) {
    const Call call(self, arguments("_decide", {"samples"}, values, count, keywords)[0]);
    py::array_t<double> results({call.queries().rows, call.model().function_count()});
    double* out = results.mutable_data();
    call.run([&](MatrixView view, Team& team) { call.model().decide(view, out, team); });
    return std::move(results);
}

// Returns body(), or null with the Python exception that pybind11 would have raised.
template <class Body>
PyObject* or_python_error(const Body& body) {
    try {
        return body();
    } catch (py::error_already_set& failure) {
        failure.restore();
    } catch (const py::builtin_exception& failure) {
        failure.set_error();
    } catch (const InputError& failure) {
        raise_input_error(failure);
    } catch (const std::bad_alloc&) {
        PyErr_NoMemory();
    } catch (const std::exception& failure) {
        PyErr_SetString(PyExc_RuntimeError, failure.what());
    }
    return nullptr;
}

template <py::object (*Method)(PyObject*, PyObject* const*, Py_ssize_t, PyObject*)>
PyMethodDef method(const char* name, const char* doc) {
    const auto guarded = [](PyObject* self, PyObject* const* values, Py_ssize_t count,
                            PyObject* keywords) -> PyObject* {
        return or_python_error(
            [&] { return Method(self, values, count, keywords).release().ptr(); });
    };
    return {name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(+guarded)),
            METH_FASTCALL | METH_KEYWORDS, doc};
}

PyObject* get_model(PyObject* self, void*) {
    PyObject* source = reinterpret_cast<Predictor*>(self)->source;
    return Py_NewRef(source ? source : Py_None);
}

int set_model(PyObject* self, PyObject* value, void*) {
    const auto replace = [&] {
        py::object source, engine;
        if (value && value != Py_None) {
            source = py::reinterpret_borrow<py::object>(value);
            engine =
                py::capsule(new Engine(source), [](void* p) { delete static_cast<Engine*>(p); });
        }
        // The old ones are let go only when both fields are new, since that can run Python code.
        auto* predictor = reinterpret_cast<Predictor*>(self);
        std::swap(predictor->source, source.ptr());
        std::swap(predictor->engine, engine.ptr());
        return self;
    };
    return or_python_error(replace) ? 0 : -1;
}

int traverse(PyObject* self, visitproc visit, void* arg) {
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(reinterpret_cast<Predictor*>(self)->source);
    return 0;
}

int clear(PyObject* self) { return set_model(self, nullptr, nullptr); }

void deallocate(PyObject* self) {
    PyTypeObject* type = Py_TYPE(self);
    PyObject_GC_UnTrack(self);
    clear(self);
    type->tp_free(self);
    Py_DECREF(type);
}

}  // namespace

void bind_predictor(py::module_& module) {
    plain_array_type = Py_TYPE(py::array_t<float>(0).ptr());
    static PyMethodDef methods[] = {
        method<predict>("predict",
                        "predict($self, samples, results=None, flags=0)\n--\n\n"
                        "Return `(0.0, results)`: a float32 column with a label or an estimate for "
                        "each row.\n\n"
                        "With the flag RAW_OUTPUT, a model with one decision function gives its "
                        "value. For two\n"
                        "classes, a positive value means the smaller label."),
        method<predict_one>(
            "predictOne",
            "predictOne($self, sample, flags=0)\n--\n\n"
            "Return the prediction for one sample as a float, as C++'s predict does."),
        method<decide>(
            "_decide",
            "_decide($self, samples)\n--\n\n"
            "Return a float64 row for each sample, with every decision function's value."),
        {}};
    static PyGetSetDef attributes[] = {{"_model", get_model, set_model, nullptr, nullptr}, {}};
    static PyType_Slot slots[] = {{Py_tp_methods, methods},
                                  {Py_tp_getset, attributes},
                                  {Py_tp_traverse, reinterpret_cast<void*>(traverse)},
                                  {Py_tp_clear, reinterpret_cast<void*>(clear)},
                                  {Py_tp_dealloc, reinterpret_cast<void*>(deallocate)},
                                  {}};
    static PyType_Spec spec{"cvsvm._core.Predictor", sizeof(Predictor), 0,
                            Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC, slots};
    PyObject* type = PyType_FromSpec(&spec);
    if (!type) throw py::error_already_set();
    module.attr("Predictor") = py::reinterpret_steal<py::object>(type);
}

}  // namespace cvsvm
