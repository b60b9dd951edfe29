// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/pixel_format.hpp"
#include "opencl/image_views.hpp"
#include "opencl/kernel_file.hpp"
#include "plan/resource.hpp"

#include <algorithm>
#include <span>
#include <variant>

namespace gstcl {

// One array of 32-bit words, with the filters' taps and other tables, which kernels get as their parameter `tables`.
// All the nodes of a scene share it.
class Tables {
public:
    // Each returns the index of the first word, which is aligned for vector loads.
    int reserve(size_t count);

    template <typename Word>
    int add(const std::vector<Word> &words)
    {
        const int at = reserve(words.size() * sizeof(Word) / sizeof(uint32_t));
        std::ranges::copy(std::as_bytes(std::span(words)), reinterpret_cast<std::byte *>(words_.data() + at));
        return at;
    }

    uint32_t *from(int at) { return words_.data() + at; }
    const std::vector<uint32_t> &words() const { return words_; }
    // Hands the words over.
    Resource finish();

private:
    std::vector<uint32_t> words_;
};

using Int2 = std::array<cl_int, 2>;
using Float2 = std::array<cl_float, 2>;
using Float4 = std::array<cl_float, 4>;

// OpenCL C that the host has written, such as the straight lines of a filter's taps.
struct GeneratedText {
    explicit GeneratedText(std::string text);

    std::string text;
    std::string digest;
};

// Which kernel a node launches, and with what. Files, definitions and formats select code, and values are arguments.
// A spec holds no text of its own, so it is cheap enough to make for each frame. All its names must be string literals.
class KernelSpec {
public:
    // The records of an operation carry its number, so that a pass may have several of one kind.
    static constexpr int no_operation = -1;

    struct File {
        const KernelFile *file;
        int operation;
        // Takes the file's place if that is null.
        std::shared_ptr<const GeneratedText> generated;
    };

    struct Definition {
        std::string_view name;
        int value;
        int operation;
    };

    struct Format {
        std::string_view prefix;
        const PixelFormat *format;
    };

    // A scalar or a vector of up to 16 bytes.
    struct Number {
        size_t size;
        alignas(Float4) std::array<std::byte, sizeof(Float4)> bytes;
    };

    // A plane as the texture unit reads it.
    struct Image {
        Plane plane;
        ImageViews::Texels texels;
    };

    // A span holds a longer number, and must outlive the plan.
    using Argument = std::variant<Number, Resource, Image, std::span<const uint8_t>, cl::LocalSpaceArg>;

    struct Value {
        std::string_view type;
        std::string_view name;
        int operation;
        Argument argument;
    };

    KernelSpec() = default;
    // For a kernel of a program that has been built already, such as a user's. The name may be any string.
    KernelSpec(const cl::Program &program, const std::string &name);

    // The files that it includes come with it.
    void include(const KernelFile &file);
    void include(std::shared_ptr<const GeneratedText> text);
    void define(std::string_view name, int value);
    // Defines macros that begin with the prefix. The format must outlive the spec.
    void describe(std::string_view prefix, const PixelFormat &format);

    void value(std::string_view name, cl_int value) { add_value("int", name, value); }
    void value(std::string_view name, Int2 value) { add_value("int2", name, value); }
    void value(std::string_view name, Int4 value) { add_value("int4", name, value); }
    void value(std::string_view name, cl_float value) { add_value("float", name, value); }
    void value(std::string_view name, Float2 value) { add_value("float2", name, value); }
    void value(std::string_view name, Float4 value) { add_value("float4", name, value); }
    void memory(std::string_view type, std::string_view name, Argument memory);
    // For a program that has been built already, whose parameters need no names.
    void argument(Argument argument) { memory({}, {}, std::move(argument)); }
    // For IN_SLOT() in kernels/frames.cl. In a batch the values go into the tables, and otherwise there is only one.
    void slot_value(std::string_view name, const std::vector<Int4> &values, bool batch, Tables &tables);

    // What is added between the two belongs to the next operation.
    void begin_operation() { operation_ = operations_++; }
    void end_operation() { operation_ = no_operation; }

    void append(const KernelSpec &later);

    // Specs with equal signatures have the same code and the same parameters, so one kernel serves them all.
    const std::string &signature() const { return signature_; }
    // Null unless the spec was made with one.
    const cl::Program &program() const { return program_; }
    std::string kernel_name() const;
    // What the arguments take of the device's CL_DEVICE_MAX_PARAMETER_SIZE.
    size_t argument_bytes(size_t pointer_bytes) const;
    const std::vector<File> &files() const { return files_; }
    const std::vector<Definition> &definitions() const { return definitions_; }
    const std::vector<Format> &formats() const { return formats_; }
    const std::vector<Value> &values() const { return values_; }
    int operations() const { return operations_; }

private:
    template <typename Type>
    void add_value(std::string_view type, std::string_view name, const Type &value)
    {
        Number number = {sizeof value};
        std::ranges::copy(std::as_bytes(std::span(&value, 1)), number.bytes.begin());
        memory(type, name, number);
    }

    void sign(intptr_t number);

    cl::Program program_;
    std::string given_name_;
    std::vector<File> files_;
    std::vector<Definition> definitions_;
    std::vector<Format> formats_;
    std::vector<Value> values_;
    int operations_ = 0;
    int operation_ = no_operation;
    std::string signature_;
};

} // namespace gstcl
