#include "tests/core/bodies/stand.h"

#include "core/base/maths.h"

stand *stand_try(cJSON *description, pn_error *error) {
    g_autoptr(stand) self = g_new0(stand, 1);
    *self = (stand){description, {.seed = 21}, pn_state_new(64 << 20)};
    self->body = pn_body_new(description, &self->clock, self->state, error);
    if (!self->body)
        return NULL;
    pn_body_birth(self->body);
    return g_steal_pointer(&self);
}

stand *stand_new(cJSON *description) {
    pn_error error;
    stand *self = stand_try(description, &error);
    assert_ok(self, error);
    return self;
}

void stand_free(stand *self) {
    pn_body_free(self->body);
    pn_state_free(self->state);
    cJSON_Delete(self->description);
    g_free(self);
}

int stand_step(stand *self, const double *action) {
    unsigned mode = pn_maths_enter();
    int end = self->body->kind->step(self->body, self->step++, action);
    pn_maths_leave(mode);
    return end;
}

void stand_hold(stand *self, int steps, double first, double second) {
    for (int i = 0; i < steps; i++)
        assert_int_equal(stand_step(self, (double[8]){first, second}), PN_GOES_ON);
}

stand *stand_copy(const stand *self) {
    stand *copy = stand_new(cJSON_Duplicate(self->description, true));
    g_autoptr(GByteArray) saved = g_byte_array_new();
    pn_state_save(self->state, saved);
    pn_error error;
    g_autoptr(GHashTable) entries = pn_archive_open(saved->data, saved->len, &error);
    assert_ok(pn_state_load(copy->state, entries, &error), error);
    copy->step = self->step;
    return copy;
}

double observed(const stand *self, const char *channel) {
    for (int i = 0; i < self->body->interface.observation_count; i++)
        if (g_str_equal(self->body->interface.observations[i].name, channel))
            return self->body->observation[i];
    g_error("there is no observation \"%s\"", channel);
}

pn_tally tallied(const stand *self, const char *metric) {
    for (int i = 0; i < self->body->metric_count; i++)
        if (g_str_equal(self->body->metrics[i].name, metric))
            return self->body->tallies[i];
    g_error("there is no metric \"%s\"", metric);
}

void stand_scale(stand *self, const char *property, double factor) {
    int index = 0;
    while (!g_str_equal(self->body->properties[index], property))
        assert_non_null(self->body->properties[++index]);
    self->body->kind->scale(self->body, index, factor);
}

cJSON *read_figures(const char *path) {
    g_autofree char *text = NULL;
    size_t size = 0;
    assert_true(g_file_get_contents(path, &text, &size, NULL));
    pn_error error;
    cJSON *figures = pn_json_parse(text, size, &error);
    assert_ok(figures, error);
    return figures;
}

double number_at(const cJSON *array, int index) {
    return cJSON_GetNumberValue(cJSON_GetArrayItem(array, index));
}
