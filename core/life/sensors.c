#include <string.h>

#include "core/base/noise.h"
#include "core/life/internal.h"

/* A delay may last the longer of these. */
enum { DELAY_STEPS = 100, DELAY_US = 1000000 };
enum { NOISE_STREAM, DROPOUT_STREAM };

static int64_t ring_rows(const pn_sensors *sensors) {
    return sensors->longest_delay + 1;
}

static bool refresh(void *context, pn_error *error) {
    const pn_life *life = context;
    const pn_sensors *sensors = &life->sensors;
    return (sensors->recorded >= 0 && sensors->recorded <= life->step + 1 &&
            sensors->rows_used == MIN(sensors->recorded, ring_rows(sensors))) ||
           pn_life_damaged("delay of the sensors", error);
}

bool pn_sensors_init(pn_life *life, pn_error *error) {
    pn_sensors *sensors = &life->sensors;
    const pn_interface *interface = &life->body->interface;
    sensors->longest_delay = (int)MAX(DELAY_STEPS, DELAY_US / interface->period_us);
    pn_field past = {.type = PN_F64,
                     .columns = (size_t)interface->observation_count,
                     .rows = (size_t)ring_rows(sensors),
                     .rows_used = &sensors->rows_used};
    if (!pn_state_afford(life->state, (double)(past.rows * past.columns * sizeof(double)), error))
        return false;
    sensors->past = pn_state_declare(life->state, "sensors", "past", past);
    pn_state_array(life->state, "sensors", "recorded", PN_I64, &sensors->recorded, 1);
    pn_state_on_refresh(life->state, refresh, life);
    return true;
}

void pn_sensors_forget(pn_sensors *sensors) {
    sensors->recorded = sensors->rows_used = 0;
}

/* Until a delay has lasted its own length, the observation stays as it was when it began. */
static void delay(pn_life *life, size_t count) {
    pn_sensors *sensors = &life->sensors;
    int64_t newest = sensors->recorded++;
    sensors->rows_used = (uint32_t)MIN(sensors->recorded, ring_rows(sensors));
    memcpy(sensors->past + (size_t)(newest % ring_rows(sensors)) * count, life->sensed,
           count * sizeof(double));
    for (size_t i = 0; i < count; i++) {
        int64_t shown = MAX(newest - (int64_t)life->knobs.now.of[PN_KNOB_DELAY][i], 0);
        life->sensed[i] = sensors->past[(size_t)(shown % ring_rows(sensors)) * count + i];
    }
}

const double *pn_sensors_read(pn_life *life) {
    double *const *knob = life->knobs.now.of;
    size_t count = (size_t)life->body->interface.observation_count;
    uint64_t step = (uint64_t)life->step;
    memcpy(life->sensed, life->body->observation, count * sizeof(double));
    if (life->knobs.sensors_delayed)
        delay(life, count);
    for (uint32_t i = 0; i < count; i++) {
        pn_key noise = {(uint64_t)knob[PN_KNOB_NOISE_SEED][i], PN_NOISE_SENSOR, NOISE_STREAM};
        pn_key dropout = {(uint64_t)knob[PN_KNOB_DROPOUT_SEED][i], PN_NOISE_SENSOR, DROPOUT_STREAM};
        if (knob[PN_KNOB_NOISE][i] > 0)
            life->sensed[i] += knob[PN_KNOB_NOISE][i] * pn_noise_normal(noise, i, step);
        if (knob[PN_KNOB_DROPOUT][i] > 0 &&
            pn_noise_uniform(dropout, i, step) < knob[PN_KNOB_DROPOUT][i])
            life->sensed[i] = 0;
    }
    return life->sensed;
}
