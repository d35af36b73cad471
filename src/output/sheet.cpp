#include <ramptoon/job.h>
#include <ramptoon/output.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.h"
#include "files/pending_file.h"
#include "files/seal.h"
#include "frame/passes.h"
#include "frame/seen.h"
#include "image/pixel_lines.h"
#include "image/quantise.h"
#include "output/finished.h"
#include "output/frame_times.h"
#include "output/overwriting.h"
#include "render/dispatcher.h"
#include "stage/stage.h"

namespace ramptoon {
namespace {

using SheetJson = nlohmann::ordered_json;

struct Cell {
    size_t clip;
    View view;
    ivec2 place;  // column and row
};

StageData stage_for(const StageData& stage, const Sheet& sheet, const std::string& clip) {
    std::vector<std::string> overrides;
    if (!clip.empty()) overrides.push_back("models.*.clip=" + in_quotes(clip));
    // Perspective would change a sprite's size as it steps towards the camera.
    if (!stage.look().camera.has(CameraKey::ortho_height)) overrides.emplace_back("camera.ortho_height=0");
    overrides.emplace_back("camera.angle_props=false");
    if (sheet.pixel_art) {
        overrides.insert(overrides.end(), {"output.antialias=false", "scene.lines=strokes",
                                           "materials.*={line_least_pixels=1, outline_shading=0, outline_taper=1, "
                                           "inner_line_width=0, line_brush=false, "
                                           "depth_rim_width=0, through_hair=0, outline_width_map=false}",
                                           "parts.hair.outline_taper=6"});
    }
    return stage.with_look(std::make_shared<const LookData>(with_overrides(stage.look(), overrides)));
}

/// All the clips' motion, about an axis through the origin.
Subject common_subject(std::span<const StageData> stages) {
    Subject all = stages[0].subject();
    for (const StageData& stage : stages.subspan(1)) {
        const Subject& subject = stage.subject();
        all.points.insert(all.points.end(), subject.points.begin(), subject.points.end());
        all.box.add(subject.box);
        all.head.add(subject.head);
        all.world.add(subject.world);
    }
    if (!all.box.empty())
        all.box.add(Box{vec3(-all.box.high.x, all.box.low.y, -all.box.high.z),
                        vec3(-all.box.low.x, all.box.high.y, -all.box.low.z)});
    return all;
}

class Layout {
public:
    Layout(const Sheet& sheet, std::span<const StageData> stages)
        : sheet_(sheet), step_(ivec2(sheet.cell.width, sheet.cell.height) + sheet.padding) {
        int most = (limits::PICTURE_SIDE - sheet.padding) / step_.x;
        for (size_t clip = 0; clip < stages.size(); ++clip) {
            const StageData& stage = stages[clip];
            int count = stage.frame_count(sheet.cell.fps);
            // A loop is divided evenly, so that the step from its last frame to its first is like the others.
            double seconds = stage.loops() && count > 1 ? stage.duration() / count : 1 / sheet.cell.fps;
            for (int direction = 0; direction < sheet.directions; ++direction) {
                std::string name = sheet.clips.empty() ? "default" : clip_title(sheet.clips[clip]);
                if (sheet.directions > 1) name += fmt::format("_{}", direction);
                tags_.push_back({{"name", name},
                                 {"from", cells.size()},
                                 {"to", cells.size() + count - 1},
                                 {"direction", "forward"}});
                if (!stage.loops()) tags_.back()["repeat"] = "1";
                check_fits(most, count);
                for (int frame = 0; frame < count; ++frame) {
                    View view = sheet.cell;
                    view.time = frame * seconds;
                    view.orbit = static_cast<float>(direction) / static_cast<float>(sheet.directions);
                    cells.push_back({clip, view, {frame % most, grid_.y + frame / most}});
                    milliseconds_.push_back(std::lround(1000 * seconds));
                }
                grid_ = {std::max(grid_.x, std::min(count, most)), cells.back().place.y + 1};
            }
        }
    }

    [[nodiscard]] ivec2 size() const { return grid_ * step_ + sheet_.padding; }
    [[nodiscard]] ivec2 corner(const Cell& cell) const { return cell.place * step_ + sheet_.padding; }

    [[nodiscard]] std::string json(vec2 pivot, const Path& normals) const {
        SheetJson frames = SheetJson::array();
        SheetJson box{{"x", 0}, {"y", 0}, {"w", sheet_.cell.width}, {"h", sheet_.cell.height}};
        SheetJson anchor{{"x", pivot.x}, {"y", pivot.y}};
        for (size_t i = 0; i < cells.size(); ++i) {
            SheetJson frame = box;
            frame.update({{"x", corner(cells[i]).x}, {"y", corner(cells[i]).y}});
            frames.push_back({{"filename", std::to_string(i)},
                              {"frame", frame},
                              {"rotated", false},
                              {"trimmed", false},
                              {"spriteSourceSize", box},
                              {"sourceSize", {{"w", box["w"]}, {"h", box["h"]}}},
                              {"pivot", anchor},
                              {"anchor", anchor},
                              {"duration", milliseconds_[i]}});
        }
        SheetJson animations = SheetJson::object();
        for (const SheetJson& tag : tags_) {
            for (int i = tag["from"]; i <= tag["to"]; ++i)
                animations[tag["name"].get<std::string>()].push_back(std::to_string(i));
        }
        SheetJson meta{{"app", "ramptoon"},    {"image", sheet_.output.filename().string()},
                       {"format", "RGBA8888"}, {"size", {{"w", size().x}, {"h", size().y}}},
                       {"scale", "1"},         {"frameTags", tags_}};
        if (sheet_.normals) meta["normalMap"] = normals.filename().string();
        return SheetJson{{"frames", frames}, {"animations", animations}, {"meta", meta}}.dump(
                   1, ' ', false, SheetJson::error_handler_t::replace) +
               "\n";
    }

    std::vector<Cell> cells;

private:
    static std::string clip_title(const std::string& clip) {
        std::error_code missing;
        return std::filesystem::exists(clip, missing) ? Path(clip).stem().string() : split(clip, '#').back();
    }

    void check_fits(int columns, int count) const {
        if (columns < 1 ||
            (grid_.y + (int64_t{count} + columns - 1) / columns) * step_.y + sheet_.padding > limits::PICTURE_SIDE) {
            fail(ErrorKind::OverLimit,
                 "the sheet would pass the limit of {} pixels a side; use smaller cells, or fewer clips, directions or "
                 "frames a second",
                 limits::PICTURE_SIDE);
        }
    }

    const Sheet& sheet_;
    ivec2 step_;
    ivec2 grid_{0};
    SheetJson tags_ = SheetJson::array();
    std::vector<long> milliseconds_;
};

void paste(const Picture& cell, ivec2 corner, Picture& sheet) {
    size_t row = size_t{4} * cell.width();
    for (size_t y = 0; y < static_cast<size_t>(cell.height()); ++y) {
        std::ranges::copy(cell.bytes().subspan(y * row, row),
                          &sheet.bytes()[4 * ((corner.y + y) * sheet.width() + corner.x)]);
    }
}

/// Where the origin is in a cell, as shares of its size.
vec2 pivot_in(const Frame& frame) { return seen_by(frame.data.camera, vec3(0)).pixel() / vec2(frame.data.size); }

Path json_file(const Sheet& sheet) { return Path(sheet.output).replace_extension(".json"); }
Path normals_file(const Sheet& sheet) { return Path(sheet.output).replace_extension().concat("-normals.png"); }

std::vector<Path> files_of(const Sheet& sheet) {
    std::vector<Path> files{sheet.output, json_file(sheet)};
    if (sheet.normals) files.push_back(normals_file(sheet));
    return files;
}

void check_files(const Sheet& sheet, std::span<const StageData> stages, const std::string& json) {
    std::vector<Path> inputs;
    for (const StageData& stage : stages) std::ranges::copy(stage.files(), std::back_inserter(inputs));
    if (const Path* palette = std::get_if<Path>(&sheet.palette)) inputs.push_back(*palette);
    const OverwriteRule rule(inputs);
    rule.check_named(sheet.output);
    rule.check_unnamed(json_file(sheet), json);
    if (sheet.normals) rule.check_unnamed(normals_file(sheet));
    for (const Path& file : files_of(sheet)) {
        if (sheet.veto && is_there(file)) sheet.veto(file);
    }
}

std::string sealed(const std::string& json) {
    std::string body = json.substr(0, json.rfind("\n }"));
    return body + seal_for(".json", checksum_of(as_bytes(body)));
}

}  // namespace

JobReport make_sheet(Renderer& renderer, const Stage& stage, const Sheet& sheet, const Progress& progress) {
    if (format_for(sheet.output) != PixelFormat::Bytes) fail("{}: a sheet is a .png or a .webp", sheet.output.string());
    if (sheet.directions < 1 || sheet.padding < 0 || sheet.cell.width < 1 || sheet.cell.height < 1)
        fail("a sheet needs cells, a direction, and padding from 0 up");
    check_pass(sheet.cell.pass);
    std::vector<StageData> stages;
    for (const std::string& clip : sheet.clips.empty() ? std::vector<std::string>{""} : sheet.clips)
        stages.push_back(stage_for(stage.data(), sheet, clip));
    const Path* palette_file = std::get_if<Path>(&sheet.palette);
    std::vector<ivec3> palette = palette_file ? read_palette(*palette_file) : std::vector<ivec3>();

    Subject subject = common_subject(stages);
    Layout layout(sheet, stages);
    size_t count = layout.cells.size();
    auto frame_at = [&](size_t i) { return stages[layout.cells[i].clip].frame(layout.cells[i].view, &subject); };
    const Frame first = frame_at(0);
    const std::string json = layout.json(pivot_in(first), normals_file(sheet));
    check_files(sheet, stages, json);

    std::vector<Picture> pictures{Picture(layout.size().x, layout.size().y, PixelFormat::Bytes)};
    if (sheet.normals) pictures.emplace_back(layout.size().x, layout.size().y, PixelFormat::Bytes, PixelContent::Data);
    for (const Picture& picture : pictures) std::ranges::fill(picture.bytes(), 0);
    JobReport report;
    std::vector<Pass> passes{sheet.cell.pass};
    if (sheet.normals) passes.push_back(Pass::Normals);
    const bool has_pixel_lines = sheet.pixel_art && sheet.cell.pass == Pass::Picture;
    if (has_pixel_lines) passes.insert(passes.end(), {own_pass(PASS_PRINTED), Pass::Ink});
    const vec4 backdrop = first.data.finish.background;
    FrameTimes times;
    auto deliver = [&](size_t i, std::span<const Picture> cells) {
        times.add(renderer.dispatcher().last_work());
        if (has_pixel_lines)
            draw_pixel_lines(cells[0], cells[cells.size() - 2], cells.back(),
                             bytes_of({srgb_from_linear(vec3(backdrop)), backdrop.a}));
        for (size_t pass = 0; pass < pictures.size(); ++pass)
            paste(cells[pass], layout.corner(layout.cells[i]), pictures[pass]);
        if (progress && !progress(static_cast<int>(i + 1), static_cast<int>(count)))
            fail(ErrorKind::Cancelled, "cancelled");
    };
    auto request_at = [&](size_t i) { return Request{frame_at(i), passes, PixelFormat::Bytes, !has_pixel_lines}; };
    if (!renderer.dispatcher().run_unless_cancelled({count, request_at, deliver, sheet.stop}))
        return {.cancelled = true};

    if (sheet.pixel_art) harden_alpha(pictures[0]);
    if (!palette_file && std::get<int>(sheet.palette) > 0)
        palette = choose_palette(pictures[0], std::get<int>(sheet.palette));
    if (!palette.empty()) apply_palette(pictures[0], palette);
    if (!sheet.keeps_edits || !is_finished_file(sheet.output) || is_sealed(sheet.output))
        save(pictures[0], sheet.output);
    if (sheet.normals) {
        match_normals(pictures[1], pictures[0]);
        save(pictures[1], normals_file(sheet));
    }
    write_file(json_file(sheet), as_bytes(sealed(json)));
    report.frames = static_cast<int>(count);
    times.fill_in(report);
    return report;
}

bool is_finished(const Sheet& sheet) { return std::ranges::all_of(files_of(sheet), is_finished_file); }

}  // namespace ramptoon
