# From the repository's root: docker build -f docker/Dockerfile -t hamlet .

FROM debian:12-slim AS build
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
COPY server/packaging/install-toolchain.sh /usr/local/bin/
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates \
 && install-toolchain.sh /opt/toolchain
ENV PATH=/opt/toolchain/bin:$PATH
WORKDIR /src
COPY CMakeLists.txt dev ./
COPY classifier classifier
COPY storage storage
COPY server server
COPY docs docs
RUN ./dev package && mv build/hamlet_*.deb /hamlet.deb

FROM debian:12-slim
COPY --from=build /hamlet.deb /tmp/
# A fixed uid keeps a volume readable across images. The tokens that the package generates are
# deleted, or every container would share them. The slim image's dpkg would skip the licence notices.
RUN groupadd --gid 8425 hamlet \
 && useradd --uid 8425 --gid 8425 --home-dir /var/lib/hamlet --shell /usr/sbin/nologin hamlet \
 && apt-get update \
 && apt-get install -y --no-install-recommends /tmp/hamlet.deb ca-certificates curl \
      -o 'Dpkg::Options::=--path-include=/usr/share/doc/hamlet/*' \
 && rm -rf /etc/hamlet/*token /tmp/hamlet.deb /var/lib/apt/lists/*
COPY docker/hamlet.conf /etc/hamlet/hamlet.conf
COPY docker/entrypoint.sh /usr/local/bin/entrypoint.sh
ENV TMPDIR=/var/lib/hamlet/spool
USER 8425:8425
WORKDIR /var/lib/hamlet
VOLUME /var/lib/hamlet
EXPOSE 8425
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8425/healthz"]
ENTRYPOINT ["entrypoint.sh"]
CMD ["serve"]
