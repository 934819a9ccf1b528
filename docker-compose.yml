# Teikei on one host. docs/operations.md says how to start it.
name: teikei

x-environment: &environment
  TEIKEI_BROKER_URL: redis://:${TEIKEI_REDIS_PASSWORD:?set it in .env, to letters and digits}@redis:6379/0
  TEIKEI_INBOX: /inbox
  # These are passed on if they are set.
  TEIKEI_NIGHTLY_AT:
  TEIKEI_TIME_ZONE:
  TEIKEI_WORKERS:
  TEIKEI_CACHE_GIGABYTES:

x-service: &service
  image: teikei
  pull_policy: never # a registry's image of this name is not ours
  environment: *environment
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes:
    - store:/store
    - cache:/cache
    - ${TEIKEI_INBOX:?set it in .env, to the folder where captions arrive}:/inbox:ro
  depends_on:
    redis:
      condition: service_healthy
  healthcheck: &healthcheck
    test: [CMD, teikei, health]
    interval: 30s
    timeout: 20s
    start_period: 60s

services:
  redis:
    image: redis:7.4-alpine
    user: redis
    # On standard input, since the host's users can read a command line.
    command: [sh, -c, "exec redis-server /etc/redis.conf - <<END\nrequirepass $$REDISCLI_AUTH\nEND"]
    environment:
      REDISCLI_AUTH: ${TEIKEI_REDIS_PASSWORD:?set it in .env, to letters and digits}
    restart: unless-stopped
    volumes:
      - ./deploy/redis.conf:/etc/redis.conf:ro
      - redis:/data
    healthcheck:
      test: [CMD, sh, -c, "redis-cli ping | grep -q PONG"]
      interval: 5s

  worker:
    <<: *service
    command: [worker]
    stop_grace_period: 60s

  orchestrator:
    <<: *service
    build:
      context: .
      dockerfile: deploy/Dockerfile
    command: [orchestrator]

  beat:
    <<: *service
    command: [beat]

  flower:
    <<: *service
    command: [flower, --address, 0.0.0.0]
    environment:
      <<: *environment
      TEIKEI_FLOWER_LOGIN: ${TEIKEI_FLOWER_LOGIN:?set it in .env, to user:password}
    volumes: ["cache:/cache"]
    ports: ["127.0.0.1:5555:5555"]
    healthcheck:
      <<: *healthcheck
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:5555/healthcheck')"]

  # It starts once the store has a user: docker compose run --rm console users add NAME --role operator
  console:
    <<: *service
    command: [serve, --address, 0.0.0.0, --no-jobs]
    environment:
      <<: *environment
      TEIKEI_FLOWER_URL: ${TEIKEI_FLOWER_URL:-http://127.0.0.1:5555}
      TEIKEI_HOST_NAMES:
    ports: ["127.0.0.1:8420:8420"]
    healthcheck:
      <<: *healthcheck
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8420/api/session')"]

volumes:
  store:
  cache:
  redis:
