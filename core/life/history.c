/* A bin is a row of floats: its steps, then each metric's mean, and after the mean of a metric per
 * event its count of events. Means weighted by those counts combine into exact means. */
#include "core/life/history.h"

#include <math.h>
#include <string.h>

#include "core/life/internal.h"

/* Each width divides the next. A ring holds one bin of the next tier more than its stated span, as
 * the tiers hand over on the coarser one's grid. */
static const struct {
    const char *name;
    int64_t width_s, rows;
} tiers[] = {
    {"seconds", 1, 3600 + 60},   /* an hour */
    {"minutes", 60, 10080 + 60}, /* a week */
    {"hours", 3600, 2400 + 24},  /* 100 days */
    {"days", 86400, 1080 + 360}, /* 3 years of 360 days */
    {"years", 360 * 86400, 1000},
};
enum { TIERS = G_N_ELEMENTS(tiers), STEPS_COLUMN = 0 };

typedef struct {
    size_t mean, weight;
} place;

struct pn_history {
    const pn_metric *metrics;
    int metric_count;
    size_t columns;
    place *places; /* each metric's columns */

    /* State. Bin b of a tier is row b % rows of its ring. */
    int64_t second;
    float *rings[TIERS];
    uint32_t rows_used[TIERS];
    double *open; /* a row for each tier's open bin, with sums in place of means */
};

static int64_t bins_closed(const pn_history *history, int tier) {
    return history->second / tiers[tier].width_s;
}

static float *row_of(const pn_history *history, int tier, int64_t bin) {
    return history->rings[tier] + (size_t)(bin % tiers[tier].rows) * history->columns;
}

static bool refresh(void *context, pn_error *error) {
    const pn_history *history = context;
    for (int tier = 0; tier < TIERS; tier++)
        if (history->second < 0 ||
            history->rows_used[tier] != MIN(bins_closed(history, tier), tiers[tier].rows))
            return pn_life_damaged("history", error);
    return true;
}

pn_history *pn_history_new(const pn_metric *metrics, int count, pn_state *state, pn_error *error) {
    pn_history *history = PN_ALLOC(state, pn_history, 1);
    history->metrics = metrics;
    history->metric_count = count;
    history->places = PN_ALLOC(state, place, count);
    history->columns = 1;
    for (int i = 0; i < count; i++) {
        history->places[i].mean = history->columns++;
        history->places[i].weight = metrics[i].per_event ? history->columns++ : STEPS_COLUMN;
    }
    for (int tier = 0; tier < TIERS; tier++) {
        pn_field ring = {.type = PN_F32,
                         .columns = history->columns,
                         .rows = (size_t)tiers[tier].rows,
                         .rows_used = &history->rows_used[tier],
                         .unhashed = true};
        if (!pn_state_afford(state, (double)(ring.rows * ring.columns * sizeof(float)), error))
            return NULL;
        history->rings[tier] = pn_state_declare(state, "history", tiers[tier].name, ring);
    }
    history->open =
        pn_life_record(state, "history", "open", PN_F64, NULL, TIERS * history->columns);
    pn_life_record(state, "history", "second", PN_I64, &history->second, 1);
    pn_state_on_refresh(state, refresh, history);
    return history;
}

void pn_history_clear(pn_history *history) {
    history->second = 0;
    memset(history->rows_used, 0, sizeof history->rows_used);
    memset(history->open, 0, TIERS * history->columns * sizeof *history->open);
}

/* A column that `from` lacks is filled with `absent`. */
static void inherit_column(pn_history *history, size_t column, const pn_history *from,
                           const size_t *source, float absent) {
    for (int tier = 0; tier < TIERS; tier++) {
        history->open[tier * history->columns + column] =
            source ? from->open[tier * from->columns + *source] : 0;
        for (int64_t row = 0; row < from->rows_used[tier]; row++)
            row_of(history, tier, row)[column] = source ? row_of(from, tier, row)[*source] : absent;
    }
}

void pn_history_inherit(pn_history *history, const pn_history *from) {
    history->second = from->second;
    memcpy(history->rows_used, from->rows_used, sizeof history->rows_used);
    inherit_column(history, STEPS_COLUMN, from, &(size_t){STEPS_COLUMN}, 0);
    for (int i = 0; i < history->metric_count; i++) {
        const place *source = NULL;
        for (int k = 0; k < from->metric_count; k++)
            if (strcmp(from->metrics[k].name, history->metrics[i].name) == 0 &&
                from->metrics[k].per_event == history->metrics[i].per_event)
                source = &from->places[k];
        inherit_column(history, history->places[i].mean, from, source ? &source->mean : NULL, NAN);
        if (history->metrics[i].per_event)
            inherit_column(history, history->places[i].weight, from,
                           source ? &source->weight : NULL, 0);
    }
}

int64_t pn_history_second(const pn_history *history) {
    return history->second;
}

void pn_history_add(pn_history *history, double steps, const pn_tally *rises) {
    history->open[STEPS_COLUMN] += steps;
    for (int i = 0; i < history->metric_count; i++) {
        place at = history->places[i];
        history->open[at.mean] += rises[i].sum;
        if (at.weight != STEPS_COLUMN)
            history->open[at.weight] += rises[i].count;
    }
}

/* Stores a tier's open bin, and hands its sums on to the open bin of the next. */
static void close_bin(pn_history *history, int tier, int64_t bin) {
    double *sums = history->open + (size_t)tier * history->columns;
    float *row = row_of(history, tier, bin);
    for (int i = 0; i < history->metric_count; i++) {
        place at = history->places[i];
        row[at.weight] = (float)sums[at.weight];
        row[at.mean] = sums[at.weight] > 0 ? (float)(sums[at.mean] / sums[at.weight]) : 0;
    }
    row[STEPS_COLUMN] = (float)sums[STEPS_COLUMN];
    for (size_t column = 0; tier + 1 < TIERS && column < history->columns; column++)
        sums[history->columns + column] += sums[column];
    memset(sums, 0, history->columns * sizeof *sums);
}

void pn_history_advance(pn_history *history, int64_t second) {
    for (int tier = 0; tier < TIERS; tier++) {
        int64_t was_open = bins_closed(history, tier);
        int64_t now_open = second / tiers[tier].width_s;
        if (now_open == was_open)
            break;
        close_bin(history, tier, was_open);
        for (int64_t bin = MAX(was_open + 1, now_open - tiers[tier].rows); bin < now_open; bin++)
            memset(row_of(history, tier, bin), 0, history->columns * sizeof(float));
        history->rows_used[tier] = (uint32_t)MIN(now_open, tiers[tier].rows);
    }
    history->second = second;
}

/* A tier answers from this age up to that of the finer one, so each second is counted once. */
static int64_t first_second(const pn_history *history, int tier) {
    int64_t oldest_s =
        (bins_closed(history, tier) - history->rows_used[tier]) * tiers[tier].width_s;
    int64_t grid_s = tiers[MIN(tier + 1, TIERS - 1)].width_s;
    return (oldest_s + grid_s - 1) / grid_s * grid_s;
}

int64_t pn_history_grain(const pn_history *history, int64_t age_s) {
    int tier = 0;
    while (tier + 1 < TIERS && MAX(age_s, 0) < first_second(history, tier))
        tier++;
    return tiers[tier].width_s;
}

void pn_history_means(const pn_history *history, int metric, int64_t from_s, int64_t every_s,
                      size_t count, double *means) {
    for (size_t i = 0; i < count; i++)
        means[i] = NAN;
    place at = history->places[metric];
    size_t filling = 0;
    pn_tally tally = {0};
    for (int tier = TIERS - 1; tier >= 0; tier--) {
        int64_t width_s = tiers[tier].width_s;
        int64_t end_s = tier > 0 ? first_second(history, tier - 1) : history->second;
        int64_t start_s = CLAMP(from_s, first_second(history, tier), end_s);
        for (int64_t bin = (start_s + width_s - 1) / width_s; bin * width_s < end_s; bin++) {
            size_t index = (size_t)((bin * width_s - from_s) / every_s);
            if (index >= count)
                return;
            const float *row = row_of(history, tier, bin);
            if (!(row[at.weight] > 0) || isnan(row[at.mean]))
                continue;
            if (index != filling)
                tally = (pn_tally){0};
            filling = index;
            tally.sum += (double)row[at.mean] * row[at.weight];
            tally.count += row[at.weight];
            means[index] = tally.sum / tally.count;
        }
    }
}
