# A site with logins, behind HTTPS. It reads .env: see docs/deployment.md.

x-searchclust: &searchclust
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://searchclust:${DATABASE_PASSWORD:?set it in .env}@postgres/searchclust
    REDIS_URL: redis://redis:6379/0
    SEARCHCLUST_ACCESS: login
    SEARCHCLUST_ALLOWED_HOSTS: ${SITE_NAME:?set it in .env}
    SEARCHCLUST_PROXIES: "1"
  volumes:
    - home:/var/lib/searchclust
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *searchclust
    command: searchclust serve --host 0.0.0.0 --port 8000 --workers 0
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/healthz")
      # The first start fetches the data files and fills the library.
      start_period: 10m

  worker:
    <<: *searchclust
    command: searchclust worker
    deploy:
      replicas: 2

  proxy:
    image: caddy:2
    command: caddy reverse-proxy --from ${SITE_NAME} --to web:8000
    restart: unless-stopped
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - certificates:/data

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: searchclust
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username searchclust
      interval: 2s
      retries: 30

  # Searches are in the database, so Redis has nothing to keep on disk.
  redis:
    image: redis:7
    command: ["redis-server", "--save", ""]
    restart: unless-stopped

volumes:
  certificates:
  database:
  home:
