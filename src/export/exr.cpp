#include "export/exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

namespace ramptoon {
namespace {

std::vector<std::string> channels_of(Pass pass) {
    if (pass == Pass::Depth) return {"Z"};
    if (pass == Pass::ShadowMask) return {"Y"};
    if (pass == Pass::Id) return {"material", "model", "part"};
    return {"R", "G", "B"};
}

}  // namespace

Bytes encode_exr(std::span<const Layer> layers) {
    const Picture& main = layers.front().picture;
    Imf::Header header(main.width(), main.height());
    header.zipCompressionLevel() = 1;
    Imf::FrameBuffer slices;
    for (const Layer& layer : layers) {
        bool is_main = &layer == layers.data();
        auto* first = reinterpret_cast<char*>(layer.picture.floats().data());
        for (std::string name : is_main ? std::vector<std::string>{"R", "G", "B", "A"} : channels_of(layer.pass)) {
            if (!is_main) name.insert(0, std::string(PASS_NAMES.at(static_cast<size_t>(layer.pass))) + ".");
            header.channels().insert(name, Imf::Channel(Imf::FLOAT));
            slices.insert(name, Imf::Slice(Imf::FLOAT, first, main.pixel_bytes(), main.pixel_bytes() * main.width()));
            first += sizeof(float);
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
