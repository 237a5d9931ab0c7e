#include "core/base/duration.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Largest first; zero stands for steps. */
static const struct {
    const char *name;
    int64_t microseconds;
} units[] = {
    {"d", 86400 * PN_US_PER_S},
    {"h", 3600 * PN_US_PER_S},
    {"min", 60 * PN_US_PER_S},
    {"s", PN_US_PER_S},
    {"ms", 1000},
    {"us", 1},
    {"steps", 0},
    {"step", 0},
};

bool pn_duration_parse(const char *text, pn_duration *duration, pn_error *error) {
    g_autofree char *copy = g_strstrip(g_strdup(text));
    char *unit = copy;
    long double number = 0;
    if ((g_ascii_isdigit(*copy) || *copy == '.') && !strpbrk(copy, "xX"))
        number = strtold(copy, &unit);
    bool has_number = unit != copy;
    g_strchug(unit);

    for (size_t i = 0; has_number && i < G_N_ELEMENTS(units); i++) {
        if (strcmp(unit, units[i].name) != 0)
            continue;
        bool in_steps = units[i].microseconds == 0;
        long double amount = number * (long double)MAX(units[i].microseconds, 1);
        if (roundl(amount) >= (long double)PN_MAX_US)
            return pn_fail(error, PN_INVALID, "the duration \"%.40s\" is too long", text);
        if (fabsl(amount - roundl(amount)) > amount * 1e-15L)
            return pn_fail(error, PN_INVALID, "\"%.40s\" is not a whole number of %s", text,
                           in_steps ? "steps" : "microseconds");
        *duration = (pn_duration){(int64_t)roundl(amount), in_steps, true};
        return true;
    }
    return pn_fail(error, PN_INVALID,
                   "\"%.40s\" is not a duration: give a number that is not negative and one of the "
                   "units us, ms, s, min, h, d and steps, such as \"1.5s\"",
                   text);
}

char *pn_duration_print(int64_t microseconds) {
    if (microseconds == 0)
        return g_strdup("0s");
    size_t i = 0;
    while (microseconds % units[i].microseconds != 0)
        i++;
    return g_strdup_printf("%" PRId64 "%s", microseconds / units[i].microseconds, units[i].name);
}

bool pn_duration_ticks(pn_duration duration, const pn_clock *clock, const char *key, int64_t *ticks,
                       pn_error *error) {
    if (duration.in_steps) {
        if (duration.amount >= PN_MAX_US / (clock->tick_us * clock->ticks_per_step))
            return pn_fail_at(error, key, "\"%s\" is too long", key);
        *ticks = duration.amount * clock->ticks_per_step;
        return true;
    }
    if (duration.amount % clock->tick_us != 0) {
        g_autofree char *given = pn_duration_print(duration.amount);
        g_autofree char *tick = pn_duration_print(clock->tick_us);
        return pn_fail_at(error, key, "\"%s\" is %s, which is not a whole number of ticks of %s",
                          key, given, tick);
    }
    *ticks = duration.amount / clock->tick_us;
    return true;
}
