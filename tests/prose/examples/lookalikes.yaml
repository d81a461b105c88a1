# Lines that have the shape of a fact, each beside the nearest one that states it.
meetings/2025-06-10 sync.md:
  "[name=Ana Ruiz] I use Redis.": Ana Ruiz | uses | Redis
  "**Ana Ruiz** Hello, I am a nurse.": Ana Ruiz | role | nurse
  "Ana here: I use Redis.": Ana | uses | Redis
  "`aruiz77` — I am a nurse.": aruiz77 | role | nurse
  "Help from Globex on the docs.":
  "Zorana from Globex asked about it.": Zorana | works_at | Globex
  "The tutorial started as a project.":
  "Ana Ruiz is working with Raj Patel as Faculty Director.":
  "I'd gladly run Night Crew as a collective.":
  "Deadline extended to August 15.":
  "Election done.": Election | status | done
  "Michael merged.":
  "Atlas has submitted.":
  "The planning meeting is cancelled.": planning meeting | status | cancelled
  "Get the Atlas refactor merged.":
  "The Atlas refactor is mostly done.":
  "The Atlas refactor is done.": Atlas refactor | status | done
  "Borealis and Atlas refactor is done.": Atlas refactor | status | done
  "Shipped early Q1.":
  "We need [Atlas](https://example.com/a).":
  "Raj is at KestraneSummit.":
  "Ana from [[Acme]] is in Berlin this week.": Ana | works_at | Acme
  "Added a link to Grafana.":
  "Enabled Grafana.": we | uses | Grafana
  "The call moved to 3h later.":
  "The billing svc uses Kafka.": billing svc | uses | Kafka
  "## Atlas\n- Done:\n  - the tests":
  "## Team Updates\n- Moved from Jenkins to Travis": we | uses | Jenkins | ENDED; we | uses | Travis
  "## Attendees\n- @jcarp (Jay Carpenter, Phoenix)":
handbook/styleguide.md:
  "We use [Gantry](https://example.com) to check style.": we | uses | Gantry
  "We use the [Gantry hiring platform](https://example.com).": we | uses | Gantry
  "We use **Axes** and **Levels**.":
  "We use GitHub, tada.": we | uses | GitHub
  "Acme deploys it using Read the Docs.": Acme | uses | Read the Docs
  "Equipment belongs to Acme.":
  "The HTML files are built with Hugo.": we | uses | Hugo
  "The Research and Design team maintains the Atlas API.": Atlas API | owned_by | Research and Design team
  "The counter is only active while a ticket is open.":
  "The Atlas committee is responsible for:\n\n- Plan, run and judge the elections":
  "Atlas does not use CSS modules.": Atlas | uses | CSS modules | DENIED
  "The source of truth is the IP Policy.":
Gantry.md:
  "Built by [[Ana Ruiz]]": Gantry | created_by | Ana Ruiz
  "Book by Ana Ruiz":
  "Commonly uses [[Borealis]].": Gantry | uses | Borealis
  "Business is $36 a month.":
  "Fast data engine written in Rust.": Gantry | uses | Rust
  "Hosted at Beaumont Studios.":
  "It was built in Alexandria.":
  "## Installing Ubuntu\nUsed LVM.":
  "Ana Ruiz previously co-founded Kestrane Rail.": Kestrane Rail | created_by | Ana Ruiz
  "Ana Ruiz is a creator of software licenses.":
  "- A. Chander, D. Dean, J. C. Mitchell":
  "I picked up [[The Long Road]] at a bookshop.":
reading/survey notes.md:
  "## Frameworks\n- Svelte and React tie for the top spot":
  "## Network protocol stack\n- [[Transport Layer]]":
meetings/2025-07-01 community.md:
  "## Attendees\n- Megan Young (MCY)\n- Paul Ivers (PI)\n- Dan Mead (Globex)": Dan Mead | works_at | Globex
  "AO: Written in Rust, to filter the index.":
  "Ana Ruiz: the main branch is 55.":
  "`atlas/keys` preferred naming.":
  "Gantry moved to acme-incubator.":
handbook/Team Norms.md:
  "We use Notion.": we | uses | Notion
  "We use [Terraform](deployments.md) to sync it.": we | uses | Terraform
  "We use [tracking codes](marketing-ops.md) on links.":
  "## Slack Integration\nUses Redis.":
  "A guide using Redis as an example.":
  "Atlas uses `CGO_ENABLED=0`.":
  "We use `render` here.":
  "We use the term Gantry for it.":
  "I ran Burp Suite.":
  "Getting started at Acme involves a lot.":
  "Shipped 700+ pull requests.":
meetings/2025-08-05 review.md:
  "The Atlas Summit was held in early September.":
  "Internally, we are on v0.3.6.":
  "## Attendees\n- @aruiz (Xiomara Quispe)\n- @rpatel (Globex)": "@rpatel | works_at | Globex"
  "**Verdict:** On hold":
docs/architecture.md:
  "## Tech stack\n- **API Schemas**\n- **Zorblax**": we | uses | Zorblax
reading/books.md:
  "- Andrew Grove, [High Output Management](https://example.com)":
  "---\naliases: [Zig lang]\n---\n## Language\n- [[Zig Comptime]]":
Customer Notifications.md:
  "Owned by the Growth team.": Customer Notifications | owned_by | Growth team
  "Payments uses Stripe.": Payments | uses | Stripe
  "Payments use Stripe.": Payments | uses | Stripe
journal/2025-04-02.md:
  "Switched to `fish`.": me | uses | fish
meetings/2025-09-02 standup.md:
  "The retry module uses Redis. The project uses Poetry.": retry module | uses | Redis
