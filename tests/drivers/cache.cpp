// SPDX-License-Identifier: LGPL-2.1-or-later
// The program cache in every state. Each run is a process of its own, and checks its pixels.
#include "rig.hpp"

#include <linux/capability.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace drivers;
namespace fs = std::filesystem;

namespace {

enum Outcome { built = 10, loaded, mixed, built_with_warning };

// The conversion, the portable kernel that its self-test compares it with, and the trial.
constexpr size_t programs_of_a_run = 3;

// Root would write to a read-only folder.
void obey_permissions()
{
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    __user_cap_data_struct capabilities[2] = {};
    syscall(SYS_capget, &header, capabilities);
    capabilities[0].effective &= ~CAP_TO_MASK(CAP_DAC_OVERRIDE);
    fail_unless_equals_int(syscall(SYS_capset, &header, capabilities), 0);
}

Outcome convert()
{
    const Converter converter;
    Camera camera;
    check_frames(converter, camera, 2);
    const Converter neighbour;
    check_quiet(neighbour);
    if (converter.warnings().size() == 1 && converter.warnings().front().find("program cache") != std::string::npos)
        return converter.count("programs-loaded") == 0 ? built_with_warning : mixed;
    check_quiet(converter);
    if (converter.count("programs-built") == 1 && converter.count("programs-loaded") == 0)
        return built;
    return converter.count("programs-loaded") == 1 && counters()["source-builds"] == 0 ? loaded : mixed;
}

// This Mali's binaries are of use only once the kernels exist.
pid_t start_run(const char *driver = "mali-g52")
{
    const pid_t child = fork();
    if (child != 0)
        return child;
    obey_permissions();
    use_driver(driver);
    const Outcome outcome = convert();
    check_clean("after a run");
    _exit(outcome);
}

int finish_run(pid_t child)
{
    int status = 0;
    fail_unless(waitpid(child, &status, 0) == child && WIFEXITED(status), "a run ends with status %#x", status);
    return WEXITSTATUS(status);
}

int run()
{
    return finish_run(start_run());
}

std::string contents(const fs::path &path)
{
    g_autofree char *data = nullptr;
    gsize size = 0;
    fail_unless(g_file_get_contents(path.c_str(), &data, &size, nullptr));
    return {data, size};
}

void write_private(const fs::path &path, const std::string &data)
{
    fail_unless(g_file_set_contents_full(path.c_str(), data.data(), data.size(), G_FILE_SET_CONTENTS_CONSISTENT, 0600,
                                         nullptr));
}

struct Cache {
    Cache() { g_setenv("GST_OPENCL_CACHE_DIR", folder.c_str(), TRUE); }
    ~Cache()
    {
        chmod(folder.c_str(), 0700);
        fs::remove_all(root);
    }

    std::vector<fs::path> files() const { return {fs::directory_iterator(folder), fs::directory_iterator()}; }

    void fill() const
    {
        fail_unless_equals_int(run(), built);
        fail_if(files().empty());
    }

    const fs::path root = support::Owned<gchar>(g_dir_make_tmp("gst-opencl-XXXXXX", nullptr)).get();
    const fs::path folder = root / "gst-opencl";
};

GST_START_TEST(second_run_compiles_nothing_from_a_private_folder)
{
    const Cache cache;
    umask(0);
    cache.fill();
    fail_unless_equals_int(run(), loaded);
    fail_unless(fs::status(cache.folder).permissions() == fs::perms::owner_all);
    for (const fs::path &file : cache.files())
        fail_unless(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}
GST_END_TEST

constexpr void (*damages[])(std::string &) = {
    [](std::string &data) { data.clear(); },
    [](std::string &data) { data.resize(data.size() / 2); },
    [](std::string &data) { data.pop_back(); },
    [](std::string &data) { data += '\0'; },
    [](std::string &data) { data[0] ^= 1; },
    [](std::string &data) { data[data.size() / 2] ^= 1; },
    [](std::string &data) { data = "\177ELF, from another program"; },
};

GST_START_TEST(damaged_files_are_replaced)
{
    const Cache cache;
    cache.fill();
    for (const fs::path &file : cache.files()) {
        std::string data = contents(file);
        damages[__i__](data);
        write_private(file, data);
    }
    fail_unless_equals_int(run(), built);
    fail_unless_equals_int(run(), loaded);
}
GST_END_TEST

GST_START_TEST(sound_file_of_another_program_is_not_loaded)
{
    const Cache cache;
    cache.fill();
    const std::vector<fs::path> files = cache.files();
    fail_unless_equals_int(files.size(), programs_of_a_run);
    const std::string first = contents(files[0]);
    for (size_t i = 0; i < files.size(); i++)
        write_private(files[i], i + 1 < files.size() ? contents(files[i + 1]) : first);
    fail_unless_equals_int(run(), built);
}
GST_END_TEST

GST_START_TEST(each_device_and_driver_version_has_its_own_files)
{
    const Cache cache;
    cache.fill();
    fail_unless_equals_int(finish_run(start_run("mali-g610")), built);
    g_setenv("TEST_DRIVER_VERSION", "2", TRUE);
    fail_unless_equals_int(run(), built);
    g_unsetenv("TEST_DRIVER_VERSION");
    fail_unless_equals_int(run(), loaded);
}
GST_END_TEST

GST_START_TEST(binary_that_the_driver_refuses_is_rebuilt)
{
    const Cache cache;
    cache.fill();
    g_setenv("TEST_DRIVER_FAIL", "clCreateProgramWithBinary:1+", TRUE);
    fail_unless_equals_int(run(), built);
}
GST_END_TEST

GST_START_TEST(read_only_cache_serves_what_was_put_there_ahead_of_time)
{
    const Cache cache;
    fs::create_directory(cache.folder);
    chmod(cache.folder.c_str(), 0555);
    fail_unless_equals_int(run(), built_with_warning);
    fail_unless(cache.files().empty());

    chmod(cache.folder.c_str(), 0755);
    cache.fill();
    for (const fs::path &file : cache.files())
        chmod(file.c_str(), 0444);
    chmod(cache.folder.c_str(), 0555);
    fail_unless_equals_int(run(), loaded);
}
GST_END_TEST

GST_START_TEST(cache_that_is_no_folder_is_left_alone)
{
    const Cache cache;
    write_private(cache.folder, "a file");
    fail_unless_equals_int(run(), built_with_warning);
    fail_unless(contents(cache.folder) == "a file");
}
GST_END_TEST

GST_START_TEST(racing_processes_leave_whole_files)
{
    const Cache cache;
    for (const pid_t child : {start_run(), start_run(), start_run(), start_run()}) {
        const int outcome = finish_run(child);
        fail_unless(outcome == built || outcome == loaded || outcome == mixed);
    }
    fail_unless_equals_int(cache.files().size(), programs_of_a_run);
    fail_unless_equals_int(run(), loaded);
}
GST_END_TEST

GST_START_TEST(what_others_could_have_written_is_not_loaded)
{
    const Cache cache;
    cache.fill();
    for (const fs::perms others : {fs::perms::group_write, fs::perms::others_write}) {
        fs::permissions(cache.folder, others, fs::perm_options::add);
        fail_unless_equals_int(run(), built_with_warning);
        fs::permissions(cache.folder, others, fs::perm_options::remove);
        for (const fs::path &file : cache.files())
            fs::permissions(file, others, fs::perm_options::add);
        fail_unless_equals_int(run(), built);
        fail_unless_equals_int(run(), loaded);
    }
}
GST_END_TEST

GST_START_TEST(what_another_user_owns_is_not_loaded)
{
    constexpr uid_t nobody = 65534;
    const Cache cache;
    cache.fill();
    for (const fs::path &file : cache.files())
        fail_unless(chown(file.c_str(), nobody, nobody) == 0 && chmod(file.c_str(), 0644) == 0);
    fail_unless_equals_int(run(), built);
    fail_unless_equals_int(run(), loaded);
    fail_unless(chown(cache.folder.c_str(), nobody, nobody) == 0 && chmod(cache.folder.c_str(), 0755) == 0);
    fail_unless_equals_int(run(), built_with_warning);
}
GST_END_TEST

GST_START_TEST(oldest_files_make_room)
{
    constexpr size_t mebibyte = 1 << 20;
    const Cache cache;
    mkdir(cache.folder.c_str(), 0700);
    const auto aged = [&](int days) { return cache.folder / (std::string(64, '0' + days) + ".bin"); };
    for (int days = 1; days <= 8; days++) {
        write_private(aged(days), "");
        fs::resize_file(aged(days), 10 * mebibyte);
        fs::last_write_time(aged(days), fs::last_write_time(aged(days)) - std::chrono::hours(24 * days));
    }
    write_private(cache.folder / "notes.txt", "not the cache's");
    cache.fill();

    size_t total = 0;
    for (const fs::path &file : cache.files())
        total += fs::file_size(file);
    fail_unless(total <= 64 * mebibyte);
    fail_unless(fs::exists(aged(1)) && !fs::exists(aged(8)) && fs::exists(cache.folder / "notes.txt"));
    fail_unless_equals_int(run(), loaded);
}
GST_END_TEST

GST_START_TEST(variable_moves_the_cache_or_turns_it_off)
{
    const Cache cache;
    g_setenv("XDG_CACHE_HOME", cache.root.c_str(), TRUE);
    g_setenv("GST_OPENCL_CACHE_DIR", "", TRUE);
    fail_unless_equals_int(run(), built);
    fail_if(fs::exists(cache.folder));
    g_unsetenv("GST_OPENCL_CACHE_DIR");
    cache.fill();
}
GST_END_TEST

Suite *cache_suite()
{
    Suite *suite = suite_create("cache");
    TCase *tests = tcase_create("general");
    suite_add_tcase(suite, tests);
    tcase_add_test(tests, second_run_compiles_nothing_from_a_private_folder);
    tcase_add_loop_test(tests, damaged_files_are_replaced, 0, std::size(damages));
    tcase_add_test(tests, sound_file_of_another_program_is_not_loaded);
    tcase_add_test(tests, each_device_and_driver_version_has_its_own_files);
    tcase_add_test(tests, binary_that_the_driver_refuses_is_rebuilt);
    tcase_add_test(tests, read_only_cache_serves_what_was_put_there_ahead_of_time);
    tcase_add_test(tests, cache_that_is_no_folder_is_left_alone);
    tcase_add_test(tests, racing_processes_leave_whole_files);
    tcase_add_test(tests, what_others_could_have_written_is_not_loaded);
    if (geteuid() == 0)
        tcase_add_test(tests, what_another_user_owns_is_not_loaded);
    else
        g_print("Not run: what_another_user_owns_is_not_loaded, as only root can give a file away\n");
    tcase_add_test(tests, oldest_files_make_room);
    tcase_add_test(tests, variable_moves_the_cache_or_turns_it_off);
    return suite;
}

} // namespace

GST_CHECK_MAIN(cache)
