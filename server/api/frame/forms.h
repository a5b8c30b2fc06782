/* Which of its endpoint's forms a request has. */
#ifndef API_FRAME_FORMS_H
#define API_FRAME_FORMS_H

#include "api/frame/endpoint.h"

/* By the fields given so far. NULL after refusing one that the form does not take, or the lack of one that it needs. */
const form *form_for(request *req);

#endif
