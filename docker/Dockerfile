FROM python:3.11-slim-bookworm AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY graph graph
COPY extractors extractors
COPY service service
RUN python -m venv /opt/venv && /opt/venv/bin/pip install --constraint constraints.txt '.[neo4j]'
# A first run fetches the models (407 MB). The build fails without them.
RUN export ERSTWHILE_CACHE=/opt/model \
    && /opt/venv/bin/erstwhile demo > /dev/null \
    && test -f /opt/model/nli-deberta-v3-xsmall/model.safetensors \
    && test -f /opt/model/rerankers/*/model.onnx \
    && chmod -R a+rX /opt/model

FROM python:3.11-slim-bookworm
# Compose runs it as the vault's owner, whose id is not known here, so any user may make a folder in the volumes.
# Docker Desktop shows the mount as root's, and git reads another user's repository only if it is named as safe.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system safe.directory /vault \
    && useradd --uid 1000 erstwhile \
    && install --directory --mode 1777 /store /data
COPY --from=build /opt/venv /opt/venv
COPY --from=build /opt/model /opt/model
ENV PATH=/opt/venv/bin:$PATH \
    HOME=/tmp \
    PYTHONUNBUFFERED=1 \
    ERSTWHILE_MODEL=/opt/model \
    ERSTWHILE_EMBEDDING_MODEL=/opt/model/embeddings/Xenova--all-MiniLM-L6-v2 \
    ERSTWHILE_RERANKER=/opt/model/rerankers/cross-encoder--ms-marco-MiniLM-L6-v2 \
    ERSTWHILE_VAULT=/vault \
    ERSTWHILE_DB=/store/erstwhile \
    ERSTWHILE_DATA=/data/erstwhile \
    ERSTWHILE_HOST=0.0.0.0 \
    ERSTWHILE_PORT=8765
USER 1000:1000
VOLUME ["/store", "/data"]
EXPOSE 8765
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["python", "-c", "import http.client, os, sys; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['ERSTWHILE_PORT'])); c.request('GET', '/healthz'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["erstwhile"]
CMD ["serve", "--http"]
