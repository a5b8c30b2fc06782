#include "api/frame/forms.h"

#include "api/frame/fields.h"
#include "api/frame/rules.h"

/* Every endpoint has a form for each model it knows that needs no field to choose it. */
static const form *choose_form(const request *req) {
    const form *const *kind = req->target->forms;
    while ((*kind)->model != req->settings.model || ((*kind)->chosen_by && !is_given(req, (*kind)->chosen_by))) kind++;
    return *kind;
}

/* The form to name when refusing a field that `chosen` does not take. Among those that take it, one that needs no other
 * field to choose it is preferred. */
static const form *owner_of(const endpoint *target, const field *wrong, const form *chosen) {
    const form *owner = chosen;
    for (const form *const *kind = target->forms; *kind; kind++) {
        if (!(form_fields(*kind) & field_bit(wrong))) continue;
        bool is_plainer = owner->chosen_by && !(*kind)->chosen_by;
        if (owner == chosen || is_plainer) owner = *kind;
    }
    return owner;
}

/* The end of a sentence, where `owner` needs a model that the request did not name. */
static const char *suggest_model(request *req, const form *owner) {
    if (owner->model == req->settings.model || is_given(req, FIELD(MODEL))) return "";
    const char *model = fields[FIELD_MODEL].choice(owner->model);
    problem_remedy(&req->fault, SET_TEXT("model", model));
    return phrase(req->memory, ", which \"model\": \"%s\" asks for", model);
}

static bool fields_fit_form(request *req, const form *chosen) {
    field_set extra = req->settings.given & ~form_fields(chosen), lacking = chosen->required & ~req->settings.given;
    if (!extra && !lacking) return true;
    const field *wrong = first_field(extra ? extra : lacking);
    const char *pointer = pointer_to_field(req->memory, wrong->name);
    if (!extra)
        return refuse(&req->fault, PROBLEM_MISSING_FIELD, pointer, "%s is required for %s", wrong->name,
                      chosen->description);
    const form *owner = owner_of(req->target, wrong, chosen);
    return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer, "%s does not apply to %s; it belongs to %s%s",
                  wrong->name, chosen->description, owner->description, suggest_model(req, owner));
}

const form *form_for(request *req) {
    const form *chosen = choose_form(req);
    return fields_fit_form(req, chosen) && rules_check(req) ? chosen : NULL;
}
