/* From the tallies of units to the clustered fit of each group, and the members that this adds to a reply. */
#ifndef API_CLUSTERS_UNIT_FITS_H
#define API_CLUSTERS_UNIT_FITS_H

#include "aggregate/tallies.h"
#include "api/frame/endpoint.h"

#define DISPERSION_ALARM 0.001 /* the p-value under which either warning of dispersion is raised */

/* The library's steps to take each unit through every fit that is asked for, once. */
double unit_steps(const settings *asked, const unit_tallies *units);

/* The first step of any answer from a table's tallies. Where there are units, it sets `clusters` in each sample that
 * has trials; with `reduce`, after making each unit one trial in all the tallies. Where there are none, it warns of
 * rows of counts that should have been units. */
bool units_fit(request *req, const table_tallies *table);

/* `clusters`, and `pass_at` if it is asked for; null where `fits` is NULL. Nothing without `cluster` or `weight`. */
bool unit_fits_write(request *req, const bern_clustered *fits);

#endif
