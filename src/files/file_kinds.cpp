#include "files/file_kinds.h"

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "core/text.h"

namespace ramptoon {
namespace {

using namespace std::string_view_literals;

struct FileKind {
    std::string_view signature;
    std::string_view name;
    FileUse use;
    std::string_view advice{};  // empty if ramptoon reads it for that use
    size_t offset = 0;
};

constexpr std::string_view UNPACK = "unpack it, and open the file inside";
constexpr std::string_view EXPORT =
    "ramptoon does not read that format, so convert it to glTF or GLB, with Blender for one";
constexpr std::string_view TO_PNG = "ramptoon does not decode that format, so save it as PNG";

constexpr auto FILE_KINDS = std::to_array<FileKind>({
    {"glTF", "a glTF or VRM model", FileUse::Model},
    {"Kaydara FBX Binary", "an FBX model", FileUse::Model},
    {"; FBX ", "an FBX model", FileUse::Model},
    {"BLENDER", "a Blender file", FileUse::Model, "export it from Blender as glTF or GLB"},
    {"PMX ", "an MMD model (PMX)", FileUse::Model},
    {"Pmd\0"sv, "an MMD model (PMD)", FileUse::Model},
    {"Vocaloid Motion Data", "an MMD motion (VMD)", FileUse::Model},
    {"Vocaloid Pose Data", "an MMD pose (VPD)", FileUse::Model},
    {"HIERARCHY", "a BVH motion", FileUse::Model},
    {"ply\n", "a PLY mesh", FileUse::Model, EXPORT},
    {"ply\r", "a PLY mesh", FileUse::Model, EXPORT},
    {"solid ", "an STL mesh", FileUse::Model, EXPORT},
    {"#usda", "a USD scene", FileUse::Model, EXPORT},
    {"PXR-USDC", "a USD scene", FileUse::Model, EXPORT},
    {"\x89PNG", "a PNG image", FileUse::Image},
    {"\xff\xd8\xff", "a JPEG image", FileUse::Image},
    {"WEBP", "a WebP image", FileUse::Image, "", 8},
    {"\xabKTX 20", "a KTX2 texture", FileUse::Image,
     "ramptoon does not decode those, so convert it to PNG, or a whole model with `gltf-transform ktxdecompress`"},
    {"DDS ", "a DDS texture", FileUse::Image},
    {"ftypavif", "an AVIF image", FileUse::Image, TO_PNG, 4},
    {"GIF8", "a GIF image", FileUse::Image, TO_PNG},
    {"8BPS", "a Photoshop image", FileUse::Image},
    {"II*\0"sv, "a TIFF image", FileUse::Image, TO_PNG},
    {"MM\0*"sv, "a TIFF image", FileUse::Image, TO_PNG},
    {"v/1\x01", "an EXR image", FileUse::Image, "only ramps and face masks may be those, so save it as PNG"},
    {"PK\x03\x04", "a zip archive", FileUse::Model},
    {"7z\xbc\xaf", "a 7z archive", FileUse::Other, UNPACK},
    {"Rar!", "a RAR archive", FileUse::Other, UNPACK},
    {"\x1f\x8b", "a gzip archive", FileUse::Other, UNPACK},
    {"version https://git-lfs", "a Git LFS pointer, and not the file itself", FileUse::Other,
     "fetch that with `git lfs pull`"},
    {"<!doctype html", "a web page", FileUse::Other, "download the file itself, and not the page that shows it"},
    {"<html", "a web page", FileUse::Other, "download the file itself, and not the page that shows it"},
    {"%PDF", "a PDF document", FileUse::Other},
    {"ftyp", "a video", FileUse::Other, "", 4},
    {"\x1a\x45\xdf\xa3", "a video", FileUse::Other},
    {"WAVE", "a sound", FileUse::Other, "", 8},
});

/// Formats by their extensions. Some are archives inside, which it would not help to unpack.
constexpr auto MODEL_FORMATS = std::to_array<std::pair<std::string_view, std::string_view>>({
    {".blend", "a Blender file; export it from Blender as glTF or GLB"},
    {".vroid", "a VRoid Studio project; export it from VRoid Studio as VRM"},
    {".unitypackage", "a Unity package; import it into Unity, and open the FBX or VRM that it brings"},
    {".max", "a 3ds Max scene; export it from there as glTF or FBX"},
    {".ma", "a Maya scene; export it from there as FBX"},
    {".mb", "a Maya scene; export it from there as FBX"},
    {".c4d", "a Cinema 4D scene; export it from there as glTF or FBX"},
    {".dae", "a COLLADA scene; convert it to glTF or GLB, with Blender for one"},
    {".stl", "an STL mesh; convert it to glTF or GLB, with Blender for one"},
    {".3ds", "a 3DS mesh; convert it to glTF or GLB"},
    {".x", "a DirectX mesh; convert it to PMX, with PMX Editor for one"},
    {".pmm", "an MMD project; open its model, and save its motion from MMD as VMD"},
    {".usdz", "a USD scene; convert it to glTF or GLB, with Blender for one"},
    {".mtl", "the materials of an OBJ model; open the .obj beside it"},
    {".bin", "the data of a glTF model; open the .gltf beside it"},
});

bool starts_as(ByteSpan file, const FileKind& kind) {
    std::string_view start = as_text(file).substr(0, 256);
    if (kind.signature.starts_with('<')) return lower_case(trimmed(start)).starts_with(kind.signature);
    return start.size() > kind.offset && start.substr(kind.offset).starts_with(kind.signature);
}

}  // namespace

void refuse_wrong_kind(ByteSpan file, FileUse use) {
    const auto* kind = std::ranges::find_if(FILE_KINDS, [&](const FileKind& known) { return starts_as(file, known); });
    if (kind == FILE_KINDS.end() || (kind->use == use && use != FileUse::Other && kind->advice.empty())) return;
    if (!kind->advice.empty() && (kind->use == use || kind->use == FileUse::Other))
        fail(ErrorKind::Unsupported, "this is {}; {}", kind->name, kind->advice);
    constexpr std::array WANTED{"a model; give a glTF, GLB, VRM, FBX, OBJ, PMX or PMD file",
                                "an image; give a PNG, JPEG, WebP, TGA, BMP, PSD or DDS file",
                                "a look; give a TOML file", "what its name says"};
    fail("this is {}, and not {}", kind->name, WANTED.at(static_cast<size_t>(use)));
}

void refuse_other_model_format(const Path& file) {
    for (auto [extension, message] : MODEL_FORMATS) {
        if (extension == extension_of(file)) fail(ErrorKind::Unsupported, "this is {}", message);
    }
}

bool is_named_as_a_model(const Path& file) {
    constexpr std::array MODELS{".gltf", ".glb", ".vrm", ".fbx", ".obj", ".pmx", ".pmd"};
    return std::ranges::count(MODELS, extension_of(file)) > 0;
}

bool is_named_as_a_motion(const Path& file) {
    constexpr std::array MOTIONS{".vrma", ".vmd", ".vpd", ".bvh"};
    return std::ranges::count(MOTIONS, extension_of(file)) > 0;
}

}  // namespace ramptoon
