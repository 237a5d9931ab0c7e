/* The tables of format version 1. */
#pragma once

/* NULL-ended SQL scripts that make a new store. */
extern const char *const pn_store_schema[];
