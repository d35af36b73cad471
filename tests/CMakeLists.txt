find_package(GTest REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
if(NOT (RAMPTOON_THREADS OR RAMPTOON_VULKAN OR RAMPTOON_EXR OR RAMPTOON_ISAL))
  set(bare true)
  set(sources bare/bare_test.cpp threads_test.cpp)
elseif(NOT (RAMPTOON_THREADS AND RAMPTOON_VULKAN AND RAMPTOON_EXR AND RAMPTOON_ISAL))
  message(FATAL_ERROR "The tests need all of the optional features, or none.")
endif()
get_property(objects GLOBAL PROPERTY RAMPTOON_OBJECTS)
add_executable(ramptoon_tests ${sources} ${support})
target_link_libraries(ramptoon_tests PRIVATE ${objects} GTest::gmock)
target_compile_options(ramptoon_tests PRIVATE -O1)
# Files are compiled together, as the library's are, so their helpers' names must differ.
set_target_properties(ramptoon_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 7)
target_compile_definitions(ramptoon_tests PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" SANITIZED=$<BOOL:${RAMPTOON_SANITIZE}>
                                                  RAMPTOON_PROGRAM="$<TARGET_FILE:ramptoon_cli>")
add_dependencies(ramptoon_tests ramptoon_cli)

if(bare)
  add_test(NAME bare COMMAND ramptoon_tests --gtest_brief=1)
  return()
endif()

if(RAMPTOON_SANITIZE)
  add_executable(ramptoon_fuzz EXCLUDE_FROM_ALL fuzz/fuzz.cpp support/binary.cpp support/fbx_builder.cpp support/mmd_builder.cpp
                                                support/samples.cpp)
  target_link_libraries(ramptoon_fuzz PRIVATE ${objects})
  target_link_options(ramptoon_fuzz PRIVATE -fsanitize=fuzzer)
  # The large pictures of real models would take half an hour, and the drivers and engines are not ours to check.
  add_test(NAME cpu COMMAND ramptoon_tests --gtest_brief=1 --gtest_filter=-*gpu*:*Gpu*:Engines.*:RealModels.*:Motion.*)
  return()
endif()

# Two processes rather than one a test, since a Vulkan driver compiles the shaders in each.
add_test(NAME cpu COMMAND ramptoon_tests --gtest_brief=1 --gtest_filter=-*gpu*:*Gpu*:Engines.*)
add_test(NAME gpu COMMAND ramptoon_tests --gtest_brief=1 --gtest_filter=*gpu*:*Gpu*)
add_test(NAME only_the_api COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/only-the-api $<TARGET_FILE:ramptoon>)

add_test(NAME engines COMMAND ramptoon_tests --gtest_brief=1 --gtest_filter=Engines.*)
add_test(NAME package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check ${PROJECT_BINARY_DIR})
set_tests_properties(engines package PROPERTIES LABELS outside)
set_tests_properties(gpu engines package PROPERTIES TIMEOUT 2400)

if(TARGET ramptoon_kernel_avx2 AND CMAKE_BUILD_TYPE STREQUAL "Release")
  add_test(NAME kernels_apart COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kernels-apart $<TARGET_OBJECTS:ramptoon_kernel_avx2>
                                      $<TARGET_OBJECTS:ramptoon_kernel_avx512>)
endif()

add_executable(frames_bench EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/frames.cpp)
target_link_libraries(frames_bench PRIVATE ramptoon)

if(Qt6_FOUND)
  add_executable(studio_tests studio/studio_test.cpp)
  target_link_libraries(studio_tests PRIVATE ramptoon_window Qt6::Test GTest::gmock)
  target_compile_definitions(studio_tests PRIVATE RAMPTOON_PROGRAM="$<TARGET_FILE:ramptoon_cli>")
  target_compile_options(studio_tests PRIVATE -O0)
  add_dependencies(studio_tests ramptoon_cli ramptoon_studio)
  add_test(NAME studio COMMAND studio_tests --gtest_brief=1)
  set_tests_properties(studio PROPERTIES TIMEOUT 900)

  add_executable(studio_bench EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/studio.cpp)
  target_link_libraries(studio_bench PRIVATE ramptoon_window Qt6::Test)
endif()
