#pragma once

#include <string>
#include <vector>

namespace ramptoon {

/// An FBX in metres, object by object. Properties are written as in "Lcl Translation=1,2,3; Visibility=0".
class FbxBuilder {
public:
    /// Returns its ID. It is connected to `owner`, or to that one's `property`.
    int add(const std::string& type, const std::string& name, const std::string& kind, const std::string& properties,
            const std::string& records = "", int owner = 0, const std::string& property = "");
    void connect(int source, int owner, const std::string& property = "");

    int add_model(const std::string& name, const std::string& properties = "", int parent = 0,
                  const std::string& kind = "Mesh") {
        return add("Model", name, kind, "RotationActive=1;" + properties, "", parent);
    }

    /// From -1 to 1 in X and Y, with UVs. Its points go anticlockwise from the bottom left.
    int add_square(int model, const std::string& records = "");
    int add_texture(int material, const std::string& property, const std::string& file,
                    const std::string& properties = "");

    /// Returns its first layer.
    int add_take(const std::string& name, double seconds);

    /// `keys` are pairs of seconds and a value, and `channel` is such as "d|X".
    void add_curve(int layer, int owner, const std::string& property, const std::string& channel,
                   const std::vector<std::pair<double, double>>& keys, int flags = 4, const std::string& records = "");

    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::string binary() const;

    std::string settings = "UnitScaleFactor=100";
    int last_stack = 0;

private:
    int last_id_ = 0;
    std::string objects_;
    std::string connections_;
};

/// As in `Name: *3 { a: 1,2,3 }`.
std::string fbx_array(const std::string& name, const std::string& numbers);

}  // namespace ramptoon
