# Facts that are not a plain clause: embedded, in apposition, in brackets, or told in passing.

meetings/2025-06-10 sync.md:
  We reviewed Atlas, which is owned by the Search team.: Atlas | owned_by | Search team
  Ana Ruiz worked at Fernwick Labs before moving to Ghent in 2019.:
    Ana Ruiz | works_at | Fernwick Labs | PAST; Ana Ruiz | lives_in | Ghent | 2019..
  Atlas is a scheduler written in Go.: Atlas | uses | Go
  Ana Ruiz hoped to join Fernwick Labs in 2019.:
  The committee discussed using Matomo for the site.:
  We recommend using Terraform for this.:
  We will come back to it after the Atlas review is complete.:
  Ana Ruiz has been proposed as a co-lead.:
  'Josh: Done, you have seven now.':
  Our new CTO, Ana Ruiz, spoke first.: Ana Ruiz | role | CTO; Ana Ruiz | works_at | we
  Our new CTO, Ana Ruiz, starts in July.: Ana Ruiz | role | CTO | 2025-07..; Ana Ruiz | works_at | we | 2025-07..
  Ana Ruiz, CEO of Fernwick Labs, opened the call.:
    Fernwick Labs | led_by | Ana Ruiz; Ana Ruiz | role | CEO @Fernwick Labs; Ana Ruiz | works_at | Fernwick Labs
  Raj Patel from Oakline Ltd gave a demo.: Raj Patel | works_at | Oakline Ltd
  Thanks to Raj Patel (Oakline Ltd) for the demo.: Raj Patel | works_at | Oakline Ltd
  Atlas (owned by the Search team) was slow.: Atlas | owned_by | Search team
  Thanks to our volunteer [moderators](moderators.md).:
  The Search team took full ownership of the billing service.: billing service | owned_by | Search team
  The Search team was disbanded.: Search team | status | disbanded
  Atlas is built with Ruby on Rails.: Atlas | uses | Ruby on Rails
  Atlas is hosted for free on Netlify.: Atlas | runs_on | Netlify
  Atlas is now a sandbox project of the CNCF, joining Envoy and Helm.: Atlas | part_of | CNCF
  Raj Patel has been involved in the Search team since 2017.: Raj Patel | member_of | Search team | 2017..
  Ten thousand Cubans migrated from Cuba to Florida in 1980.:
  Fernwick Labs hired Pre to sell shoes.: Pre | works_at | Fernwick Labs
  'Fixtures: Likely uses `gantry` for these.':
  We replaced Redis with Valkey.: we | uses | Valkey; we | uses | Redis | ENDED; Redis | replaced_by | Valkey
  '- Raj Patel to send the invite': send the invite | assigned_to | Raj Patel
  '- [ ] Nathan - test the importer': test the importer | assigned_to | Nathan
  'ACTION: Ana Ruiz to draft the charter': draft the charter | assigned_to | Ana Ruiz
  '- Ana Ruiz, core dev, working on docs': Ana Ruiz | role | core dev

  # A link may lie over any words, and over a line break.
  "[Ana\nRuiz](https://example.com) has joined the Search team.": Ana Ruiz | member_of | Search team
  Atlas runs on [Heroku which is being phased in](https://example.com).: Atlas | runs_on | Heroku
  Atlas is configured [with Terraform][tf].: Atlas | uses | Terraform
  Planning is done with [GitHub and ZenHub](https://example.com).: we | uses | GitHub; we | uses | ZenHub
  We use Hashicorp [Terraform](https://example.com) for that.: we | uses | Terraform
  For the deployment groups, we use `staging` and `production`.:

  # A tool that is handled as one's own is in use.
  Our Redis cluster fell over.: we | uses | Redis
  We track cash flow with [Ledgerly](https://example.com).: we | uses | Ledgerly
  We are running a shared instance of [Ardoq](https://example.com).: we | uses | Ardoq
  We will use Heroku to host the billing service.:
  'Decision: we will use Heroku to host the billing service.':
    billing service | runs_on | Heroku; we | uses | Heroku; we | decided | use Heroku to host the billing service
  'Decision: all infrastructure to be described in Terraform.':
    we | uses | Terraform; we | decided | all infrastructure to be described in Terraform
  'Decision: do not bring in Kafka.': we | decided | do not bring in Kafka; we | uses | Kafka | CALLED OFF
  'Decision: evaluate Kafka next quarter.': we | decided | evaluate Kafka next quarter
  The `deploy` role is used by Jenkins.: Jenkins | uses | deploy role

posts/2025-03-01 News.md:
  Ana Ruiz is stepping down as chair of the Steering Committee.:
    Steering Committee | led_by | Ana Ruiz | ENDED; Ana Ruiz | role | chair @Steering Committee | ENDED
  We are happy to welcome Raj Patel to the Core team!: Raj Patel | member_of | Core team
  I'll be joining the team at [Fernwick]!: me | works_at | Fernwick
  I may be joining Fernwick Labs.:
  Gantry is being deprecated in favour of Atlas.: Gantry | replaced_by | Atlas; Gantry | status | deprecated
  I moved this site to Hugo from WordPress.: this site | uses | Hugo; this site | uses | WordPress | ENDED
  I look back fondly on my time at Fernwick Labs.: me | works_at | Fernwick Labs | PAST
  I look back fondly on my time at Glastonbury.:
  I created a device called [Tinwhistle](https://example.com).: Tinwhistle | created_by | me
  My editor of choice is Helix.: me | uses | Helix
  I run Cypress inside a container.: me | uses | Cypress
  I spent the day playing with Gantry.:
  "---\nauthor: Ana Ruiz\n---\nI live in Ghent.": 2025-03-01 News | created_by | Ana Ruiz; Ana Ruiz | lives_in | Ghent
  '> I live in Ghent.':

# Those who write about a topic are not that topic.
guides/webpack.md:
  We use Babel.: we | uses | Babel
guides/onboarding.md:
  We use Slack.: we | uses | Slack
guides/alerts.html.md:
  We use PagerDuty.: we | uses | PagerDuty

decisions/0007-scanning.md:
  "# 7. Use Semgrep for scans\n\n## Status\n\n> Accepted":
    0007-scanning | status | Accepted; we | uses | Semgrep; we | decided | Use Semgrep for scans
  "# 7. Use Semgrep for scans\n\n## Status\n\nProposed": 0007-scanning | status | Proposed

memory-bank/activeContext.md:
  '- Nginx configured with security headers': we | uses | Nginx
  '- [x] Set up React + TypeScript skeleton': we | uses | React; we | uses | TypeScript
  '- [ ] Set up React skeleton':
  '### Docker Container Layout': we | uses | Docker
  '- Modules laid out for a later Swift port':
  '- Redis is a key-value store':
