FROM maven:3.9-eclipse-temurin-25 AS build
RUN apt-get update && apt-get install -y --no-install-recommends python3
COPY . /source
RUN /source/launcher/release/package /release \
  && mkdir /grainline \
  && tar -xzf /release/grainline-*-linux-*.tar.gz -C /grainline --strip-components 1

FROM ubuntu:24.04
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates git \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /grainline /opt/grainline
# The first start caches classes. Any user may read that cache, and write beside it.
ENV XDG_CACHE_HOME=/var/cache
RUN ln -s /opt/grainline/grainline /usr/local/bin/ \
  && grainline --version \
  && chmod -R a+rX /var/cache/grainline \
  && chmod 1777 /var/cache/grainline
USER ubuntu
WORKDIR /workspace
ENTRYPOINT ["grainline"]
