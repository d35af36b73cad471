# A library of its own, so that the tests and the benchmark drive the real window.
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
add_library(ramptoon_window OBJECT ${sources})
set_target_properties(ramptoon_window PROPERTIES AUTOMOC ON)
target_include_directories(ramptoon_window PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(ramptoon_window PUBLIC QT_NO_KEYWORDS)
target_compile_options(ramptoon_window PRIVATE -O1)
target_link_libraries(ramptoon_window PUBLIC ramptoon Qt6::Widgets)

add_executable(ramptoon_studio main.cpp)
qt_add_resources(ramptoon_studio icon PREFIX / FILES ramptoon-studio.png)
target_link_libraries(ramptoon_studio PRIVATE ramptoon_window)
set_target_properties(ramptoon_studio PROPERTIES OUTPUT_NAME ramptoon-studio INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")

install(TARGETS ramptoon_studio COMPONENT studio)
install(FILES ramptoon-studio.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications COMPONENT studio)
install(FILES ramptoon-studio.png DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/256x256/apps COMPONENT studio)
