#include "formats/bvh.h"

#include "core/text.h"
#include "core/words.h"

namespace ramptoon {
namespace {

struct Channel {
    bool turns;
    int axis;
};

/// For each node, what the numbers of a frame say of it.
using Channels = std::vector<std::vector<Channel>>;

std::vector<Channel> read_channels(Words& words) {
    const double count = words.number("a count of channels");
    std::vector<Channel> channels;
    for (int i = 0; i < std::min(count, 100.0); ++i) {
        const std::string name = lower_case(words.next());
        const bool is_known = name.size() == 9 && name[0] >= 'x' && name[0] <= 'z' &&
                              (name.ends_with("rotation") || name.ends_with("position"));
        if (!is_known) words.reject(name, "a channel such as Xrotation");
        channels.push_back({name[1] == 'r', name[0] - 'x'});
    }
    return channels;
}

Channels read_hierarchy(Words& words, NodeTree& tree) {
    Channels channels;
    int open = NONE;  // the joint whose braces these are
    for (std::string word; (word = lower_case(words.next())) != "motion" || open != NONE || tree.nodes.empty();) {
        if (word == "root" || word == "joint" || (word == "end" && open != NONE)) {
            const std::string name = trimmed(words.until("{\r\n"));
            open = add_node(tree, word == "end" ? tree.nodes[open].name + "_end" : name, open);
            channels.emplace_back();
            if (tree.nodes.size() > limits::NODES)
                fail(ErrorKind::OverLimit, "more than the limit of {} joints", limits::NODES);
        } else if (word == "offset" && open != NONE) {
            for (int axis = 0; axis < 3; ++axis)
                tree.nodes[open].rest.translation[axis] = static_cast<float>(words.number("an offset"));
        } else if (word == "channels" && open != NONE) {
            channels[open] = read_channels(words);
        } else if (word == "}" && open != NONE) {
            open = tree.nodes[open].parent;
        } else if (word != "hierarchy") {
            words.reject(word, open == NONE ? "ROOT or MOTION" : "JOINT, OFFSET, CHANNELS or a closing brace");
        }
    }
    return channels;
}

/// A position takes the offset's place. Rotations are listed from the outermost in.
Transform read_joint(Words& words, std::span<const Channel> channels, Transform joint) {
    for (const auto& [turns, axis] : channels) {
        const auto value = static_cast<float>(words.number("another number of a frame"));
        if (turns) joint.rotation *= glm::angleAxis(glm::radians(value), mat3(1)[axis]);
        if (!turns) joint.translation[axis] = value;
    }
    return joint;
}

Clip read_motion(Words& words, const NodeTree& tree, const Channels& channels, ModelSource& source) {
    auto number_after = [&](std::string_view label) {
        if (const std::string found = lower_case(words.next()); found != label)
            words.reject(found, "Frames: and Frame Time:");
        if (label == "frame") words.next();
        return words.number("a number");
    };
    const double frames = number_after("frames");
    const double step = number_after("frame");
    if (frames < 1 || (step <= 0 && frames > 1)) fail("damaged: it has no frames, or no time between them");
    if ((frames - 1) * step > limits::CLIP_SECONDS)
        fail(ErrorKind::OverLimit, "it is longer than the limit of {} seconds", limits::CLIP_SECONDS);

    Clip clip{source.name.stem().string(), {}};
    const std::vector<std::string> names = unique_names(tree);
    std::vector<int> moving;
    for (int node = 0; node < std::ssize(channels); ++node) {
        if (channels[node].empty()) continue;
        moving.push_back(node);
        clip.tracks.push_back({names[node], Track::Property::Translation, Track::Mode::Linear, 3, {}, {}});
        clip.tracks.push_back({names[node], Track::Property::Rotation, Track::Mode::Linear, 4, {}, {}});
    }
    for (int64_t frame = 0; frame < static_cast<int64_t>(frames) && !moving.empty(); ++frame) {
        if (frame > 0 && Words(words).next().empty()) {  // as when lines were cut from a capture by hand
            source.warnings.push_back(
                fmt::format("truncated: it has {} of the {} frames that it states", frame, frames));
            break;
        }
        clip.duration = static_cast<float>(static_cast<double>(frame) * step);
        source.spend(uint64_t{36} * moving.size());
        for (size_t i = 0; i < moving.size(); ++i) {
            const Transform joint = read_joint(words, channels[moving[i]], tree.nodes[moving[i]].rest);
            clip.tracks[2 * i].add_key(clip.duration, joint.translation);
            clip.tracks[2 * i + 1].add_key(clip.duration, joint.rotation);
        }
    }
    for (Track& track : clip.tracks) track.drop_keys_if_constant();
    // Some programs give every joint a position, and leave it at zero to mean its offset.
    std::erase_if(clip.tracks, [](const Track& track) { return track.values == std::vector<float>(3); });
    return clip;
}

}  // namespace

Asset read_bvh(ModelSource& source) {
    const std::string text = text_in(source.bytes);
    Words words(text, " \t\r\n:{");
    Asset asset;
    asset.format = "BVH";
    const Channels channels = read_hierarchy(words, asset);
    link_nodes(asset);
    asset.materials.push_back({"default", {}, {}});
    asset.clips.push_back(read_motion(words, asset, channels, source));
    return asset;
}

}  // namespace ramptoon
