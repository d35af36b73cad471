// Changing a look file's text in place.
#include <random>

#include "look/entry.h"
#include "support/testing.h"

namespace ramptoon {
namespace {

TEST(LookText, AChangeKeepsCommentsOrderAndSpelling) {
    const std::string head = "\xef\xbb\xbf# 顔\r\n[Lights.key]  # sun\r\n";
    LookText text(head + "Intensity = 2 # bright\r\n\r\n# hair\r\n[materials.'髪']\r\nao = 1\r\n");
    EXPECT_EQ(text.with({"lights", "key", "intensity"}, "3")
                  .with({"lights", "key", "rim"}, "0")
                  .with({"materials", "髪", "ao"}, "0.5")
                  .with({"materials", "*", "ao"}, "0")
                  .text(),
              head +
                  "Intensity = 3 # bright\r\nrim = 0\r\n\r\n[materials.\"*\"]\r\nao = 0\r\n\r\n# "
                  "hair\r\n[materials.'髪']\r\nao = 0.5\r\n");
    EXPECT_EQ(text.with({"camera", "yaw"}, "1").without({"camera", "yaw"}).text(), text.text());
    EXPECT_THAT(text.without({"lights"}).text(),
                testing::AllOf(HasSubstr("# sun"), HasSubstr("# bright"), testing::Not(HasSubstr("key"))));
    EXPECT_THAT(error_of([&] { (void)text.with({"a"}, "1\nb = 2"); }), HasSubstr("not one value"));
}

void flatten(const Entry& entry, const KeyPath& path, std::map<KeyPath, int64_t>& values) {
    if (entry.node().is_integer()) values[path] = entry.node().as_integer()->get();
    for (const Entry& member : entry.node().is_table() ? entry.members() : std::vector<Entry>()) {
        KeyPath longer = path;
        longer.push_back(member.key());
        flatten(member, longer, values);
    }
}

std::map<KeyPath, int64_t> values_in(const LookText& text) {
    std::map<KeyPath, int64_t> values;
    Document document = parse_document(text.text(), "", "");
    flatten(Entry(document), {}, values);
    return values;
}

TEST(LookText, AnyRunOfChangesTouchesOnlyItsOwnKeysHoweverTheFileIsWritten) {
    std::mt19937 random(7);
    const std::array<std::string, 4> keys{"a", "b", "*", "é.],="};
    for (const char* start : {"", "a.a.a = 1 # c\na.b.a = 2\nb.a = {a = 1, b = 2}",
                              "a = {a.a = 1, b = {}, a.b = 3}\n[b.a] # c\n  a = 4\n[b]\nb.b = 5",
                              "[a.a.a]\nb = 1\n[b.'é.],=']\n'*' = [\n1, # c\n]"}) {
        for (int round = 0; round < 60; ++round) {
            LookText text(start);
            for (int step = 0; step < 8; ++step) {
                KeyPath path{keys[random() % 2], keys[random() % 4], keys[random() % 4]};
                bool removing = random() % 3 == 0;
                path.resize(removing ? 1 + random() % 3 : 3);
                SCOPED_TRACE(text.text() + "\n--\n" + testing::PrintToString(path) + (removing ? " removed" : ""));
                std::map<KeyPath, int64_t> expected = values_in(text);
                std::erase_if(expected, [&](const auto& entry) {
                    return std::ranges::mismatch(path, entry.first).in1 == path.end();
                });
                if (!removing) expected[path] = 10 + step;
                text = removing ? text.without(path) : text.with(path, std::to_string(10 + step));
                ASSERT_EQ(values_in(text), expected) << text.text();
            }
        }
    }
}

TEST(LookText, NamesTheSameFilesFromAnotherFolder) {
    write_scratch("a/skin.png", "");
    write_scratch("a/walk.glb", "");
    LookText text(
        "base = 'anime'\nmodels.x.clip = 'walk.glb#Run'\nmaterials.x = {ao_map = {file = 'skin.png'}, base_texture = "
        "'skin.png'}");
    EXPECT_EQ(text.moved(scratch("a"), scratch("b")).text(),
              "base = 'anime'\nmodels.x.clip = \"../a/walk.glb#Run\"\nmaterials.x = {ao_map = {file = "
              "\"../a/skin.png\"}, base_texture = \"../a/skin.png\"}");
}

}  // namespace
}  // namespace ramptoon
