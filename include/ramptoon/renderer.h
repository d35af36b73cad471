#pragma once

#include <ramptoon/look.h>
#include <ramptoon/model.h>
#include <ramptoon/picture.h>
#include <ramptoon/threads.h>
#include <ramptoon/timing.h>

#include <array>
#include <functional>
#include <optional>
#include <stop_token>

namespace ramptoon {

class StageData;

/// Models under a look: textures decoded, meshes posed, materials settled. It never changes, copies share it, and any
/// number of threads may use it at once. It keeps its models and its look alive.
class RAMPTOON_API Stage {
public:
    /// Also loads the models and clips that the look names. Throws if it cannot, or if the look asks a model for a
    /// clip, an expression or a bone that it lacks. Setting `stop` from any thread makes it throw ErrorKind::Cancelled
    /// at the next model, texture or step.
    Stage(const std::vector<Model>& models, Look look, const std::stop_token& stop = {});

    /// The same models under another look. It redoes only what the change touches, and reads no file again.
    [[nodiscard]] Stage with_look(const Look& look, const std::stop_token& stop = {}) const;

    [[nodiscard]] const Look& look() const { return look_; }
    /// Those that it was given, and then the look's.
    [[nodiscard]] std::vector<Model> models() const;

    /// Such as a rule that matches nothing. Those of the models that it was given are not repeated.
    [[nodiscard]] std::vector<std::string> warnings() const;
    /// That are visible, counting each instance.
    [[nodiscard]] size_t triangles() const;
    /// The steps of loading its models and clips, and then of setting it up.
    [[nodiscard]] Timings timings() const;

    /// Seconds until its clips and keyframes end.
    [[nodiscard]] double duration() const;
    /// At least 1. A loop does not repeat its first frame, and anything else keeps its last.
    [[nodiscard]] int frame_count(double fps) const;

    /// The files of the models and the look, and all that they name.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;
    /// Throws ErrorKind::WouldOverwrite if writing to `file` would lose one of those.
    void refuse_if_input(const std::filesystem::path& file) const;

    /// For the library itself.
    [[nodiscard]] const StageData& data() const { return *data_; }

private:
    Look look_;
    std::shared_ptr<const StageData> data_;
};

/// Base and those after it add up to the picture.
enum class Pass {
    Picture,
    Ramp,
    Shadow,
    Normals,
    LightData,
    SpecularData,
    Depth,
    Id,
    ShadowMask,
    Ink,    ///< every line, with those that are painted on a face, on a clear background
    Flats,  ///< the colours with no shade, highlight or line, on a clear background
    Base,
    Shade,
    Highlight,
    Rim,
    Emission,
    Lines,
    Background
};
inline constexpr std::array<std::string_view, 18> PASS_NAMES{
    "picture", "ramp",  "shadow", "normals", "light_data", "specular_data", "depth",    "id",    "shadow_mask",
    "ink",     "flats", "base",   "shade",   "highlight",  "rim",           "emission", "lines", "background"};

/// One picture of a stage.
struct View {
    int width = 1920;  ///< each from 1 to 16384
    int height = 1080;
    PixelFormat format = PixelFormat::Bytes;
    Pass pass = Pass::Picture;
    double time = 0;  ///< seconds
    double fps = 24;  ///< for a look that holds each pose for some frames
    /// Turns of a turntable. Once set, automatic framing holds the model from every side.
    std::optional<float> orbit{};
    /// It is no frame of a sequence, so a face or bust shot frames this moment and not the whole motion.
    bool still = false;
};

enum class Device {
    Auto,  ///< whichever finishes sooner, and never a software Vulkan driver; the CPU takes over if a GPU fails
    Cpu,
    Gpu,  ///< the best Vulkan device, or an error
};

struct DeviceInfo {
    std::string name;
    std::string kind;   ///< cpu, or of a Vulkan device: discrete, integrated, software or other
    std::string lacks;  ///< why it cannot be used; empty if it can
};

/// The CPU, and then the Vulkan devices.
RAMPTOON_API std::vector<DeviceInfo> list_devices();

/// What drawing one picture took.
struct DeviceWork {
    std::string device;
    double pose_ms = 0;  ///< from the stage to the posed frame
    double draw_ms = 0;  ///< from there to pixels in the host's memory, less what a GPU drew ahead
    Timings cpu_steps;   ///< of posing, and of drawing if the CPU drew
    Timings gpu_steps;   ///< from a GPU's timestamps
    size_t uploaded_bytes = 0;
};

class Dispatcher;

/// Draws pictures, keeping its memory and what it has put on a GPU. Use each from one thread at a time; each call
/// uses all of the library's threads. After any error or cancellation it is ready for the next call.
///
/// A picture depends only on its stage, its view and the device, and never on what was drawn before. Setting a call's
/// `stop` from any thread makes it throw ErrorKind::Cancelled: on the CPU at the next tile, and on a GPU once what it
/// has been given is done.
class RAMPTOON_API Renderer {
public:
    /// Throws ErrorKind::Device if it must have a GPU and there is none.
    explicit Renderer(Device device = Device::Auto);
    /// One that has been moved from may only be assigned to or destroyed.
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;
    ~Renderer();

    /// The picture is the caller's: no later call changes it.
    Picture render(const Stage& stage, const View& view = {}, const std::stop_token& stop = {});

    /// A picture for each of `passes`, in their order and in place of the view's own pass. Each is just as `render`
    /// would draw it, but the stage is posed once and the layers of the picture are shaded once.
    std::vector<Picture> render_passes(const Stage& stage, const View& view, const std::vector<Pass>& passes,
                                       const std::stop_token& stop = {});

    /// Calls `deliver` on this thread with each view's index and picture, in order, while a GPU draws the next. The
    /// pixels are reused after it returns, unless it has kept a copy of the picture. It must not draw with this
    /// renderer.
    void render(const Stage& stage, std::span<const View> views,
                const std::function<void(size_t, const Picture&)>& deliver, const std::stop_token& stop = {});

    /// Of the last view that was finished. The next one replaces it.
    [[nodiscard]] const DeviceWork& last_work() const;

    /// Why a GPU was given up, since the last call.
    std::vector<std::string> take_warnings();

    /// For the library itself.
    [[nodiscard]] Dispatcher& dispatcher() { return *dispatcher_; }

private:
    std::unique_ptr<Dispatcher> dispatcher_;
};

/// Every ramp of a look's atlases, with its row, name, swatch and a ball.
RAMPTOON_API Picture draw_ramp_chart(const Look& look, PixelFormat format = PixelFormat::Bytes);

}  // namespace ramptoon
