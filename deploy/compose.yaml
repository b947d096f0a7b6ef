# Folkmark on PostgreSQL, behind Caddy. See docs/deployment.md.
name: folkmark

x-folkmark: &folkmark
  build: ..
  restart: unless-stopped
  environment:
    FOLKMARK_DATABASE_URL: postgresql://folkmark@database/folkmark
    FOLKMARK_PUBLIC_URL: https://${FOLKMARK_HOST:?Set FOLKMARK_HOST to the server's host name}
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
  # Holds only the backups that are taken before a migration or a restore.
  volumes:
    - folkmark:/data
  depends_on:
    database:
      condition: service_healthy

services:
  web:
    <<: *folkmark
    command: ["serve", "--host", "0.0.0.0", "--no-worker"]

  worker:
    <<: *folkmark
    command: ["worker"]
    healthcheck:
      disable: true

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: folkmark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "folkmark"]
      interval: 5s

  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      FOLKMARK_HOST: ${FOLKMARK_HOST}
      FOLKMARK_UPSTREAM: web:8420
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  folkmark:
  database:
  certificates:
