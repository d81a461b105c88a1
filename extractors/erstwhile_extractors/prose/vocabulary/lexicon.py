"""Word lists of the prose rules, other than the cues themselves."""

import re

from erstwhile_extractors.lexicon.words import word_set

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
# A part that many play, so the bare noun names nobody.
ANYONE = word_set("admin client contributor customer developer maintainer member user")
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
    actually again all already automatically both centrally commonly completely continuously currently definitely
    directly entirely eventually exclusively extensively finally formally fully gradually happily heavily immediately
    indeed internally jointly just largely later locally mainly manually mostly natively normally officially only
    originally permanently presently primarily promptly quickly quietly really regularly simply solely still
    subsequently successfully temporarily then traditionally typically unanimously very
""")
# Verbs after which a clause is told as true.
REPORTING = word_set("""
    agreed announce announced announces announcing confirmed confirms decided discovered explained heard learned learnt
    mentioned mentions noted noticed realised realized reminded reported said says told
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
    add ask call check confirm consider create delete enable ensure fix give have help install keep let make note open
    put remind remove run see set show start tell test try use verify watch
""")
DOUBT = re.compile(
    r"^(?:good|bad|neutral) , because"
    r"|\b(?:(?:for|in) this (?:demo|example|tutorial))\b"
    r"|\b(?:for (?:example|instance)|e\.g|such as|(?:i|we) (?:think|guess|believe|suspect|hope|wish|reckon|thought|bet)"
    r"|not (?:sure|true|confirmed|certain|agreed|decided|final)|to be confirmed|subject to|or so|in theory|or not"
    r"|(?:is|was) (?:wrong|false)|just kidding|iirc|afaik|in case|as an example|as long as"
    r"|only \w+ (?:while|when)|pending (?:approval|confirmation))\b",
    re.IGNORECASE,
)
ABSTRACT = re.compile(
    r"\w+(?:ness|ity|[ae]nc[ey]|[ts]ion|ment|ship|ing)|access|approval|budget|consensus|contact|context|control|cost"
    r"|demand|eye|feedback|focus|help|load|luck|money|pace|price|scale|scope|size|speed|state|traffic|trust|weather"
)
LONG_AGO = re.compile(
    r"\b(?:as an? (?:child|kid|baby|boy|girl|teen(?:ager)?|student)|when (?:i|he|she|we|they) (?:was|were)"
    r"|in (?:the )?(?:early |mid-?|late )?(?:'?\d+0s|fy ?\d+)|that (?:year|spring|summer|autumn|winter)"
    r"|(?:years|ages|long) ago|in (?:the past|a (?:past|previous) life)|back then|at the time|at some point"
    r"|(?:during|before) the (?:war|pandemic)"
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
    accenture adobe airbnb alibaba amazon anthropic apple arm atlassian aws bloomberg canonical cisco cloudflare datadog
    dell deloitte dropbox ebay ericsson facebook fujitsu github gitlab google hashicorp hp huawei ibm intel kpmg
    linkedin mckinsey meta microsoft mozilla netflix nokia nvidia openai oracle paypal pwc qualcomm rackspace salesforce
    samsung sap shopify siemens sony spotify stripe suse tesla twitter uber vmware yahoo
""")
JOBS = word_set("""
    abbess abbot accountant actor actress administrator admiral adviser advisor advocate aide alderman ambassador
    analyst anchor animator apprentice approver archbishop architect archivist artist assistant associate attaché
    attorney auditor baker barista barrister biographer bishop blogger bookkeeper brigadier broadcaster bursar captain
    caretaker carpenter cartoonist ceo cfo chancellor chef chemist chief cio ciso clerk cmo coach colonel columnist
    commander commissioner committer commodore composer conductor consul consultant contractor contributor controller
    coo cook coordinator corporal correspondent councillor councilor counsel counsellor cpo critic cto curator dean
    delegate dentist deputy designer dev developer diplomat director doctor driver economist editor editor-in-chief em
    engineer envoy evangelist executive fellow filmmaker freelancer gardener geologist governor head headmaster
    headmistress headteacher historian illustrator inspector instructor intern investigator journalist judge keeper
    lawyer lead lecturer liaison librarian lieutenant linguist machinist manager marketer marshal mayor mechanic mentor
    midwife minister moderator monarch mp musician novelist nurse officer organiser organist organizer painter paramedic
    partner patron pharmacist philosopher photographer physicist pilot planner plumber pm poet politician postdoc
    postmaster prefect premier presenter president priest principal producer professor programmer proprietor provost
    publisher receptionist recruiter rector regent registrar reporter representative researcher reviewer scientist
    sculptor secretary secretary-general senator sergeant shadow sheriff singer solicitor songwriter speaker specialist
    spokesman spokesperson spokeswoman sre steward strategist student stylist superintendent supervisor surgeon swe
    sysadmin teacher technologist tester therapist trainee trainer translator treasurer trustee tutor vet vice-chair
    vice-chancellor vice-president volunteer vp warden wrangler writer
""")
# Everyday nouns of an organisation's handbook, which it capitalises freely and which name nothing in particular.
EVERYDAY = word_set("""
    ability action activity advice agreement answer applicant application approval asset assignment attendee audience
    award benefit board body branch candidate capacity category certificate chair challenge channel check choice client
    collaboration company concept condition conflict content context contract contribution conversation cost course
    credential criteria culture decision definition description detail device discussion document effort element
    employee engagement engineer entry environment equipment event evidence expense experience failure feedback fund
    funding grant group guidance guideline hardware incident individual information instance logo initiative interface
    iteration job knowledge label language leader leadership level library license licence machine maintainer manager
    material measure media membership message metric model money network nomination objective office operation
    opportunity organisation organization owner package participant partner payment performance permission policy
    position practice presentation principle priority procedure product program progress project purpose quality record
    reference relationship repository requirement resource responsibility risk role room sample scope section security
    service session skill software solution source space specification sponsor standard statement status story
    strategy structure subject system table target team technology term training travel unit visitor volunteer website
    workflow
""")
