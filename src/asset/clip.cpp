#include "asset/clip.h"

namespace ramptoon {

bool Track::is_constant() const {
    const auto key = static_cast<ptrdiff_t>(values.size() / times.size());
    return std::equal(values.begin() + key, values.end(), values.begin());
}

void Track::drop_keys_if_constant() {
    if (!is_constant()) return;
    values = {values.begin(), values.begin() + static_cast<ptrdiff_t>(values.size() / times.size())};
    times = {times.front()};
}

float eased(vec4 easing, float time) {
    if (time <= 0 || (easing.x == easing.y && easing.z == easing.w)) return time;
    return bezier(easing.y, easing.w, bezier_parameter(easing.x, easing.z, time));
}

std::vector<int> nodes_of_tracks(const Clip& clip, const NodeTree& tree) {
    std::map<std::string, int> nodes;
    for (int node = 0; std::string & name : unique_names(tree)) nodes.emplace(std::move(name), node++);
    std::vector<int> named;
    for (const Track& track : clip.tracks) {
        auto found = nodes.lower_bound(track.target);
        named.push_back(track.moves_a_node() && found != nodes.end() && track.names(found->first) ? found->second
                                                                                                  : NONE);
    }
    return named;
}

}  // namespace ramptoon
