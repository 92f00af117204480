# Mines the folder CORPUS into the volume `runs`, on a schedule. See docs/docker.md.
name: parejas

x-parejas: &parejas
  image: parejas
  pull_policy: build
  build:
    context: ..
    dockerfile: docker/Dockerfile
    args:
      TORCH_INDEX: ${TORCH_INDEX:-}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: prefect
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in docker/.env}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, prefect]
      interval: 5s
      retries: 20

  prefect:
    <<: *parejas
    command: [prefect, server, start, --host, 0.0.0.0, --port, "4200"]
    environment:
      PREFECT_SERVER_DATABASE_CONNECTION_URL: postgresql+asyncpg://prefect:${POSTGRES_PASSWORD}@postgres:5432/prefect
      PREFECT_SERVER_API_AUTH_STRING: parejas:${PREFECT_PASSWORD:?Set it in docker/.env}
      PREFECT_SERVER_ANALYTICS_ENABLED: "false"
      PREFECT_SERVER_UI_API_URL: /api
      PREFECT_SERVER_UI_STATIC_DIRECTORY: /cache/prefect-ui
    volumes: ["cache:/cache"]
    ports: ["127.0.0.1:4200:4200"]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:4200/api/health').raise_for_status()"]
      interval: 5s
      retries: 40

  certificates:
    <<: *parejas
    restart: "no"
    command: [parejas, certificates, /keys, --keep, --days, "3650"]
    volumes: ["keys:/keys"]

  scheduler:
    <<: *parejas
    command: [dask, scheduler, --host, 0.0.0.0, --port, "8786", --no-dashboard, --dashboard-address, "127.0.0.1:0"]
    environment:
      DASK_CONFIG: /keys/scheduler.yaml
    volumes: ["keys:/keys:ro"]
    depends_on:
      certificates: {condition: service_completed_successfully}

  worker:
    <<: *parejas
    command: [dask, worker, "tls://scheduler:8786", --nthreads, "1", --memory-limit, "0", --no-dashboard, --dashboard-address, "127.0.0.1:0"]
    environment:
      DASK_CONFIG: /keys/worker.yaml
    volumes: ["keys:/keys:ro", "runs:/runs", "cache:/cache"]
    scale: ${WORKERS:-2}
    depends_on: [scheduler]

  schedule:
    <<: *parejas
    command:
      - parejas
      - schedule
      - /corpus
      - --out=/runs/news
      - --name=news
      - --cron=${CRON:-0 3 * * *}
      - --timezone=${TIMEZONE:-Europe/Madrid}
      - --scheduler=tls://scheduler:8786
    environment:
      DASK_CONFIG: /keys/client.yaml
      PREFECT_API_URL: http://prefect:4200/api
      PREFECT_API_AUTH_STRING: parejas:${PREFECT_PASSWORD}
    volumes: ["keys:/keys:ro", "runs:/runs", "cache:/cache", "${CORPUS:?Set it in docker/.env}:/corpus:ro"]
    depends_on:
      prefect: {condition: service_healthy}
      scheduler: {condition: service_started}

volumes:
  postgres:
  keys:
  runs:
  cache:
