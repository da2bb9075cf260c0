# CMake includes this after the repository's project().
include_guard(GLOBAL)

# Aligned, a function lies in the cache's lines as it does on the other side, whatever comes before it. In a section of its
# own, it can be moved by a link. A warning is no reason to fail, and a profile needs the calls that were inlined.
foreach(option -falign-functions=64 -ffunction-sections -w -g1)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${option}>")
endforeach()

include_directories(BEFORE "${PERFBOT_FOLDER}/include")
set_property(DIRECTORY PROPERTY RULE_LAUNCH_LINK "sh \"${CMAKE_CURRENT_LIST_DIR}/record-link.sh\" \"${PERFBOT_FOLDER}/links\"")

# The linker can't redirect calls of a library that is optimised together with its callers.
function(perfbot_keep_library_apart)
  if(TARGET benchmark)
    get_target_property(type benchmark TYPE)
    get_target_property(is_imported benchmark IMPORTED)
    get_target_property(aliased benchmark ALIASED_TARGET)
    if(type STREQUAL "STATIC_LIBRARY" AND NOT is_imported AND NOT aliased)
      target_compile_options(benchmark PRIVATE -fno-lto)
    endif()
  endif()
endfunction()
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL perfbot_keep_library_apart)
endif()

if(PERFBOT_SNIPPET)
  enable_language(CXX)
  set(PERFBOT_SNIPPET_SCRIPT "${CMAKE_CURRENT_LIST_DIR}/snippet.cmake")
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL include "${PERFBOT_SNIPPET_SCRIPT}")
endif()
