// The choice of instruction set.
//
// Each *.simd.cpp file is compiled once for each set and exports one table of function pointers
// by specialising `built_for`. Everything else in such a file has internal linkage and uses no
// standard template: the linker keeps one copy of a shared function, and it could be the AVX one.
#pragma once

#include <cstddef>

namespace cvsvm {

enum class InstructionSet { plain, sse2, neon, avx2, avx512 };

// Arrays that vector loops run over are padded to a multiple of this, the widest vector of floats.
constexpr std::size_t kPadding = 16;

template <class Table, InstructionSet>
const Table& built_for();

InstructionSet current_instruction_set();

// The loops of `Table` for the instruction set in use.
template <class Table>
const Table& loops() {
    switch (current_instruction_set()) {
#ifdef CVSVM_BUILDS_avx512
        case InstructionSet::avx512:
            return built_for<Table, InstructionSet::avx512>();
#endif
#ifdef CVSVM_BUILDS_avx2
        case InstructionSet::avx2:
            return built_for<Table, InstructionSet::avx2>();
#endif
#ifdef CVSVM_BUILDS_sse2
        case InstructionSet::sse2:
            return built_for<Table, InstructionSet::sse2>();
#endif
#ifdef CVSVM_BUILDS_neon
        case InstructionSet::neon:
            return built_for<Table, InstructionSet::neon>();
#endif
        default:
            return built_for<Table, InstructionSet::plain>();
    }
}

}  // namespace cvsvm
