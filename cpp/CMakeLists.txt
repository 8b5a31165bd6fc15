include_directories(${CMAKE_CURRENT_SOURCE_DIR})

if(MSVC)
  add_compile_options(/W3 $<$<BOOL:${CVSVM_WERROR}>:/WX>)
else()
  add_compile_options(-Wall -Wextra -Wshadow -Wpedantic $<$<BOOL:${CVSVM_WERROR}>:-Werror>)
endif()

file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.cpp)
file(GLOB text_sources CONFIGURE_DEPENDS text/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${binding_sources} ${text_sources})
