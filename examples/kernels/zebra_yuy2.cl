// SPDX-License-Identifier: LGPL-2.1-or-later
// A raw kernel, for YUY2 of one size on both pads: it draws black stripes over what is brighter than `level`.
//   clkernel location=zebra_yuy2.cl parameters="p,level=200"
kernel void process(global const uchar *in0, int in0_stride, global uchar *out0, int out0_stride, int level)
{
    int x = get_global_id(0), y = get_global_id(1);
    // Each pixel has two bytes: its luma, and U or V by turns.
    uchar2 pixel = vload2(x, in0 + y * in0_stride);
    if (pixel.x > level && (x + y) % 16 < 8)
        pixel.x = 16;
    vstore2(pixel, x, out0 + y * out0_stride);
}
