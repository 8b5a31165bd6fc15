# The engine, which knows nothing of Python.

include_directories(${CMAKE_CURRENT_SOURCE_DIR})

# The instruction sets to build the vector loops for. They need the extensions of GCC or Clang.
include(CheckCXXSourceCompiles)
include(CheckCXXSymbolExists)
if(MSVC AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # __builtin_cpu_supports is in a library that clang-cl does not link unasked.
  execute_process(
    COMMAND ${CMAKE_CXX_COMPILER} /clang:--rtlib=compiler-rt /clang:--print-libgcc-file-name
    OUTPUT_VARIABLE builtins OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(TO_CMAKE_PATH "${builtins}" builtins)
  if(EXISTS "${builtins}")
    set(CMAKE_REQUIRED_LIBRARIES "${builtins}")
  endif()
endif()
check_cxx_source_compiles(
  "int main() { __builtin_cpu_init(); return __x86_64__ + __builtin_cpu_supports(\"avx2\"); }"
  CVSVM_HAS_X86_SETS)
check_cxx_symbol_exists(__aarch64__ "" CVSVM_IS_AARCH64)
set(instruction_sets plain)
if(CVSVM_HAS_X86_SETS)
  list(APPEND instruction_sets sse2 avx2 avx512)
elseif(CVSVM_IS_AARCH64)
  list(APPEND instruction_sets neon)
endif()
message(STATUS "Instruction sets: ${instruction_sets}")

set(avx2_flags -mavx2 -mfma)
set(avx512_flags -mavx512f -mavx512dq -mavx512vl -mfma)
if(CVSVM_IMITATE_AVX512)
  # The compiler splits each vector in two, and simd/vec.h does without the intrinsics.
  set(avx512_flags ${avx2_flags} -UCVSVM_SET_avx512 -Wno-psabi)
endif()
set_source_files_properties(simd/choice.cpp PROPERTIES
  COMPILE_DEFINITIONS CVSVM_IMITATE_AVX512=$<BOOL:${CVSVM_IMITATE_AVX512}>)

file(GLOB engine_sources CONFIGURE_DEPENDS
     base/*.cpp simd/*.cpp kernel/*.cpp model/*.cpp solver/*.cpp train/*.cpp)
set(vector_sources ${engine_sources})
list(FILTER vector_sources INCLUDE REGEX "\\.simd\\.cpp$")
list(REMOVE_ITEM engine_sources ${vector_sources})

find_package(Threads REQUIRED)
add_library(cvsvm_engine STATIC ${engine_sources})
target_include_directories(cvsvm_engine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cvsvm_engine PUBLIC Threads::Threads ${CMAKE_REQUIRED_LIBRARIES})
foreach(set IN LISTS instruction_sets)
  add_library(cvsvm_${set} OBJECT ${vector_sources})
  target_compile_definitions(cvsvm_${set} PRIVATE CVSVM_SET=${set} CVSVM_SET_${set})
  target_compile_options(cvsvm_${set} PRIVATE ${${set}_flags})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Interleaves the independent chains of an unrolled loop, which GCC does not do by default on x86.
    target_compile_options(cvsvm_${set} PRIVATE -fschedule-insns -fsched-pressure)
  endif()
  target_sources(cvsvm_engine PRIVATE $<TARGET_OBJECTS:cvsvm_${set}>)
  target_compile_definitions(cvsvm_engine PUBLIC CVSVM_BUILDS_${set})
endforeach()
