#include "web/assets.h"

#include <string.h>

const web_asset *web_asset_find(const char *path) {
    for (const web_asset *asset = web_assets; asset->path; asset++)
        if (strcmp(asset->path, path) == 0) return asset;
    return NULL;
}
