#include "core/lab/cluster/wire.h"

#include <string.h>

#include "core/life/description.h"

enum { RETRY_MS = 250, PING_MS = 5000, PROBE_TICKS = 1100 };

/* The platform, and what it makes of the start of a few lives that use all kinds of arithmetic. */
static char *describe_build(void) {
    static const char *const probes[] = {"lever", "cartpole-rate-abcd", "ant-lif-abcd-leak"};
    g_autofree char *platform = NULL;
    uint64_t hashes = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++) {
        pn_error never;
        g_autoptr(pn_life) life = pn_life_of_preset(probes[i], NULL, NULL, 1, SIZE_MAX, &never);
        pn_life_run(life, PROBE_TICKS);
        hashes ^= pn_life_hash(life);
        g_free(platform);
        platform = pn_life_platform(life);
    }
    return g_strdup_printf("version %s, %s, probe %016" G_GINT64_MODIFIER "x", PN_VERSION, platform,
                           hashes);
}

static void note_connected(G_GNUC_UNUSED natsConnection *connection, void *wire) {
    g_message("connected to the NATS server");
    ((pn_wire *)wire)->interrupted = true;
}

static void note_trouble(G_GNUC_UNUSED natsConnection *connection,
                         G_GNUC_UNUSED natsSubscription *subscription, natsStatus status,
                         G_GNUC_UNUSED void *unused) {
    g_warning("NATS: %s", natsStatus_GetText(status));
}

/* The first attempt is made alone, so that wrong credentials are told from a missing server. */
static natsStatus connect_to(pn_wire *wire, const pn_nats_settings *settings) {
    natsOptions *options = NULL;
    natsOptions_Create(&options);
    natsOptions_SetURL(options, settings->url);
    natsOptions_SetSendAsap(options, true);
    natsOptions_SetMaxReconnect(options, -1);
    natsOptions_SetReconnectWait(options, RETRY_MS);
    natsOptions_SetPingInterval(options, PING_MS);
    natsOptions_SetReconnectedCB(options, note_connected, wire);
    natsOptions_SetErrorHandler(options, note_trouble, NULL);
    if (settings->credentials)
        natsOptions_SetUserCredentialsFromFiles(options, settings->credentials, NULL);
    natsStatus status = natsConnection_Connect(&wire->connection, options);
    if (status == NATS_NO_SERVER) {
        g_warning("waiting for the NATS server");
        natsOptions_SetRetryOnFailedConnect(options, true, note_connected, wire);
        status = natsConnection_Connect(&wire->connection, options);
    }
    natsOptions_Destroy(options);
    return status == NATS_NOT_YET_CONNECTED ? NATS_OK : status;
}

pn_wire *pn_wire_open(const pn_nats_settings *settings, pn_error *error) {
    pn_wire *wire = g_new0(pn_wire, 1);
    wire->name = g_strdelimit(g_strdup(settings->name), ".", '_');
    wire->build = describe_build();
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, wire->build, -1);
    wire->prefix = g_strdup_printf("%s.%.16s", wire->name, digest);
    wire->queue = g_strdelimit(g_strdup(wire->prefix), ".", '-');
    natsStatus status = connect_to(wire, settings);
    if (status == NATS_OK)
        status = natsConnection_JetStream(&wire->stream, wire->connection, NULL);
    if (status == NATS_OK)
        return wire;
    pn_fail_at(error, "nats", "cannot use the NATS server: %s", natsStatus_GetText(status));
    pn_wire_close(wire);
    return NULL;
}

/* The library's threads are waited for, since its callbacks use the wire. */
void pn_wire_close(pn_wire *wire) {
    jsCtx_Destroy(wire->stream);
    natsConnection_Destroy(wire->connection);
    nats_CloseAndWait(2000);
    g_free(wire->name);
    g_free(wire->build);
    g_free(wire->prefix);
    g_free(wire->queue);
    g_free(wire);
}

bool pn_wire_is_up(const pn_wire *wire) {
    return natsConnection_Status(wire->connection) == NATS_CONN_STATUS_CONNECTED;
}

char *pn_wire_subject(const pn_wire *wire, const char *last) {
    return g_strconcat(wire->prefix, ".", last, NULL);
}

void pn_wire_send_piece(pn_wire *wire, const char *subject, pn_slip slip, GBytes *whole) {
    slip.size = g_bytes_get_size(whole);
    slip.offset = MIN(slip.offset, slip.size);
    size_t size = MIN(PN_PIECE_SIZE, slip.size - slip.offset);
    g_autofree char *message = g_malloc(sizeof slip + size);
    memcpy(message, &slip, sizeof slip);
    memcpy(message + sizeof slip, (const char *)g_bytes_get_data(whole, NULL) + slip.offset, size);
    natsConnection_Publish(wire->connection, subject, message, (int)(sizeof slip + size));
}

bool pn_slip_read(const natsMsg *message, pn_slip *slip) {
    if (natsMsg_GetDataLength(message) < (int)sizeof *slip)
        return false;
    memcpy(slip, natsMsg_GetData(message), sizeof *slip);
    return true;
}

/* Two workers at one task send the same bytes, so their pieces may mix. */
bool pn_pieces_add(GByteArray *pieces, const natsMsg *message) {
    pn_slip slip;
    if (!pn_slip_read(message, &slip) || slip.offset != pieces->len || slip.size > INT_MAX)
        return false;
    g_byte_array_append(pieces, (const guint8 *)natsMsg_GetData(message) + sizeof slip,
                        (guint)natsMsg_GetDataLength(message) - (guint)sizeof slip);
    return pieces->len >= slip.size;
}
