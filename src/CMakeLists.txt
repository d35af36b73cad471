# Each module uses only those above it. docs/architecture.md says what each is for.

ramptoon_module(core EXCEPT /parallel_ /deflate_ LINKS fmt::fmt glm::glm nlohmann_json::nlohmann_json ZLIB::ZLIB
                                                   PkgConfig::utf8proc)
ramptoon_feature(core RAMPTOON_THREADS WITH core/parallel_tbb.cpp LINKS TBB::tbb WITHOUT core/parallel_serial.cpp)
ramptoon_feature(core RAMPTOON_ISAL WITH core/deflate_isal.cpp LINKS PkgConfig::isal WITHOUT core/deflate_zlib.cpp)

ramptoon_module(platform EXCEPT /program.cpp USES core LINKS ${CMAKE_DL_LIBS})
add_library(ramptoon_program OBJECT platform/posix/program.cpp)
target_include_directories(ramptoon_program PUBLIC ${PROJECT_BINARY_DIR}/modules/platform)

ramptoon_module(files USES platform LINKS PkgConfig::minizip)

ramptoon_module(image EXCEPT /exr USES files LINKS PkgConfig::spng PkgConfig::turbojpeg PkgConfig::webp)
target_include_directories(ramptoon_image SYSTEM PRIVATE ${stb_INCLUDEDIR})
# stb keeps a BMP's palette on the stack, and would paint with what lay there for a colour that the file leaves out.
set_source_files_properties(image/stb.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -ftrivial-auto-var-init=zero)
ramptoon_feature(image RAMPTOON_EXR WITH image/exr.cpp LINKS PkgConfig::exr WITHOUT image/exr_absent.cpp)

ramptoon_module(parameters USES image)

ramptoon_module(look USES parameters LINKS PkgConfig::toml)
file(GLOB looks CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/looks/*.toml)
ramptoon_embed(ramptoon_look built_in_looks ${looks})
ramptoon_embed(ramptoon_look built_in_ramps ${CMAKE_CURRENT_SOURCE_DIR}/look/ramps.toml)

ramptoon_module(asset USES parameters LINKS meshoptimizer::meshoptimizer)
ramptoon_module(formats USES asset LINKS PkgConfig::draco PkgConfig::tinyobjloader)
ramptoon_module(analysis USES asset)
ramptoon_module(animation USES analysis LINKS PkgConfig::bullet)

ramptoon_module(frame USES parameters)
ramptoon_module(stage USES animation formats frame look)

ramptoon_module(render EXCEPT /cpu/kernel.cpp /vulkan/ USES frame)
include(render/back_ends.cmake)

ramptoon_module(output USES render stage)

ramptoon_module(exporters USES output)
file(GLOB engine_files CONFIGURE_DEPENDS exporters/files/*)
file(GLOB shading_files CONFIGURE_DEPENDS render/shading/*.glsl frame/*.glsl parameters/*.glsl)
ramptoon_embed(ramptoon_exporters engine_files ${engine_files})
ramptoon_embed(ramptoon_exporters shading_files ${shading_files})

ramptoon_module(api USES exporters)
target_include_directories(ramptoon_api SYSTEM PRIVATE ${stb_INCLUDEDIR})

# A shared library, so that its users need none of its dependencies' headers or packages.
get_property(objects GLOBAL PROPERTY RAMPTOON_OBJECTS)
add_library(ramptoon SHARED)
add_library(ramptoon::ramptoon ALIAS ramptoon)
target_link_libraries(ramptoon PRIVATE ${objects})
target_include_directories(ramptoon PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(ramptoon PUBLIC cxx_std_20)
set_target_properties(ramptoon PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  target_link_options(ramptoon PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exported.map)
endif()
