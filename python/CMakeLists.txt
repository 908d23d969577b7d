# The module repcompare._core. pip builds it, as pyproject.toml says.
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS glue.cpp)
target_link_libraries(_core PRIVATE repcompare_core)
set_target_properties(repcompare_core PROPERTIES CXX_VISIBILITY_PRESET hidden)
install(TARGETS _core LIBRARY DESTINATION repcompare)
