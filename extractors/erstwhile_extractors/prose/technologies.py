"""Well-known technologies. A name in these lists is a tool in any letter case, and is no person, place or employer."""

import re

from erstwhile_extractors.words import GROUPS, word_set

# Where software runs, which tells "moved to Heroku" from "moved to Ghent".
PLATFORMS = word_set("""
    aks amplify appengine aurora aws azure beanstalk cloud cloudflare cloudfront coolify digitalocean docker dokku ec2
    ecs eks fargate firebase fly fly.io gce gcp gke heroku hetzner k3s k8s kubernetes lambda lightsail linode metal
    netlify nomad on-prem openshift openstack ovh paas railway rds render s3 scaleway serverless supabase vercel vm vms
    vmware vps vultr
""")
# Software "runs on" these in another sense than on a host.
RUNTIMES = word_set(".net bun deno django java jvm laravel node node.js nodejs php python rails ruby")
_LANGUAGES = word_set("""
    bash c c# c++ clojure clojurescript coffeescript css dart elixir elm erlang f# fortran go golang graphql groovy
    haskell html javascript julia kotlin lisp lua markdown matlab nim objective-c ocaml perl powershell r rust sass
    scala scss solidity sql swift typescript wasm webassembly zig
""")
_FRAMEWORKS = word_set("""
    actix aiohttp alembic alpine angular apollo asp.net astro axios axum babel backbone beautifulsoup bootstrap boto3
    capybara celery chakra cheerio cucumber d3 dagger devise docker-py drizzle drupal electron eleventy ember enzyme
    expo express fastapi fastify flask flutter framer gatsby gin grails grpc gulp gunicorn hibernate hono hotwire htmx
    httpx hugo immer ionic jekyll jinja jinja2 jquery keras koa koin ktor langchain langfuse langgraph leaflet
    llamaindex lodash lucide marshmallow matplotlib minitest mkdocs mobx mongoose msw mui nestjs next.js nextauth nextjs
    nitro numpy nunjucks nuxt oauth oauth2 openai openapi opencv pandas phoenix pillow pinia playwright polars postcss
    preact prisma protobuf psycopg puppeteer pydantic pyspark pytorch qt quarkus radix react recharts redux redwood
    remix retrofit rxjs sanic scikit-learn scipy selenium sequelize serde shadcn shadcn/ui shiny sidekiq sinatra
    socket.io socketio sonner spacy spark sphinx spring sqlalchemy starlette stimulus streamlit svelte sveltekit swiftui
    swr symfony tailwind tailwindcss tanstack tauri tensorflow three.js tkinter tokio tornado trpc typeorm unity uvicorn
    vue vue.js vuex wagtail websocket websockets whitenoise wordpress yup zod zustand
""")
_STORES = word_set("""
    aiven algolia athena bigquery bigtable cassandra chromadb clickhouse cockroachdb couchdb databricks documentdb
    duckdb dynamodb elasticache elasticsearch etcd faiss firestore glacier indexeddb influxdb kafka kinesis litestream
    mariadb meilisearch memcached memorystore minio mongo mongodb mysql nats neo4j neon opensearch pgvector pinecone
    planetscale pocketbase postgis postgres postgresql qdrant rabbitmq redis redshift rocksdb scylladb snowflake sns
    solr spanner sqlite sqs timescaledb turso typesense upstash valkey weaviate zookeeper
""")
_OPERATIONS = word_set("""
    acm airflow alertmanager ansible apache appsignal argo argocd artifactory auth0 bazel bitrise bosh browserstack
    bugsnag buildkite bundler caddy calico capistrano cargo cdk cert-manager certbot chef cilium circleci cloudformation
    cloudtrail cloudwatch cmake codecov cognito composer concourse conda consul crossplane cypress datadog dbt
    dependabot dex docker-compose docusaurus dynatrace elb envoy esbuild eslint etcd fastly fluentbit fluentd flux
    flyway gatekeeper git gradle grafana graphite guardduty haproxy harbor helm homebrew honeycomb husky iam icinga
    istio jaeger jenkins jest junit keycloak kibana kms kong kubeadm kubectl kustomize letsencrypt linkerd liquibase
    logit logstash loki mailchimp mailgun maven mixpanel mlflow mocha mypy nagios newrelic nexus nginx nix npm okta opa
    opentelemetry openvpn opsgenie packer pagerduty pingdom pip pipenv plausible pnpm podman poetry posthog postman
    postmark pre-commit prettier prometheus pulumi puppet pylint pytest rancher renovate rollbar rollup route53 rspec
    rubocop ruff saltstack semgrep sendgrid sentry ses snyk sonarqube spinnaker splunk statsd statuspage storybook
    stripe swagger systemd tekton terraform terragrunt thanos tox traefik travis trivy turborepo twilio uv vagrant
    varnish vault vite vitest vpc waf webpack wireguard yarn zabbix
""")
_APPLICATIONS = word_set("""
    1password ableton airtable alacritty android anki arch asana bitbucket bitwarden blender calendly canva chatgpt
    chrome claude codeberg confluence copilot cursor debian discord discourse docusign dropbox emacs evernote fastmail
    fedora feedly figma firefox forgejo gemini ghost ghostty gimp gitbook gitea github gitlab gmail hackmd inkscape
    intellij ios ipad iphone iterm iterm2 jellyfin jira jupyter kindle kitty lastpass libreoffice lightroom linear linux
    logseq loom mac macbook macos mastodon matrix mattermost miro neovim nextcloud nixos notion obsidian ollama
    openrouter outlook overleaf photoshop plex pycharm raycast readwise roam safari sharepoint signal slack sublime
    substack syncthing tableau tailscale teams telegram thunderbird tmux todoist trello ubuntu vim vscode vscodium
    webstorm wezterm whatsapp windows xcode zapier zed zellij zendesk zoom zotero zsh zulip
""")
BUILDING_BLOCKS = _LANGUAGES | _FRAMEWORKS | _STORES | RUNTIMES  # "a Scala application" is made with Scala
TOOLS = BUILDING_BLOCKS | _OPERATIONS | _APPLICATIONS
# These are as often plain words or people's names, so they need a capital and make nobody a tool.
_ALSO_WORDS = word_set("""
    alpine amplify apache apollo arch argo astro athena aurora babel backbone bash blender bootstrap bosh bun bundler c
    calico cargo cassandra celery chakra chef claude cloud composer concourse consul cucumber cursor cypress dagger dart
    devise dex discourse drizzle electron elixir elm ember envoy enzyme expo express flask flutter flux fly framer
    gatekeeper gemini ghost gimp gin glacier go graphite groovy gulp harbor helm hibernate honeycomb hugo husky ionic
    jaeger jenkins jest julia kindle kitty kong lambda leaflet linear lisp loki loom mac matrix maven metal mocha
    mongoose neon nexus nitro nix node nomad notion outlook packer phoenix pillow pip plausible playwright poetry
    postman prettier puppet r radix rails railway rancher react redwood remix render renovate roam ruby ruff rust safari
    sass sentry shiny signal sinatra slack snowflake spanner spark sphinx spring stimulus storybook stripe sublime
    swagger swift tableau teams telegram thanos tornado travis unity vagrant varnish vault windows yarn zed zoom
""")
_MAKERS = word_set("adobe amazon apache google hashicorp microsoft")
# "A Redis cluster" and "the Minitest framework" are Redis and Minitest.
KINDS_OF_TOOL = word_set("""
    account api app application backend browser bucket cli client cluster compiler container crate database db distro
    editor engine environment extension framework gem generator host image infrastructure instance integration language
    library machine model module node package pipeline platform plugin provider runtime sdk server service setup
    software stack suite system theme tool toolkit workflow
""")


def is_technology(name: str) -> bool:
    words = name.split() or [""]
    first = words[len(words) > 1 and words[0].casefold() in _MAKERS]
    stem = re.sub(r"-on-rails$", "", first.casefold())
    is_a_body = len(words) > 1 and words[-1].casefold() in GROUPS | {"foundation", "inc", "labs"}
    return (stem in TOOLS or stem in PLATFORMS) and not is_a_body and not (first.islower() and stem in _ALSO_WORDS)


def is_only_a_technology(word: str) -> bool:
    word = word.casefold()
    return (word in TOOLS or word in PLATFORMS) and word not in _ALSO_WORDS
