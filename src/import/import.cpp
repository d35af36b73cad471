#include "import/import.h"

#include <dlfcn.h>

#include <algorithm>
#include <set>

#include "base/file_kinds.h"
#include "base/process.h"
#include "import/gltf.h"
#include "scene/pose.h"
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
    fail("damaged or unsupported: {}", result.errors.empty() ? "the reader " + result.ending : result.errors);
}

}  // namespace

Scene import_model(const Path& path) {
    if (path == "builtin:demo") return demo_scene();
    if (path == "builtin:ball") return ball_scene();
    Bytes file = read_file(path);
    std::string extension = extension_of(path);
    bool is_glb = as_text(file).starts_with("glTF");
    std::string foreign = is_glb ? "" : extension == ".fbx" || is_fbx(file) ? "FBX" : extension == ".obj" ? "OBJ" : "";
    Warnings warnings;
    Scene scene = concerning(path.string(), [&] {
        if (!is_glb) refuse_other_model_format(path);
        refuse_wrong_kind(file, FileUse::Model);
        return read_gltf(foreign.empty() ? std::move(file) : converted_to_glb(path, warnings), path.parent_path());
    });
    scene.warnings.insert(scene.warnings.end(), warnings.begin(), warnings.end());
    if (!foreign.empty()) scene.format = foreign;
    bring_to_origin(scene);
    scene.name = path.string();
    scene.files.push_back(path);
    scene.inputs.insert(scene.inputs.end(), scene.files.begin(), scene.files.end());
    std::set<std::string> seen;
    std::erase_if(scene.warnings, [&](const std::string& warning) { return !seen.insert(warning).second; });
    for (std::string& warning : scene.warnings) warning = fmt::format("{}: {}", scene.name, warning);
    return scene;
}

}  // namespace ramptoon
