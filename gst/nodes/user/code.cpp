// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/user/code.hpp"

#include "support/error.hpp"
#include "support/owned.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

namespace gstcl {
namespace {

using FilePath = std::filesystem::path;

constexpr uintmax_t most_source_mebibytes = 16;

std::string read_source_file(const std::string &path)
{
    std::error_code failure;
    const uintmax_t size = std::filesystem::file_size(path, failure);
    if (!failure && size > most_source_mebibytes << 20)
        throw Error(Error::Kind::Settings, path, " is beyond the limit of ", most_source_mebibytes,
                    " MiB. Set location to a file of OpenCL C, and give large tables as parameters.");
    g_autofree gchar *contents = nullptr;
    g_autoptr(GError) error = nullptr;
    gsize length = 0;
    if (!failure && g_file_get_contents(path.c_str(), &contents, &length, &error))
        return {contents, length};
    const bool denied = error ? error->code == G_FILE_ERROR_ACCES : failure == std::errc::permission_denied;
    throw Error(denied ? Error::Kind::Denied : Error::Kind::Missing, "Cannot read the kernel at location=", path, ": ",
                error ? error->message : failure.message(), ". Set location to a readable file.");
}

std::string as_plain_text(std::string_view saved)
{
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    if (saved.starts_with(byte_order_mark))
        saved.remove_prefix(byte_order_mark.size());
    std::string text;
    for (size_t i = 0; i < saved.size(); i++)
        if (saved.substr(i, 2) != "\r\n")
            text += saved[i] == '\r' ? '\n' : saved[i];
    return text;
}

// The names in a text's #include directives that are files in `folder`.
std::vector<std::string_view> headers_in(const FilePath &folder, const std::string &text)
{
    std::vector<std::string_view> names = find_all(R"((?m)^[ \t]*#[ \t]*include[ \t]*"\K[^"\n]+(?="))", text);
    std::erase_if(names, [&](std::string_view name) {
        std::error_code ignored;
        return !std::filesystem::is_regular_file(folder / name, ignored);
    });
    return names;
}

void add_headers(GChecksum *checksum, const FilePath &folder, const std::string &text, std::set<FilePath> &seen)
{
    for (const std::string_view name : headers_in(folder, text)) {
        const FilePath path = folder / name;
        if (!seen.insert(std::filesystem::canonical(path)).second)
            continue;
        const std::string header = as_plain_text(read_source_file(path));
        g_checksum_update(checksum, reinterpret_cast<const guchar *>(header.data()),
                          static_cast<gssize>(header.size()));
        add_headers(checksum, path.parent_path(), header, seen);
    }
}

// The compiler is given a text and not a file, so it does not know where to look for headers. This writes their whole
// paths into the #include lines, which works for paths with spaces where -I does not. A checksum of the headers is
// appended, so that a driver whose own cache goes by the text alone notices when they change.
std::string with_headers_located(const std::string &text, const FilePath &folder)
{
    std::string located;
    const char *rest = text.c_str();
    for (const std::string_view name : headers_in(folder, text)) {
        located.append(rest, name.data()).append((folder / name).string());
        rest = name.data() + name.size();
    }
    if (located.empty())
        return text;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    std::set<FilePath> seen;
    add_headers(checksum, folder, text, seen);
    return concat(located, rest, "\n\n#define GSTCL_HEADERS_", g_checksum_get_string(checksum), "\n");
}

std::vector<std::string> names_in(const std::string &kernel_name)
{
    if (find_all(R"(^\s*\w+\s*(?:,\s*\w+\s*)*\z)", kernel_name).empty())
        throw Error(Error::Kind::Settings, "kernel-name='", kernel_name,
                    "' names no function. Give one name, or several with commas between them.");
    const std::vector<std::string_view> names = find_all(R"(\w+)", kernel_name);
    return {names.begin(), names.end()};
}

} // namespace

UserCode load_user_code(const std::string &location, const std::string &source, const std::string &kernel_name,
                        const std::string &build_options)
{
    if (location.empty() == source.empty())
        throw Error(Error::Kind::Settings, location.empty() ? "The kernel is missing" : "There are two kernels",
                    ". Set either location or source.");
    if (location.empty())
        return {as_plain_text(source), "source", names_in(kernel_name), build_options};
    const std::string text = as_plain_text(read_source_file(location));
    if (text.find('\0') != std::string::npos)
        throw Error(Error::Kind::Settings, location, " is not plain text. Save it as UTF-8.");
    return {with_headers_located(text, std::filesystem::absolute(location).parent_path()), location,
            names_in(kernel_name), build_options};
}

std::vector<std::string_view> find_all(const std::string &pattern, const std::string &text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern.c_str(), G_REGEX_RAW, GRegexMatchFlags{}, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    std::vector<std::string_view> found;
    g_regex_match_full(regex, text.c_str(), static_cast<gssize>(text.size()), 0, GRegexMatchFlags{}, &match, nullptr);
    for (; g_match_info_matches(match); g_match_info_next(match, nullptr)) {
        gint begin = 0;
        gint end = 0;
        g_match_info_fetch_pos(match, 0, &begin, &end);
        found.emplace_back(text.data() + begin, end - begin);
    }
    return found;
}

} // namespace gstcl
