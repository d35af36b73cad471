ramptoon_module(base
  SOURCES buffer.cpp decode.cpp file_kinds.cpp files.cpp image.cpp json.cpp parallel.cpp pending_file.cpp picture.cpp
          process.cpp seal.cpp text.cpp
  LINKS fmt::fmt glm::glm nlohmann_json::nlohmann_json TBB::tbb PkgConfig::exr PkgConfig::isal PkgConfig::spng
        PkgConfig::turbojpeg PkgConfig::webp)

ramptoon_module(shading USES base)

ramptoon_module(look
  SOURCES atlas.cpp entry.cpp godot_gradients.cpp look.cpp look_text.cpp parameters.cpp ramp.cpp ramp_files.cpp ramp_text.cpp
          read_ramp.cpp read_settings.cpp reference.cpp settings.cpp unreal_curves.cpp
  USES shading
  LINKS PkgConfig::toml)
file(GLOB looks CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/looks/*.toml)
ramptoon_embed(ramptoon_look built_in_looks ${looks})
ramptoon_embed(ramptoon_look built_in_ramps ${CMAKE_CURRENT_SOURCE_DIR}/look/ramps.toml)

ramptoon_module(scene
  SOURCES demo.cpp mesh.cpp pose.cpp scene.cpp shapes.cpp
  USES look
  LINKS meshoptimizer::meshoptimizer)

ramptoon_module(import
  SOURCES gltf.cpp gltf_accessors.cpp gltf_animation.cpp gltf_draco.cpp gltf_extensions.cpp gltf_file.cpp
          gltf_material.cpp gltf_mesh.cpp import.cpp vrm.cpp vrm0_material.cpp vrm_face.cpp vrm_physics.cpp
  USES scene
  LINKS PkgConfig::draco ${CMAKE_DL_LIBS})

ramptoon_module(character SOURCES character.cpp parts.cpp portions.cpp skeleton.cpp stance.cpp USES scene)

ramptoon_module(motion SOURCES clip.cpp face.cpp performance.cpp retarget.cpp springs.cpp USES character)

ramptoon_module(frame
  SOURCES actor.cpp camera.cpp cover.cpp draws.cpp frame.cpp geometry.cpp head.cpp lights.cpp palette.cpp shadow_tree.cpp
          stage.cpp subject.cpp topology.cpp
  USES motion)

ramptoon_module(cpu SOURCES cpu_backend.cpp kernel_support.cpp wide_tree.cpp USES frame)

function(add_kernel name)
  add_library(ramptoon_kernel_${name} OBJECT cpu/kernel.cpp)
  target_link_libraries(ramptoon_kernel_${name} PRIVATE ramptoon_cpu)
  target_compile_definitions(ramptoon_kernel_${name} PRIVATE LANE_SET=${name} LANE_SET_NAME="${name}")
  target_compile_options(ramptoon_kernel_${name} PRIVATE $<$<NOT:$<BOOL:${RAMPTOON_SANITIZE}>>:-O3> ${ARGN})
  set_property(GLOBAL APPEND PROPERTY RAMPTOON_OBJECTS ramptoon_kernel_${name})
endfunction()
add_kernel(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  add_kernel(avx2 -mavx2 -mbmi -mbmi2)
  add_kernel(avx512 -mavx512f -mavx512dq -mavx512vl -mavx512bw -mbmi -mbmi2)
endif()

ramptoon_module(vulkan
  SOURCES flight.cpp gpu.cpp passes.cpp vulkan_backend.cpp
  USES frame
  LINKS ${CMAKE_DL_LIBS})
target_include_directories(ramptoon_vulkan SYSTEM PRIVATE ${VULKAN_INCLUDE})
file(GLOB shaders CONFIGURE_DEPENDS vulkan/shaders/*.comp)
foreach(shader IN LISTS shaders)
  cmake_path(GET shader STEM name)
  set(binary ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv)
  add_custom_command(
    OUTPUT ${binary}
    COMMAND ${GLSLC} --target-env=vulkan1.2 -O -Werror -I${CMAKE_CURRENT_SOURCE_DIR} -MD ${shader} -o ${binary}
    DEPENDS ${shader}
    DEPFILE ${binary}.d
    VERBATIM)
  list(APPEND binaries ${binary})
endforeach()
ramptoon_embed(ramptoon_vulkan compiled_shaders ${binaries})

ramptoon_module(export
  SOURCES exr.cpp face_map.cpp finished.cpp names.cpp overwriting.cpp palette.cpp png.cpp save.cpp video.cpp
  USES scene
  LINKS ZLIB::ZLIB)

ramptoon_module(engines
  SOURCES bundle.cpp godot.cpp kit.cpp losses.cpp model_glb.cpp mtoon_fit.cpp shader_text.cpp tables.cpp three.cpp vrm.cpp
  USES cpu export)
file(GLOB engine_files CONFIGURE_DEPENDS engines/files/*)
file(GLOB shading_files CONFIGURE_DEPENDS shading/*.glsl)
ramptoon_embed(ramptoon_engines engine_files ${engine_files})
ramptoon_embed(ramptoon_engines shading_files ${shading_files})

ramptoon_module(api
  SOURCES dispatcher.cpp editing.cpp export.cpp job.cpp look.cpp model.cpp ramp_chart.cpp renderer.cpp sheet.cpp stage.cpp
  USES engines import vulkan)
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
