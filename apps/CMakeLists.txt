if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

add_executable(ramptoon_cli cli/batch.cpp cli/commands.cpp cli/describe.cpp cli/main.cpp cli/render.cpp)
target_link_libraries(ramptoon_cli PRIVATE ramptoon ramptoon_program CLI11::CLI11 fmt::fmt)
target_compile_options(ramptoon_cli PRIVATE -O1)
set_target_properties(ramptoon_cli PROPERTIES OUTPUT_NAME ramptoon INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
add_custom_command(
  TARGET ramptoon_cli POST_BUILD
  COMMAND ramptoon_cli man-page > ${PROJECT_BINARY_DIR}/ramptoon.1
  COMMAND ramptoon_cli bash-completion > ${PROJECT_BINARY_DIR}/ramptoon.bash)

if(Qt6_FOUND)
  add_subdirectory(studio)
endif()
