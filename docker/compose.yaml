# Two replicas behind nginx, on http://localhost:8080. From this directory: `docker compose up -d --build --wait`
name: bernoulli

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

# Each replica is a service with a line in nginx/replicas.conf, so that it can be taken out by name.
x-replica: &replica
  <<: *confined
  build:
    context: ..
    dockerfile: docker/Dockerfile
  mem_limit: 2g
  stop_grace_period: 30s # longer than --shutdown-timeout

services:
  replica-1: *replica
  replica-2: *replica

  proxy:
    <<: *confined
    image: docker.io/library/nginx:stable-alpine
    user: "101:101"
    working_dir: /tmp
    entrypoint: [nginx, -p, /tmp, -e, stderr, -c, /etc/bernoulli/nginx.conf]
    stop_grace_period: 75s
    tmpfs: [/tmp]
    volumes: ["./nginx:/etc/bernoulli:ro"]
    ports: ["127.0.0.1:8080:8000"]
    # nginx resolves the replicas once, so it restarts with them: a new container may have a new address.
    depends_on:
      replica-1: {condition: service_healthy, restart: true}
      replica-2: {condition: service_healthy, restart: true}
