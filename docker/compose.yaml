# Run `python configure.py /path/to/notes` first. See docs/deployment.md.

x-erstwhile: &erstwhile
  build:
    context: ..
    dockerfile: docker/Dockerfile
  user: ${VAULT_UID:?run configure.py first}:${VAULT_GID:?run configure.py first}
  init: true
  restart: unless-stopped
  stop_grace_period: 15s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes:
    - type: bind
      source: ${VAULT_FOLDER:?run configure.py first}
      target: /vault
      bind:
        create_host_path: false  # an empty folder would look like a vault whose notes were deleted
    - store:/store
    - data:/data

# Bind mounts on macOS, Windows and network drives send no file events.
x-polling: &polling
  WATCHFILES_FORCE_POLLING: ${POLL:-true}
  WATCHFILES_POLL_DELAY_MS: ${POLL_MS:-2000}

# Docker hands its client's proxy to every container, and notes for the local model must not go there.
# Ollama's own commands call it at 0.0.0.0.
x-no-proxy: &no-proxy
  NO_PROXY: &direct localhost,127.0.0.1,0.0.0.0,erstwhile,neo4j,worker,llm,llm-model,infer
  no_proxy: *direct

# A worker has no port to ask.
x-store-opens: &store-opens
  test: [CMD, erstwhile, health]
  interval: 60s
  timeout: 30s

services:
  erstwhile:
    <<: *erstwhile
    command: [serve, --http]
    environment:
      <<: [*polling, *no-proxy]
      ERSTWHILE_TOKEN: ${MCP_TOKEN:?run configure.py first}
      ERSTWHILE_ALLOWED_HOSTS: erstwhile
    ports: ["127.0.0.1:${MCP_PORT:-8765}:8765"]

  neo4j:
    profiles: [full]
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      <<: *no-proxy
      NEO4J_AUTH: neo4j/${GRAPH_PASSWORD:?run configure.py first}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_advertised__address: localhost:${BOLT_PORT:-7687}  # where Neo4j Browser connects
      NEO4J_server_memory_heap_max__size: 1500m
      NEO4J_server_memory_pagecache_size: 512m
    ports:
      - 127.0.0.1:${BROWSER_PORT:-7474}:7474
      - 127.0.0.1:${BOLT_PORT:-7687}:7687
    volumes: ["neo4j:/data"]
    healthcheck:
      # The image takes each NEO4J_ variable for a setting, so the password is set for this command alone.
      test: [CMD-SHELL, 'NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell --username neo4j "RETURN 1"']
      interval: 20s
      timeout: 20s
      start_period: 120s

  worker:
    <<: *erstwhile
    profiles: [full]
    command: [worker]
    environment:
      <<: [*polling, *no-proxy]
      ERSTWHILE_NEO4J_URL: bolt://neo4j:7687
      ERSTWHILE_NEO4J_PASSWORD: ${GRAPH_PASSWORD:?run configure.py first}
      ERSTWHILE_NEO4J_GROUP: ${GRAPH_GROUP:?run configure.py first}
    healthcheck: *store-opens
    depends_on:
      erstwhile: {condition: service_healthy}
      neo4j: {condition: service_healthy}

  llm:
    profiles: [llm]
    image: &ollama ollama/ollama:${OLLAMA_TAG:-latest}
    restart: unless-stopped
    environment:
      <<: *no-proxy
      OLLAMA_CONTEXT_LENGTH: "8192"
    volumes: ["models:/root/.ollama"]
    healthcheck:
      test: [CMD, ollama, list]
      interval: 10s
      start_period: 30s

  llm-model:
    profiles: [llm]
    image: *ollama
    entrypoint: [sh, -c, 'ollama show "$$MODEL" > /dev/null 2>&1 || ollama pull "$$MODEL"']
    environment:
      <<: *no-proxy
      OLLAMA_HOST: llm:11434
      MODEL: &model ${LLM_MODEL:-qwen2.5:7b}
    depends_on:
      llm: {condition: service_healthy}

  infer:
    <<: *erstwhile
    profiles: [llm]
    command: [worker, --infer]
    environment:
      <<: [*polling, *no-proxy]
      ERSTWHILE_LLM_URL: http://llm:11434/v1
      ERSTWHILE_LLM_MODEL: *model
      ERSTWHILE_LLM_TIMEOUT: "600"
    healthcheck: *store-opens
    depends_on:
      erstwhile: {condition: service_healthy}
      llm-model: {condition: service_completed_successfully}

volumes:
  store:
  data:
  neo4j:
  models:
