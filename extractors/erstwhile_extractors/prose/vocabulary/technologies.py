"""Well-known technologies. A name in these lists is a tool in any letter case, and is no person, place or employer."""

import re

from erstwhile_extractors.lexicon.words import GROUPS, word_set

# Where software runs, which tells "moved to Heroku" from "moved to Ghent".
PLATFORMS = word_set("""
    aks amplify appengine apprunner aurora aws azure beanstalk bunny cloud cloud.gov cloudflare cloudfront cloudrun
    coolify digitalocean docker dokku dreamhost ec2 ecs eks exoscale fargate firebase fly fly.io gce gcp gke heroku
    hetzner hostinger ionos k3s k8s koyeb kubernetes lambda lightsail linode metal neocities netlify nomad northflank
    on-prem openshift openstack ovh paas proxmox rackspace railway rds readthedocs render s3 scaleway serverless
    sourcehut supabase synology vercel vm vms vmware vps vultr
""")
# Software "runs on" these in another sense than on a host.
RUNTIMES = word_set(".net bun deno django java jvm laravel node node.js nodejs php python rails ruby")
_LANGUAGES = word_set("""
    bash c c# c++ clojure clojurescript coffeescript css dart elixir elm erlang f# fortran go golang graphql groovy
    haskell html javascript julia kotlin lisp lua markdown matlab nim objective-c ocaml perl powershell r rust sass
    scala scss solidity sql swift typescript wasm webassembly zig
""")
_FRAMEWORKS = word_set("""
    actix aiohttp alamofire alembic alpine angular antd apollo argon2 asp.net astro astro.js axios axum babel backbone
    bcrypt beautifulsoup blazor bootstrap boto3 bulma capacitor capybara celery chakra chart.js cheerio cobra coroutines
    cucumber d3 dagger dayjs devise diesel docker-py dramatiq drf drizzle drupal electron eleventy ember ember.js enzyme
    expo express express.js fastapi fastify flask flutter formik framer gatsby gin gradio grails grpc gulp gunicorn
    hanami handlebars helmet hexo hibernate hilt hono hotwire htmx httpx hugo immer ionic jekyll jetpack jinja jinja2
    jquery jwt keras knex koa koin ktor langchain langfuse langgraph langsmith leaflet litellm llamaindex lodash lucide
    mantine mapbox marshmallow matplotlib maui mdx meteor micronaut middleman minitest mkdocs mobx mockito mongoose msw
    mui nest.js nestjs next.js nextauth nextjs nitro nodemailer numpy nunjucks nuxt oauth oauth2 okhttp openai openapi
    opencv pandas passport pelican phoenix pillow pinia playwright polars postcss preact prisma protobuf psycopg pug
    puma puppeteer pydantic pyspark pytorch qt quarkus quart quarto qwik radix react react-query react-router react.js
    reactjs recharts redux redwood remix resque retrofit rtk rxjs sanic scikit-learn scipy scrapy seaborn selenium
    sequelize serde shadcn shadcn/ui shiny sidekiq sinatra slidev socket.io socketio solid.js solidjs sonner spacy spark
    sphinx spring sqlalchemy sqlx starlette stencil stimulus streamlit styled-components svelte sveltekit swiftui swr
    symfony tailwind tailwindcss tanstack tauri tensorflow three.js tiptap tkinter tokio tornado transformers trpc
    typeorm typer unity uvicorn vue vue.js vuetify vuex wagtail webgl webrtc websocket websockets whitenoise winston
    wordpress xgboost yjs yup zod zola zustand
""")
_STORES = word_set("""
    aiven algolia appwrite athena bigquery bigtable cassandra ceph chroma chromadb clickhouse cockroachdb convex
    cosmosdb couchbase couchdb databricks documentdb duckdb dynamodb ebs efs elasticache elasticsearch etcd faiss fauna
    firestore glacier hbase hive indexeddb influxdb kafka kestrel kinesis litestream mariadb meilisearch memcached
    memorystore milvus minio mongo mongodb mqtt mssql mysql nats neo4j neon opensearch oracledb pgbouncer pgvector
    pinecone planetscale pocketbase postgis postgres postgresql presto pubsub pulsar qdrant rabbitmq realm redis
    redshift rocksdb scylladb snowflake sns solr spanner sqlite sqs surrealdb timescaledb trino turso typesense upstash
    valkey weaviate zeromq zookeeper
""")
_OPERATIONS = word_set("""
    acm airflow akamai alb alertmanager amplitude ansible apache appsignal appveyor argo argocd artifactory auth0 bazel
    biome bitrise bosh brakeman browserstack bugsnag buildkite bundler bundler-audit caddy calico capistrano cargo cdk
    cert-manager certbot checkov chef cilium circleci cloudformation cloudinary cloudtrail cloudwatch cmake codebuild
    codeclimate codecov codedeploy codepipeline codeql cognito composer concourse conda consul coveralls crossplane
    crowdin cypress datadog dbt dependabot dex docker-compose docusaurus doppler dynatrace ecr elb entra envoy esbuild
    eslint etcd eventbridge falco fastlane fastly fathom flake8 fluentbit fluentd flux flyway gatekeeper git goreleaser
    gradle grafana graphite graylog guardduty hadolint haproxy harbor helm homebrew honeycomb hubspot husky iam icinga
    intercom isort istio jaeger jenkins jest jfrog junit k6 karpenter keycloak kibana kms kong kubeadm kubectl kustomize
    kyverno launchdarkly lerna letsencrypt linkerd liquibase locust logit logstash loki mailchimp mailgun matomo maven
    mixpanel mlflow mocha mypy n8n nagios netdata newrelic nexus nginx nix npm nx okta opa opentelemetry openvpn
    opsgenie packer pagerduty pingdom pip pipenv plausible pnpm podman poetry posthog postman postmark pre-commit
    prettier prometheus pulumi puppet pyenv pylint pypi pyright pytest quay rancher rbenv renovate resend restic rollbar
    rollup route53 rspec rsync rubocop ruff saltstack securityhub semgrep sendgrid sentry ses sigstore snyk sonarcloud
    sonarqube sops spinnaker splunk statsd statuspage storybook stripe stylelint swagger swc systemd teamcity tekton
    telegraf terraform terragrunt terratest tfsec thanos tox traefik transifex travis trivy turborepo twilio umami
    uptimerobot uv vagrant varnish vault velero victoriametrics vite vitest vpc waf weblate webpack wireguard yarn
    zabbix zap
""")
_APPLICATIONS = word_set("""
    1password ableton airtable alacritty android anki arch asana atom audacity basecamp bitbucket bitwarden blender
    calendly calibre canva chatgpt chrome claude clickup coda codeberg confluence copilot cursor debian discord
    discourse docusign dreamweaver dropbox emacs eventbrite evernote excel expensify fastmail fedora feedly figma
    firefox forgejo freshdesk gemini ghost ghostty gimp gitbook gitea github gitlab gmail gnome goland gusto hackmd
    hammerspoon helix inkscape instapaper intellij ios ipad iphone iterm iterm2 jellyfin jira jitsi joplin jupyter kagi
    kde keepass keepassxc kindle kitty konsole lastpass libreoffice lightroom linear linux logseq loom lucidchart mac
    macbook macos mastodon matrix mattermost miro mural neovim netnewswire nextcloud nixos notion obsidian ollama
    omnifocus openrouter outlook overleaf photoshop phpstorm plex protonmail pycharm quickbooks raycast readwise roam
    rubymine safari sharepoint signal slack slido sublime substack syncthing tableau tailscale teams telegram textmate
    thunderbird tmux todoist toggl trello typora ubuntu vim vscode vscodium warp webex webstorm wezterm whatsapp windows
    windsurf workday xcode xero zapier zed zellij zendesk zenhub zoom zotero zsh zulip
""")
BUILDING_BLOCKS = _LANGUAGES | _FRAMEWORKS | _STORES | RUNTIMES  # "a Scala application" is made with Scala
TOOLS = BUILDING_BLOCKS | _OPERATIONS | _APPLICATIONS
# These are as often plain words or people's names, so they need a capital and make nobody a tool.
_ALSO_WORDS = word_set("""
    alpine amplify amplitude apache apollo arch argo astro athena atom aurora babel backbone bash biome blender
    bootstrap bosh bun bundler bunny c calibre calico capacitor cargo cassandra celery chakra chef chroma claude cloud
    cobra coda composer concourse consul convex coroutines cucumber cursor cypress dagger dart devise dex diesel
    discourse doppler drizzle electron elixir elm ember envoy enzyme excel expo express fathom fauna flask flutter flux
    fly framer gatekeeper gemini ghost gimp gin glacier gnome go graphite groovy gulp gusto handlebars harbor helix helm
    helmet hibernate hilt hive honeycomb hugo husky intercom ionic jaeger jenkins jest jetpack julia kestrel kindle
    kitty kong lambda leaflet linear lisp locust loki loom mac matrix maven metal meteor middleman mocha mongoose mural
    neon nexus nitro nix node nomad notion outlook packer passport pelican phoenix pillow pip plausible playwright
    poetry postman presto prettier pug pulsar puma puppet quart quay r radix rails railway rancher react realm redwood
    remix render renovate resend roam ruby ruff rust safari sass sentry shiny signal sinatra slack snowflake spanner
    spark sphinx spring stencil stimulus storybook stripe sublime swagger swift tableau teams telegram thanos tornado
    transformers travis unity vagrant varnish vault warp windows winston workday yarn zap zed zola zoom
""")
MAKERS = word_set("adobe amazon apache aws azure google hashicorp jetbrains microsoft mozilla owasp")
# "A Redis cluster" and "the Minitest framework" are Redis and Minitest.
KINDS_OF_TOOL = word_set("""
    account alarm api app application backend browser bucket cdn cli client cluster compiler container crate dashboard
    database db distro editor engine environment extension framework function gem generator host image infrastructure
    instance integration language library machine model module node package pipeline platform plugin provider queue
    registry repository runner runtime sdk server service setup software stack suite system theme tool toolkit workflow
""")


def is_technology(name: str) -> bool:
    """Whether a name starts with that of a known tool or platform."""
    words = name.split() or [""]
    first = words[len(words) > 1 and words[0].casefold() in MAKERS - PLATFORMS]
    stem = re.sub(r"-on-rails$", "", first.casefold())
    is_a_body = len(words) > 1 and words[-1].casefold() in GROUPS | {"foundation", "inc", "labs"}
    return (stem in TOOLS or stem in PLATFORMS) and not is_a_body and not (first.islower() and stem in _ALSO_WORDS)


def is_only_a_technology(word: str) -> bool:
    """Whether a word is a known tool or platform, and no English word as well."""
    word = word.casefold()
    return (word in TOOLS or word in PLATFORMS) and word not in _ALSO_WORDS
