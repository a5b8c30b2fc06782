/* The forms of /fit that have several groups. */
#ifndef API_GROUPS_GROUPS_H
#define API_GROUPS_GROUPS_H

#include "api/frame/endpoint.h"

extern const form groups_form, group_by_form, pairs_form;

#endif
