/* Who may call. The admin token is the file DIR/token; the store holds only the hashes of the
 * others. Any thread may call any function. */
#pragma once

#include "core/base/param.h"
#include "core/store/store.h"

typedef enum { PN_ROLE_VIEWER, PN_ROLE_OPERATOR, PN_ROLE_ROBOT, PN_ROLE_ADMIN } pn_role;

/* By pn_role. */
extern const char *const pn_role_names[];

enum { PN_HASH_TEXT_SIZE = 65, PN_COOKIE_DAYS = 30 };

typedef struct {
    char name[PN_NAME_MAX + 1]; /* of the token */
    pn_role role;
    char instance[PN_NAME_MAX + 1]; /* a robot's own */
    char hash[PN_HASH_TEXT_SIZE];
} pn_caller;

typedef struct pn_tokens pn_tokens;

/* Writes the folder's admin token if it has none. */
pn_tokens *pn_tokens_open(pn_store *store, const char *folder, pn_error *error);
void pn_tokens_close(pn_tokens *tokens);

/* Call after a change to the store's rows. */
bool pn_tokens_reload(pn_tokens *tokens, pn_error *error);

/* Both fill in `caller` if they know it. */
bool pn_tokens_check(pn_tokens *tokens, const char *secret, pn_caller *caller);
bool pn_tokens_check_cookie(pn_tokens *tokens, const char *cookie, pn_caller *caller);

/* False once the caller's token is revoked. */
bool pn_tokens_still_hold(pn_tokens *tokens, const pn_caller *caller);

/* A cookie's value, which stands for the caller's token and does not reveal it. Free with g_free.
 */
char *pn_tokens_make_cookie(pn_tokens *tokens, const pn_caller *caller);

/* A new secret, and the admin token of a folder. Free with g_free. */
char *pn_token_generate(void);
char *pn_token_read_admin(const char *folder, pn_error *error);

void pn_token_hash(const char *secret, char hash[PN_HASH_TEXT_SIZE]);
