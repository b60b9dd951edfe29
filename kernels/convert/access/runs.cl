// SPDX-License-Identifier: LGPL-2.1-or-later
// Loads and stores a run: the bytes that LANES pixels have in a row of a plane. The host has checked that runs begin
// at multiples of ALIGNMENT, or of their own size if that is less. Only a kernel with EDGES gets runs that are cut off.

#include "common.cl"
#include "convert/access/cut.cl"
#include "lanes.cl"

CONSTANT(ALIGNMENT)
CONSTANT(EDGES)
// A work-item visits so many rows in turn that a CPU's own prefetcher cannot follow them all.
CONSTANT(SPANS_MANY_ROWS)

// A run is up to three vectors of words. A GPU gets more than four lanes only for runs that fit into one vector.
#if ON_CPU || LANES == 4
typedef Codes Run;
#define RUN(a, b, c) FOUR(Run, a, b, c, NO_WORDS)
#define PART(run, i) (run).c##i
#else
typedef uintN Run;
#define RUN(a, b, c) (a)
#define PART(run, i) (run)
#endif
#define SHORT_RUN(words) RUN(words, NO_WORDS, NO_WORDS)

// Parts of a vector of words, as they lie in memory.
#define ALIGNED(bytes) __attribute__((aligned(LEAST(ALIGNMENT, bytes))))
typedef ucharH ALIGNED(LANES / 2) Eighth;
typedef uintQ ALIGNED(LANES) Quarter;
typedef uintH ALIGNED(2 * LANES) Half;
typedef uintN ALIGNED(4 * LANES) Whole;

// `room` is the number of bytes that may be read from there on.
FUNCTION Run load_run(global const uchar *at, const int bytes, int room)
{
    const uintQ none = (uintQ)(0u);
    global const Quarter *quarters = (global const Quarter *)at;
    global const Whole *wholes = (global const Whole *)at;
    PREFETCH(at + (SPANS_MANY_ROWS ? 64 + 2 * bytes : 512));
    if (EDGES && RARELY(room < bytes))
        return RUN(load_bytes(at, room), bytes > 4 * LANES ? load_bytes(at + 4 * LANES, room - 4 * LANES) : NO_WORDS,
                   NO_WORDS);
    if (bytes == LANES / 2)
        return SHORT_RUN((uintN)(AS(uintQ, ((ucharN)(*(global const Eighth *)at, (ucharH)(0)))), none, none, none));
    if (bytes == LANES)
        return SHORT_RUN((uintN)(quarters[0], none, none, none));
    if (bytes == 2 * LANES)
        return SHORT_RUN((uintN)(*(global const Half *)at, none, none));
    if (bytes == 3 * LANES)
        return SHORT_RUN((uintN)(quarters[0], quarters[1], quarters[2], none));
    return RUN(wholes[0], bytes > 4 * LANES ? wholes[1] : NO_WORDS, NO_WORDS);
}

// `room` is the number of bytes that are left in the row. Its padding is never written.
FUNCTION void store_run(global uchar *at, const int bytes, int room, Run run)
{
    global Quarter *quarters = (global Quarter *)at;
    global Half *halves = (global Half *)at;
    global Whole *wholes = (global Whole *)at;
    if (SPANS_MANY_ROWS)
        PREFETCH(at + 64 + 2 * bytes);
    if (EDGES && RARELY(room < bytes)) {
        store_bytes(at, room, PART(run, 0));
        if (bytes > 4 * LANES)
            store_bytes(at + 4 * LANES, room - 4 * LANES, PART(run, 1));
        if (bytes > 8 * LANES)
            store_bytes(at + 8 * LANES, room - 8 * LANES, PART(run, 2));
    } else if (bytes == LANES / 2) {
        *(global Eighth *)at = AS(ucharN, PART(run, 0).lo.lo).lo;
    } else if (bytes == LANES) {
        quarters[0] = PART(run, 0).lo.lo;
    } else if (bytes == 2 * LANES) {
        halves[0] = PART(run, 0).lo;
    } else if (bytes == 3 * LANES) {
        quarters[0] = PART(run, 0).lo.lo;
        quarters[1] = PART(run, 0).lo.hi;
        quarters[2] = PART(run, 0).hi.lo;
    } else if (bytes == 6 * LANES) {
        halves[0] = PART(run, 0).lo;
        halves[1] = PART(run, 0).hi;
        halves[2] = PART(run, 1).lo;
    } else {
        wholes[0] = PART(run, 0);
        if (bytes > 4 * LANES)
            wholes[1] = PART(run, 1);
        if (bytes > 8 * LANES)
            wholes[2] = PART(run, 2);
    }
}
