// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/negotiated.hpp"

#include "caps/hdr_caps.hpp"
#include "caps/overlay_caps.hpp"
#include "memory/input_layout.hpp"
#include "nodes/user/task.hpp"
#include "settings/raw_settings.hpp"

namespace gstcl {

std::shared_ptr<const Drawing> Negotiated::drawing_for(FrameView view) const
{
    Scene scene = {input.picture, output.picture, job.framing.place(view, input, output),
                   view.interlaced && output.video, job.options};
    scene.source.size = view.frame;
    check_scene(scene);
    scene.masks = view.masks;
    const bool changes_nothing = deinterlacing && is_identity(scene);
    return std::make_shared<Drawing>(
        Drawing{std::move(view), std::make_shared<Scene>(std::move(scene)), changes_nothing});
}

bool Negotiated::describes_input_as(const Job &other) const
{
    return job.input_colorimetry == other.input_colorimetry && job.input_bits == other.input_bits &&
           developed_colorimetry(input.picture, job.options) == developed_colorimetry(input.picture, other.options);
}

void Negotiated::set_input(SharedCaps caps)
{
    input_caps = described_input_caps = std::move(caps);
    const auto describe = [this](const std::string &colorimetry) {
        described_input_caps.reset(gst_caps_copy(input_caps.get()), Release());
        GstStructure *structure = gst_caps_get_structure(described_input_caps.get(), 0);
        if (colorimetry.empty())
            gst_structure_remove_field(structure, "colorimetry");
        else
            gst_structure_set(structure, "colorimetry", G_TYPE_STRING, colorimetry.c_str(), nullptr);
    };
    if (!job.input_colorimetry.empty())
        describe(job.input_colorimetry);
    input = parse_frame_format(described_input_caps.get());
    input.picture.format = with_bits_in_use(input.picture.format, job.input_bits);
    if (const auto developed = developed_colorimetry(input.picture, job.options))
        describe(*developed);
}

void Negotiated::settle_fields(bool downstream_takes_progressive)
{
    FieldRules rules = settings->field_rules();
    if (rules.mode != DeinterlaceMode::Interlaced && !downstream_takes_progressive) {
        job.warnings.emplace_back("Not deinterlacing, because downstream takes only interlaced video. Change its caps, "
                                  "or set mode to disabled.");
        return;
    }
    if (!input.video)
        throw Error(Error::Kind::Settings, "A Bayer frame has no fields to deinterlace. Set mode to disabled.");
    const auto made_from = [this](FieldChoice fields) {
        return deinterlaced_among(candidates.get(), input_caps.get(), fields);
    };
    if (rules.fields == FieldChoice::Auto)
        rules.fields = gst_caps_is_empty(made_from(FieldChoice::All).get()) ? FieldChoice::Top : FieldChoice::All;
    candidates = made_from(rules.fields);
    input = deinterlacing.emplace(Deinterlacing{rules, input}).progressive();
}

bool Negotiated::choose_output()
{
    const PreferredSize preferred = job.framing.preferred_size(input, meta_crop);
    if (output_caps && preferred == preferred_size)
        return true;
    preferred_size = preferred;
    SharedCaps chosen =
        settings->fixate_output(candidates.get(), {.input = described_input_caps.get(),
                                                   .size = preferred,
                                                   .style = style,
                                                   .tone_mapping = job.tone_mapping,
                                                   .tagged_hdr = is_hdr(gst_caps_get_structure(input_caps.get(), 0))});
    if (!gst_caps_is_fixed(chosen.get()))
        return false;
    if (output_caps && gst_caps_is_strictly_equal(chosen.get(), output_caps.get()))
        return true;
    output = settings->parse_output(chosen.get());
    output_caps = std::move(chosen);
    keeps_caps_style = same_caps_style(input_caps.get(), output_caps.get());
    return true;
}

void Negotiated::complete()
{
    check_input_stride(stored(), settings->input_stride);
    settings->review(job, input, output);
    plain_drawing = drawing_for(plain_view(input));
    why_drawn = find_why_drawn();
    frames_may_pass = why_drawn == nullptr;
    // Most frames will have overlays, so the element keeps downstream's pool for itself.
    if (!why_drawn && names_overlay_feature(input_caps.get()) && !names_overlay_feature(output_caps.get()))
        why_drawn = "overlays are blended, on the frames that have any";
}

const char *Negotiated::find_why_drawn() const
{
    const bool user_draws = job.user_task && job.user_task->program->writes_output();
    if (user_draws || deinterlacing || !is_identity(*plain_drawing->scene))
        return "the pixels change";
    if (job.masks.may_hide() || job.draws_regions)
        return "masks or regions are painted";
    if (settings->disable_passthrough || settings->memory().forces_layout() ||
        settings->output_memory != OutputMemory::Auto)
        return "a property forbids it";
    return keeps_caps_style ? nullptr : "the two pads' caps differ in style";
}

} // namespace gstcl
