#include "binary.h"

#include <iconv.h>

#include "core/deflate.h"

namespace ramptoon {

std::string zip_of(const std::vector<std::pair<std::string, std::string>>& files) {
    Binary zip;
    Binary directory;
    for (size_t i = 0; const auto& [name, contents] : files) {
        const bool deflates = i++ % 2 == 0;
        const std::string data = deflates ? deflate_part(as_bytes(contents), true) : contents;
        Binary header;
        header.add<uint16_t, uint16_t, uint16_t, uint32_t>(20, 0, deflates ? 8 : 0, 0);
        header.add<uint32_t, uint32_t, uint32_t, uint16_t, uint16_t>(checksum_of(as_bytes(contents)), data.size(),
                                                                     contents.size(), name.size(), 0);
        directory.text("PK\1\2")
            .add<uint16_t>(20)
            .text(header.bytes)
            .text("", 10)
            .add<uint32_t>(zip.bytes.size())
            .text(name);
        zip.text("PK\3\4").text(header.bytes).text(name).text(data);
    }
    const size_t start = zip.bytes.size();
    zip.text(directory.bytes).text("PK\5\6", 8);
    return zip
        .add<uint16_t, uint16_t, uint32_t, uint32_t, uint16_t>(files.size(), files.size(), directory.bytes.size(),
                                                               start, 0)
        .bytes;
}

std::string in_encoding(const char* encoding, std::string utf8) {
    std::string encoded(2 * utf8.size(), '\0');
    char* from = utf8.data();
    char* to = encoded.data();
    size_t left = utf8.size();
    size_t room = encoded.size();
    iconv_t converter = iconv_open(encoding, "UTF-8");
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    return encoded.substr(0, encoded.size() - room);
}

}  // namespace ramptoon
