#pragma once

#include <ramptoon/api.h>
#include <ramptoon/timing.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace ramptoon {

class AnalysedModel;

/// Gives the bytes of a file that a model names, or nothing if there is none. `name` is UTF-8, relative to the model
/// and with forward slashes. It leads under the model's folder, or under one such as `../textures`, and nowhere else.
/// It is called only by the thread that loads, and only until that returns.
using FileResolver = std::function<std::optional<std::vector<uint8_t>>(const std::string& name)>;

/// Triangles of one material, from the caller's own memory. Y is up, the front faces +Z, and a unit is a metre. Only
/// `positions` is needed.
struct MeshArrays {
    std::string name = "mesh";  ///< of its material too: a look's rules select by it, and its part is guessed from it
    std::span<const float> positions{};           ///< x, y, z for each vertex
    std::span<const uint32_t> indices{};          ///< three a triangle, anticlockwise; if empty, the vertices in order
    std::span<const float> normals{};             ///< x, y, z; if empty, smooth ones are made
    std::span<const float> uvs{};                 ///< u, v, from the texture's top left
    std::span<const float> colors{};              ///< linear r, g, b, a
    std::array<float, 4> base_color{1, 1, 1, 1};  ///< linear; it blends if the alpha is below 1
    std::span<const uint8_t> texture{};           ///< an image file, such as a PNG
    bool double_sided = false;
};

/// What a model holds, and what was guessed of it. Parts are named as in a look file.
struct ModelInfo {
    struct Material {
        std::string name;
        std::string part;
        std::string shader;                     ///< MToon, MMD, unlit or plain
        std::vector<std::string> divided_into;  ///< the parts that were found within it, if it covers several
    };
    struct Mesh {
        std::string name;
        std::string part;  ///< empty if it has several materials
    };
    struct Clip {
        std::string name;
        double seconds = 0;
    };

    std::string name;
    std::string format;
    uint64_t triangles = 0;
    bool is_character = false;
    std::string facing;  ///< in its file: +Z, -Z, +X or -X
    size_t cameras = 0;
    size_t lights = 0;
    std::vector<Material> materials;              ///< those in use
    std::vector<Mesh> meshes;                     ///< those that are shown
    std::map<std::string, std::string> humanoid;  ///< the nodes' names, by VRM's names for bones
    size_t springs = 0;                           ///< joints that swing
    std::vector<Clip> clips;
    std::vector<std::string> expressions;
    std::vector<std::pair<std::string, std::string>> licence;  ///< terms and their values, as the file has them
};

/// A loaded model. It never changes, copies share it, and any number of threads and stages may use it at once.
/// References that it returns last as long as any copy.
class RAMPTOON_API Model {
public:
    /// Reads glTF, GLB, VRM, FBX, OBJ, PMX or PMD, a motion, or a zip; `FILE#NAME` chooses within one that holds
    /// several. "builtin:demo" is the mascot and "builtin:ball" a unit sphere. Textures are decoded later, by a Stage.
    /// A missing one is a warning; any other fault throws. Setting `stop` from any thread makes it throw
    /// ErrorKind::Cancelled at the next mesh, image or track.
    static Model load(const std::filesystem::path& file, const std::stop_token& stop = {});

    /// Likewise from a copy of `bytes`. `name` is for messages and a look's `[models]`, and its extension tells an OBJ.
    /// Other files come from `resolver` and never from the disk. A texture is asked for as the model names it, and
    /// then with fewer of its folders, down to its bare name. A zip needs no resolver.
    static Model from_bytes(std::span<const uint8_t> bytes, const std::filesystem::path& name = "model",
                            const FileResolver& resolver = {}, const std::stop_token& stop = {});

    /// Copies the arrays. Throws if their lengths do not agree, an index is out of range or a number is not finite.
    static Model from_arrays(std::span<const MeshArrays> meshes, const std::string& name = "model");

    /// What a look's `[models]` call a model from that file, and what `{model}` stands for: its name without folders
    /// or extension.
    static std::string name_for(const std::filesystem::path& file);

    /// What was wrong with it short of an error, such as a missing texture.
    [[nodiscard]] const std::vector<std::string>& warnings() const;

    /// Its own file and all that it names, whether or not those were read, or are there. Empty if it came from memory.
    [[nodiscard]] const std::vector<std::filesystem::path>& files() const;

    /// Whether it has a skeleton or parts that make it a figure, and not a prop or a building.
    [[nodiscard]] bool is_character() const;

    [[nodiscard]] ModelInfo info() const;

    /// The same for people or as JSON, as `ramptoon info` prints it.
    [[nodiscard]] std::string describe() const;
    [[nodiscard]] std::string describe_as_json() const;

    /// The steps of loading it.
    [[nodiscard]] const Timings& timings() const;

    /// Whether one is a copy of the other.
    bool operator==(const Model&) const = default;

    /// These two are for the library itself.
    explicit Model(std::shared_ptr<const AnalysedModel> data) : data_(std::move(data)) {}
    [[nodiscard]] const std::shared_ptr<const AnalysedModel>& data() const { return data_; }

private:
    std::shared_ptr<const AnalysedModel> data_;
};

}  // namespace ramptoon
