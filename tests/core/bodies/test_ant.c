/* The ant against the figures of Gymnasium's Ant-v5. */
#include "core/bodies/mujoco/task.h"
#include "tests/core/bodies/stand.h"

#define FIGURES PN_TEST_DATA "/gymnasium_ant.json"

static void assert_numbers(const mjtNum *got, const cJSON *wanted, double tolerance) {
    for (const cJSON *number = wanted->child; number; number = number->next)
        assert_near(*got++, number->valuedouble, tolerance);
}

TEST(its_masses_gears_and_ranges_are_gymnasiums) {
    g_autoptr(cJSON) figures = read_figures(FIGURES);
    g_autoptr(stand) ant = stand_new(json("{'kind': 'ant'}"));
    const mjModel *model = ((pn_task *)ant->body)->world.physics.model;
    assert_near((double)ant->body->interface.period_us / 1e6, pn_json_number(figures, "period_s"),
                1e-12);
    assert_int_equal(model->nbody, 1 + cJSON_GetArraySize(pn_json_get(figures, "masses")));
    assert_numbers(model->body_mass + 1, pn_json_get(figures, "masses"), 1e-12);

    int action = 0;
    for (const cJSON *joint = pn_json_get(figures, "joints")->child; joint; joint = joint->next) {
        assert_string_equal(ant->body->interface.actions[action].name, pn_json_text(joint, "name"));
        int actuator = ((pn_task *)ant->body)->drives[action++].control;
        int id = mj_name2id(model, mjOBJ_JOINT, pn_json_text(joint, "name"));
        assert_int_equal(model->actuator_trnid[2 * actuator], id);
        assert_numbers(model->jnt_range + 2 * id, pn_json_get(joint, "range"), 1e-12);
        assert_numbers(model->jnt_axis + 3 * id, pn_json_get(joint, "axis"), 1e-12);
        assert_numbers(model->actuator_ctrlrange + 2 * actuator, pn_json_get(joint, "control"), 0);
        assert_near(model->actuator_gear[6 * actuator], pn_json_number(joint, "gear"), 0);
        assert_near(model->dof_armature[model->jnt_dofadr[id]], pn_json_number(joint, "armature"),
                    0);
        assert_near(model->dof_damping[model->jnt_dofadr[id]], pn_json_number(joint, "damping"), 0);
    }
    assert_int_equal(action, ant->body->interface.action_count);
}

TEST(it_moves_and_earns_as_gymnasiums_does) {
    static const char *const terms[] = {"reward_forward", "reward_alive", "reward_control",
                                        "reward_contact"};
    g_autoptr(cJSON) figures = read_figures(FIGURES);
    g_autoptr(stand) ant =
        stand_new(json("{'kind': 'ant', 'start': {'position_half_width': 0, 'velocity_sd': 0}}"));
    double totals[4] = {0};
    for (const cJSON *step = pn_json_get(figures, "steps")->child; step; step = step->next) {
        double action[8];
        for (int i = 0; i < 8; i++)
            action[i] = 0.3 * sin((double)ant->step / 2 + i + 1);
        assert_int_equal(stand_step(ant, action), PN_GOES_ON);
        assert_near(observed(ant, "height"), pn_json_number(step, "height"), 1e-4);
        for (int i = 0; i < 8; i++)
            assert_near(observed(ant, ant->body->interface.actions[i].name),
                        number_at(pn_json_get(step, "joints"), i), 1e-4);
        for (int i = 0; i < 4; i++)
            totals[i] += number_at(pn_json_get(step, "rewards"), i);
    }
    for (int i = 0; i < 4; i++)
        assert_near(tallied(ant, terms[i]).sum, totals[i], 0.01);
}

TEST(an_ant_that_is_thrown_up_ends_too_high_and_loses_its_bonus) {
    g_autoptr(stand) ant = stand_new(json("{'kind': 'ant'}"));
    ant->body->kind->push(ant->body, (double[]){0, 0, 50});
    int end = PN_GOES_ON;
    while (end == PN_GOES_ON && ant->step < 100)
        end = stand_step(ant, (double[8]){0});
    assert_true(end >= 0);
    assert_string_equal(ant->body->ends[end], "too_high");
    assert_near(tallied(ant, "reward_alive").sum, (double)ant->step - 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_masses_gears_and_ranges_are_gymnasiums),
        cmocka_unit_test(it_moves_and_earns_as_gymnasiums_does),
        cmocka_unit_test(an_ant_that_is_thrown_up_ends_too_high_and_loses_its_bonus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
