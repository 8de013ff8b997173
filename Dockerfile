FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY bot bot
COPY cogs cogs
COPY data data
RUN python -m venv --without-pip /app \
    && pip --python /app/bin/python install --no-cache-dir -c constraints.txt ".[postgres]"

FROM python:3.13-slim
RUN useradd --uid 10001 --home-dir /data --create-home shipbot && chmod 700 /data
COPY --from=build /app /app
ENV PATH=/app/bin:$PATH DATABASE_URL=sqlite:////data/shipbot.db HEALTH_PORT=8080
USER 10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import os, urllib.request; urllib.request.urlopen(f'http://127.0.0.1:{os.environ[\"HEALTH_PORT\"]}/healthz', timeout=5)"]
ENTRYPOINT ["shipbot"]
CMD ["run"]
