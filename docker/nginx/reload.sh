#!/bin/sh
# Reloads the nginx that runs in the current directory, and returns once the workers with the old list of replicas
# have answered their last request.
set -eu

# nginx would keep its old workers for ever if it refused the configuration.
nginx -p "$PWD" -e stderr -c "$(dirname "$0")/nginx.conf" -q -t
master=$(cat nginx.pid)
old_workers=$(grep -ls "^PPid:[[:space:]]*$master\$" /proc/[0-9]*/status || true)
kill -HUP "$master"
for worker in $old_workers; do
    while [ -e "$worker" ]; do sleep 0.1; done
done
