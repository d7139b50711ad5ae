# Two servers that share one model in PostgreSQL. In this directory, generate the secrets once:
#   (umask 077; for s in POSTGRES_PASSWORD HAMLET_TOKEN; do echo "$s=$(openssl rand -hex 24)"; done >.env)
#   docker compose -f compose.postgres.yaml up -d
name: hamlet-postgres

x-server: &server
  build:
    context: ..
    dockerfile: docker/Dockerfile
  environment:
    HAMLET_DB: postgresql://hamlet@postgres/hamlet
    PGPASSWORD: ${POSTGRES_PASSWORD:?create .env as the top of compose.postgres.yaml shows}
    HAMLET_TOKEN: ${HAMLET_TOKEN:?create .env as the top of compose.postgres.yaml shows}
    HAMLET_CLASSIFY_TOKEN: ${HAMLET_CLASSIFY_TOKEN:-}
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 1m
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  hamlet-1:
    <<: *server
    ports:
      - 127.0.0.1:8425:8425

  hamlet-2:
    <<: *server
    ports:
      - 127.0.0.1:8426:8425

  postgres:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: hamlet
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?create .env as the top of compose.postgres.yaml shows}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: during initialization, PostgreSQL answers on its Unix socket and then restarts.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hamlet]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
