// A look on one model, in the terms that every engine needs.
#pragma once

#include <set>

#include "engines/bundle.h"
#include "frame/stage.h"

namespace ramptoon {

using ParameterNames = std::set<std::string, std::less<>>;

/// The settled material that some draws share.
struct Coat {
    Material record;  // its ramps are rows of Kit::ramps
    std::string name;
    std::vector<size_t> draws;
};

struct Kit {
    static constexpr size_t MOST_LIGHTS = 8;

    /// Takes the first model that is not scenery.
    explicit Kit(const StageData& stage);

    [[nodiscard]] const Actor& actor() const { return stage.actors()[model]; }
    [[nodiscard]] const Scene& scene() const { return *actor().scene; }
    /// Null if the coat has none.
    [[nodiscard]] const Map* map_of(const Coat& coat, const Parameter& parameter) const;
    /// A parameter's numbers.
    static std::vector<float> numbers_of(const Material& material, const Parameter& parameter);

    const StageData& stage;
    int model = 0;
    Frame frame;
    Pose pose;
    std::vector<Coat> coats;
    std::vector<Ramp> ramps;
    float ramp_gain = 1;        // their brightest colour, by which an 8-bit atlas of them is divided
    std::vector<Light> lights;  // in world space
    int shadow_light = NONE;    // the one that gets the engine's shadows
    int head_node = NONE;
    Head head{};  // in that node's space
};

constexpr int ATLAS_WIDTH = 1024;

/// A row for each ramp, its colour divided by `gain`. Alpha is straight in either format.
Picture atlas_picture(std::span<const Ramp> ramps, PixelFormat format, float gain = 1);

/// Adds the kit's ramps, its textures and its model's licence terms.
void add_common_files(const Kit& kit, Bundle& bundle);
inline std::string texture_file(int image) { return fmt::format("textures/{}.png", image); }

/// After a coat's name, it names the material of its outline.
constexpr const char* LINE_SUFFIX = "_line";

/// The model in its pose, with plain materials. For Godot they are the coats, the names are safe ones, and each
/// outline is a surface.
std::string model_glb(const Kit& kit, bool for_godot);
/// In that file, of a node's mesh.
inline std::string mesh_name(int node) { return fmt::format("mesh_{}", node); }

/// `stem` names the files of the diffuse atlas, if they are not to have the usual names.
Bundle export_atlas(const LookData& look, const Path& stem);
Bundle export_unreal(const Kit& kit);
Bundle export_godot(const Kit& kit, int version);
Bundle export_three(const Kit& kit);
Bundle export_vrm(const Kit& kit, const std::string& file);

}  // namespace ramptoon
