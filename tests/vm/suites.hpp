// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "check/faults/checks.hpp"

namespace guest {

void add_zero_copy_tests(TCase *tests);
void add_television_tests(TCase *tests);
void add_two_camera_tests(TCase *tests);
void add_dma_drm_tests(TCase *tests);
void add_live_change_tests(TCase *tests);
void add_fence_tests(TCase *tests);
void add_cpu_access_tests(TCase *tests);
void add_heap_tests(TCase *tests);
void add_producer_tests(TCase *tests);
void add_restart_tests(TCase *tests);
void add_tracer_tests(TCase *tests);

} // namespace guest
