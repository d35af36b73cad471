#include "export/exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include <map>

namespace ramptoon {
namespace {

/// Each channel's name, and which of a pixel's floats it holds.
std::map<std::string, size_t> channels_of(Pass pass, bool is_main) {
    if (is_main) return {{"R", 0}, {"G", 1}, {"B", 2}, {"A", 3}};
    if (pass == Pass::Depth) return {{"Z", 0}};
    if (pass == Pass::ShadowMask) return {{"Y", 0}};
    std::map<std::string, size_t> channels{{"R", 0}, {"G", 1}, {"B", 2}};
    // Blender takes only channels of one letter, and scripts know these by name.
    if (pass == Pass::Id) channels.insert({{"material", 0}, {"model", 1}, {"part", 2}});
    return channels;
}

}  // namespace

Bytes encode_exr(std::span<const Layer> layers) {
    const Picture& main = layers.front().picture;
    Imf::Header header(main.width(), main.height());
    header.zipCompressionLevel() = 1;
    Imf::FrameBuffer slices;
    for (const Layer& layer : layers) {
        bool is_main = &layer == layers.data();
        std::string prefix = is_main ? "" : std::string(PASS_NAMES.at(static_cast<size_t>(layer.pass))) + ".";
        for (const auto& [name, place] : channels_of(layer.pass, is_main)) {
            auto* first = reinterpret_cast<char*>(&layer.picture.floats()[place]);
            header.channels().insert(prefix + name, Imf::Channel(Imf::FLOAT));
            slices.insert(prefix + name,
                          Imf::Slice(Imf::FLOAT, first, main.pixel_bytes(), main.pixel_bytes() * main.width()));
        }
    }
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(slices);
        file.writePixels(main.height());
    }
    std::string text = stream.str();
    return {text.begin(), text.end()};
}

}  // namespace ramptoon
