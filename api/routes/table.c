#include "api/http/route.h"

extern const pn_routes pn_instance_routes, pn_record_routes, pn_perturbation_routes,
    pn_checkpoint_routes, pn_stream_routes, pn_robot_routes, pn_job_routes, pn_genome_routes,
    pn_model_routes, pn_preset_routes, pn_token_routes, pn_service_routes, pn_dashboard_routes;

const pn_routes *const pn_route_table[] = {
    &pn_instance_routes,     &pn_record_routes,
    &pn_perturbation_routes, &pn_checkpoint_routes,
    &pn_stream_routes,       &pn_robot_routes,
    &pn_job_routes,          &pn_genome_routes,
    &pn_model_routes,        &pn_preset_routes,
    &pn_token_routes,        &pn_service_routes,
    &pn_dashboard_routes,    NULL,
};
