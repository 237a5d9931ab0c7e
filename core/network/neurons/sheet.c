#include "core/network/neurons/sheet.h"

#include "core/base/maths.h"

typedef struct {
    double fall_ms[PN_PSP_KINDS], rise_ms[PN_PSP_KINDS];
} settings;

const pn_param pn_psp_params[] = {
    {"excitatory_fall_ms", PN_REAL, offsetof(settings, fall_ms[PN_EXCITATORY]), "20", 0.01, 1e4,
     "The slow time constant of an excitatory potential."},
    {"excitatory_rise_ms", PN_REAL, offsetof(settings, rise_ms[PN_EXCITATORY]), "2", 0.01, 1e4,
     "Its fast time constant, at most 0.9 of the slow one."},
    {"inhibitory_fall_ms", PN_REAL, offsetof(settings, fall_ms[PN_INHIBITORY]), "10", 0.01, 1e4,
     "The slow time constant of an inhibitory potential."},
    {"inhibitory_rise_ms", PN_REAL, offsetof(settings, rise_ms[PN_INHIBITORY]), "1", 0.01, 1e4,
     "Its fast time constant, at most 0.9 of the slow one."},
    {0},
};

bool pn_sheet_build(pn_network *network, cJSON *psp, pn_error *error) {
    settings given;
    if (!pn_params_read(psp, pn_psp_params, &given, error))
        return false;
    pn_sheet *sheet = &network->sheet;
    size_t count = network->sheet_size;
    sheet->size = pn_round_up(count, PN_LANES);
    sheet->tick_s = (float)network->tick_s;

    static const char *const owners[] = {"sheet/excitatory", "sheet/inhibitory"};
    for (int kind = 0; kind < PN_PSP_KINDS; kind++) {
        double fall_ms = given.fall_ms[kind];
        double rise_ms = given.rise_ms[kind];
        if (rise_ms > 0.9 * fall_ms)
            return pn_fail_at(error, pn_psp_params[2 * kind + 1].name,
                              "a rise of %g ms is more than 0.9 of the fall of %g ms", rise_ms,
                              fall_ms);
        sheet->psp[kind] = (pn_psp){
            .slow_decay = (float)pn_exp(-1000 * network->tick_s / fall_ms),
            .fast_decay = (float)pn_exp(-1000 * network->tick_s / rise_ms),
            .gain = (float)(fall_ms / (fall_ms - rise_ms)),
            .slow = pn_network_dynamic(network, owners[kind], "slow", PN_F32, count),
            .fast = pn_network_dynamic(network, owners[kind], "fast", PN_F32, count),
        };
    }
    sheet->bias = pn_network_dynamic(network, "sheet", "bias", PN_F32, count);
    sheet->resting = pn_network_dynamic(network, "sheet", "resting", PN_F32, count);
    sheet->refractory = PN_ALLOC(network->state, float, sheet->size);
    sheet->bias_rise = PN_ALLOC(network->state, float, sheet->size);
    sheet->bias_fall = PN_ALLOC(network->state, float, sheet->size);
    sheet->drive = network->drive;
    network->sheet_noise = PN_ALLOC(network->state, uint32_t, sheet->size * PN_BLOCK_ROWS);
    network->sheet_current = PN_ALLOC(network->state, float, sheet->size);
    return true;
}
