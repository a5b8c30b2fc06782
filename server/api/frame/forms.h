/* Which of its endpoint's forms a request has. */
#ifndef API_FRAME_FORMS_H
#define API_FRAME_FORMS_H

#include "api/frame/endpoint.h"

/* Call it once all the fields are known. NULL after refusing one that the form does not take, the lack of one that it
 * needs, or a combination that breaks a rule. */
const form *form_for(request *req);

#endif
