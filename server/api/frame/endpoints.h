/* The endpoints, by name alone, as the HTTP layer sees them. */
#ifndef API_FRAME_ENDPOINTS_H
#define API_FRAME_ENDPOINTS_H

typedef struct endpoint endpoint;
extern const endpoint fit_endpoint, loglik_endpoint, simulate_endpoint;

#endif
