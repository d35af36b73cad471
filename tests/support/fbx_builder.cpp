#include "fbx_builder.h"

#include <zlib.h>

#include "binary.h"
#include "core/text.h"
#include "formats/fbx/curve.h"

namespace ramptoon {
namespace {

std::string property_records(const std::string& properties) {
    std::string text;
    for (const std::string& property : split(properties, ';')) {
        const std::vector<std::string> sides = split(property, '=');
        if (sides.size() == 2) text += fmt::format("P: \"{}\", \"\", \"\", \"A\",{}\n", trimmed(sides[0]), sides[1]);
    }
    return "Properties70: {\n" + text + "}\n";
}

/// Long arrays are deflated, as programs do.
template <typename T>
void write_array(char type, const std::vector<T>& values, Binary& file) {
    std::string data(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    const bool deflates = values.size() > 8;
    if (deflates) {
        std::string packed(compressBound(data.size()), '\0');
        uLongf size = packed.size();
        compress(reinterpret_cast<Bytef*>(packed.data()), &size, as_bytes(data).data(), data.size());
        data = packed.substr(0, size);
    }
    file.add<char, uint32_t, uint32_t, uint32_t>(type, values.size(), deflates ? 1 : 0, data.size()).text(data);
}

void write_record(const fbx::Record& record, ModelSource& source, Binary& file) {
    const size_t start = file.bytes.size();
    file.add<uint32_t, uint32_t, uint32_t, uint8_t>(0, record.fields.size(), 0, record.name.size())
        .text(std::string(record.name));
    for (const fbx::Field& field : record.fields) {
        if (const auto* whole = std::get_if<int64_t>(&field)) file.add('L', *whole);
        if (const auto* number = std::get_if<double>(&field)) file.add('D', *number);
        if (const auto* view = std::get_if<std::string_view>(&field)) {
            std::string text(*view);
            if (const size_t at = text.find("::"); at != std::string::npos)
                text = text.substr(at + 2) + std::string("\0\1", 2) + text.substr(0, at);
            if (record.name == "Content") text = as_text(base64_decoded(text));
            file.add<char, uint32_t>('S', text.size()).text(text);
        }
        if (!std::holds_alternative<fbx::Array>(field)) continue;
        if (record.name == "KeyTime") {
            write_array('l', record.numbers<int64_t>(source), file);
        } else if (record.name.find("Index") != std::string_view::npos || record.name.starts_with("KeyAttr")) {
            write_array(record.name == "KeyAttrDataFloat" ? 'f' : 'i', record.numbers<int>(source), file);
        } else {
            write_array('d', record.numbers<double>(source), file);
        }
    }
    for (const fbx::Record& child : record.children) write_record(child, source, file);
    if (!record.children.empty()) file.text("", 13);
    file.bytes.replace(start, 4, Binary().add<uint32_t>(file.bytes.size()).bytes);
}

}  // namespace

std::string fbx_array(const std::string& name, const std::string& numbers) {
    return fmt::format("{}: *{} {{\na: {}\n}}\n", name, split(numbers, ',').size(), numbers);
}

int FbxBuilder::add(const std::string& type, const std::string& name, const std::string& kind,
                    const std::string& properties, const std::string& records, int owner, const std::string& property) {
    objects_ += fmt::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\n{4}{5}\n}}\n", type, ++last_id_, name, kind,
                            property_records(properties), records);
    connect(last_id_, owner, property);
    return last_id_;
}

void FbxBuilder::connect(int source, int owner, const std::string& property) {
    connections_ += property.empty() ? fmt::format("C: \"OO\",{},{}\n", source, owner)
                                     : fmt::format("C: \"OP\",{},{}, \"{}\"\n", source, owner, property);
}

int FbxBuilder::add_square(int model, const std::string& records) {
    return add("Geometry", "", "Mesh", "",
               fbx_array("Vertices", "-1,-1,0,1,-1,0,1,1,0,-1,1,0") + fbx_array("PolygonVertexIndex", "0,1,2,-4") +
                   "LayerElementUV: 0 {\nName: \"first\"\nMappingInformationType: "
                   "\"ByPolygonVertex\"\nReferenceInformationType: \"IndexToDirect\"\n" +
                   fbx_array("UV", "1,1,0,0,1,0,0,1") + fbx_array("UVIndex", "1,2,0,3") + "}\n" + records,
               model);
}

int FbxBuilder::add_texture(int material, const std::string& property, const std::string& file,
                            const std::string& properties) {
    return add("Texture", "", "", properties, fmt::format("RelativeFilename: \"{}\"", file), material, property);
}

int FbxBuilder::add_take(const std::string& name, double seconds) {
    last_stack = add("AnimationStack", name, "", fmt::format("LocalStop={:.0f}", seconds * fbx::TICKS_A_SECOND));
    return add("AnimationLayer", "", "", "", "", last_stack);
}

void FbxBuilder::add_curve(int layer, int owner, const std::string& property, const std::string& channel,
                           const std::vector<std::pair<double, double>>& keys, int flags, const std::string& records) {
    std::vector<std::string> times;
    std::vector<std::string> values;
    for (const auto& [time, value] : keys) {
        times.push_back(fmt::format("{:.0f}", time * fbx::TICKS_A_SECOND));
        values.push_back(fmt::format("{}", value));
    }
    const int node = add("AnimationCurveNode", "", "", "", "", layer);
    connect(node, owner, property);
    add("AnimationCurve", "", "", "",
        fbx_array("KeyTime", join(times, ",")) + fbx_array("KeyValueFloat", join(values, ",")) +
            fbx_array("KeyAttrFlags", std::to_string(flags)) + fbx_array("KeyAttrDataFloat", "0,0,218434821,0") +
            fbx_array("KeyAttrRefCount", std::to_string(keys.size())) + records,
        node, channel);
}

std::string FbxBuilder::text() const {
    return fmt::format(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nGlobalSettings: {{\n{}}}\nObjects: "
        "{{\n{}}}\nConnections: {{\n{}}}\n",
        property_records(settings), objects_, connections_);
}

std::string FbxBuilder::binary() const {
    const std::string ascii = text();
    ModelSource source("", {ascii.begin(), ascii.end()}, Resolver(FileResolver()));
    Binary file;
    file.text(std::string("Kaydara FBX Binary  \0\x1a\0", 23)).add(7400);
    const fbx::Document document = fbx::parse_text(source);
    for (const fbx::Record& record : document.root.children) write_record(record, source, file);
    return file.text("", 13).bytes;
}

}  // namespace ramptoon
