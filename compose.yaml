services:
  shipbot:
    build: .
    env_file: .env
    environment:  # so that a blank line in .env cannot undo the image's defaults
      DATABASE_URL: ${DATABASE_URL:-sqlite:////data/shipbot.db}
      HEALTH_PORT: ${HEALTH_PORT:-8080}
    volumes:
      - data:/data
    restart: unless-stopped
    read_only: true
    tmpfs: /tmp
    cap_drop: [ALL]

volumes:
  data:
