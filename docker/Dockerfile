# Build from the top of the repository: `make image`, or `docker build -f docker/Dockerfile -t bernoulli .`
ARG BASE=docker.io/library/debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
# The Makefile holds the list of packages. It comes first, so that a change to the sources reuses this layer.
COPY Makefile .
COPY lib/include/bernoulli/version.h lib/include/bernoulli/
RUN apt-get update && apt-get install -y --no-install-recommends make && make deps TEST_PACKAGES=
COPY . .
RUN make -j"$(nproc)" image-root

FROM scratch
ARG VERSION=dev
ARG REVISION=unknown
LABEL org.opencontainers.image.title="bernoulli" \
      org.opencontainers.image.description="HTTP service that estimates a probability from yes/no outcomes" \
      org.opencontainers.image.version="${VERSION}" \
      org.opencontainers.image.revision="${REVISION}"
COPY --from=build /src/build/image-root/ /
# BERNOULLI_PORT stays unset, since it would override the PORT that a platform sets.
ENV BERNOULLI_HOST=0.0.0.0
USER 65532:65532
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=5s CMD ["/usr/bin/bernoulli-server", "--health-check"]
ENTRYPOINT ["/usr/bin/bernoulli-server"]
