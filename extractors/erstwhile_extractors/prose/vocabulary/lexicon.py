"""Classes of words that the prose rules go by, with well-known places and the nouns of titles."""

import re

from erstwhile_extractors.lexicon.words import word_set
from erstwhile_graph.names import name_key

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
# Well-known places tell "left Berlin" from "left Acme". spaCy's small model takes as many product names for towns.
_PLACE_NAMES = """
    Africa, America, Argentina, Asia, Australia, Austria, Belgium, Brazil, Britain, Bulgaria, Canada, Chile, China,
    Colombia, Croatia, Czechia, Denmark, Egypt, England, Estonia, Ethiopia, Europe, Finland, France, Germany, Ghana,
    Greece, Hungary, Iceland, India, Indonesia, Iran, Ireland, Israel, Italy, Japan, Kenya, Korea, Latvia, Lithuania,
    Malaysia, Mexico, Morocco, Netherlands, New Zealand, Nigeria, Norway, Pakistan, Peru, Philippines, Poland, Portugal,
    Romania, Russia, Scotland, Serbia, Singapore, Slovakia, Slovenia, South Africa, Spain, Sweden, Switzerland, Taiwan,
    Thailand, Turkey, UAE, UK, US, USA, Ukraine, United Kingdom, United States, Vietnam, Wales,
    Alberta, Bavaria, California, Colorado, Cornwall, Florida, Massachusetts, Michigan, Ohio, Ontario, Oregon, Quebec,
    Texas, Yorkshire, Alabama, Alaska, Arizona, Arkansas, British Columbia, Connecticut, Delaware, Hawaii, Idaho,
    Illinois, Indiana, Iowa, Kansas, Kentucky, Louisiana, Maine, Manitoba, Maryland, Minnesota, Mississippi, Missouri,
    Montana, Nebraska, Nevada, New Brunswick, New Hampshire, New Jersey, New Mexico, New South Wales, North Carolina,
    Nova Scotia, Oklahoma, Pennsylvania, Queensland, Saskatchewan, Silicon Valley, South Carolina, Tennessee, Utah,
    Vermont, Virginia, Wisconsin, Wyoming, Bay Area, New York City,
    Aarhus, Aberdeen, Accra, Adelaide, Amsterdam, Antwerp, Athens, Atlanta, Auckland, Austin, Baltimore, Bangalore,
    Bangkok, Barcelona, Basel, Bath, Beijing, Belfast, Belgrade, Bengaluru, Bergen, Berlin, Bern, Bilbao, Birmingham,
    Bogotá, Bologna, Bordeaux, Boston, Bratislava, Brighton, Brisbane, Bristol, Brno, Brooklyn, Brussels, Bucharest,
    Budapest, Buenos Aires, Cairo, Calgary, Cambridge, Cape Town, Cardiff, Chennai, Chicago, Cologne, Copenhagen, Cork,
    Dallas, DC, Delft, Delhi, Denver, Detroit, Dresden, Dubai, Dublin, Dundee, Durham, Edinburgh, Eindhoven, Exeter,
    Florence, Frankfurt, Galway, Gdańsk, Geneva, Genoa, Ghent, Glasgow, Gothenburg, Graz, Hague, Halifax, Hamburg,
    Hanoi, Heidelberg, Helsinki, Hong Kong, Houston, Hull, Hyderabad, Istanbul, Jakarta, Johannesburg, Karachi, Kraków,
    Kyiv, Kyoto, LA, Lagos, Lausanne, Leeds, Leicester, Leiden, Leipzig, Leuven, Lille, Lima, Lisbon, Liverpool,
    Ljubljana, London, Los Angeles, Lyon, Madrid, Malmö, Manchester, Manila, Marseille, Melbourne, Mexico City, Miami,
    Milan, Minneapolis, Montreal, Moscow, Mumbai, Munich, Nairobi, Nantes, Naples, Nashville, New York, Newcastle,
    Norwich, Nottingham, NYC, Osaka, Oslo, Ottawa, Oxford, Paris, Perth, Philadelphia, Pittsburgh, Portland, Porto,
    Prague, Pune, Reykjavik, Riga, Rio, Rome, Rotterdam, San Diego, San Francisco, Santiago, São Paulo, Seattle, Seoul,
    Seville, SF, Shanghai, Sheffield, Shenzhen, Sofia, Southampton, Stockholm, Stuttgart, Sydney, Taipei, Tallinn,
    Tartu, Tel Aviv, Tokyo, Toronto, Toulouse, Trondheim, Turin, Uppsala, Utrecht, Valencia, Vancouver, Vienna, Vilnius,
    Warsaw, Washington, Wellington, York, Zagreb, Zurich, Zürich
"""
_DEMONYM = re.compile(
    r"(?:[A-Z][a-z]+[- ])?(?:(?:Brit|Dan|Engl|Finn|Ir|Pol|Scott|Span|Swed|Turk)ish|(?:Chin|Japan|Malt|Portugu)ese"
    r"|(?:Argentin|As|Austral|Austr|Belg|Brazil|Canad|Ind|Ital|Norweg|Russ|Serb|Ukrain)ian|(?:Afri|Ameri|Mexi)can"
    r"|Czech|Dutch|European|French|German|Greek|Israeli|Korean|Swiss|Welsh)"
)
_PLACES = frozenset(map(name_key, _PLACE_NAMES.split(",")))
# These lead their holder, and are a role as well.
OFFICES = word_set("""
    captain ceo chancellor coach commandant commander coordinator director director-general editor-in-chief governor
    head headmaster headmistress manager mayor pi premier president principal rector ruler secretary-general
    superintendent vice-chancellor warden
""")
# The holder is the subject: "the owner of X" is a fact about X.
OVER = {
    **dict.fromkeys(word_set("owner co-owner maintainer co-maintainer"), "owned_by"),
    **dict.fromkeys(word_set("lead co-lead leader chair co-chair chairman chairperson chairwoman") | OFFICES, "led_by"),
    **dict.fromkeys(
        word_set("founder co-founder cofounder author co-author creator co-creator inventor"), "created_by"
    ),
    **dict.fromkeys(word_set("wife husband spouse"), "married_to"),
    **dict.fromkeys(word_set("boss supervisor"), "reports_to"),
    "assignee": "assigned_to",
}
RELATIONAL_NOUNS = frozenset(OVER) | {"member"}
ONLY_RELATIONS = (RELATIONAL_NOUNS - JOBS - OFFICES) | {"lead", "head"}
# The design lead or the creative director of a thing does not lead it, but its acting director does.
OF_THE_WHOLE = word_set("""
    acting caretaker chief club engineering executive first-team general group head interim lord managing national party
    program programme project team tech technical
""")
_SPELLED_OUT = {"chief executive": "ceo", "chief executive officer": "ceo", "commanding officer": "commander"}
_PLURALS = {
    "chairmen": "chairman",
    "chairwomen": "chairwoman",
    "editors-in-chief": "editor-in-chief",
    "coaches": "coach",
}
_TITLE_WORDS = JOBS | RELATIONAL_NOUNS


def is_well_known_place(name: str) -> bool:
    """Whether a name is on the list of countries, regions and cities."""
    return name_key(name) in _PLACES


def is_demonym(word: str) -> bool:
    """Whether a word is a nationality, such as "Spanish"."""
    return bool(_DEMONYM.fullmatch(word))


def singular(word: str) -> str:
    """The singular of a title's noun. Other words stay as they are."""
    return _PLURALS.get(word) or (word[:-1] if word.endswith("s") and word[:-1] in _TITLE_WORDS else word)


def is_title_word(word: str) -> bool:
    """Whether a word is the noun of a job title, such as "engineer" or "owner"."""
    word = word.rpartition("/")[2]
    return word in _TITLE_WORDS or singular(word) in RELATIONAL_NOUNS or word.endswith(("-general", "ologist", "ician"))


def leads(title: str) -> bool:
    """Whether someone with this title leads the whole of what it is held over."""
    *before, head = title.casefold().split() or [""]
    *before, head = _SPELLED_OUT.get(plain := " ".join([*before, singular(head)]), plain).split() or [""]
    is_whole = OF_THE_WHOLE.issuperset(before) and OVER.get(head) == "led_by"
    return is_whole or (before == ["lead"] and head in ("developer", "maintainer"))
