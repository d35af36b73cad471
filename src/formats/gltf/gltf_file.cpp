// The container: GLB chunks, buffers, views and URIs.
#include "formats/gltf/gltf_file.h"

#include <meshoptimizer.h>

#include <charconv>
#include <cstring>
#include <set>

#include "core/text.h"
#include "files/file_kinds.h"

namespace ramptoon {
namespace {

uint32_t word_at(ByteSpan bytes, size_t offset) {
    uint32_t word = 0;
    std::memcpy(&word, &bytes[offset], sizeof word);
    return word;
}

struct Chunks {
    ByteSpan json;
    std::optional<ByteSpan> binary;
};

Chunks split_glb(ByteSpan file) {
    if (file.size() < 20) fail("truncated: only {} bytes", file.size());
    if (word_at(file, 4) != 2)
        fail(ErrorKind::Unsupported, "glTF version {} is not supported, only 2", word_at(file, 4));
    uint64_t length = word_at(file, 8);
    if (length > file.size()) fail("truncated: it has {} of its {} bytes", file.size(), length);
    Chunks chunks;
    for (uint64_t at = 12; at + 8 <= length; at += 8 + uint64_t{word_at(file, at)}) {
        if (word_at(file, at) > length - at - 8) fail("truncated or damaged: a chunk runs past the end of the file");
        ByteSpan data = file.subspan(at + 8, word_at(file, at));
        std::string_view type = as_text(file.subspan(at + 4, 4));
        if (type == "JSON" && chunks.json.empty()) chunks.json = data;
        if (type.starts_with("BIN") && !chunks.binary) chunks.binary = data;
    }
    if (chunks.json.empty()) fail("damaged: it has no JSON chunk");
    return chunks;
}

std::string percent_decoded(std::string_view uri) {
    std::string name;
    for (size_t i = 0; i < uri.size(); ++i) {
        uint8_t byte = 0;
        const char* digits = uri.data() + i + 1;
        bool escape =
            uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        name += escape ? static_cast<char>(byte) : uri[i];
        i += escape ? 2 : 0;
    }
    return name;
}

/// meshoptimizer asserts on a stride that it does not support, so they are checked first.
Bytes decompress_meshopt(const Json& compression, ByteSpan source, size_t count, size_t stride) {
    std::string mode = compression["mode"].text();
    std::string filter = compression["filter"].text("NONE");
    bool attributes = mode == "ATTRIBUTES" && stride > 0 && stride % 4 == 0;
    bool triangles = mode == "TRIANGLES" && (stride == 2 || stride == 4) && count % 3 == 0;
    bool indices = mode == "INDICES" && (stride == 2 || stride == 4);
    auto* unfilter = filter == "OCTAHEDRAL" && (stride == 4 || stride == 8) ? meshopt_decodeFilterOct
                     : filter == "QUATERNION" && stride == 8                ? meshopt_decodeFilterQuat
                     : filter == "EXPONENTIAL" && attributes                ? meshopt_decodeFilterExp
                                                                            : nullptr;
    if (!(attributes || triangles || indices) || (filter != "NONE" && !unfilter)) {
        compression.reject("has a mode, filter and stride that do not go together");
    }
    Bytes bytes(count * stride);
    auto* decode = meshopt_decodeVertexBuffer;
    if (triangles) decode = meshopt_decodeIndexBuffer;
    if (indices) decode = meshopt_decodeIndexSequence;
    if (decode(bytes.data(), count, stride, source.data(), source.size()) != 0) compression.reject("is damaged");
    if (unfilter) unfilter(bytes.data(), count, stride);
    return bytes;
}

}  // namespace

GltfFile::GltfFile(ModelSource& source) : source_(source) {
    Chunks chunks = as_text(source.bytes).starts_with("glTF") ? split_glb(source.bytes) : Chunks{source.bytes, {}};
    if (chunks.json.empty()) fail("the file is empty");
    if (!trimmed(without_bom(as_text(chunks.json)).substr(0, 256)).starts_with('{'))
        fail("not a glTF, GLB, VRM, FBX, OBJ, PMX or PMD file; export the model as one of those");
    binary_chunk_ = chunks.binary;
    root_ = Json::parse(as_text(chunks.json));
    if (!root_["asset"]) fail("not a glTF file: it has no \"asset\"");
    std::string version = root_["asset"]["version"].display();
    if (!version.starts_with('2'))
        fail(ErrorKind::Unsupported, "glTF version \"{}\" is not supported, only 2", version);
    if (std::string least = root_["asset"]["minVersion"].text("2.0"); least != "2.0")
        fail(ErrorKind::Unsupported, "it needs glTF {}, and ramptoon reads 2.0", in_quotes(least));
    for (const char* list : {"buffers", "images"}) {
        for (const Json& item : root_[list].items()) note_input(item["uri"].display());
    }
}

void GltfFile::note_input(const std::string& uri) {
    if (uri.empty() || uri.starts_with("data:")) return;
    for (const std::string& name : std::set{percent_decoded(uri), uri}) source_.resolver.note(name);
}

Bytes GltfFile::read_uri(const Json& uri) {
    static constexpr auto BUFFERS = std::to_array<std::string_view>({".bin", ".glbin", ".glbuf"});
    std::string text = uri.text();
    if (text.starts_with("data:")) {
        size_t comma = text.find(";base64,");
        if (comma == std::string::npos) uri.reject("is a data URI that is not base64");
        return concerning(uri.path(), [&] { return base64_decoded(std::string_view(text).substr(comma + 8)); });
    }
    for (const std::string& name : {percent_decoded(text), text}) {
        std::optional<Bytes> bytes = concerning(uri.path(), [&] { return source_.resolver.read(name, BUFFERS); });
        if (!bytes) continue;
        spend(bytes->size());
        return std::move(*bytes);
    }
    fail(ErrorKind::CannotRead, "cannot find {}", in_quotes(source_.resolver.place_of(percent_decoded(text))));
}

ByteSpan GltfFile::buffer(const Json& index) {
    Json buffer = index.in(root_["buffers"]);
    int number = index.index(root_["buffers"].size());
    if (!buffer["uri"] && !binary_chunk_) buffer.reject("has no data");
    if (buffer["uri"] && !buffers_.contains(number)) buffers_[number] = read_uri(buffer["uri"]);
    ByteSpan bytes = buffer["uri"] ? ByteSpan(buffers_[number]) : binary_chunk_.value_or(ByteSpan());
    uint64_t length = buffer["byteLength"].amount(bytes.size(), limits::FILE_BYTES);
    if (bytes.size() < length) {
        concerning(buffer["uri"].text().substr(0, 80), [&] { refuse_wrong_kind(bytes, FileUse::Other); });
        buffer.reject(fmt::format("({}) is truncated: it has {} of its {} bytes",
                                  buffer["uri"].text("binary chunk").substr(0, 80), bytes.size(), length));
    }
    return bytes.first(length);
}

ByteSpan GltfFile::slice(const Json& view) {
    ByteSpan bytes = buffer(view["buffer"]);
    uint64_t offset = view["byteOffset"].amount(0, limits::FILE_BYTES);
    uint64_t length = view["byteLength"].amount(0, limits::FILE_BYTES);
    if (offset + length > bytes.size()) view.reject("runs past the end of its buffer");
    return bytes.subspan(offset, length);
}

ByteSpan GltfFile::view(const Json& index) {
    Json view = index.in(root_["bufferViews"]);
    Json compression = view.extension("EXT_meshopt_compression");
    if (!compression) return slice(view);
    int number = index.index(root_["bufferViews"].size());
    if (!decompressed_views_.contains(number)) {
        uint64_t count = compression["count"].amount(0, 3 * limits::TRIANGLES);
        uint64_t stride = compression["byteStride"].amount(0, 256);
        spend(count * stride);
        decompressed_views_[number] = decompress_meshopt(compression, slice(compression), count, stride);
    }
    return decompressed_views_[number];
}

std::shared_ptr<const Image> GltfFile::image(const Json& index) {
    Json image = index.in(root_["images"]);
    auto [entry, is_new] = images_.try_emplace(index.index(root_["images"].size()));
    if (!is_new) return entry->second;
    std::string uri = image["uri"].text();
    if (!uri.empty() && !uri.starts_with("data:")) {
        const std::string decoded = percent_decoded(uri);
        return entry->second = source_.named_image(decoded == uri ? std::vector{uri} : std::vector{decoded, uri});
    }
    Bytes file;
    if (uri.empty()) {
        const ByteSpan bytes = view(image["bufferView"]);
        file.assign(bytes.begin(), bytes.end());
    } else {
        try {
            file = read_uri(image["uri"]);
        } catch (const Error& error) {
            source_.warnings.push_back(fmt::format("missing texture: {}", error.what()));
            return nullptr;
        }
    }
    return entry->second = source_.embedded_image(image["name"].text(image.path()), std::move(file));
}

}  // namespace ramptoon
