# Plain clauses: their verbs, tenses, negations and pronouns.

meetings/2025-06-10 sync.md:
  Leads SHOULD answer within a week.:
  Atlas uses Redis BUT only for sessions.: Atlas | uses | Redis
  Ana Ruiz works at WHO.: Ana Ruiz | works_at | WHO
  Snapshot Export moved to Beta.: Snapshot Export | status | Beta
  Triage serves as the first line of defence.:
  Ana Ruiz serves as Treasurer.: Ana Ruiz | role | Treasurer
  Ana Ruiz was elected Treasurer.: Ana Ruiz | role | Treasurer
  The deadline for Project Samphire has moved to 18 July.: Project Samphire | due | 2025-07-18
  Ana Ruiz prefers short commit messages.: Ana Ruiz | prefers | short commit messages
  Ana Ruiz has been at Fernwick since 2021.: Ana Ruiz | works_at | Fernwick | 2021..
  Ana Ruiz started at Fernwick Labs on Monday as a data analyst.:
    Ana Ruiz | works_at | Fernwick Labs | 2025-06-09..; Ana Ruiz | role | data analyst @Fernwick Labs | 2025-06-09..
  Ana Ruiz quit Fernwick last week and joined Oakline.:
    Ana Ruiz | works_at | Fernwick | ENDED ..2025-W23; Ana Ruiz | works_at | Oakline | 2025-W23..
  Ana Ruiz is leaving Fernwick at the end of June.: Ana Ruiz | works_at | Fernwick | ENDED ..2025-06-30
  Ana Ruiz's last day at Fernwick was 30 May.: Ana Ruiz | works_at | Fernwick | ENDED ..2025-05-30
  Ana Ruiz is no longer with Fernwick.: Ana Ruiz | works_at | Fernwick | ENDED
  Ana Ruiz doesn't work at Fernwick anymore.: Ana Ruiz | works_at | Fernwick | ENDED
  Fernwick hired Ana Ruiz as Head of Design in March.:
    Ana Ruiz | works_at | Fernwick | 2025-03..; Ana Ruiz | role | Head of Design @Fernwick | 2025-03..
  Ana Ruiz is now Head of Design at Fernwick.:
    Ana Ruiz | role | Head of Design @Fernwick; Ana Ruiz | works_at | Fernwick
  Ana Ruiz is the CEO of Fernwick.:
    Fernwick | led_by | Ana Ruiz; Ana Ruiz | role | CEO @Fernwick; Ana Ruiz | works_at | Fernwick
  Ana Ruiz stepped down as chair of the Ethics Committee on 3 May.:
    Ethics Committee | led_by | Ana Ruiz | ENDED ..2025-05-03; Ana Ruiz | role | chair @Ethics Committee | ENDED ..2025-05-03
  Raj Patel replaced Ana Ruiz as lead of the Search team.:
    Search team | led_by | Raj Patel; Search team | led_by | Ana Ruiz | ENDED; Ana Ruiz | role | lead @Search team | ENDED; Raj Patel | role | lead @Search team
  Raj Patel is the new lead for Atlas.: Atlas | led_by | Raj Patel; Raj Patel | role | lead @Atlas
  Raj Patel now heads up the Search team.: Search team | led_by | Raj Patel
  Raj Patel manages Ana Ruiz.: Ana Ruiz | reports_to | Raj Patel
  Ana Ruiz's manager is Raj Patel.: Ana Ruiz | reports_to | Raj Patel
  Ana Ruiz's new manager is Raj Patel, as of 1 June.: Ana Ruiz | reports_to | Raj Patel | 2025-06-01..
  Raj Patel is Ana Ruiz's manager.: Ana Ruiz | reports_to | Raj Patel
  Ana Ruiz will report to Raj Patel from 1 July.: Ana Ruiz | reports_to | Raj Patel | 2025-07-01..
  Ana Ruiz moved from the Search team to the Payments team in April.:
    Ana Ruiz | member_of | Payments team | 2025-04..; Ana Ruiz | member_of | Search team | ENDED ..2025-04
  Ana Ruiz is on the Payments team.: Ana Ruiz | member_of | Payments team
  Ana Ruiz is no longer a member of the Safety Council.: Ana Ruiz | member_of | Safety Council | ENDED
  Ana Ruiz stepped down from the Safety Council in May.: Ana Ruiz | member_of | Safety Council | ENDED ..2025-05
  Ana Ruiz plays for Northside Rovers.: Ana Ruiz | member_of | Northside Rovers
  Ana Ruiz lives in Austin, Texas, since 2020.: Ana Ruiz | lives_in | Austin | 2020..
  Ana Ruiz has moved to Lisbon.: Ana Ruiz | lives_in | Lisbon
  Ana Ruiz is moving to Lisbon on 1 September.: Ana Ruiz | lives_in | Lisbon | 2025-09-01..
  Ana Ruiz is moving to Lisbon.:
  Ana Ruiz grew up in Leeds but lives in York now.: Ana Ruiz | lives_in | Leeds | PAST; Ana Ruiz | lives_in | York
  Ana Ruiz did her PhD at Westmarch University.: Ana Ruiz | studied_at | Westmarch University | PAST
  Ana Ruiz studied physics at Westmarch University from 2010 to 2014.:
    Ana Ruiz | studied_at | Westmarch University | 2010..2014
  Ana Ruiz graduated from Westmarch University in 2014.: Ana Ruiz | studied_at | Westmarch University | ENDED ..2014
  Ana Ruiz and Raj Patel got married on 3 May.: Ana Ruiz | married_to | Raj Patel | 2025-05-03..
  Ana Ruiz's husband is Raj Patel.: Ana Ruiz | married_to | Raj Patel
  Ana Ruiz's husband, Raj Patel, works at Oakline.:
    Raj Patel | works_at | Oakline; Ana Ruiz | married_to | Raj Patel
  Ana Ruiz prefers tea to coffee.: Ana Ruiz | prefers | tea
  Ana Ruiz's favourite editor is Helix.: Ana Ruiz | prefers | Helix
  Ana Ruiz no longer likes jazz.: Ana Ruiz | prefers | jazz | ENDED
  Ownership of Atlas moved to the Payments team on 1 April.: Atlas | owned_by | Payments team | 2025-04-01..
  Atlas now belongs to the Payments team.: Atlas | owned_by | Payments team
  The Platform team handed Atlas over to the Payments team yesterday.:
    Atlas | owned_by | Payments team | 2025-06-09..; Atlas | owned_by | Platform team | ENDED ..2025-06-09
  Ana Ruiz handed the vendor list to Raj Patel.:
    vendor list | owned_by | Raj Patel; vendor list | owned_by | Ana Ruiz | ENDED
  Raj Patel is taking over Atlas from Ana Ruiz on 1 July.:
    Atlas | owned_by | Raj Patel | 2025-07-01..; Atlas | owned_by | Ana Ruiz | ENDED ..2025-07-01
  Raj Patel has taken over Atlas.: Atlas | owned_by | Raj Patel
  Atlas was handed over from Ana Ruiz to Raj Patel in May.:
    Atlas | owned_by | Raj Patel | 2025-05..; Atlas | owned_by | Ana Ruiz | ENDED ..2025-05
  Ana Ruiz no longer owns Atlas.: Atlas | owned_by | Ana Ruiz | ENDED
  Ana Ruiz is the maintainer of Atlas.: Atlas | owned_by | Ana Ruiz
  Atlas's owner is the Payments team.: Atlas | owned_by | Payments team
  Fernwick bought Oakline in 2023.: Oakline | owned_by | Fernwick | 2023..
  Raj Patel picked up PAY-12 from Ana Ruiz.:
    PAY-12 | assigned_to | Raj Patel; PAY-12 | assigned_to | Ana Ruiz | ENDED
  PAY-12 is now with Raj Patel.: PAY-12 | assigned_to | Raj Patel
  PAY-12 was reassigned to Raj Patel.: PAY-12 | assigned_to | Raj Patel
  Assigned PAY-12 to Raj Patel.: PAY-12 | assigned_to | Raj Patel
  Atlas was created by Ana Ruiz and Raj Patel in 2019.:
    Atlas | created_by | Ana Ruiz | 2019..; Atlas | created_by | Raj Patel | 2019..
  Ana Ruiz wrote Atlas.: Atlas | created_by | Ana Ruiz
  Ana Ruiz founded Fernwick in 2015.: Fernwick | created_by | Ana Ruiz | 2015..
  Atlas is on hold until September.: Atlas | status | on hold | ..2025-09
  Atlas has been archived.: Atlas | status | archived
  We paused Atlas last week.: Atlas | status | paused | 2025-W23..
  Atlas went live on 2 June.: Atlas | status | live | 2025-06-02..
  Atlas is active again.: Atlas | status | active
  Atlas was deprecated on 1 May in favour of Borealis.:
    Atlas | replaced_by | Borealis | 2025-05-01..; Atlas | status | deprecated | 2025-05-01..
  Atlas resumed yesterday.: Atlas | status | active | 2025-06-09..
  The audit report is due Friday.: audit report | due | 2025-06-13
  The audit report is now due on 4 July instead of 20 June.: audit report | due | 2025-07-04
  Pushed the audit report to 4 July.: audit report | due | 2025-07-04
  The audit report deadline is 4 July.: audit report | due | 2025-07-04
  The audit report slipped from 20 June to 4 July.: audit report | due | 2025-07-04
  Atlas uses Redis for queues and S3 for files.: Atlas | uses | Redis; Atlas | uses | S3
  Atlas dropped Redis in favour of Valkey.: Atlas | uses | Valkey; Atlas | uses | Redis | ENDED
  Atlas stopped using Redis in May.: Atlas | uses | Redis | ENDED ..2025-05
  Atlas replaced Redis with Valkey.: Atlas | uses | Valkey; Atlas | uses | Redis | ENDED
  We migrated Atlas from MySQL to Postgres last month.:
    Atlas | uses | Postgres | 2025-05..; Atlas | uses | MySQL | ENDED ..2025-05
  We decided to use Vitest.: we | uses | Vitest; we | decided | use Vitest
  Atlas is written in Rust and runs on Fly.io.: Atlas | uses | Rust; Atlas | runs_on | Fly.io
  Atlas was rewritten in Go.: Atlas | uses | Go
  Atlas has never used Redis.: Atlas | uses | Redis | NEVER
  Atlas no longer depends on Ledger.: Atlas | depends_on | Ledger | ENDED
  Atlas needs Ledger.: Atlas | depends_on | Ledger
  Atlas is blocked on the legal review.: Atlas | depends_on | legal review; Atlas | status | blocked
  Atlas is no longer blocked by the legal review.: Atlas | depends_on | legal review | ENDED
  Atlas moved from Heroku to Fly.io on 3 June.:
    Atlas | runs_on | Fly.io | 2025-06-03..; Atlas | runs_on | Heroku | ENDED ..2025-06-03
  Moved Atlas to Cloud Run.: Atlas | runs_on | Cloud Run
  Atlas is deployed on Kubernetes in production and on Nomad in staging.:
    Atlas | runs_on | Kubernetes @production; Atlas | runs_on | Nomad @staging
  Fernwick moved its headquarters to Rotterdam in May.: Fernwick | located_in | Rotterdam | 2025-05..
  Fernwick's head office is in Rotterdam.: Fernwick | located_in | Rotterdam
  The summit will take place in Graz.: summit | located_in | Graz
  Atlas is part of the Commerce Platform.: Atlas | part_of | Commerce Platform
  Atlas was folded into Borealis.: Atlas | part_of | Borealis
  Atlas is now on v2.3.: Atlas | version | v2.3
  Atlas 2.4 shipped today.: Atlas | version | 2.4 | 2025-06-10..
  Released Atlas v2.4.1.: Atlas | version | v2.4.1
  Rolled Atlas back to 2.3 this morning.: Atlas | version | 2.3 | 2025-06-10..
  Bumped Atlas from 2.3 to 2.4.: Atlas | version | 2.4; Atlas | version | 2.3 | ENDED
  Borealis replaces Atlas.: Atlas | replaced_by | Borealis
  Atlas was replaced by Borealis in May.: Atlas | replaced_by | Borealis | 2025-05..
  Falcon was renamed to Atlas.: Falcon | @renamed | Atlas
  Atlas (formerly Falcon) is owned by Ana Ruiz.: Atlas | owned_by | Ana Ruiz
  We raised the rate limit of the Parcel API to 200/s.: Parcel API | rate_limit | 200/s
  The rate limit on the Parcel API is 100 requests per second.: Parcel API | rate_limit | 100 requests per second
  Atlas's budget went up from $40k to $55k in May.:
    Atlas | budget | $55k | 2025-05..; Atlas | budget | $40k | ENDED ..2025-05
  Atlas has a budget of $40k.: Atlas | budget | $40k
  Atlas budget is now $55k.: Atlas | budget | $55k
  Atlas budget cut to $30k.: Atlas | budget | $30k
  Ana Ruiz said that Raj Patel owns Atlas.: Atlas | owned_by | Raj Patel
  Ana Ruiz thinks Raj Patel owns Atlas.:
  Nobody said Raj Patel owns Atlas.:
  It is not true that Raj Patel owns Atlas.:
  Raj Patel or Ana Ruiz owns Atlas.:
  Raj Patel almost joined Oakline.:
  Raj Patel wants to leave Fernwick and join Oakline.:
  Raj Patel takes over Atlas once Ana Ruiz leaves.:
  Make sure Atlas uses Redis.:
  Raj Patel did not join Oakline.: Raj Patel | works_at | Oakline | DENIED
  Raj Patel joined the call.:
  Raj Patel left early.:
  Raj Patel left a comment.:
  Met Ana Ruiz, who works at Fernwick.: Ana Ruiz | works_at | Fernwick
  Ana Ruiz reports to Raj Patel. He joined Oakline in May.:
    Ana Ruiz | reports_to | Raj Patel; Raj Patel | works_at | Oakline | 2025-05..
  Atlas is owned by Ana Ruiz, not Raj Patel.: Atlas | owned_by | Ana Ruiz; Atlas | owned_by | Raj Patel | DENIED
  "Ana Ruiz: I joined Oakline last week.": Ana Ruiz | works_at | Oakline | 2025-W23..
  "Atlas: paused": Atlas | status | paused
  Atlas - now owned by Raj Patel: Atlas | owned_by | Raj Patel
  According to Ana Ruiz, Atlas runs on Heroku.: Atlas | runs_on | Heroku
  Since March, Atlas has been owned by the Payments team.: Atlas | owned_by | Payments team | 2025-03..
  After the migration, Atlas runs on GCP.: Atlas | runs_on | GCP
  Ana Ruiz told me she's moved to Leeds.: Ana Ruiz | lives_in | Leeds
  My wife [[Junia Prewitt]] thinks they are lovely.: me | married_to | Junia Prewitt
  Ana Ruiz, CEO of Fernwick, gave a talk.:
    Fernwick | led_by | Ana Ruiz; Ana Ruiz | role | CEO @Fernwick; Ana Ruiz | works_at | Fernwick
  Ana Ruiz has a new manager, Raj Patel.: Ana Ruiz | reports_to | Raj Patel
  Ana Ruiz married Raj Patel in 2012. They divorced in March 2019.: Ana Ruiz | married_to | Raj Patel | 2012..2019-03
  Ana Ruiz gave a speech; she lives in Galway now.: Ana Ruiz | lives_in | Galway
  Ana Ruiz lives in Ripon but is moving to Inverness on 15 August.:
    Ana Ruiz | lives_in | Ripon; Ana Ruiz | lives_in | Inverness | 2025-08-15..
  Ana Ruiz joined Oakline, so we should probably update the org chart.: Ana Ruiz | works_at | Oakline
  Ana Ruiz probably joined Oakline.:
  Ana Ruiz joined Oakline, I think.:
  Ana Ruiz joined Oakline (unconfirmed).:
  Did Ana Ruiz join Oakline?:
  If Ana Ruiz joins Oakline, Raj Patel owns Atlas.:
  Atlas should use Redis.:
  Atlas will use Redis.:
  "Decision: Atlas will use Redis.": Atlas | uses | Redis
  "Option A: Atlas uses Redis.":
  Use Redis.:
  He said "Atlas uses Redis".:
  Atlas uses Redis when caching is on.: Atlas | uses | Redis
  Atlas does not use Redis.: Atlas | uses | Redis | DENIED
  Atlas used to use Redis.: Atlas | uses | Redis | PAST
  Atlas used Redis until March.: Atlas | uses | Redis | ENDED ..2025-03
  Ana Ruiz owns Atlas through 30 June.: Atlas | owned_by | Ana Ruiz | ..2025-07-01
  Ana Ruiz recently joined Oakline.: Ana Ruiz | works_at | Oakline
  Ana Ruiz leads the retro on Friday.:
  Lunch with Ana Ruiz and Ottilie Varnhagen. She joined Oakline.:
  We looked at the billing service. The Payments team took it over on 1 April.:
    billing service | owned_by | Payments team | 2025-04-01..
  Ana Ruiz joined Raj and Ottilie.:
  "Comments start with `#`.":
  Tools like kubeadm are fine.:
  The function uses the default config.:
  Installation requires Python.:
  Atlas wurde von Ana Ruiz übernommen.:
  Ana joined Raj for lunch.:
  Ana Ruiz owns gantry.: gantry | owned_by | Ana Ruiz
  Atlas depends on demand.:
  Automatically created by Logseq.:
  Atlas has no dependency on Ledger.: Atlas | depends_on | Ledger | DENIED
  Ana Ruiz works at Fernwick. Likes jazz.: Ana Ruiz | works_at | Fernwick; Ana Ruiz | prefers | jazz
  Dr [[Ana Ruiz]] answers to Raj Patel.: Ana Ruiz | reports_to | Raj Patel
  Ana Ruiz is a Search team member.: Ana Ruiz | member_of | Search team
  Ana Ruiz and Raj Patel were married on 8 May 2021.: Ana Ruiz | married_to | Raj Patel | 2021-05-08..
  We chose Protobuf over Avro for [[Atlas]].: Atlas | uses | Protobuf
  The API is slow. The API's owner is a new engineer.:
  Ana Ruiz is considering becoming Careers Adviser.:
  Here's a guide to [[Atlas]]. It uses Redis.: Atlas | uses | Redis
  "Atlas uses `-` instead of `#`.":
  The Spring Fair is hosted by Ana Ruiz.:
  Make sure status is set to Active.:
  "Atlas ` ` uses Redis.":
  Kestrane Rail is headquartered in Derby. Its chair is Ana Ruiz.:
    Kestrane Rail | located_in | Derby; Kestrane Rail | led_by | Ana Ruiz; Ana Ruiz | role | chair @Kestrane Rail
  Ana Ruiz uses Helix and tmux daily.: Ana Ruiz | uses | Helix; Ana Ruiz | uses | tmux
  Ana Ruiz lives in York and reportedly hates slides.: Ana Ruiz | lives_in | York
  Ana Ruiz lives in York and possibly Leeds.:
  Atlas was moved to Scaleway; shout if anything looks broken.: Atlas | runs_on | Scaleway
  The funder of Atlas is the Halvard Trust.: Atlas | funder | Halvard Trust
  Ana left Acme at 6pm.:
  Ana left Acme a voicemail.:
  Ana is working at Starbucks this morning.:
  Ana picked up Milo from daycare.:
  Ana accepted.:
  Ana took over the meeting.:
  Ana reported to Raj that the build is broken.:
  Ana moved to Google.: Ana | works_at | Google
  Ana moved to Berlin as a child.: Ana | lives_in | Berlin | PAST
  Ana starts at Acme in January.: Ana | works_at | Acme | 2026-01..
  In 2019 Ana joined Acme and moved to Berlin.: Ana | works_at | Acme | 2019..; Ana | lives_in | Berlin | 2019..
  Ana joined Acme in 2019 and left in 2021.: Ana | works_at | Acme | 2019..2021
  Ana lived in Oslo until 2020, then moved to Berlin.:
    Ana | lives_in | Oslo | ENDED ..2020; Ana | lives_in | Berlin | 2020..
  Ana works at Acme and Raj at Globex.: Ana | works_at | Acme; Raj | works_at | Globex
  Ana and Raj work at Acme and Globex respectively.:
  Ana doesn't work at Acme on Fridays.:
  Ana is no longer CTO of Acme.: Ana | role | CTO @Acme | ENDED
  Atlas doesn't use Redis for sessions.:
  In the new design, Atlas uses Kafka.:
  Good, because Atlas uses Kafka.: Atlas | uses | Kafka
  We considered Kafka but chose RabbitMQ.: we | uses | RabbitMQ
  Talked to [[Tom]]. He joined Stripe.: Tom | works_at | Stripe
  The Atlas deadline slipped to 15 August.: Atlas | due | 2025-08-15
  Atlas runs on Python 3.12.: Atlas | uses | Python 3.12
  Raj is the design lead on Atlas.: Raj | role | design lead @Atlas
  The user lives in Oslo.: me | lives_in | Oslo
  "## Agenda\n1. Raj takes over Atlas":
  "## Launch on 2025-09-01\nRaj joined Acme yesterday.": Raj | works_at | Acme | 2025-06-09..

people/Ana Ruiz.md:
  Senior Engineer at Fernwick since 2022:
    Ana Ruiz | role | Senior Engineer @Fernwick | 2022..; Ana Ruiz | works_at | Fernwick | 2022..
  Works at Fernwick as a designer.: Ana Ruiz | works_at | Fernwick; Ana Ruiz | role | designer @Fernwick
  Previously at Oakline (2015-2019).: Ana Ruiz | works_at | Oakline | 2015..2019
  Based in Leeds.: Ana Ruiz | lives_in | Leeds
  Joined Fernwick in 2021; promoted to Staff Engineer in 2023.:
    Ana Ruiz | works_at | Fernwick | 2021..; Ana Ruiz | role | Staff Engineer @Fernwick | 2023..
  Member of the Safety Council.: Ana Ruiz | member_of | Safety Council
  Her mother lives in Madrid. Works at Telefonica.:
  Leads the Search team.: Search team | led_by | Ana Ruiz
  Her manager is [[Raj Patel]].: Ana Ruiz | reports_to | Raj Patel
  Married to [[Raj Patel]]. He works at Oakline.: Ana Ruiz | married_to | Raj Patel; Raj Patel | works_at | Oakline

daily/2025-06-10.md:
  Started a new job at Oakline today!: me | works_at | Oakline | 2025-06-10..
  I'm now a Staff Engineer.: me | role | Staff Engineer
  Switched to Obsidian from Notion.: me | uses | Obsidian; me | uses | Notion | ENDED
  Got promoted to Team Lead.: me | role | Team Lead
  Started at 9am:
  first day at Oakline yesterday!: me | works_at | Oakline | 2025-06-09..
  "- good day\n\t- joined the Mill Lane Choir": me | member_of | Mill Lane Choir
  "- call with mum\n\t- joined the Mill Lane Choir":
  Call with Tom. Joined Stripe in January.:
  Met Lena. Lives in Oslo.: Lena | lives_in | Oslo
  "## Call with Tom\n- Joined Stripe in January": Tom | works_at | Stripe | 2025-01..
  "- Met [[Ana]].\n- Upgraded to 4.2":
  Quit the Mill Lane Choir.: me | member_of | Mill Lane Choir | ENDED

projects/Wickerwork.md:
  Builds the map tiles. It uses Redis and GDAL, and is maintained by the Geo Team.:
    Wickerwork | uses | Redis; Wickerwork | uses | GDAL; Wickerwork | owned_by | Geo Team
  The cache is slow. It uses Redis.:
  We use Typer.: Wickerwork | uses | Typer
  The budget is $40k.: Wickerwork | budget | $40k
  The default value is 5.:
  "- Done":
  "## Goals\n- Migrated to Postgres":
  "## Old setup\nHosted on Heroku.": Wickerwork | runs_on | Heroku | PAST
