services:
  shipbot:
    build: .
    env_file: .env
    volumes:
      - data:/data
    restart: unless-stopped
    read_only: true
    tmpfs: /tmp
    cap_drop: [ALL]

volumes:
  data:
