# Stands in for a copy of Google Benchmark that can't be fetched: its targets lead to the installed library.
find_package(benchmark CONFIG REQUIRED)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/empty.cc" "")
foreach(name benchmark benchmark_main)
  set_target_properties(benchmark::${name} PROPERTIES IMPORTED_GLOBAL TRUE)
  add_library(${name} STATIC "${CMAKE_CURRENT_BINARY_DIR}/empty.cc")
  target_link_libraries(${name} PUBLIC benchmark::${name})
endforeach()
