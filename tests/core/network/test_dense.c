/* Every dense rule under every bound against its equations in double precision. In each tick the
 * reference predicts the activity and then goes on from the network's own, so that a potential
 * within rounding of the threshold cannot part the two. */
#include "tests/core/network/rig.h"
#include "tests/support/kernel_sets.h"

enum { STATIC, ABCD, OJA, OJA_TRACE, STDP, SOFT_STDP, RULES };
enum { NONE, CLIP, NORMALISE, LEAK, BOUNDS };
static const char *const rules[] = {"'static'",    "'abcd'", "'oja'",
                                    "'oja_trace'", "'stdp'", "'stdp', 'soft_limit': 1.5"};
static const char *const bounds[] = {"none", "clip", "normalise", "leak"};
static const int genes_per_synapse[] = {1, 6, 2, 2, 3, 3};

/* The last projection is onto few neurons, which changes its layout. The ticks pass a fold. */
enum { INPUTS = 4, HIDDEN = 37, NEURONS = INPUTS + HIDDEN + 3, PROJECTIONS = 4, TICKS = 1100 };
static const int delays[PROJECTIONS] = {0, 1, 3, 0};
static const double rate = 0.01;
static const double limit = 0.6;

typedef struct {
    pn_synapse *wiring;
    size_t count;
    const float *genes;
    double *weights;
    double pre_trace[NEURONS], post_trace[NEURONS];
} projection;

typedef struct {
    int rule, bound;
    bool lif;
    projection projections[PROJECTIONS];
    float activity[TICKS][NEURONS];
    double potential[NEURONS];
} reference;

static rig *build(int rule, int bound, bool lif) {
    g_autofree char *plastic =
        g_strdup_printf(", 'bound': '%s', 'rate': %g, 'limit': %g", bounds[bound], rate, limit);
    g_autofree char *fields = g_strdup_printf("'probability': 0.8, 'rule': %s%s", rules[rule],
                                              rule == STATIC ? "" : plastic);
    const char *neuron =
        lif ? "'lif', 'leak': 0.3, 'threshold': 0.2, 'rest': -0.1, 'resistance': 1.5" : "'rate'";
    return rig_new(json("{'populations': {'in': {'kind': 'direct', 'constant': true},"
                        "'hidden': {'kind': %s, 'size': 37}, 'out': {'kind': %s, 'size': 3}},"
                        "'projections': {'in': {'from': 'in', 'to': 'hidden', %s},"
                        "'recurrent': {'from': 'hidden', 'to': 'hidden', %s},"
                        "'back': {'from': 'out', 'to': 'hidden', 'delay_ticks': 3, %s},"
                        "'out': {'from': 'hidden', 'to': 'out', %s}},"
                        "'decoders': {'u': {'kind': 'graded', 'population': 'out'}}}",
                        neuron, neuron, fields, fields, fields, fields),
                   20000);
}

static const float *arriving(const reference *r, int p, int tick) {
    static const float before_birth[NEURONS];
    return tick >= delays[p] ? r->activity[tick - delays[p]] : before_birth;
}

static void check_activity(reference *r, int tick) {
    double current[NEURONS] = {0};
    for (int p = 0; p < PROJECTIONS; p++) {
        const projection *own = &r->projections[p];
        const float *pre = arriving(r, p, tick);
        for (size_t s = 0; s < own->count; s++)
            current[own->wiring[s].post] += own->weights[s] * pre[own->wiring[s].pre];
    }
    for (int k = INPUTS; k < NEURONS; k++) {
        double *v = &r->potential[k];
        *v += 1.5 * current[k] - 0.3 * (*v + 0.1);
        if (!r->lif)
            assert_near(r->activity[tick][k], tanh(current[k]), 2e-4);
        else if (fabs(*v - 0.2) > 5e-4)
            assert_near(r->activity[tick][k], *v > 0.2, 0);
        *v = r->activity[tick][k] == 1 ? -0.1 : *v;
    }
}

static double change_of(int rule, const projection *own, size_t s, double pre, double post) {
    const float *gene = own->genes + s;
    size_t n = own->count;
    double w = own->weights[s];
    if (rule == ABCD)
        return gene[n] *
               (gene[2 * n] * pre * post + gene[3 * n] * post + gene[4 * n] * pre + gene[5 * n]);
    if (rule == OJA)
        return gene[n] * post * (pre - post * w);
    if (rule == OJA_TRACE)
        return gene[n] * post * (pre - post * (w - gene[0]) / gene[n]);
    double rise = gene[n] * (rule == SOFT_STDP ? 1.5 - w : 1);
    double fall = gene[2 * n] * (rule == SOFT_STDP ? 1.5 + w : 1);
    return rise * own->pre_trace[own->wiring[s].pre] * post -
           fall * own->post_trace[own->wiring[s].post] * pre;
}

static void learn(reference *r, int p, int tick) {
    projection *own = &r->projections[p];
    const float *pre = arriving(r, p, tick);
    const float *post = r->activity[tick];
    for (int k = 0; k < NEURONS; k++) {
        own->pre_trace[k] = 0.8 * own->pre_trace[k] + pre[k];
        own->post_trace[k] = 0.8 * own->post_trace[k] + post[k];
    }
    double largest = 0;
    for (size_t s = 0; s < own->count; s++) {
        double *w = &own->weights[s];
        double leak = r->bound == LEAK ? 0.02 * (*w - own->genes[s]) : 0;
        *w +=
            rate * change_of(r->rule, own, s, pre[own->wiring[s].pre], post[own->wiring[s].post]) -
            leak;
        *w = r->bound == CLIP ? CLAMP(*w, -limit, limit) : *w;
        largest = MAX(largest, fabs(*w));
    }
    for (size_t s = 0; r->bound == NORMALISE && s < own->count; s++)
        own->weights[s] *= limit / largest;
}

/* The largest error of a weight, relative to the largest weight. */
static double finish(const reference *r, const rig *net) {
    double worst = 0;
    double largest = 0;
    double moved = 0;
    for (int p = 0; p < PROJECTIONS; p++) {
        const projection *own = &r->projections[p];
        size_t count = 0;
        g_autofree pn_synapse *now = rig_synapses(net, p, &count);
        for (size_t s = 0; s < count; s++) {
            worst = fmax(worst, fabs(now[s].weight - own->weights[s]));
            largest = fmax(largest, fabs(own->weights[s]));
            moved = fmax(moved, fabs(own->weights[s] - own->genes[s]));
        }
        g_free(own->wiring);
        g_free(own->weights);
    }
    assert_true(r->rule == STATIC ? moved == 0 : moved > 0.005);
    return worst / largest;
}

static void show_noise(rig *net) {
    uint64_t held = (uint64_t)net->clock.tick / 3;
    rig_step(net, (double[]){rig_draw(0, held), rig_draw(1, held), rig_draw(2, held)}, 0);
}

static double compare(int rule, int bound, bool lif) {
    g_autofree reference *r = g_new0(reference, 1);
    r->rule = rule;
    r->bound = bound;
    r->lif = lif;
    g_autoptr(rig) net = build(rule, bound, lif);
    size_t gene_count = 0;
    const float *genes = pn_network_genes(net->network, &gene_count);
    for (int p = 0; p < PROJECTIONS; p++) {
        projection *own = &r->projections[p];
        own->wiring = rig_synapses(net, p, &own->count);
        own->genes = genes;
        own->weights = g_new(double, own->count);
        for (size_t s = 0; s < own->count; s++)
            own->weights[s] = genes[s];
        genes += own->count * (size_t)genes_per_synapse[rule];
    }
    for (int tick = 0; tick < TICKS; tick++) {
        show_noise(net);
        pn_network_activity(net->network, r->activity[tick]);
        check_activity(r, tick);
        for (int p = 0; rule != STATIC && p < PROJECTIONS; p++)
            learn(r, p, tick);
    }
    return finish(r, net);
}

static void check(int rule) {
    double worst = 0;
    for (int bound = 0; bound < (rule == STATIC ? 1 : BOUNDS); bound++) {
        for (int lif = 0; lif < 2; lif++) {
            double error = compare(rule, bound, lif);
            if (!(error < TICKS * FLT_EPSILON)) /* a rounding in each tick */
                fail_msg("bound %s, lif %d: relative error %g", bounds[bound], lif, error);
            worst = fmax(worst, error);
        }
    }
    print_message("largest relative error of a weight: %.1e\n", worst);
}

TEST(static_weights) {
    check(STATIC);
}

TEST(abcd) {
    check(ABCD);
}

TEST(oja_in_place) {
    check(OJA);
}

TEST(oja_on_a_trace) {
    check(OJA_TRACE);
}

TEST(stdp) {
    check(STDP);
}

TEST(stdp_with_a_soft_limit) {
    check(SOFT_STDP);
}

TEST(invariant_2_same_bits_for_every_rule_and_bound) {
    for (int i = 0; i < RULES * BOUNDS * 2; i++) {
        uint64_t portable = 0;
        for (size_t set = 0; select_kernels(set); set++) {
            g_autoptr(rig) net = build(i % RULES, i / RULES % BOUNDS, i >= RULES * BOUNDS);
            while (net->clock.tick < 50)
                show_noise(net);
            pn_network_pause(net->network);
            portable = set == 0 ? pn_state_hash(net->state) : portable;
            assert_int_equal(pn_state_hash(net->state), portable);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(static_weights),
        cmocka_unit_test(abcd),
        cmocka_unit_test(oja_in_place),
        cmocka_unit_test(oja_on_a_trace),
        cmocka_unit_test(stdp),
        cmocka_unit_test(stdp_with_a_soft_limit),
        cmocka_unit_test(invariant_2_same_bits_for_every_rule_and_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
