"""Word lists of the prose rules, other than the cues themselves."""

import re

from erstwhile_extractors.words import word_set

# Where software runs, which tells "moved to Heroku" from "moved to Ghent".
PLATFORMS = word_set("""
    aks amplify appengine aurora aws azure beanstalk cloud cloudflare coolify digitalocean docker dokku ec2 ecs eks
    fargate firebase fly fly.io gce gcp gke heroku hetzner k3s k8s kubernetes lambda lightsail linode metal netlify
    nomad on-prem openshift openstack ovh railway rds render scaleway serverless supabase vercel vm vms vmware vps vultr
""")
# Well-known tools that people "move to".
TOOLS = word_set("""
    airtable android arch asana bitbucket chrome claude confluence cursor debian discord emacs evernote fastmail fedora
    figma firefox github gitlab gmail ios iphone jira linear linux logseq mac macos mastodon matrix mongodb mysql neovim
    nixos notion obsidian postgres postgresql python react redis roam rust signal slack sqlite teams todoist trello
    typescript ubuntu vim vscode windows zoom zotero zulip
""")
# Nouns that name no particular thing, however they are capitalised.
GENERIC = word_set("""
    amount answer anyone approach area author behavior behaviour bug button case change changes class code command
    config content count data date day default dependency doc docs documentation error everything example feature field
    file files fix folder form format function goal idea image index input install installation issue item items key
    kind line link list lot member method mode name note notes number object one option order output page part people
    person place plan point pr problem process property question reason request rest result rule script section setting
    settings setup step stuff support task tasks test tests text theme thing things time topic type update usage user
    users value version view way week word work year
""")
# Nouns that often open a sentence of a manual or of minutes, and are almost never a name.
COMMON_SUBJECTS = word_set("""
    agenda article block blog build charter comment commit contributor customer developer draft election email filename
    look meeting patch plugin post prefer proposal release report review schedule slide staff survey template ticket
    tool video vote
""")
# With one of these, a phrase picks out its thing only for someone who has read what came before.
POINTING = word_set("""
    above actual additional another correct current default different entire existing final first following former full
    given initial last later latest latter legacy main new next old only original other previous prior proper real
    relevant remaining right same second selected similar specific specified third underlying usual various whole wrong
""")
# Words that may open a statement without changing it.
OPENERS = word_set("""
    actually additionally afterwards although and anyway apparently because btw but confirmed currently eventually fwiw
    fyi hey hmm however huh later lol meanwhile nb note oh ok okay plus ps reminder sadly so then til today ugh update
    well wow yay yep yes
""")
ADVERBS = word_set("""
    actually again all already both completely currently definitely directly entirely eventually finally formally fully
    happily heavily indeed jointly just largely later mainly mostly officially originally permanently presently
    primarily quietly really simply solely still subsequently successfully temporarily then
""")
# Verbs after which a clause is told as true.
REPORTING = word_set("""
    agreed announced confirmed confirms decided discovered explained heard learned learnt mentioned mentions noted
    noticed realised realized reminded reported said says told
""")
# After one of these, the rest of the sentence is wished, feared or ordered, until a semicolon or a dash.
UNREAL = word_set("""
    aim ask asked assumed believe believed believes can check claim claimed claims consider considered considering could
    denied discuss doubt dream dreamed dreamt ensure expect expected expects false fear guess hope hoped hopes hoping
    idea intend intends let make may might must need needs once option plan planned planning plans please predict
    propose proposed proposes provided recommend say shall should suggest suggested suggests suspect that think thinking
    thinks thought try until verify want wanted wants when whenever where wish wonder worry would
""")
INSTRUCTIONS = word_set("""
    add ask call check confirm consider create enable ensure give have help install keep let make note open put remind
    run see set show start tell test try use verify watch
""")
DOUBT = re.compile(
    r"^(?:good|bad|neutral) , because"
    r"|\b(?:for (?:example|instance)|e\.g|such as|(?:i|we) (?:think|guess|believe|suspect|hope|wish|reckon|thought|bet)"
    r"|not (?:sure|true|confirmed|certain|agreed|decided|final)|to be confirmed|subject to|or so|in theory|or not"
    r"|(?:is|was) (?:wrong|false)|just kidding|iirc|afaik|in case|as long as|pending (?:approval|confirmation))\b",
    re.IGNORECASE,
)
ABSTRACT = re.compile(
    r"\w+(?:ness|ity|[ae]nc[ey]|[ts]ion|ment|ship|ing)|access|approval|budget|consensus|contact|context|control|cost"
    r"|demand|eye|feedback|focus|help|load|luck|money|pace|price|scale|scope|size|speed|state|traffic|trust|weather"
)
LONG_AGO = re.compile(
    r"\b(?:as an? (?:child|kid|baby|boy|girl|teen(?:ager)?|student)|when (?:i|he|she|we|they) (?:was|were)"
    r"|in (?:the )?(?:early |mid-?|late )?(?:'?\d+0s|fy ?\d+)|that (?:year|spring|summer|autumn|winter)"
    r"|(?:years|ages|long) ago|back then|at the time|at some point|(?:during|before) the (?:war|pandemic)"
    r"|after (?:university|uni|college|school|graduat\w+))\b",
    re.IGNORECASE,
)
ERRAND = re.compile(
    r"\b(?:at \d\d?(?::\d\d| ?[ap]m)|for (?:an? |the )?(?:\w+ )?(?:breakfast|lunch|dinner|coffee|drinks?|walk|run|day"
    r"|night|weekend|afternoon|call|chat|meeting|retro|standup|workshop))\b",
    re.IGNORECASE,
)
# Firms so well known that one "moves to" them.
FIRMS = word_set("""
    accenture adobe airbnb amazon anthropic apple cisco deloitte facebook google ibm intel kpmg mckinsey meta microsoft
    mozilla netflix nvidia openai oracle pwc salesforce sap shopify siemens spotify stripe tesla uber
""")
# Software "runs on" these in another sense than on a host.
RUNTIMES = word_set(".net bun deno django java jvm laravel node node.js nodejs php python rails ruby")
JOBS = word_set("""
    accountant actor actress administrator adviser advisor advocate ambassador analyst apprentice architect archivist
    artist assistant associate attorney auditor baker barista barrister bookkeeper bursar captain caretaker carpenter
    ceo cfo chancellor chef chemist chief cio ciso clerk cmo coach commissioner conductor consultant contractor
    controller coo cook coordinator counsel counsellor cpo cto curator dean dentist designer dev developer director
    doctor driver economist editor em engineer executive fellow gardener governor head headteacher illustrator
    instructor intern investigator journalist judge keeper lawyer lead lecturer librarian machinist manager marketer
    mayor mechanic midwife minister nurse officer organiser organizer paramedic pharmacist photographer physicist pilot
    planner plumber pm postdoc president principal producer professor programmer receptionist recruiter registrar
    representative researcher scientist secretary senator solicitor specialist sre steward strategist student supervisor
    surgeon swe teacher tester therapist trainee translator treasurer tutor vet vp warden writer
""")
IRREGULAR_VERBS = {
    "become": "became become",
    "build": "built",
    "buy": "bought",
    "choose": "chose chosen",
    "come": "came come",
    "do": "did done",
    "get": "got",
    "give": "gave given",
    "go": "went gone",
    "head": "headed",
    "lead": "led",
    "leave": "left",
    "make": "made",
    "put": "put",
    "quit": "quit",
    "run": "ran run",
    "sell": "sold",
    "shut": "shut",
    "split": "split",
    "stand": "stood",
    "take": "took taken",
    "write": "wrote written",
}
