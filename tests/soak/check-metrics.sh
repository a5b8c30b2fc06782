#!/bin/sh
# usage: check-metrics.sh SERVER
set -eu
log=$(mktemp)
"$1" --host 127.0.0.1 --port 0 2>"$log" &
server=$!
trap 'kill "$server"; rm "$log"' EXIT
until url=$(grep -o 'http://.*' "$log"); do
    kill -0 "$server"
    sleep 0.05
done
curl -s "$url/fit?successes=8&trials=10" "$url/fit" "$url/nowhere" >/dev/null
metrics=$(curl -fsS "$url/metrics")
echo "$metrics" | promtool check metrics
echo "/metrics passes promtool"
