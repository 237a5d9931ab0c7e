/* What the fuzzers share: libFuzzer's entry points, seeds, and what any life must put up with. */
#pragma once

#include "tests/core/life/lives.h"

/* Each harness defines these three. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

/* The memory limit of a life, which also bounds the time that it takes. */
enum { FUZZ_BYTES = 8 << 20 };

/* Writes an input into the folder that PERENNIAL_FUZZ_SEEDS names, if it is set. */
void add_seed(const void *data, size_t size);
void add_json_seed(const cJSON *value);

/* Presets made small, with one of each kind of body. */
enum { SMALL_SUBJECTS = 8 };
const subject *small_subject(size_t index);

/* A protocol with each kind of perturbation that suits the life, all within its first steps. */
cJSON *protocol_for(const pn_life *life);

/* Takes a few steps, and reads all that can be read. */
void exercise(pn_life *life);

/* Aborts unless the life's own save loads into `twin`, which has its description, as the same life.
 */
void check_reloads(const pn_life *life, pn_life *twin);

/* Aborts unless a refusal is fit to be shown. */
void check_refusal(const pn_error *error);
