/* The reply of /fit for several groups. It runs to a kilobyte a group, so it is streamed. */
#ifndef API_GROUPS_REPLY_H
#define API_GROUPS_REPLY_H

#include "api/groups/comparisons.h"

/* Works out and writes all that follows the settings. `plan` is copied; what it points to must be in the arena. */
bool groups_reply(request *req, const comparison_list *plan, bool paired);

#endif
