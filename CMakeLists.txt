cmake_minimum_required(VERSION 3.18...4.0)
project(cvsvm LANGUAGES CXX)

option(CVSVM_WERROR "Treat compiler warnings as errors" OFF)
option(CVSVM_NATIVE_CHECK "Build tests/native in place of the Python extension" OFF)
option(CVSVM_IMITATE_AVX512 "Build the 16-lane loops from AVX2 instructions, to test them" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# A product and a sum are fused only where the source says so; see cpp/simd/vec.h.
if(MSVC)
  add_compile_options(/W3 /wd4244 /wd4267 /permissive- /utf-8 $<$<BOOL:${CVSVM_WERROR}>:/WX>
                      $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS NOMINMAX)
else()
  add_compile_options(-Wall -Wextra -Wshadow -Wpedantic $<$<BOOL:${CVSVM_WERROR}>:-Werror>
                      -ffp-contract=off -fno-math-errno)
endif()

add_subdirectory(cpp)

if(CVSVM_NATIVE_CHECK)
  add_executable(check_engine tests/native/check_engine.cpp tests/native/kkt.cpp)
  target_link_libraries(check_engine PRIVATE cvsvm_engine)
else()
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  file(GLOB module_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp cpp/text/*.cpp)
  pybind11_add_module(_core NO_EXTRAS ${module_sources})
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY cpp)
  target_link_libraries(_core PRIVATE cvsvm_engine)
  install(TARGETS _core DESTINATION cvsvm)
endif()
