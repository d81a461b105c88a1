"""Well-known technologies. A name in these lists is a tool in any letter case, and is no person, place or employer."""

import re

from erstwhile_extractors.words import word_set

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
    actix alembic alpine angular apollo asp.net astro axios axum babel backbone beautifulsoup bootstrap boto3 celery
    chakra cheerio d3 drizzle drupal electron eleventy ember expo express fastapi fastify flask flutter framer gatsby
    gin grpc gunicorn hibernate hono htmx httpx hugo ionic jekyll jinja jinja2 jquery keras koa langchain langgraph
    leaflet llamaindex lodash matplotlib mkdocs mongoose mui nestjs next.js nextauth nextjs numpy nuxt opencv pandas
    phoenix pinia playwright polars postcss preact prisma protobuf puppeteer pydantic pytorch qt radix react recharts
    redux remix rxjs scikit-learn scipy selenium sequelize serde shadcn shadcn/ui sidekiq sinatra socket.io spacy sphinx
    spring sqlalchemy starlette streamlit svelte sveltekit swiftui symfony tailwind tailwindcss tanstack tauri
    tensorflow three.js tokio trpc typeorm unity uvicorn vue vue.js vuex wordpress zod zustand
""")
_STORES = word_set("""
    bigquery cassandra chromadb clickhouse cockroachdb couchdb databricks documentdb duckdb dynamodb elasticache
    elasticsearch etcd faiss firestore indexeddb influxdb kafka kinesis mariadb memcached minio mongo mongodb mysql nats
    neo4j opensearch pgvector pinecone postgis postgres postgresql qdrant rabbitmq redis redshift snowflake solr sqlite
    sqs timescaledb valkey weaviate
""")
_OPERATIONS = word_set("""
    airflow ansible apache argo argocd auth0 bazel buildkite caddy cargo circleci cloudformation cloudwatch cmake
    codecov concourse consul cypress datadog dbt dependabot docusaurus envoy esbuild eslint fastly fluentd git gradle
    grafana haproxy helm istio jaeger jenkins jest junit keycloak kibana kustomize logstash maven mocha mypy nginx npm
    okta opentelemetry packer pagerduty pip pnpm podman poetry prettier prometheus pulumi puppet pytest renovate rollup
    route53 rspec ruff sendgrid sentry sonarqube splunk storybook swagger terraform traefik travis turborepo twilio uv
    vagrant varnish vault vite vitest webpack yarn
""")
_APPLICATIONS = word_set("""
    1password airtable alacritty android arch asana bitbucket bitwarden blender chatgpt chrome claude codeberg
    confluence copilot cursor debian discord dropbox emacs evernote fastmail fedora figma firefox gemini github gitlab
    gmail ios ipad iphone iterm iterm2 jira linear linux logseq mac macbook macos mastodon matrix miro neovim nextcloud
    nixos notion obsidian ollama openrouter photoshop raycast roam safari signal slack syncthing tailscale teams
    thunderbird tmux todoist trello ubuntu vim vscode windows xcode zendesk zoom zotero zsh zulip
""")
BUILDING_BLOCKS = _LANGUAGES | _FRAMEWORKS | _STORES | RUNTIMES  # "a Scala application" is made with Scala
TOOLS = BUILDING_BLOCKS | _OPERATIONS | _APPLICATIONS
# These are as often plain words or people's names, so they need a capital and make nobody a tool.
_ALSO_WORDS = word_set("""
    alpine amplify apache apollo arch argo astro aurora babel backbone bash blender bootstrap bun c cargo cassandra
    celery chakra claude cloud concourse consul cursor cypress dart drizzle electron elixir elm ember envoy expo express
    flask flutter fly framer gemini gin go groovy helm hibernate hugo ionic jaeger jenkins jest julia lambda leaflet
    linear lisp mac matrix maven metal mocha mongoose node nomad notion packer phoenix pip playwright poetry prettier
    puppet r radix rails railway react remix render renovate roam ruby ruff rust safari sass sentry signal sinatra slack
    snowflake sphinx spring storybook swagger swift teams travis unity vagrant varnish vault windows yarn zoom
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
    return (stem in TOOLS or stem in PLATFORMS) and not (first.islower() and stem in _ALSO_WORDS)


def is_only_a_technology(word: str) -> bool:
    word = word.casefold()
    return (word in TOOLS or word in PLATFORMS) and word not in _ALSO_WORDS
