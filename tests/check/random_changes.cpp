// SPDX-License-Identifier: LGPL-2.1-or-later
// Changes every changeable property of every element at random, among caps changes, flushes and relinks, and compares
// each frame with that of an element that has just started with the same values. Elements and properties are found
// through GStreamer, so new ones are covered at once. TEST_ROUNDS asks for more rounds, and TEST_SEED for others.
#include "check/expect.hpp"
#include "support/fields.hpp"

#include <algorithm>
#include <deque>

using namespace support;

namespace {

const std::string gain_function =
    "float4 process(Input input, int2 at, float gain) { return read_pixel(input, at) * gain; }"
    "float4 shifted(Input input, int2 at, float gain) { return read_pixel(input, at + 1) * gain; }";

// Values in the form that gst_util_set_object_arg() takes, by the property's name.
using Values = std::map<std::string, std::string>;

// What an element needs before it does its work at all.
const std::map<std::string, Values> required_values = {
    {"cldeinterlace", {{"mode", "interlaced"}}},
    {"clkernel", {{"source", gain_function}, {"parameters", "p,gain=0.5"}}}};

// Text and nested arrays cannot be made up at random. Such a property that is not listed here gets only nonsense.
const std::map<std::string, std::vector<std::string>> sample_texts = {
    {"reference-size", {"<64,48>", "<128,96>"}},
    {"input-colorimetry", {"bt709", "1:4:7:1"}},
    {"converter-config",
     {"c,GstVideoConverter.src-x=6", "c,GstVideoConverter.dest-y=4", "c,GstVideoConverter.src-x=999"}},
    {"source", {gain_function + "\n", "float4 process(Input input, int2 at, float other) { return other; }"}},
    {"kernel-name", {"shifted"}},
    {"build-options", {"-DUNUSED"}},
    {"parameters", {"p,gain=0.75", "p,gain=1.5"}},
    {"masks", {"<<3,5,20,9>>", "<<0,0,9,9>,<30,20,40,8,50,40>>"}},
    {"mask-regions", {"*"}},
};

std::string random_value(GParamSpec *spec, Random &random)
{
    // Sizes and counts stay small, but a property that takes every unsigned number may be a colour.
    const auto small = [&](gint64 least, gint64 most) {
        return std::to_string(random.between(std::max<gint64>(least, -3), std::min<gint64>(most, 40)));
    };
    const auto real = [&](double least, double most) {
        return std::to_string(least + (most - least) * random.between(0, 999) / 1000);
    };
    if (G_IS_PARAM_SPEC_BOOLEAN(spec))
        return G_PARAM_SPEC_BOOLEAN(spec)->default_value ? "false" : "true";
    if (G_IS_PARAM_SPEC_ENUM(spec)) {
        const GEnumClass &choices = *G_PARAM_SPEC_ENUM(spec)->enum_class;
        return choices.values[random.between(0, choices.n_values - 1)].value_nick;
    }
    if (G_IS_PARAM_SPEC_INT(spec))
        return small(G_PARAM_SPEC_INT(spec)->minimum, G_PARAM_SPEC_INT(spec)->maximum);
    if (G_IS_PARAM_SPEC_UINT(spec))
        return G_PARAM_SPEC_UINT(spec)->maximum == G_MAXUINT && random.one_in(2)
                   ? std::to_string(random.between(0, 1 << 30) * 3U)
                   : small(G_PARAM_SPEC_UINT(spec)->minimum, G_PARAM_SPEC_UINT(spec)->maximum);
    if (G_IS_PARAM_SPEC_DOUBLE(spec))
        return real(std::max(G_PARAM_SPEC_DOUBLE(spec)->minimum, -5.0),
                    std::min(G_PARAM_SPEC_DOUBLE(spec)->maximum, 5.0));
    if (GST_IS_PARAM_SPEC_ARRAY_LIST(spec)) {
        if (sample_texts.contains(spec->name) && !random.one_in(4))
            return random.pick(sample_texts.at(spec->name));
        // Three numbers are one for each channel, four a rectangle, and nine a matrix.
        const int length = std::array{3, 3, 3, 4, 4, 4, 9}[random.between(0, 6)];
        std::string list;
        for (int i = 0; i < length; i++)
            list += (i > 0 ? "," : "<") + real(0.1, length == 4 ? 30 : 1);
        return list + ">";
    }
    fail_unless(G_IS_PARAM_SPEC_STRING(spec) || spec->value_type == GST_TYPE_STRUCTURE,
                "teach random_value() the type of %s", spec->name);
    const auto samples = sample_texts.find(spec->name);
    return samples == sample_texts.end() || random.one_in(4) ? "nonsense" : random.pick(samples->second);
}

bool is_safeguard(const std::string &name)
{
    return name == "masks" || name == "reference-size" || (name.starts_with("mask-") && name != "mask-color");
}

// All that decides what comes out.
struct Situation {
    Values values;
    std::string input = video_caps("NV12", 64, 48);
    std::string output = "ANY";
    Downstream downstream;
};

struct Output {
    std::string caps;
    std::vector<double> samples;

    bool operator==(const Output &) const = default;
};

// Empty if no frame comes out.
std::optional<Output> output_of(const Harness &harness, const Situation &situation, unsigned seed)
{
    Buffer frame = make_frame(noise_picture(video_info(situation.input), seed), {.extra_stride = seed % 2 ? 8 : 0});
    add_region(frame.get(), {4, 6, 20, 18});
    harness.push(std::move(frame));
    // A deinterlacer waits for the next frame, and may then give two.
    if (gst_harness_buffers_in_queue(harness.get()) == 0)
        send_drain_query(harness);
    const std::vector<Buffer> buffers = pull_all(harness);
    if (buffers.empty())
        return std::nullopt;
    const Buffer &buffer = buffers.back();
    Output output = {Owned<gchar>(gst_caps_to_string(harness.output_caps().get())).get()};
    if (!output.caps.starts_with("video/")) {
        output.samples = tensor_values(buffer.get(), "uint8");
        return output;
    }
    fail_unless(situation.downstream.video_meta || gst_buffer_get_size(buffer.get()) == harness.output_info().size);
    for (const Component &component : read_picture(buffer.get(), harness.output_info()).components)
        output.samples.insert(output.samples.end(), component.plane.values.begin(), component.plane.values.end());
    return output;
}

std::string launch_line(const std::string &element, const Values &values)
{
    std::string line = element;
    for (const auto &[name, value] : values)
        line += " " + name + "=\"" + value + "\"";
    return line;
}

class Trial {
public:
    Trial(const std::string &element, unsigned seed)
        : element_(element),
          random_(seed), now_{required_values.contains(element) ? required_values.at(element) : Values()},
          initial_(now_.values), live_(launch_line(element, now_.values))
    {
        live_.set_caps(now_.input, now_.output);
        expect_same_frame("the start");
    }

    void run_round()
    {
        guint count = 0;
        g_autofree GParamSpec **specs = g_object_class_list_properties(G_OBJECT_GET_CLASS(live_.element()), &count);
        std::vector<GParamSpec *> changeable;
        std::copy_if(specs, specs + count, std::back_inserter(changeable),
                     [](GParamSpec *spec) { return spec->flags & GST_PARAM_MUTABLE_PLAYING; });
        // GObject lists them in an order of its own, which differs between its versions.
        std::sort(changeable.begin(), changeable.end(),
                  [](auto *a, auto *b) { return g_strcmp0(a->name, b->name) < 0; });
        fail_if(changeable.empty());
        while (!changeable.empty()) {
            const auto next = changeable.begin() + random_.between(0, changeable.size() - 1);
            change((*next)->name, random_value(*next, random_));
            changeable.erase(next);
            if (random_.one_in(2))
                disturb();
        }
    }

    int honoured = 0, refused = 0;

private:
    std::optional<Output> fresh_output(const Situation &situation) const
    {
        const Harness fresh(launch_line(element_, situation.values), situation.downstream);
        if (!fresh.started())
            return std::nullopt;
        fresh.set_caps(situation.input, situation.output);
        return output_of(fresh, situation, frames_);
    }

    void expect_same_frame(const std::string &step)
    {
        history_ += step + "\n";
        const auto expected = fresh_output(now_), actual = output_of(live_, now_, frames_);
        frames_++;
        if (expected && expected == actual && live_.errors().empty())
            return;
        g_printerr("%s%s", history_.c_str(), live_.messages().c_str());
        fail_unless(false, "%s after %s: %s, not %s", element_.c_str(), step.c_str(),
                    actual ? actual->caps.c_str() : "no frame", expected ? expected->caps.c_str() : "no frame");
    }

    // Gives the live element the value that the situation has, or else the default.
    void apply(const Situation &situation, const std::string &name) const
    {
        if (situation.values.contains(name))
            return gst_util_set_object_arg(G_OBJECT(live_.element()), name.c_str(), situation.values.at(name).c_str());
        const Owned<GstElement> untouched(gst_element_factory_make(element_.c_str(), nullptr));
        g_auto(GValue) value = G_VALUE_INIT;
        g_object_get_property(G_OBJECT(untouched.get()), name.c_str(), &value);
        g_object_set_property(G_OBJECT(live_.element()), name.c_str(), &value);
    }

    // Only a few properties are away from their initial values at a time, since each mixture may need another program.
    void change(const std::string &name, const std::string &value)
    {
        // Properties that change together are refused together. Safeguards are not, so they change alone.
        while (recent_.size() >= 2 && is_safeguard(recent_.front())) {
            now_.values.erase(recent_.front());
            apply(now_, recent_.front());
            expect_same_frame("no " + recent_.front());
            recent_.pop_front();
        }
        Situation next = now_;
        std::vector<std::string> touched = {name};
        if (recent_.size() >= 2 && !is_safeguard(name)) {
            touched.push_back(recent_.front());
            next.values.erase(recent_.front());
            next.values.insert(initial_.begin(), initial_.end());
        }
        next.values[name] = value;
        const size_t earlier_warnings = live_.warnings().size();
        for (const std::string &property : touched)
            apply(next, property);
        if (fresh_output(next)) {
            honoured++;
            now_ = next;
            recent_.erase(recent_.begin(), recent_.begin() + touched.size() - 1);
            recent_.push_back(name);
            return expect_same_frame(name + "=" + value);
        }
        refused++;
        expect_same_frame(name + "=" + value + ", which is refused");
        fail_unless(live_.warnings().size() > earlier_warnings, "no warning of %s=%s", name.c_str(), value.c_str());
        for (const std::string &property : touched)
            apply(now_, property);
        expect_same_frame("taking that back");
    }

    void disturb()
    {
        Situation next = now_;
        const std::string size = video_caps("NV12", 2 * random_.between(22, 40), 2 * random_.between(22, 30));
        const int kind = random_.between(0, 3);
        if (kind == 0)
            next.input = size;
        else if (kind == 1)
            next.output = random_.pick({"ANY", size, now_.input, "other/tensors,dimensions=(string)20:10:3:1"});
        else if (kind == 2)
            next.downstream = random_.one_in(3) && element_ != "cltensor" ? padded_downstream()
                                                                          : Downstream{.video_meta = random_.one_in(2)};
        // Caps that a new element cannot work with would rightly end the stream.
        if (!fresh_output(next))
            return;
        now_ = next;
        if (kind == 0)
            live_.set_input_caps(now_.input);
        else if (kind == 1)
            live_.set_output_caps(now_.output);
        else if (kind == 2)
            live_.relink(now_.downstream);
        else
            live_.flush();
        history_ +=
            std::array<std::string, 4>{"input " + now_.input, "output " + now_.output, "a relink", "a seek"}[kind] +
            "\n";
        // Masks remember the size that they were set for, which a fresh element does not know.
        const bool sets_masks_again = kind == 0 && now_.values.contains("masks");
        if (sets_masks_again)
            apply(now_, "masks");
        // Otherwise the next change meets the disturbance in the same frame.
        if (random_.one_in(2) || sets_masks_again)
            expect_same_frame("a frame");
    }

    const std::string element_;
    Random random_;
    Situation now_;
    const Values initial_;
    Harness live_;
    std::deque<std::string> recent_;
    unsigned frames_ = 0;
    std::string history_;
};

int number_from(const char *variable, int otherwise)
{
    return g_getenv(variable) ? std::stoi(g_getenv(variable)) : otherwise;
}

GST_START_TEST(every_frame_is_that_of_a_fresh_element)
{
    GList *features = gst_registry_get_feature_list_by_plugin(gst_registry_get(), "opencl");
    int elements = 0;
    for (const GList *item = features; item; item = item->next) {
        // compositor.cpp does the same for the element with several inputs, and clmetamux makes no pixels.
        if (!GST_IS_ELEMENT_FACTORY(item->data) || g_str_equal(GST_OBJECT_NAME(item->data), "clcompositor") ||
            g_str_equal(GST_OBJECT_NAME(item->data), "clmetamux"))
            continue;
        const std::string name = GST_OBJECT_NAME(item->data);
        Trial trial(name, g_str_hash(name.c_str()) + number_from("TEST_SEED", 0));
        for (int round = 0; round < number_from("TEST_ROUNDS", 1); round++)
            trial.run_round();
        g_print("%s: %d changes honoured, %d refused\n", name.c_str(), trial.honoured, trial.refused);
        fail_unless(trial.honoured > 0);
        elements++;
    }
    gst_plugin_feature_list_free(features);
    fail_unless(elements >= 5);
}
GST_END_TEST

Suite *random_changes_suite()
{
    const auto [suite, tests] = new_suite("random_changes");
    tcase_add_test(tests, every_frame_is_that_of_a_fresh_element);
    return suite;
}

} // namespace

GST_CHECK_MAIN(random_changes)
