#include "simd/choice.h"

#include <atomic>

#include "base/errors.h"
#include "simd/dispatch.h"

namespace cvsvm {
namespace {

std::vector<InstructionSet> available_sets() {
    std::vector<InstructionSet> sets;
#ifdef CVSVM_BUILDS_avx2
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        if (CVSVM_IMITATE_AVX512 ||
            (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
             __builtin_cpu_supports("avx512vl"))) {
            sets.push_back(InstructionSet::avx512);
        }
        sets.push_back(InstructionSet::avx2);
    }
    sets.push_back(InstructionSet::sse2);
#endif
#ifdef CVSVM_BUILDS_neon
    sets.push_back(InstructionSet::neon);
#endif
    sets.push_back(InstructionSet::plain);
    return sets;
}

std::string name_of(InstructionSet set) {
    constexpr const char* kNames[] = {"plain", "sse2", "neon", "avx2", "avx512"};
    return kNames[static_cast<int>(set)];
}

std::atomic<InstructionSet> chosen{available_sets().front()};

}  // namespace

InstructionSet current_instruction_set() { return chosen.load(std::memory_order_relaxed); }

std::vector<std::string> instruction_set_names() {
    std::vector<std::string> names;
    for (const InstructionSet set : available_sets()) names.push_back(name_of(set));
    return names;
}

std::string instruction_set_name() { return name_of(chosen); }

void choose_instruction_set(const std::string& name) {
    std::string choices;
    for (const InstructionSet set : available_sets()) {
        if (name == name_of(set)) return chosen.store(set);
        choices += (choices.empty() ? "" : ", ") + name_of(set);
    }
    throw InputError("the instruction set '" + name + "' is not one of this machine's: " + choices);
}

}  // namespace cvsvm
