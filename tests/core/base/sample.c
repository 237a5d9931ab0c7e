#include "tests/core/base/sample.h"

static const char *const colours[] = {"red", "green", NULL};

const pn_param sample_params[] = {
    {PN_PARAM(sample, name, PN_NAME), PN_REQUIRED, 0, 0, "What to call it."},
    {PN_PARAM(sample, note, PN_TEXT), PN_OPTIONAL, 1, 8, "A remark."},
    {PN_PARAM(sample, paused, PN_BOOL), "true", 0, 0, "Whether it waits."},
    {PN_PARAM(sample, size, PN_INT), "3", 1, 10, "How many."},
    {PN_PARAM(sample, colour, PN_CHOICE), "\"green\"", 0, 0, "Its colour.", colours},
    {PN_PARAM(sample, steps, PN_COUNT), PN_OPTIONAL, 0, 1e12, "How far."},
    {PN_PARAM(sample, every, PN_TIME), PN_OPTIONAL, 1, 3600, "How often."},
    {PN_PARAM(sample, rate, PN_REAL), PN_OPTIONAL, -1, 0, "How fast."},
    {PN_PARAM(sample, seed, PN_SEED), PN_OPTIONAL, 0, 0, "Its noise."},
    {PN_PARAM(sample, by, PN_DURATION), PN_OPTIONAL, 1, 0, "How long."},
    {PN_PARAM(sample, names, PN_NAMES), PN_OPTIONAL, 1, 2, "Which ones."},
    {PN_PARAM(sample, range, PN_REALS), PN_OPTIONAL, 2, 2, "Low and high."},
    {PN_PARAM(sample, items, PN_ARRAY), PN_OPTIONAL, 0, 2, "A list."},
    {PN_PARAM(sample, members, PN_OBJECT), PN_OPTIONAL, 0, 1, "A map."},
    {PN_PARAM(sample, extra, PN_ANY), PN_OPTIONAL, 0, 0, "Anything."},
    {0},
};

static const pn_kind plain = {"plain", "Has no fields.", NULL};
static const pn_kind rich = {"rich", "Has them all.", sample_params};
const pn_kind *const sample_kinds[] = {&plain, &rich, NULL};
