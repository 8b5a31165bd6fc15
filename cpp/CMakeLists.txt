include_directories(${CMAKE_CURRENT_SOURCE_DIR})

if(MSVC)
  add_compile_options(/W3 /wd4244 /wd4267 $<$<BOOL:${CVSVM_WERROR}>:/WX>)
else()
  add_compile_options(-Wall -Wextra -Wshadow -Wpedantic $<$<BOOL:${CVSVM_WERROR}>:-Werror>)
  # A product and a sum are fused only where the source says so; see simd/vec.h.
  add_compile_options(-ffp-contract=off -fno-math-errno)
endif()

# The instruction sets to build the vector loops for, and their flags.
set(instruction_sets plain)
if(NOT MSVC)
  include(CheckCXXSymbolExists)
  check_cxx_symbol_exists(__x86_64__ "" CVSVM_IS_X86_64)
  check_cxx_symbol_exists(__aarch64__ "" CVSVM_IS_AARCH64)
  if(CVSVM_IS_X86_64)
    list(APPEND instruction_sets sse2 avx2 avx512)
  elseif(CVSVM_IS_AARCH64)
    list(APPEND instruction_sets neon)
  endif()
endif()
set(avx2_flags -mavx2 -mfma)
set(avx512_flags -mavx512f -mavx512dq -mavx512vl -mfma)

file(GLOB engine_sources CONFIGURE_DEPENDS
     base/*.cpp simd/*.cpp kernel/*.cpp model/*.cpp solver/*.cpp train/*.cpp)
set(vector_sources ${engine_sources})
list(FILTER vector_sources INCLUDE REGEX "\\.simd\\.cpp$")
list(REMOVE_ITEM engine_sources ${vector_sources})

# The engine, which knows nothing of Python.
find_package(Threads REQUIRED)
add_library(cvsvm_engine STATIC ${engine_sources})
target_include_directories(cvsvm_engine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cvsvm_engine PUBLIC Threads::Threads)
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

file(GLOB module_sources CONFIGURE_DEPENDS bindings/*.cpp text/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${module_sources})
target_link_libraries(_core PRIVATE cvsvm_engine)
