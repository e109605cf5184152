# Collex for a team. See docs/installing.md.
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
#   docker compose up --build
#
# The web service prints the link that creates the administrator.
name: collex

x-collex: &collex
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  environment:
    DATABASE_URL: postgresql://collex@postgres/collex
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in the file .env}
    REDIS_URL: redis://redis:6379/0
    COLLEX_PUBLIC_URL: ${COLLEX_PUBLIC_URL:-}
    COLLEX_ALLOWED_HOSTS: ${COLLEX_ALLOWED_HOSTS:-localhost}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *collex
    command: [collex, serve, --host, 0.0.0.0, --workers, "0"]
    ports:
      - "${COLLEX_LISTEN:-127.0.0.1:8000}:8000"
    volumes:
      - web:/data
      - cache:/data/cache
      - models:/data/models
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://localhost:8000/healthz')"]
      interval: 10s
      timeout: 5s
      start_period: 2m

  worker:
    <<: *collex
    command: [collex, worker]
    volumes:
      - cache:/data/cache
      - models:/data/models
    healthcheck:
      # A worker touches this file every few seconds while it is connected to the broker.
      test: [CMD-SHELL, 'find "$$COLLEX_DATA_DIR/run/heartbeat" -mmin -1 | grep -q .']
      interval: 30s
      timeout: 5s
      start_period: 2m

  postgres:
    # The volume's files belong to this major version. Move to another by backup and restore.
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=300, -c, shared_buffers=256MB, -c, max_wal_size=2GB, -c, jit=off]
    shm_size: 256mb
    environment:
      POSTGRES_USER: collex
      POSTGRES_PASSWORD: *password
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=collex]
      interval: 5s
      retries: 24

  redis:
    image: redis:7
    restart: unless-stopped
    # Its messages only wake the workers, so nothing is saved.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  web:
  cache:
  models:
  postgres:
