/* The field table of one life (invariant 4). Each part declares its mutable arrays here once; the
 * table then owns their memory and saves, loads, hashes and checks them.
 *
 * A field is saved in its canonical order, whatever its layout in memory. Whatever is not a field
 * is constant or derived, and a part rebuilds what is derived in its refresh hook. */
#pragma once

#include "core/base/archive.h"

typedef struct pn_state pn_state;

/* Canonical element (row, column) is data[row * row_stride + column * column_stride]. */
typedef struct {
    pn_scalar type;
    void *data;
    size_t columns;
    size_t rows;          /* 0 stands for 1 */
    size_t row_stride;    /* 0 stands for `columns` */
    size_t column_stride; /* 0 stands for 1 */
    uint32_t *rows_used;  /* if set, only so many rows are saved, and loading sets the count */

    /* If set, used in place of the strides: copies all elements to or from canonical order. */
    void (*reorder)(const void *context, void *data, void *canonical, size_t size, bool saving);
    const void *context;

    bool unhashed; /* saved, but no part of the life's future: history, ids. May hold NaN. */
} pn_field;

/* Called after a load or a new seed, in the order added. Checks every loaded value that is used as
 * an index or a bound (PN_DAMAGED), and rebuilds what is derived. */
typedef bool pn_refresh(void *context, pn_error *error);

pn_state *pn_state_new(size_t byte_limit);
void pn_state_free(pn_state *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pn_state, pn_state_free)

/* PN_TOO_LARGE unless `bytes` more would fit. Ask before any allocation that a user can make large.
 */
bool pn_state_afford(const pn_state *state, double bytes, pn_error *error);
size_t pn_state_bytes(const pn_state *state);

/* Zeroed memory, aligned to 64 bytes and freed with the state. It is not saved unless declared. */
void *pn_state_alloc(pn_state *state, size_t count, size_t size);
#define PN_ALLOC(state, type, count) ((type *)pn_state_alloc(state, count, sizeof(type)))

/* Counts memory that a library holds for this life. */
void pn_state_charge(pn_state *state, size_t bytes);

/* Declares the field "owner/name", and allocates it if `data` is NULL. Returns its data. */
void *pn_state_declare(pn_state *state, const char *owner, const char *name, pn_field field);

/* The same for `count` elements side by side. */
void *pn_state_array(pn_state *state, const char *owner, const char *name, pn_scalar type,
                     void *data, size_t count);

void pn_state_on_refresh(pn_state *state, pn_refresh *hook, void *context);
bool pn_state_refresh(pn_state *state, pn_error *error);

void pn_state_save(const pn_state *state, GByteArray *archive);

/* Loads every field and refreshes. After a failure the state is fit only to be freed or loaded. */
bool pn_state_load(pn_state *state, GHashTable *entries, pn_error *error);

uint64_t pn_state_hash(const pn_state *state);
