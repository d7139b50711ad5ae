# One server on SQLite, for this host alone. In this directory:
#   docker compose up -d
#   docker compose exec hamlet cat token
name: hamlet

services:
  hamlet:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    ports:
      - 127.0.0.1:8425:8425
    environment:
      HAMLET_TOKEN: ${HAMLET_TOKEN:-} # If it is empty, one is generated on the first start.
      HAMLET_CLASSIFY_TOKEN: ${HAMLET_CLASSIFY_TOKEN:-}
    volumes:
      - data:/var/lib/hamlet
    restart: unless-stopped
    stop_grace_period: 1m
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
