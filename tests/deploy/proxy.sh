#!/bin/bash
# Runs docker/nginx and docker/roll.sh unchanged, with two servers on a private loopback in place of containers.
# Usage: proxy.sh SERVER
# shellcheck source=tests/deploy/common.sh
. tests/deploy/common.sh
export server=$1 work PATH=$PWD/tests/deploy/stand-in:$PATH
url=http://127.0.0.1:8000

ip link set lo up
printf '127.0.0.1 localhost\n127.0.0.2 replica-1\n127.0.0.3 replica-2\n' >"$work/hosts"
mount --bind "$work/hosts" /etc/hosts
mount -t tmpfs -o mode=755 tmpfs /run
mkdir "$work/docker" "$work/proxy"
cp -r docker/nginx docker/roll.sh "$work/docker"
chmod -R a+rX "$work/docker"
chown 101 "$work/proxy"

docker compose up --detach --no-deps --force-recreate --wait replica-1
docker compose up --detach --no-deps --force-recreate --wait replica-2
docker compose exec -T proxy nginx -p "$work/proxy" -e stderr -c /etc/bernoulli/nginx.conf 2>>"$work/nginx.log" &
eventually curl -f $url/healthz

# Prints $1 outcomes, of which three in four are 1.
outcomes() {
    awk -v n="$1" 'BEGIN { printf "[1,1,1,0"; for (i = 4; i < n; i += 4) printf ",1,1,1,0"; print "]" }'
}

test_forwarding() {
    expect_service $url
    expect "metrics stay private" "$(status_of $url/metrics)" 404
    outcomes 10000000 >"$work/large.json"
    # With nowhere to write, a body or a reply that nginx tried to buffer would be lost.
    chmod 0 "$work/proxy/body" "$work/proxy/proxy"
    expect "20 MB" "$(curl -sS $url/fit --data-binary "@$work/large.json" | jq .successes)" 7500000
    expect "20 MB in chunks" "$(curl -sS -X POST $url/fit -T - <"$work/large.json" | jq .successes)" 7500000
    expect "a long reply, read late" "$(curl -sS "$url/simulate?p=1&trials=1000&replicates=10000&include=samples" |
        { sleep 1 && jq '[.samples[] | add] | add'; })" 10000000
    expect "the server's own refusal of a large body" \
        "$(curl -sS $url/fit -H 'Content-Length: 2000000000' -d '[1]' | jq -r .code)" too_large
}

test_formats_and_routes() {
    local type
    for type in application/x-ndjson application/jsonl; do
        expect "$type" "$(printf '{"y": 1}\n{"y": 0}\n' |
            curl -sS "$url/fit?outcome=y" -H "Content-Type: $type" --data-binary @- | jq .p_hat)" 0.5
    done
    expect "/plan" "$(status_of "$url/plan?p=0.5&half_width=0.05")" 200
}

test_compression() {
    local path
    for path in "/loglik?successes=3&trials=10&grid=0,1,101" "/simulate?p=0.5&trials=100&seed=1&include=samples" \
        /docs /openapi.yaml /assets/view.js; do
        expect "$path is compressed" \
            "$(curl -sS -H 'Accept-Encoding: gzip' "$url$path" | gunzip | cksum)" "$(curl -sS "$url$path" | cksum)"
    done
}

test_long_headers() {
    local long
    long=$(printf '%017000d' 0)
    expect "long cookies" "$(status_of -H "Cookie: a=$long" -H "Cookie: b=$long" -H "Cookie: c=$long" \
        $url/fit --data-binary "@$work/large.json")" 200
    # Other headers of that length are passed on, and fail. That must cost no other client anything.
    for _ in 1 2 3 4; do
        status_of -H "A: $long" -H "B: $long" -H "C: $long" -H "D: $long" -H Expect: $url/fit \
            --data-binary "@$work/large.json" >/dev/null || true
    done
    expect "the next client" "$(status_of $url/fit -d '[1]')" 200
}

# client NAME CURL_ARGUMENT... posts until told to stop, and keeps every reply.
client() {
    until [ -e "$work/stop" ]; do
        curl -sS -m 30 --fail-early "${@:2}" || echo '"lost"'
    done >"$work/$1.replies"
}

test_rolling_restart() {
    local clients=() name
    outcomes 4 >"$work/small.json"
    outcomes 400000 >"$work/medium.json"
    client fresh -H 'Connection: close' -d "@$work/small.json" $url/fit{,,,,,,,,,,,,,,,,,,,} &
    clients+=($!)
    client kept-alive -d "@$work/small.json" $url/fit{,,,,,,,,,,,,,,,,,,,} &
    clients+=($!)
    client bulk -d "@$work/medium.json" $url/fit &
    clients+=($!)
    for name in slow-1 slow-2; do
        client $name --limit-rate 500K -d "@$work/medium.json" $url/fit &
        clients+=($!)
    done
    sleep 0.5
    for _ in 1 2 3; do quietly "$work/docker/roll.sh"; done
    touch "$work/stop"
    wait "${clients[@]}"

    for name in fresh kept-alive bulk slow-1 slow-2; do
        expect "all $(jq -s length "$work/$name.replies") replies to the $name client are right" \
            "$(jq -sc 'map(.p_hat? // .) | unique' "$work/$name.replies")" '[0.75]'
    done
    expect "clean exits" "$(xargs <"$work/exits")" "0 0 0 0 0 0"
    expect "replicas that answered" "$(grep -l /fit "$work"/replica-*.access | wc -l)" 2
    expect "errors in nginx's log" "$(cat "$work/nginx.log")" ""
    cmp docker/nginx/replicas.conf "$work/docker/nginx/replicas.conf"
}

test_resuming_a_restart() {
    sed -i 's/^server replica-2/#&/' "$work/docker/nginx/replicas.conf"
    expect "a replica left out goes first" \
        "$("$work/docker/roll.sh" | xargs)" "restarting replica-2 restarting replica-1"
}

test_tls() {
    local secure=https://localhost:8443 trust=(--cacert /run/secrets/certificate.pem)
    mkdir /run/secrets /run/bernoulli
    quietly openssl req -x509 -newkey rsa:2048 -noenc -subj /CN=localhost \
        -keyout /run/secrets/key.pem -out /run/secrets/certificate.pem
    echo "analyst:$(openssl passwd -6 right)" >/run/secrets/passwords
    cp docker/nginx/tls.conf /run/bernoulli
    chmod -R a+rX /run/secrets /run/bernoulli
    docker compose exec -T proxy sh /etc/bernoulli/reload.sh

    expect_service $secure "${trust[@]}" -u analyst:right
    expect "no password" "$(status_of "${trust[@]}" $secure/fit -d '[1]')" 401
    expect "a wrong password" "$(status_of "${trust[@]}" -u analyst:wrong $secure/fit -d '[1]')" 401
    expect "no password on the plain port" "$(status_of $url/fit -d '[1]')" 401
    expect "a preflight" "$(status_of "${trust[@]}" -X OPTIONS -H 'Origin: http://localhost:3000' \
        -H 'Access-Control-Request-Method: POST' $secure/fit)" 204
}

test_forwarding
test_compression
test_long_headers
test_formats_and_routes
: >"$work/nginx.log"
test_rolling_restart
test_resuming_a_restart
test_tls
