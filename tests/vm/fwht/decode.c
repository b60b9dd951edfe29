// SPDX-License-Identifier: LGPL-2.1-or-later
// Decodes a recording of NV12 frames that vicodec made, from standard input to standard output. Each frame comes out as
// a line with its width and height, and then its rows without padding.
#include "codec-v4l2-fwht.h"

static void write_rows(const u8 *plane, const struct v4l2_fwht_state *state, unsigned rows)
{
    for (unsigned y = 0; y < rows; y++)
        fwrite(plane + y * state->stride, 1, state->visible_width, stdout);
}

int main(void)
{
    struct v4l2_fwht_state state = {.info = v4l2_fwht_find_pixfmt(V4L2_PIX_FMT_NV12)};
    while (fread(&state.header, sizeof state.header, 1, stdin) == 1) {
        state.visible_width = ntohl(state.header.width);
        state.visible_height = ntohl(state.header.height);
        state.stride = state.ref_stride = state.coded_width = round_up(state.visible_width, 16);
        state.coded_height = round_up(state.visible_height, 16);
        const size_t luma_bytes = (size_t)state.stride * state.coded_height;
        const size_t packet_bytes = ntohl(state.header.size);
        u8 *packet = malloc(packet_bytes);
        u8 *frame = calloc(2, luma_bytes);
        if (fread(packet, packet_bytes, 1, stdin) != 1 || v4l2_fwht_decode(&state, packet, frame) != 0) {
            fputs("The recording is damaged, or is not NV12.\n", stderr);
            return 1;
        }
        printf("%u %u\n", state.visible_width, state.visible_height);
        write_rows(frame, &state, state.visible_height);
        write_rows(frame + luma_bytes, &state, state.visible_height / 2);
        free(packet);
        // The next frame may be coded as its difference from this one.
        free(state.ref_frame.buf);
        state.ref_frame.buf = frame;
    }
    free(state.ref_frame.buf);
    return 0;
}
