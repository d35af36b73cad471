// A VMD's camera and light.
#include "formats/mmd/motion.h"

namespace ramptoon::mmd {
namespace {

/// It circles a point.
struct CameraKeyframe {
    float time;
    float distance;
    vec3 centre;
    vec3 angles;
    std::array<vec4, 6> easings;  // of X, Y, Z, the angles, the distance and the field of view
    float fov;

    [[nodiscard]] CameraKeyframe reached_from(const CameraKeyframe& last, float share) const {
        auto along = [&](int curve) { return eased(easings.at(curve), share); };
        return {std::lerp(last.time, time, share),
                std::lerp(last.distance, distance, along(4)),
                glm::mix(last.centre, centre, vec3(along(0), along(1), along(2))),
                glm::mix(last.angles, angles, along(3)),
                easings,
                std::lerp(last.fov, fov, along(5))};
    }
};

CameraKeyframe read_camera_key(ByteReader& file) {
    CameraKeyframe key{
        read_time(file), -file.number() * MMD_UNIT, in_metres(file.numbers<3>()), mirrored(file.numbers<3>()), {}, 0};
    for (vec4& easing : key.easings) {
        const ByteSpan curve = file.take(4);
        easing = easing_from(curve[0], curve[2], curve[1], curve[3]);
    }
    key.fov = std::clamp(static_cast<float>(file.get<uint32_t>()), 1.0f, 170.0f);
    file.take(1);  // whether it has perspective
    return key;
}

Transform placement_of(const CameraKeyframe& key) {
    const quat turn = from_euler(key.angles, EULER_ORDER);
    return {key.centre + turn * AXIS_Z * key.distance, turn};
}

}  // namespace

void read_camera_keys(ByteReader& file, Asset& asset) {
    constexpr float INSTANT = 0.01f;  // of a frame
    std::vector<CameraKeyframe> keys(file.list("camera keys", 61));
    for (CameraKeyframe& key : keys) key = read_camera_key(file);
    if (keys.empty()) return;
    put_in_order(keys);

    // It may go round more than once between two keys, so it is sampled at half frames.
    Track moves{"camera", Track::Property::Translation, Track::Mode::Linear, 3, {}, {}};
    Track turns{"camera", Track::Property::Rotation, Track::Mode::Linear, 4, {}, {}};
    Keyframes zoom{{{}}};
    auto add = [&](float time, const CameraKeyframe& key) {
        const Transform placement = placement_of(key);
        moves.add_key(time, placement.translation);
        turns.add_key(time, placement.rotation);
        zoom.curves[0].push_back({time, key.fov});
    };
    add(keys[0].time, keys[0]);
    for (size_t i = 1; i < keys.size(); ++i) {
        const auto steps = static_cast<int>(std::lround(2 * (keys[i].time - keys[i - 1].time) * FRAMES_A_SECOND));
        if (steps <= 2) {  // keys a frame apart are a cut
            add(keys[i].time - 2 * INSTANT / FRAMES_A_SECOND, keys[i - 1]);
            add(keys[i].time - INSTANT / FRAMES_A_SECOND, keys[i]);
        }
        for (int step = 1; step < steps && steps > 2; ++step) {
            const CameraKeyframe between =
                keys[i].reached_from(keys[i - 1], static_cast<float>(step) / static_cast<float>(steps));
            add(between.time, between);
        }
        add(keys[i].time, keys[i]);
    }
    Attachment& camera =
        asset.cameras.emplace_back(Attachment{add_node(asset, "camera", NONE, placement_of(keys[0])), {}});
    camera.settings.by_name.emplace(CameraKey::fov.name, std::move(zoom));
    asset.clips.front().tracks.push_back(std::move(moves));
    asset.clips.front().tracks.push_back(std::move(turns));
}

void read_light_keys(ByteReader& file, Asset& asset) {
    struct LightKeyframe {
        float time;
        vec3 color;
        vec3 direction;  // in which it shines
    };
    std::vector<LightKeyframe> keys(file.list("light keys", 28));
    for (LightKeyframe& key : keys) key = {read_time(file), file.numbers<3>(), mirrored(file.numbers<3>())};
    if (keys.empty()) return;
    put_in_order(keys);

    // The light shines at a node that its keys move. A material's ambient colour does not dim with the light, and in
    // most models it is half of what shows.
    Track aims{"light's aim", Track::Property::Translation, Track::Mode::Linear, 3, {}, {}};
    Keyframes colors{std::vector<Curve>(3), Interpolation::Linear, Kind::Color};
    for (const auto& [time, color, direction] : keys) {
        aims.add_key(time, direction);
        const vec3 linear = linear_from_srgb(0.5f + 0.5f * glm::clamp(color, 0.0f, 1.0f) / DEFAULT_LIGHT);
        for (int c = 0; c < 3; ++c) colors.curves[c].push_back({time, std::min(linear[c], 1.0f)});
    }
    Attachment& light = asset.lights.emplace_back(
        Attachment{add_node(asset, "light", NONE), {}, add_node(asset, aims.target, NONE, {keys[0].direction})});
    light.settings.by_name.emplace(LightKey::color.name, std::move(colors));
    asset.clips.front().tracks.push_back(std::move(aims));
}

}  // namespace ramptoon::mmd
