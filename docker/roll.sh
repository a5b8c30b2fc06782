#!/bin/sh
# Restarts the replicas of compose.yaml in turn, from the image last built, and loses no request.
# nginx keeps no copy of a body and so cannot send it again: a replica must be out of use before it is stopped.
set -eu
cd "$(dirname "$0")"
list=nginx/replicas.conf

edit_and_reload() {
    edited=$(sed "$1" "$list")
    printf '%s\n' "$edited" >"$list"
    docker compose exec -T proxy sh /etc/bernoulli/reload.sh
}

# A replica that an earlier run left out goes first, so that two are never out together.
replicas=$(sed -n 's/^#server \([^:]*\):.*/\1/p' "$list" && sed -n 's/^server \([^:]*\):.*/\1/p' "$list")
for replica in $replicas; do
    echo "restarting $replica"
    # Not nginx's "down", which still needs the name to resolve: that of a stopped container does not.
    edit_and_reload "s/^server $replica:/#&/"
    docker compose up --detach --no-deps --force-recreate --wait "$replica"
    edit_and_reload "/^#server $replica:/s/^#//"
done
