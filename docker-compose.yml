# Copy .env.example to .env, fill it in, then: docker compose up -d
services:
  app:
    build: .
    command: ["mib", "serve", "--port", "8000", "--workers", "${MIB_WORKERS:-1}"]
    environment:
      DATABASE_URL: postgres://mib@db/mib
      PGPASSWORD: ${POSTGRES_PASSWORD:?Copy .env.example to .env and set POSTGRES_PASSWORD there}
      MIB_URL: ${MIB_URL:-}
      MIB_ORGANISERS_ONLY: ${MIB_ORGANISERS_ONLY:-0}
    ports:
      - "${MIB_PUBLISH:-8000}:8000"
    volumes:
      - app-data:/data
    depends_on:
      db:
        condition: service_healthy
    restart: unless-stopped
    logging: &logging
      driver: local

  db:
    image: postgres:17
    # Failed statements and their details can hold a game's link.
    command: ["postgres", "-c", "log_min_error_statement=panic", "-c", "log_error_verbosity=terse"]
    environment:
      POSTGRES_USER: mib
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Copy .env.example to .env and set POSTGRES_PASSWORD there}
    volumes:
      # From postgres:18 on, the path is /var/lib/postgresql. See "Upgrading" in docs/hosting.md.
      - db-data:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because on its first start the image runs a passing server on the socket alone.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "mib"]
      interval: 5s
      retries: 20
    restart: unless-stopped
    logging: *logging

  caddy:
    image: caddy:2
    profiles: ["https"]
    environment:
      MIB_URL: ${MIB_URL:-}
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy-data:/data
    depends_on:
      - app
    restart: unless-stopped
    logging: *logging

volumes:
  app-data:
  db-data:
  caddy-data:
