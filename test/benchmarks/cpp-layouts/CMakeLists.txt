cmake_minimum_required(VERSION 3.16)
project(layouts CXX)
find_package(benchmark REQUIRED)
link_libraries(benchmark::benchmark_main)
add_library(benchmarks OBJECT benchmarks.cc)

foreach(build RANGE 5)
  foreach(kind plain aligned)
    add_executable(${kind}${build} loops.cc $<TARGET_OBJECTS:benchmarks>)
    target_compile_definitions(${kind}${build} PRIVATE BUILD=${build})
  endforeach()
  # The compiler's own alignment, in place of perfbot's.
  target_compile_options(plain${build} PRIVATE -falign-functions=16)
endforeach()
