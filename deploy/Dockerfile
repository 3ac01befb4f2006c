# Built from the repository's root: docker build -f deploy/Dockerfile -t wherefore .
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked --package wherefore && cargo xtask notices

FROM debian:trixie-slim
# The repositories mounted at /sources belong to another user, which git otherwise refuses.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system --add safe.directory /sources \
    && git config --system --add safe.directory '/sources/*' \
    && useradd --create-home --uid 10001 wherefore
COPY --from=build /src/target/release/wherefore /usr/local/bin/
COPY --from=build /src/LICENSE /src/THIRD-PARTY-NOTICES.txt /usr/share/doc/wherefore/
USER wherefore
WORKDIR /home/wherefore
EXPOSE 7717
ENTRYPOINT ["wherefore"]
CMD ["serve", "--listen", "0.0.0.0:7717"]
