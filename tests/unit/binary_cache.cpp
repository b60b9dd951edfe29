// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/binary_cache.hpp"
#include "expect_error.hpp"
#include "support/owned.hpp"

#include <filesystem>
#include <fstream>

using namespace gstcl;

class Cache : public WithGStreamer {
protected:
    void TearDown() override { std::filesystem::remove_all(folder_); }

    const std::string folder_ = take_string(g_dir_make_tmp(nullptr, nullptr));
};

TEST_F(Cache, NoChangedOrMissingByteGoesUnnoticed)
{
    const Binary binary = {1, 0, 2, 255};
    const std::string file = BinaryCache::encode("key", binary);
    EXPECT_EQ(BinaryCache::decode("key", file), binary);
    EXPECT_FALSE(BinaryCache::decode("other key", file));
    for (size_t i = 0; i < file.size(); i++) {
        std::string damaged = file;
        damaged[i] ^= 1;
        EXPECT_FALSE(BinaryCache::decode("key", damaged)) << i;
        EXPECT_FALSE(BinaryCache::decode("key", file.substr(0, i))) << i;
    }
}

TEST_F(Cache, AKeyKnowsWhereItsPartsEnd)
{
    EXPECT_NE(BinaryCache::key_of({"ab", "c"}), BinaryCache::key_of({"a", "bc"}));
}

TEST_F(Cache, TheLeastRecentlyUsedGoFirstAndOtherFilesStay)
{
    const BinaryCache cache(folder_, 2500);
    const Binary binary(1000, 7);
    const std::array keys = {BinaryCache::key_of({"a"}), BinaryCache::key_of({"b"}), BinaryCache::key_of({"c"})};
    std::ofstream(folder_ + "/notes.bin") << std::string(5000, 'x');
    for (int i = 0; i < 2; i++) {
        cache.store(keys[i], binary);
        std::filesystem::last_write_time(concat(folder_, "/", keys[i], ".bin"),
                                         std::filesystem::file_time_type::clock::now() - std::chrono::hours(2 - i));
    }
    ASSERT_TRUE(cache.load(keys[0]));
    cache.store(keys[2], binary);
    EXPECT_TRUE(cache.load(keys[0]) && cache.load(keys[2]));
    EXPECT_FALSE(cache.load(keys[1]));
    EXPECT_TRUE(std::filesystem::exists(folder_ + "/notes.bin"));
}
