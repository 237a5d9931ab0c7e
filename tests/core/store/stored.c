#include "tests/core/store/stored.h"

#include "core/life/description.h"
#include "core/store/instances.h"

stored *stored_new(void) {
    stored *self = g_new0(stored, 1);
    pn_error error;
    self->folder = folder_new();
    self->store = pn_store_open(self->folder, &error);
    assert_ok(self->store, error);
    self->life = pn_life_of_preset("routing", NULL, NULL, 4, STORED_BYTES, &error);
    self->at.branch = 1;
    assert_ok(pn_store_add_instance(self->store, "kept", pn_life_description(self->life),
                                    &self->at.instance, &error),
              error);
    stored_checkpoint(self, NULL);
    return self;
}

void stored_free(stored *self) {
    pn_life_free(self->life);
    pn_store_close(self->store);
    folder_free(self->folder);
    g_free(self);
}

void stored_run(stored *self, int64_t tick) {
    assert_int_equal(pn_life_run(self->life, tick), PN_REACHED);
    self->at.tick = tick;
}

void stored_perturb(stored *self, const char *request) {
    g_autoptr(cJSON) detail = json("{'request': %s}", request);
    g_autofree char *text = pn_json_print(detail);
    pn_event event = {self->at.branch, ++self->at.seq,         self->at.tick,
                      PN_EVENT_CHANGE, .kind = "perturbation", .detail = text};
    pn_error error;
    assert_ok(pn_change_apply(self->life, event.kind, detail, &error) &&
                  pn_store_add_event(self->store, self->at.instance, &event, &error),
              error);
}

pn_checkpoint stored_checkpoint(stored *self, const char *name) {
    g_autoptr(GBytes) saved = pn_life_save(self->life);
    g_autofree char *platform = pn_life_platform(self->life);
    pn_checkpoint checkpoint = {
        .at = self->at, .cause = "periodic", .platform = platform, .name = (char *)name};
    pn_error error;
    assert_ok(pn_store_put_blob(self->store, saved, &checkpoint.blob, &error) &&
                  pn_store_add_checkpoint(self->store, &checkpoint, &error),
              error);
    checkpoint.platform = NULL;
    return checkpoint;
}

pn_checkpoint stored_live(stored *self) {
    stored_run(self, 333);
    stored_perturb(self, "{'kind': 'jolt', 'every': '500ms'}");
    stored_run(self, 700);
    stored_perturb(self, "{'kind': 'swap_actions'}");
    stored_checkpoint(self, "middle");
    stored_perturb(self, "{'kind': 'cut', 'fraction': 0.1}");
    stored_run(self, 1500);
    pn_checkpoint last = stored_checkpoint(self, NULL);
    stored_run(self, 1801);
    stored_perturb(self, "{'kind': 'silence', 'fraction': 0.5}");
    stored_run(self, 2222);
    return last;
}

int64_t stored_number(const stored *self, const char *sql) {
    int64_t number = 0;
    pn_error error;
    assert_ok(pn_store_number(self->store, &(pn_sql){sql}, &number, &error), error);
    return number;
}
