#include "import/import.h"

#include <dlfcn.h>

#include <algorithm>
#include <set>

#include "base/process.h"
#include "import/gltf.h"
#include "scene/shapes.h"

namespace ramptoon {

namespace {

/// It is installed in a folder beside the library.
Path converter() {
    Dl_info library{};
    dladdr(reinterpret_cast<const void*>(&converter), &library);
    return Path(library.dli_fname).parent_path() / "ramptoon" / "ramptoon-convert";
}

Bytes converted_to_glb(const Path& path, Warnings& warnings) {
    Process::Result result = Process({converter(), std::filesystem::absolute(path)}).finish();
    if (result.succeeded && !result.errors.empty()) warnings.push_back(result.errors);
    if (result.succeeded) return std::move(result.output);
    if (result.errors.find("old format version") != std::string::npos)
        fail("FBX files from before 2011 (version 6100) are not supported; export it again as a newer FBX");
    fail("damaged or unsupported: {}",
         result.errors.empty() ? "the reader crashed on it or ran out of time or memory" : result.errors);
}

}  // namespace

Scene import_model(const Path& path) {
    if (path == "builtin:demo") return demo_scene();
    if (path == "builtin:ball") return ball_scene();
    Bytes file = read_file(path);
    std::string extension = extension_of(path);
    bool foreign = extension == ".fbx" || extension == ".obj";
    Warnings warnings;
    Scene scene = concerning(path.string(), [&] {
        return read_gltf(foreign ? converted_to_glb(path, warnings) : std::move(file), path.parent_path());
    });
    scene.warnings.insert(scene.warnings.end(), warnings.begin(), warnings.end());
    if (foreign) scene.format = extension == ".fbx" ? "FBX" : "OBJ";
    scene.name = path.string();
    scene.files.push_back(path);
    std::set<std::string> seen;
    std::erase_if(scene.warnings, [&](const std::string& warning) { return !seen.insert(warning).second; });
    for (std::string& warning : scene.warnings) warning = fmt::format("{}: {}", scene.name, warning);
    return scene;
}

}  // namespace ramptoon
