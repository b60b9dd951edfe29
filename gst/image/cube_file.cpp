// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/cube_file.hpp"

#include "support/error.hpp"

#include <glib.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace gstcl {
namespace {

// The first two are the format's own limits.
constexpr int longest_curve = 65536;
constexpr int largest_cube = 256;
constexpr size_t longest_cube_line = 4096;
// Far beyond any light level, and within what sums of floats can hold.
constexpr double largest_cube_number = 1e9;
constexpr double narrowest_domain = 1e-6;

template <typename... Parts>
[[noreturn]] void refuse_line(size_t line, const Parts &...parts)
{
    throw Error(Error::Kind::Settings, "is no usable .cube file: line ", line, " ", parts...);
}

// The lines of a file that are neither empty nor comments, as words.
class CubeLines {
public:
    explicit CubeLines(std::istream &file) : file_(*file.rdbuf()) {}

    bool advance()
    {
        words_.clear();
        while (words_.empty() && file_.sgetc() != EOF)
            split(read_line());
        return !words_.empty();
    }

    size_t number() const { return number_; }
    const std::string &first_word() const { return words_.front(); }

    // All the words from `first` on.
    template <size_t count>
    std::array<double, count> numbers(size_t first) const
    {
        std::array<double, count> numbers = {};
        for (size_t i = first; i < std::min(words_.size(), first + count); i++)
            numbers[i - first] = number_in(words_[i]);
        if (words_.size() != first + count)
            refuse("has ", words_.size() - first, " numbers instead of ", count, ". Correct that line.");
        return numbers;
    }

    template <typename... Parts>
    [[noreturn]] void refuse(const Parts &...parts) const
    {
        refuse_line(std::max<size_t>(number_, 1), parts...);
    }

    static std::string quoted(std::string word)
    {
        constexpr size_t longest = 40;
        word.resize(std::min(word.size(), longest));
        std::ranges::replace_if(
            word, [](char letter) { return !g_ascii_isprint(letter); }, '?');
        return concat('"', word, '"');
    }

private:
    // Lines end in LF, CR or both.
    std::string read_line()
    {
        number_++;
        std::string line;
        int letter = file_.sbumpc();
        for (; letter != EOF && letter != '\n' && letter != '\r'; letter = file_.sbumpc()) {
            if (letter == '\0')
                refuse("has a zero byte, so the file is UTF-16 or no text. Save it as UTF-8.");
            if (line.size() == longest_cube_line)
                refuse("is longer than ", longest_cube_line, " bytes. Give each entry a line of its own.");
            line += static_cast<char>(letter);
        }
        if (letter == '\r' && file_.sgetc() == '\n')
            file_.sbumpc();
        const std::string_view byte_order_mark = "\xef\xbb\xbf";
        return number_ == 1 && line.starts_with(byte_order_mark) ? line.substr(byte_order_mark.size()) : line;
    }

    void split(std::string_view line)
    {
        line = line.substr(0, line.find('#'));
        for (size_t at = 0, end = 0; (at = line.find_first_not_of(" \t", end)) != line.npos;) {
            end = line.find_first_of(" \t", at);
            words_.emplace_back(line.substr(at, end - at));
        }
    }

    double number_in(const std::string &word) const
    {
        char *end = nullptr;
        const double number = g_ascii_strtod(word.c_str(), &end);
        if (*end != '\0' || !(std::abs(number) <= largest_cube_number))
            refuse("has ", quoted(word), ", which is no number, or one beyond a billion. Write numbers with a decimal ",
                   "point, and with spaces between them.");
        return number;
    }

    std::streambuf &file_;
    size_t number_ = 0;
    std::vector<std::string> words_;
};

class CubeParser {
public:
    explicit CubeParser(std::istream &file) : lines_(file) {}

    Lut parse()
    {
        bool has_line = lines_.advance();
        for (; has_line && g_ascii_isalpha(lines_.first_word().front()); has_line = lines_.advance())
            read_keyword();
        const size_t count = curves_.size + static_cast<size_t>(cube_.size) * cube_.size * cube_.size;
        if (count == 0)
            lines_.refuse(has_line ? "has no LUT_3D_SIZE or LUT_1D_SIZE before it"
                                   : "is the last, and none gave a size",
                          ". Export the LUT in the .cube format.");
        describe_tables();
        // The entries take memory only as they arrive, so a size that the file does not back costs nothing.
        for (size_t i = 0; i < count; i++, has_line = lines_.advance()) {
            if (!has_line)
                lines_.refuse("is the last, after ", i, " of ", count,
                              " entries. The file is cut short; save it again.");
            for (const double number : lines_.numbers<3>(0))
                lut_.entries.push_back(static_cast<float>(number));
            lut_.entries.push_back(0);
        }
        if (has_line)
            lines_.refuse("comes after all ", count, " entries. Remove it, or correct the size.");
        return std::move(lut_);
    }

private:
    void read_keyword()
    {
        std::string keyword = lines_.first_word();
        std::ranges::transform(keyword, keyword.begin(), g_ascii_toupper);
        if (keyword.starts_with("TITLE"))
            return;
        if (!keywords_.insert(keyword).second)
            lines_.refuse("repeats ", keyword, ". Remove one of the two.");
        if (keyword == "LUT_1D_SIZE")
            curves_.size = size_up_to(longest_curve);
        else if (keyword == "LUT_3D_SIZE")
            cube_.size = size_up_to(largest_cube);
        else if (keyword == "LUT_1D_INPUT_RANGE")
            read_range(curves_);
        else if (keyword == "LUT_3D_INPUT_RANGE")
            read_range(cube_);
        else if (keyword == "DOMAIN_MIN")
            low_ = lines_.numbers<3>(1);
        else if (keyword == "DOMAIN_MAX")
            high_ = lines_.numbers<3>(1);
        else if (keyword == "LUT_IN_VIDEO_RANGE" || keyword == "LUT_OUT_VIDEO_RANGE")
            lut_.idle_keywords.push_back(keyword);
        else
            lines_.refuse("begins with ", CubeLines::quoted(lines_.first_word()),
                          ", which is no number and no known keyword. If it is a remark, put # before it.");
        if (keyword.starts_with("DOMAIN"))
            domain_line_ = lines_.number();
    }

    int size_up_to(int largest) const
    {
        const double size = lines_.numbers<1>(1)[0];
        if (size < 2 || size > largest || size != std::floor(size))
            lines_.refuse("gives a size that is no whole number from 2 to ", largest,
                          ". Export the LUT at such a size.");
        return static_cast<int>(size);
    }

    void read_range(Lut::Table &table) const
    {
        const auto [low, high] = lines_.numbers<2>(1);
        table.low.fill(low);
        table.high.fill(high);
        check_domain(table, lines_.number());
    }

    static void check_domain(const Lut::Table &table, size_t line)
    {
        for (int c = 0; c < 3; c++)
            if (table.high[c] - table.low[c] < narrowest_domain)
                refuse_line(line, "leaves the domain empty. Its maximum must be above its minimum.");
    }

    void describe_tables()
    {
        Lut::Table &first = curves_.size > 0 ? curves_ : cube_;
        for (const auto &[keyword, table] :
             {std::pair("LUT_1D_INPUT_RANGE", &curves_), {"LUT_3D_INPUT_RANGE", &cube_}}) {
            const bool is_overridden =
                table == &first && (low_.value_or(first.low) != first.low || high_.value_or(first.high) != first.high);
            if (keywords_.contains(keyword) && (table->size == 0 || is_overridden))
                lut_.idle_keywords.emplace_back(keyword);
        }
        first.low = low_.value_or(first.low);
        first.high = high_.value_or(first.high);
        check_domain(first, domain_line_);
        cube_.first_entry = curves_.size;
        if (curves_.size > 0)
            lut_.curves = curves_;
        if (cube_.size > 0)
            lut_.cube = cube_;
    }

    CubeLines lines_;
    Lut lut_;
    std::set<std::string> keywords_;
    Lut::Table curves_;
    Lut::Table cube_;
    std::optional<Lut::Rgb> low_;
    std::optional<Lut::Rgb> high_;
    size_t domain_line_ = 0;
};

} // namespace

Lut read_cube_file(std::istream &file)
{
    return CubeParser(file).parse();
}

} // namespace gstcl
