/* Closing a socket on a client that is still sending resets it, and the reset destroys the reply on its way. So after
 * an early refusal the socket is kept here, and what arrives is thrown away until the client has had time to read. */
#ifndef HTTP_LINGER_H
#define HTTP_LINGER_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { MOST_LINGERING = 256 };

typedef struct {
    bool taken;
    int socket;
    double since, last_heard;
} lingerer;

typedef struct {
    pthread_mutex_t lock;
    int events; /* readable when linger_read has something to do */
    atomic_size_t count;
    lingerer slots[MOST_LINGERING];
} linger_pool;

bool linger_open(linger_pool *pool);
void linger_close(linger_pool *pool);

/* Keeps a copy of the socket, if there is room. For any thread; the others are for one. */
void linger_adopt(linger_pool *pool, int socket);
void linger_read(linger_pool *pool, double now);
/* Lets go of the clients that have fallen silent, sooner if in a `hurry`, or have had their time. */
void linger_sweep(linger_pool *pool, double now, bool hurry);

#endif
