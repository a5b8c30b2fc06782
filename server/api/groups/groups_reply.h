/* The reply of /fit for several groups. It runs to a kilobyte a group, so it is streamed. */
#ifndef API_GROUPS_GROUPS_REPLY_H
#define API_GROUPS_GROUPS_REPLY_H

#include "api/groups/analysis.h"

/* Writes all that follows the settings. The analysis must be in the arena. */
bool groups_reply(request *req, const analysis *study);

#endif
