/* Reads the decoders. Each splits one population evenly among its actions, in order. */
#include <string.h>

#include "core/network/channels.h"

typedef struct {
    const char *kind, *population;
    cJSON *actions;
    double scale, smoothing;
} settings;

const pn_param pn_decoder_params[] = {
    {PN_PARAM(settings, kind, PN_TEXT), PN_REQUIRED, 0, 0, "How activity becomes an action."},
    {PN_PARAM(settings, population, PN_NAME), PN_REQUIRED, 0, 0,
     "The population that is read, in equal shares for the actions."},
    {PN_PARAM(settings, actions, PN_NAMES), PN_OPTIONAL, 1, PN_MAX_CHANNELS,
     "The actions that it drives. The default is the one with the decoder's name, or else all."},
    {PN_PARAM(settings, scale, PN_REAL), "1", -1e6, 1e6, "Multiplies each command."},
    {PN_PARAM(settings, smoothing, PN_REAL), "0", 0, 0.999,
     "The share of the previous action that is kept in the next."},
    {0},
};

bool pn_decoder_needs_spikes(pn_decoder *decoder, pn_error *error) {
    pn_ring_need(&decoder->network->spikes, decoder->network->clock->ticks_per_step - 1);
    return decoder->population->kind->spiking ||
           pn_fail_at(error, "population", "a %s decoder counts spikes, and \"%s\" has none",
                      decoder->kind->kind.name, decoder->population->name);
}

static bool attach(pn_decoder *decoder, const settings *given, const char *name, pn_error *error) {
    pn_network *network = decoder->network;
    const pn_interface *body = network->interface;
    decoder->population = pn_population_find(network, given->population, "population", error);
    if (!decoder->population)
        return false;
    bool named = pn_channel_find(body->actions, body->action_count, name) >= 0;
    g_autoptr(cJSON) own = named ? cJSON_CreateStringArray(&name, 1) : NULL;
    decoder->actions = pn_channels_choose(network, given->actions ? given->actions : own, "actions",
                                          &decoder->action_count, error);
    if (!decoder->actions)
        return false;

    int unit = decoder->action_count * decoder->kind->neurons_per_action;
    if (unit == 0 || decoder->population->size % unit != 0)
        return pn_fail_at(error, "population",
                          "\"%s\" has %d neurons, but a %s decoder for %d actions needs a multiple "
                          "of %d",
                          given->population, decoder->population->size, decoder->kind->kind.name,
                          decoder->action_count, unit);
    decoder->share = (uint32_t)(decoder->population->size / decoder->action_count);
    decoder->scale = given->scale;
    decoder->smoothing = given->smoothing;
    decoder->previous = pn_network_dynamic(network, decoder->owner, "previous", PN_F64,
                                           (size_t)decoder->action_count);
    return true;
}

static pn_decoder *read_decoder(pn_network *network, cJSON *description, pn_error *error) {
    const pn_decoder_kind *kind = pn_kind_read(description, "kind", NULL, pn_decoder_kinds, error);
    if (!kind || !pn_name_check(description->string, NULL, error))
        return NULL;
    pn_decoder *decoder = pn_state_alloc(network->state, 1, kind->struct_size);
    *decoder = (pn_decoder){.kind = kind,
                            .network = network,
                            .owner = pn_network_owner(network, "decoder", description->string)};
    settings given = {0};
    const pn_binding bindings[] = {{pn_decoder_params, &given}, {kind->kind.params, decoder}};
    bool valid = pn_params_read_all(description, bindings, G_N_ELEMENTS(bindings), error) &&
                 attach(decoder, &given, description->string, error) && kind->check(decoder, error);
    return valid ? decoder : NULL;
}

bool pn_decoders_read(pn_network *network, cJSON *decoders, pn_error *error) {
    const pn_interface *body = network->interface;
    g_autofree int *drivers = g_new0(int, body->action_count + 1);
    network->decoders = PN_ALLOC(network->state, pn_decoder *, cJSON_GetArraySize(decoders));
    for (cJSON *description = decoders->child; description; description = description->next) {
        pn_decoder *decoder = read_decoder(network, description, error);
        if (!decoder)
            return pn_error_within(error, description->string);
        network->decoders[network->decoder_count++] = decoder;
        for (int k = 0; k < decoder->action_count; k++)
            drivers[decoder->actions[k]]++;
    }
    for (int action = 0; action < body->action_count; action++)
        if (drivers[action] != 1)
            return pn_fail(error, PN_INVALID,
                           "the action \"%s\" is driven by %d decoders, and needs exactly one",
                           body->actions[action].name, drivers[action]);
    return true;
}
