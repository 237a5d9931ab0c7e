#include "api/tokens.h"

#include <inttypes.h>
#include <pthread.h>
#include <sodium.h>
#include <string.h>

#include "core/store/tokens.h"

enum { SECRET_BYTES = 32, SHORTEST_ADMIN_TOKEN = 16, S_PER_DAY = 86400 };

const char *const pn_role_names[] = {"viewer", "operator", "robot", "admin"};

struct pn_tokens {
    pn_store *store;
    pn_caller admin;           /* its hash is stored nowhere, so it also keys the cookies */
    pthread_mutex_t reloading; /* keeps an older copy of the rows from replacing a newer */
    pthread_mutex_t lock;      /* of `callers` */
    GArray *callers;           /* of pn_caller: the admin, then the store's rows */
};

static void digest(const char *text, const char *key, char hash[PN_HASH_TEXT_SIZE]) {
    uint8_t bytes[crypto_generichash_BYTES];
    crypto_generichash(bytes, sizeof bytes, (const uint8_t *)text, strlen(text),
                       (const uint8_t *)key, key ? strlen(key) : 0);
    sodium_bin2hex(hash, PN_HASH_TEXT_SIZE, bytes, sizeof bytes);
}

/* Secrets are 256 random bits, so a fast hash is as safe as a slow one. */
void pn_token_hash(const char *secret, char hash[PN_HASH_TEXT_SIZE]) {
    digest(secret, NULL, hash);
}

/* It is longer than any name, so no log line or path can take it for one. */
char *pn_token_generate(void) {
    uint8_t bytes[SECRET_BYTES];
    char hex[2 * SECRET_BYTES + 1];
    randombytes_buf(bytes, sizeof bytes);
    return g_strconcat("pn_", sodium_bin2hex(hex, sizeof hex, bytes, sizeof bytes), NULL);
}

char *pn_token_read_admin(const char *folder, pn_error *error) {
    g_autofree char *path = g_build_filename(folder, "token", NULL);
    g_autofree char *text = NULL;
    g_autoptr(GError) failure = NULL;
    if (!g_file_get_contents(path, &text, NULL, &failure)) {
        bool missing = failure->code == G_FILE_ERROR_NOENT;
        pn_fail(error, missing ? PN_NOT_FOUND : PN_FORBIDDEN, "%s%s", failure->message,
                missing ? ". The first \"perennial serve\" on a data folder writes it" : "");
        return NULL;
    }
    const char *secret = g_strstrip(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0));
    if (strlen(secret) >= SHORTEST_ADMIN_TOKEN && !strpbrk(secret, " \t\r\n"))
        return g_strdup(secret);
    pn_fail(error, PN_DAMAGED, "%s must hold one word of at least %d characters. %s", path,
            SHORTEST_ADMIN_TOKEN, "Delete it, and the next start writes a new token");
    return NULL;
}

static bool ensure_admin_token(const char *folder, pn_error *error) {
    g_autofree char *path = g_build_filename(folder, "token", NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *secret = pn_token_generate();
    g_autofree char *line = g_strconcat(secret, "\n", NULL);
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents_full(path, line, -1,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    0600, &failure) ||
           pn_fail(error, PN_INTERNAL, "cannot write the admin token: %s", failure->message);
}

pn_tokens *pn_tokens_open(pn_store *store, const char *folder, pn_error *error) {
    if (sodium_init() < 0) {
        pn_fail(error, PN_INTERNAL, "libsodium cannot start");
        return NULL;
    }
    g_autofree char *secret =
        ensure_admin_token(folder, error) ? pn_token_read_admin(folder, error) : NULL;
    if (!secret)
        return NULL;
    pn_tokens *tokens = g_new(pn_tokens, 1);
    *tokens = (pn_tokens){store,
                          {"admin", PN_ROLE_ADMIN},
                          PTHREAD_MUTEX_INITIALIZER,
                          PTHREAD_MUTEX_INITIALIZER,
                          g_array_new(false, false, sizeof(pn_caller))};
    pn_token_hash(secret, tokens->admin.hash);
    if (!pn_tokens_reload(tokens, error))
        g_clear_pointer(&tokens, pn_tokens_close);
    return tokens;
}

void pn_tokens_close(pn_tokens *tokens) {
    g_array_unref(tokens->callers);
    g_free(tokens);
}

/* A role that this build does not know becomes a robot of no instance, which may do nothing. */
static pn_caller caller_of_row(const cJSON *row) {
    pn_caller caller = {.role = PN_ROLE_VIEWER};
    while (caller.role < PN_ROLE_ROBOT &&
           g_strcmp0(pn_json_text(row, "role"), pn_role_names[caller.role]) != 0)
        caller.role++;
    const char *instance = pn_json_text(row, "instance");
    g_strlcpy(caller.name, pn_json_text(row, "name"), sizeof caller.name);
    g_strlcpy(caller.instance, instance ? instance : "", sizeof caller.instance);
    g_strlcpy(caller.hash, pn_json_text(row, "hash"), sizeof caller.hash);
    return caller;
}

bool pn_tokens_reload(pn_tokens *tokens, pn_error *error) {
    pthread_mutex_lock(&tokens->reloading);
    g_autoptr(cJSON) rows = pn_store_tokens(tokens->store, error);
    if (rows) {
        pthread_mutex_lock(&tokens->lock);
        g_array_set_size(tokens->callers, 0);
        g_array_append_val(tokens->callers, tokens->admin);
        for (const cJSON *row = rows->child; row; row = row->next) {
            pn_caller caller = caller_of_row(row);
            g_array_append_val(tokens->callers, caller);
        }
        pthread_mutex_unlock(&tokens->lock);
    }
    pthread_mutex_unlock(&tokens->reloading);
    return rows != NULL;
}

/* By hash, in a time that does not depend on it, or else by name. */
static bool find(pn_tokens *tokens, const char *hash, const char *name, pn_caller *caller) {
    bool found = false;
    pthread_mutex_lock(&tokens->lock);
    for (size_t i = 0; i < tokens->callers->len; i++) {
        const pn_caller *known = &g_array_index(tokens->callers, pn_caller, i);
        if (hash ? sodium_memcmp(known->hash, hash, PN_HASH_TEXT_SIZE) == 0
                 : strcmp(known->name, name) == 0) {
            *caller = *known;
            found = true;
        }
    }
    pthread_mutex_unlock(&tokens->lock);
    return found;
}

bool pn_tokens_check(pn_tokens *tokens, const char *secret, pn_caller *caller) {
    char hash[PN_HASH_TEXT_SIZE];
    pn_token_hash(secret, hash);
    return find(tokens, hash, NULL, caller);
}

bool pn_tokens_still_hold(pn_tokens *tokens, const pn_caller *caller) {
    pn_caller same;
    return find(tokens, caller->hash, NULL, &same);
}

/* NAME:EXPIRY:SEAL. The seal covers the token's hash, so the cookie dies with its token. */
static char *seal_cookie(const pn_tokens *tokens, const pn_caller *caller, int64_t expiry_s) {
    g_autofree char *sealed = g_strdup_printf("%s:%" PRId64, caller->hash, expiry_s);
    char seal[PN_HASH_TEXT_SIZE];
    digest(sealed, tokens->admin.hash, seal);
    return g_strdup_printf("%s:%" PRId64 ":%s", caller->name, expiry_s, seal);
}

char *pn_tokens_make_cookie(pn_tokens *tokens, const pn_caller *caller) {
    return seal_cookie(tokens, caller,
                       g_get_real_time() / PN_US_PER_S + PN_COOKIE_DAYS * S_PER_DAY);
}

bool pn_tokens_check_cookie(pn_tokens *tokens, const char *cookie, pn_caller *caller) {
    g_auto(GStrv) parts = g_strsplit(cookie, ":", 3);
    gint64 expiry_s = 0;
    pn_caller named;
    if (g_strv_length(parts) != 3 || !find(tokens, NULL, parts[0], &named) ||
        !g_ascii_string_to_signed(parts[1], 10, g_get_real_time() / PN_US_PER_S, G_MAXINT64,
                                  &expiry_s, NULL))
        return false;
    g_autofree char *genuine = seal_cookie(tokens, &named, expiry_s);
    if (strlen(genuine) != strlen(cookie) || sodium_memcmp(genuine, cookie, strlen(cookie)) != 0)
        return false;
    *caller = named;
    return true;
}
