#include "core/network/rules/contacts.h"

pn_contacts pn_contacts_lay_out(const pn_projection *projection) {
    pn_state *state = projection->network->state;
    size_t pairs = (size_t)projection->from.size * projection->to.size;
    size_t with[PN_MAX_CONTACTS + 1] = {0};
    for (size_t pair = 0; pair < pairs; pair++)
        with[projection->pair_contacts[pair]]++;

    /* Groups are sorted by their contacts. */
    pn_contacts layout = {projection, .places = PN_ALLOC(state, uint32_t, pairs)};
    size_t first_group[PN_MAX_CONTACTS + 1] = {0};
    size_t first_row[PN_MAX_CONTACTS + 1] = {0};
    for (size_t contacts = 1; contacts <= PN_MAX_CONTACTS; contacts++) {
        size_t groups = pn_round_up(with[contacts], PN_LANES) / PN_LANES;
        first_group[contacts] = layout.groups.count;
        first_row[contacts] = layout.row_count;
        layout.groups.count += groups;
        layout.row_count += groups * contacts;
    }
    size_t lanes = pn_round_up(layout.groups.count * PN_LANES, PN_WORD_BITS);
    uint32_t *cells = PN_ALLOC(state, uint32_t, lanes);
    uint32_t *pair_of_lane = PN_ALLOC(state, uint32_t, lanes);
    uint8_t *group_contacts = PN_ALLOC(state, uint8_t, layout.groups.count);
    layout.groups = (pn_groups){layout.groups.count, cells, pair_of_lane, group_contacts};

    size_t columns = projection->fanout->columns;
    for (size_t lane = 0; lane < lanes; lane++)
        cells[lane] = (uint32_t)(projection->from.size * columns); /* spare */

    size_t placed[PN_MAX_CONTACTS + 1] = {0};
    for (size_t pair = 0; pair < pairs; pair++) {
        size_t contacts = projection->pair_contacts[pair];
        if (contacts == 0)
            continue;
        size_t nth = placed[contacts] / PN_LANES;
        size_t lane = placed[contacts]++ % PN_LANES;
        size_t group = first_group[contacts] + nth;
        cells[group * PN_LANES + lane] = (uint32_t)(pair / projection->to.size * columns +
                                                    projection->lead + pair % projection->to.size);
        pair_of_lane[group * PN_LANES + lane] = (uint32_t)pair;
        group_contacts[group] = (uint8_t)contacts;
        layout.places[pair] = (uint32_t)((first_row[contacts] + nth * contacts) * PN_LANES + lane);
    }
    return layout;
}

typedef struct {
    float *placed, *listed;
} orders;

static void save_one(void *context, size_t synapse, size_t place) {
    const orders *o = context;
    o->listed[synapse] = o->placed[place];
}

static void load_one(void *context, size_t synapse, size_t place) {
    const orders *o = context;
    o->placed[place] = o->listed[synapse];
}

void pn_contacts_copy(const pn_contacts *layout, float *placed, float *listed, bool to_list) {
    orders o = {placed, listed};
    if (to_list)
        pn_contacts_visit(layout, save_one, &o);
    else
        pn_contacts_visit(layout, load_one, &o);
}

static void reorder(const void *context, void *data, void *canonical, G_GNUC_UNUSED size_t size,
                    bool saving) {
    pn_contacts_copy(context, data, canonical, saving);
}

float *pn_contacts_alloc(const pn_contacts *layout) {
    return pn_network_dynamic(layout->projection->network, NULL, NULL, PN_F32,
                              layout->row_count * PN_LANES);
}

float *pn_contacts_declare(const pn_contacts *layout, const char *name) {
    const pn_projection *p = layout->projection;
    return pn_state_declare(p->network->state, p->owner, name,
                            (pn_field){.type = PN_F32,
                                       .data = pn_contacts_alloc(layout),
                                       .columns = p->synapse_count,
                                       .reorder = reorder,
                                       .context = layout});
}
