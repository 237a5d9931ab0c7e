/* Mutations that keep an input's structure, so that most get past its syntax. Each replaces the
 * bytes of `input`, and now and then leaves the work to libFuzzer's own. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef void mutation(GByteArray *input, GRand *random);

/* Of JSON text, with the words and limits of the project's schemas. */
mutation mutate_json;

/* Of one entry of an archive. One that holds JSON or another archive is mutated as that. */
mutation mutate_archive;

/* The body of LLVMFuzzerCustomMutator. */
size_t mutate_with(mutation *mutate, uint8_t *data, size_t size, size_t max_size, unsigned seed);
