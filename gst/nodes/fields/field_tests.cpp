// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/fields/field_tests.hpp"

#include "plan/test_frame.hpp"

namespace gstcl {
namespace {

// Five fields and a target, in planes like those of a real pass.
struct TestFields {
    TestFields(const Picture &picture, const FieldPass &like) : output(picture, like.target, 1), pass(like)
    {
        for (size_t i = 0; i < pass.fields.size(); i++)
            pass.fields[i] = inputs.emplace_back(picture, like.fields[i], 2 + i).planes();
        pass.picture = &output.picture();
        pass.target = output.planes();
        pass.method = DeinterlaceMethod::Yadif;
    }

    std::vector<TestFrame> inputs;
    TestFrame output;
    FieldPass pass;
};

} // namespace

std::function<SelfTest()> deinterlacing_test(const FieldPass &pass, const DeviceTraits &traits)
{
    FieldPass like = pass;
    like.target = pass.target.placeholder();
    std::ranges::transform(pass.fields, like.fields.begin(), &Planes::placeholder);
    return [like, traits, picture = *pass.picture]() -> SelfTest {
        const auto frames = std::make_shared<TestFields>(picture, like);
        const TestFrame &output = frames->output;
        const Nodes nodes = field_nodes(frames->pass, traits);
        if (std::ranges::any_of(nodes, is_fast_field_node))
            return {nodes, output.buffer(), [frames, traits](const Bytes &result, const RunNodes &run) {
                        const Bytes portable =
                            run(field_nodes(frames->pass, traits.portable()), frames->output.buffer());
                        return frames->output.compare(result, portable, {});
                    }};
        Levels levels = {};
        for (TestFrame &input : frames->inputs)
            levels = input.flatten();
        return {nodes, output.buffer(), [frames, levels](const Bytes &result, const RunNodes &) {
                    return frames->output.compare(result, [&](int c, int, int, double) { return levels[c]; }, {});
                }};
    };
}

} // namespace gstcl
