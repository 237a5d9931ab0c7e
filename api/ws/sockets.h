/* WebSockets, all served by one thread of libwebsockets. Functions of a pn_socket, and those of a
 * pn_socket_kind, run on that thread only. */
#pragma once

#include "api/http/route.h"
#include "api/tokens.h"

typedef struct pn_sockets pn_sockets;
typedef struct pn_socket pn_socket;

enum { PN_LARGEST_MESSAGE = 256 * 1024 };

typedef struct {
    /* Called before the client learns that it is connected, so it misses nothing after that. */
    void (*open)(void *context, pn_socket *socket);
    /* Called once, whether or not `open` was. */
    void (*close)(void *context);

    /* Both may be NULL. A whole message of up to PN_LARGEST_MESSAGE bytes; and pn_sockets_poke. */
    void (*receive)(void *context, const void *message, size_t size, bool binary);
    void (*poke)(void *context);
} pn_socket_kind;

/* For the handler of a PN_ROUTE_SOCKET: makes its connection a WebSocket. Takes `context`. */
bool pn_call_upgrade(pn_call *call, const pn_socket_kind *kind, void *context, pn_error *error);

/* ---- Any thread ---- */

pn_sockets *pn_sockets_start(pn_tokens *tokens, int limit, pn_error *error);
void pn_sockets_stop(pn_sockets *sockets);
int pn_sockets_count(const pn_sockets *sockets);

/* Takes one of the places under the limit, for pn_sockets_adopt. */
bool pn_sockets_reserve(pn_sockets *sockets, pn_error *error);
void pn_sockets_release(pn_sockets *sockets);

/* Takes a connection whose client has asked for an upgrade with that Sec-WebSocket-Key. */
void pn_sockets_adopt(pn_sockets *sockets, int descriptor, const char *key, const pn_caller *caller,
                      const pn_socket_kind *kind, void *context);

/* Closes the sockets whose token has been revoked. */
void pn_sockets_recheck(pn_sockets *sockets);

/* Has every socket that can be poked look for something to send. */
void pn_sockets_poke(void *context);

/* ---- The sockets' own thread ---- */

/* A message is a text that starts with room for its frame's header. Append to it, then make it
 * bytes, which any number of sockets may share. */
GString *pn_message_begin(bool binary);

/* Queues a message, however long the queue: ask for the backlog first. */
void pn_socket_send(pn_socket *socket, GBytes *message);

/* The bytes that the socket's queue holds. */
size_t pn_socket_backlog(const pn_socket *socket);

/* Closes the socket once its queue is out. `reason` is a literal. */
void pn_socket_finish(pn_socket *socket, const char *reason);

/* For timers. */
struct lws_context *pn_socket_service(const pn_socket *socket);
