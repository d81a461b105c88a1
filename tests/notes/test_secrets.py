"""Secrets are masked, and nothing else is. In the examples, «» marks what must go."""

import random
import re
import string
import time
import tomllib

import pytest
import yaml

from erstwhile_graph.decision_lines import DecisionLine, Party, read_decision
from erstwhile_graph.masking.secrets import mask_secrets
from erstwhile_graph.masking.spans import MASK
from erstwhile_graph.memories import Memory, read_memory, with_breaks
from erstwhile_graph.times import When
from transcripts import claude, everything, write_lines

# Built from parts, so that no scanner takes them for real.
HEX = "9f8e7d6c" + "5b4a3921" * 3
KEY = "Zq8Lm2" + "Xv9Tb4Nc7Rw1Ky5Hd3"
UUID = "1b9d6bcd-bbfd-4b2d-" + "9b5d-ab8dfbbd4bed"
BEGIN, END = (f"-----{edge} RSA " + "PRIVATE KEY-----" for edge in ("BEGIN", "END"))
AT, ID = When("2025-06-10T09:00:00Z"), "k3j4tq2mz7xa"

SHAPES = [
    *(f"Use «{prefix}{KEY}{KEY}» now." for prefix in ("sk-", "dp.pt.", "glsa_", "ATATT3", "sq0atp-", "hvs.", "pul-")),
    *(f"«dapi{HEX}»", f"«{HEX}-us14»", f"«SK{HEX}»", f"`«ghp_{KEY}{KEY}»`", f"«SG.{KEY}.{KEY}»."),
    f"«{BEGIN}»\n«{KEY}»\n«Ab==»\n«{END}»\nAfter.",
    f"> «{BEGIN}»\r\n> «{KEY}»\r\n\r\nIt was cut off here.",
    f'{{"private_key": "«{BEGIN}\\n{KEY}\\n{END}»\\n"}}',
    f"https://hooks.slack.com/services/«T01/B02/{KEY}»",
    f"https://discord.com/api/webhooks/«123456789012/{KEY}»",
]
LABELLED = [
    *("wifi pass is «bluewhale»", "Bike lock combination: «3391»", f"PAT: «{KEY}»", "пароль от роутера: «admin777»"),
    *("The password has been changed to «Autumn#25».", "note: 'password: «walnut tree»'"),
    *("password: «marmalade»", "Password:: «tangerine»", "**Password**: «bluebird»", "**Password:** «Blue!bird»"),
    *("- wifi password: «correct horse battery staple»", "user: ana / pw: «Sommer2024»", "pwd «Tr0ub4dor»"),
    *("passcode «993817»", "PIN: «4821»", "The SIM PIN is «0417».", "Door code: «4471#»", "CVV: «372»"),
    *("the password is «sunshine»", "I changed the password to «Winter25!» yesterday.", "pass: «qwerty123»"),
    *("The password for the NAS is «otterpond».", "Password (guests): «welcomehome» until May", "Pw - «gr33nTea»"),
    *("login: admin, password: «letmein», port 8080", "password: «walnut» user: ana", "creds: ana / «Adm1n!2024»"),
    "Seed phrase: «abandon ability able about above absent absorb abstract absurd abuse access accident»",
    "Recovery phrase: «any one will enter see use only still then must that this»",
    *("Passwort: «Gänseblümchen»", "Mot de passe : «chocolatine»", "Contraseña: «mariposa»", "Пароль: «ромашка»"),
    *(
        "密码是 «abc12345»请保存",
        "パスワード：«sakura2020»",
        "비밀번호: «haneul77»",
        "Das WLAN-Passwort ist «Apfelbaum7».",
    ),
    *(f"İİİ api key is «{UUID}»", f"my weather key: «{HEX}»", f"Use this token «{KEY}» for staging"),
    *("redis-cli -a «f00barbaz» ping", "`mysql -u root -p«walnut»`", "postgres://ana:«walnut»@db/x"),
    *("Password: «sunshine» - ask Raj", "password = «sunshine»", 'client_secret: "«walnut»"', "pin number is «4821»"),
]
IN_MARKUP = [
    *("==password: «walnut»==", "_password: «walnut»_", "~~old password: «walnut»~~"),
    *("The NAS [password:: «walnut»] is here.", "(pin:: «5512»)", "**password: «walnut»**", "`password: «walnut»`"),
    *('He said "the password is «walnut»".', "password: **«walnut»**", 'temp password is "«open sesame»"'),
    *(f"[Map](https://example.org/?apikey=«{HEX}»&q=1)", f"[Map](https://example.org/?token=«{HEX}»)"),
    *("Server=db;Password=«Str0ng!»;User Id=sa", "|NAS|password: «walnut»|attic|", "password: «walnut»\r\nNext"),
]
BELOW = [
    *(f"API keys:\n- Maps: «{KEY}»\n- Mail: «{HEX}»", "Password:\n```\n«correct horse battery staple»\n```"),
    *(f"API key:\n«{KEY}»", f"API key:\n\n«{HEX}»\n\n{HEX}", f"## API key\n\n«{KEY}»", f"> Secret key:\n> «{KEY}»"),
    *(f"Here's the access token:\n\n```text\n«{HEX}»\n```", "- Password:\n\t- «hedgehog»", "### Password\n`«walnut»`"),
    *("## Backup codes\n\n- «4821-9930»\n- «7712-0458»", "Seed phrase:\n1. «legal»\n2. «winner»"),
]
TABLES = [
    "| Site | User | Password |\n|---|---|---|\n| NAS | admin | «walnut» |\n| Router | root | «p@ss\\|w0rd» |",
    f"| Service | API key | Notes |\n|:--|:--|--|\n| Maps | `«{KEY}»` | {HEX} |\n| Mail | none | |",
    "| Field | Value |\n|---|---|\n| User | ana |\n| **Password** | «pelican» |",
    "Name | PIN\n--- | ---\nVisa | «7731»",
]
SECRETS = [*SHAPES, *LABELLED, *IN_MARKUP, *BELOW, *TABLES]
PLAIN = [
    *("- `.changePassword`\n- `.addUsers`", "password=REDACTED"),
    *("The password is temporary.", "Password: Rotated quarterly", "pin 2024 goals", "key: Ruiz2020DeepLearning"),
    *("the password is required", "The password is stored in the vault.", "The password is hashed.", "key:: value"),
    *("password: string", "Password: see 1Password", "1Password: engineering", "password policy: 12 characters"),
    *("Password: 12 characters", "Password: [[Vault]]", "password: <yours>", "password: ${DB_PASSWORD}"),
    *("token budget: 4000", "max_tokens: 100", "Token: ETH", "token: 0x" + HEX + "12345678", "pin: 13"),
    *("Send the password to finance.", "First pass: cleanup", "pwd: print working directory", "LIB=$PWD python3"),
    *("'password' => env('DB_PASSWORD'),", "password = other;", "Password::defaults()", "password: params[:password]"),
    *("- Username\n- Password\n- Telephone", "## Password\n\nChoose a long one.", "password:\n  type: string"),
    *("| Name | Type |\n|---|---|\n| password | string |", "| Token | Colour |\n|---|---|\n| blue-500 | #00f |"),
    *(
        "| `/reset-password` | `POST` |",
        "密码：请输入密码",
        f"public key: {KEY}",
        f"It starts with `{BEGIN}`.\n\nMore.",
    ),
    *(f"commit {HEX}12345678", UUID, f"https://docs.example.org/d/1{KEY}{KEY}/edit", f"sha256:{HEX}{HEX}"),
    *(f"![](data:image/png;base64,{KEY}/EAAA{KEY * 4})", "hf_hub_download_with_retries", "sk-learn-tutorial-part-2"),
]


def unmarked(example):
    return re.sub("[«»]", "", example)


@pytest.mark.parametrize("example", SECRETS)
def test_a_secret_is_masked_and_nothing_around_it(example):
    assert mask_secrets(unmarked(example)) == re.sub("«.*?»", MASK, example)


@pytest.mark.parametrize("text", PLAIN)
def test_ordinary_text_stays(text):
    assert mask_secrets(text) == text


def test_a_child_item_is_the_value_of_its_parent():
    assert mask_secrets("- Password\n  - walnut\n- Telephone") == f"- Password\n  - {MASK}\n- Telephone"


def test_a_key_in_brackets_does_not_become_a_wikilink():
    assert mask_secrets(f"[sk-{KEY}](https://example.org)") == f"{MASK}(https://example.org)"


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("password: walnut tree # old", ["REDACTED"]),
        ('password: "wal\\"nut9"', MASK),
        ("password: |\n  walnut", f"{MASK}\n"),
        ("password:\n  - walnut", [["REDACTED"]]),
        ("password: walnut for Ana's NAS", f"{MASK} for Ana's NAS"),
        (f"note: sk-{KEY}\n  is old", f"{MASK} is old"),
        (f"list: [a, old sk-{KEY}]", ["a", f"old {MASK}"]),
        ("db: {password: walnut, port: 1}", {"password": ["REDACTED"], "port": 1}),
    ],
)
def test_yaml_frontmatter_still_parses(line, value):
    head = mask_secrets(f"---\ntitle: É\n{line}\nlast: 1\n---\nText.").split("---")[1]
    assert list(yaml.safe_load(head).values()) == ["É", value, 1]


def test_toml_frontmatter_still_parses():
    head = mask_secrets('+++\npin = 4821\npassword = "walnut"\nport = 80\n+++\n').split("+++")[1]
    assert tomllib.loads(head) == {"pin": MASK, "password": MASK, "port": 80}


@pytest.mark.parametrize("example", [*SECRETS, "DB_PASSWORD=«pa$$_w<rd»", "<password>«walnut»</password>"])
def test_a_memory_is_masked_in_its_escaped_form_and_still_parses(example):
    line = Memory(AT, "remember", unmarked(example), ID, source="chat").line(with_breaks)
    masked = Memory(AT, "remember", re.sub("«.*?»", MASK, example), ID, source="chat").line(with_breaks)
    assert read_memory(mask_secrets(line)) == read_memory(masked) is not None


def test_the_value_of_a_remembered_triple_is_masked_in_its_text_too():
    memory = Memory(AT, "remember", "NAS takes walnut.", ID, subject="NAS", predicate="has_password", object="walnut")
    assert read_memory(mask_secrets(memory.line())) == memory._replace(text=f"NAS takes {MASK}.", object=MASK)


def test_the_sides_and_reason_of_a_decision_are_masked():
    def decision(new, old, pin):
        return DecisionLine(
            AT, "keep", "NAS", "password", (Party(new, (ID,)),), (Party(old, (ID,)),), reason=f"PIN: {pin}"
        )

    line = decision("walnut", "pelican", 4821).statement + ', because "PIN: 4821"'
    assert read_decision(mask_secrets(line)) == decision(MASK, MASK, MASK)


def test_any_text_keeps_its_lines_and_is_masked_once_and_for_all():
    chance = random.Random(1)
    pieces = [*map(unmarked, SECRETS), *PLAIN, *"\n\n\n\r |\"'`[]\\:*\u2028İ", "---\n", MASK, f'- {AT} remember "']
    for _ in range(1500):
        chosen = chance.choices(pieces, k=chance.randint(1, 8))
        text = "".join(piece[chance.choice([0, 0, 3]) :] + chance.choice(["", " ", "\n"]) for piece in chosen)
        masked = mask_secrets(text)
        assert re.findall("[\r\n]", masked) == re.findall("[\r\n]", text), text
        assert mask_secrets(masked) == masked, text
        assert masked == text or MASK in masked, text


@pytest.mark.parametrize(
    "piece",
    ["a", "password=", "token: '", "sk-", "eyJ", "://a:@", "| pin ", "curl ", "Password:\n", BEGIN, "key.", "."],
)
def test_time_grows_in_step_with_the_text(piece):
    def seconds(size):
        text, start = "password: " + piece * (size // len(piece)), time.process_time()
        mask_secrets(text)
        return time.process_time() - start

    assert seconds(160_000) < 24 * seconds(20_000) + 0.2


def test_an_import_masks_a_plain_word_a_key_below_its_label_and_one_in_a_table(notes, tmp_path):
    said = f"password: marmalade\n\nAPI key:\n{KEY}\n\n| Service | Token |\n|---|---|\n| Maps | {HEX} |"
    report = notes.import_from("claude-code", write_lines(tmp_path / "home" / "s1.jsonl", claude(("user", said))))
    written = everything(notes)
    assert [secret for secret in ("marmalade", KEY, HEX) if secret in written] == []
    assert (report.secrets, f"> | Maps | {MASK} |" in written) == (3, True)


def test_a_generated_password_is_masked_whole():
    chance, signs = random.Random(1), string.ascii_letters + string.digits + string.punctuation
    passwords = ["".join(chance.choices(signs, k=chance.randint(12, 24))) for _ in range(500)]
    left = [mask_secrets(f"password: {password}")[10:].replace("[REDACTED]", "") for password in passwords]
    assert sum(len(rest) > 3 for rest in left) <= 5


@pytest.mark.parametrize(
    "line", ['password: "let me in"', "password:\xa0walnut", "password: \x1b[1mwalnut\x1b[0m", "pw: walnut\xa0🔑"]
)
def test_a_password_is_masked_as_it_is_pasted(line):
    assert mask_secrets(line) == line.replace("walnut", "[REDACTED]").replace("let me in", "[REDACTED]")
