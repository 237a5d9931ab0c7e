/* A life inside a robot's own process, with no daemon. The robot is a point on a line that is
 * rewarded for nearing a goal, and the network is the one that Perennial proposes for it.
 *
 *     cc embed.c $(pkg-config --cflags --libs perennial) -o embed */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/life/description.h"

enum { STEPS_PER_HOUR = 180000 };

static const char body_text[] = "{\"kind\": \"remote\", \"period\": \"20ms\","
                                " \"observations\": [\"offset\"], \"actions\": [\"speed\"]}";

int main(void) {
    pn_error error;
    g_autoptr(cJSON) body = pn_json_parse(body_text, strlen(body_text), &error);
    g_autoptr(pn_life) life = pn_life_of_preset(NULL, NULL, body, 1, SIZE_MAX, &error);
    if (!life) {
        fprintf(stderr, "%s: %s\n", error.pointer, error.detail);
        return 1;
    }
    double offset = 1;
    double reward = 0;
    int goals = 0;
    for (int step = 1; step <= 3 * STEPS_PER_HOUR; step++) {
        pn_life_feed(life, (double[]){reward, PN_GOES_ON, offset});
        if (pn_life_run(life, INT64_MAX) == PN_FAULTED)
            return 1;
        double speed = pn_body_remote(pn_life_body(life))->action[0];

        double next = CLAMP(offset - 0.02 * speed, -1, 1);
        reward = (fabs(offset) - fabs(next)) / 0.02;
        goals += fabs(next) < 0.05;
        offset = fabs(next) >= 0.05 ? next : 1 - 2 * (goals % 2);
        if (step % STEPS_PER_HOUR == 0)
            printf("after %d h: %d goals\n", step / STEPS_PER_HOUR, goals);
    }
    g_autoptr(GBytes) saved = pn_life_save(life); /* for pn_life_load */
    printf("saved in %zu bytes\n", g_bytes_get_size(saved));
    return 0;
}
