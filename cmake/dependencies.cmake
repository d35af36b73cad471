find_package(PkgConfig REQUIRED)
pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(exr REQUIRED IMPORTED_TARGET OpenEXR)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
foreach(package CLI11 fmt glm meshoptimizer nlohmann_json TBB ZLIB)
  find_package(${package} REQUIRED)
endforeach()

find_program(GLSLC glslc REQUIRED)
find_path(VULKAN_INCLUDE vulkan/vulkan_raii.hpp REQUIRED)  # headers only: the loader is opened at run time
find_package(Qt6 6.4 QUIET COMPONENTS Widgets Test)  # for the studio alone
