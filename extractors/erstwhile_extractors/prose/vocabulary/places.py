"""Well-known places, which tell "left Berlin" from "left Acme".

spaCy's small model is no help here: out of context it takes about as many coined product names for places as towns.
"""

import re

from erstwhile_graph.names import name_key

_NAMES = """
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
_PLACES = frozenset(map(name_key, _NAMES.split(",")))


def is_well_known_place(name: str) -> bool:
    """Whether a name is on the list of countries, regions and cities."""
    return name_key(name) in _PLACES


def is_demonym(word: str) -> bool:
    """Whether a word is a nationality, such as "Spanish"."""
    return bool(_DEMONYM.fullmatch(word))
