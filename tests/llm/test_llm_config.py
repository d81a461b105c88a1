"""The user's own configuration. Nothing here makes a call."""

import pytest

from erstwhile import InvalidArgumentError
from erstwhile.core.settings.llm import load_config
from mock_llm import KEY, MINDS, configure
from systems import on_posix

LOCAL = "http://127.0.0.1:1/v1"
FILED = f'[llm]\nurl = "{LOCAL}"\nmodel = "big"\napi_key = "{KEY}"\ninput_price = 3\noutput_price = 15\ncap = 5\n'


def test_flags_go_before_variables_and_those_before_the_file(config_file, monkeypatch):
    config_file.write_bytes(f"\ufeff{FILED}".replace("\n", "\r\n").encode())
    assert (load_config({}).cap, load_config({}).api_key) == (5, KEY)
    configure(monkeypatch, cap=" 6.5 ", model="")
    assert (load_config({"cap": None}).cap, load_config({"cap": 7}).cap, load_config({}).model) == (6.5, 7, "big")


@on_posix("XDG_CONFIG_HOME")
def test_the_file_is_in_the_users_configuration_folder(config_file, monkeypatch, tmp_path):
    monkeypatch.delenv("ERSTWHILE_CONFIG")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "erstwhile").mkdir()
    (tmp_path / "erstwhile/config.toml").write_text(FILED)
    assert load_config({}).model == "big"


@pytest.mark.parametrize("url", [LOCAL, f"{LOCAL}/", "http://127.0.0.1:1", f"{LOCAL}/chat/completions"])
def test_an_address_may_be_given_as_any_manual_gives_it(config_file, url):
    assert load_config({"url": url}).url == LOCAL


def test_a_key_goes_only_to_the_address_that_it_is_for(config_file, monkeypatch):
    config_file.write_text(FILED)
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "for-anthropic")
    assert load_config({"url": "http://127.0.0.1:2"}).api_key == ""
    assert load_config({"provider": "anthropic"}).api_key == "for-anthropic"
    config_file.write_text("")
    assert (load_config({"provider": "openai"}).api_key, load_config({"url": LOCAL}).api_key) == ("for-openai", "")


def test_a_model_alone_chooses_no_provider(config_file, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    with pytest.raises(InvalidArgumentError, match="needs `url` or `provider`"):
        load_config({"model": "llama3"}).require_endpoint()
    with pytest.raises(InvalidArgumentError, match="no key"):
        load_config({"model": "big", "provider": "anthropic"}).require_endpoint()


def test_a_cap_is_not_kept_with_another_models_prices(config_file):
    config_file.write_text(FILED)
    with pytest.raises(InvalidArgumentError, match="without both prices of bigger"):
        load_config({"model": "bigger"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[llm]\ncap = 5", "without both prices"),
        ("[llm]\ninput_price = 5", "without both prices"),
        ('[llm]\ncap = "$5"', "`cap` is not a number"),
        ('[llm]\ncap = "2,50"', "`cap` is not a number"),
        ("[llm]\ncap = nan", "`cap` is not a number"),
        ("[llm]\ncap = true", "`cap` is not a number"),
        ("[llm]\noutput_price = -1", "`output_price` is not a number"),
        ("[llm]\ntimeout = 0", "`timeout` is not a number"),
        ("[llm]\ncapp = 5", "Did you mean `cap`"),
        ("cap = 5", r"outside \[llm\]"),
        ("[llm]\nmodel = 7", "`model` is empty, or is not plain text"),
        ('[llm]\nprovider = "ollama"', "openai for any compatible server"),
        ('[llm]\nurl = "localhost:11434"', "not an address"),
        ('[llm]\nurl = "http://localhost:port"', "not an address"),
        (f'[llm]\nurl = "http://me:{KEY}@localhost"', "holds a name or a password"),
        (f'[llm]\napi_key = "“{KEY}”"', "`api_key` is empty, or is not plain text"),
        (f"[llm]\napi_key = {KEY}", "cannot be read"),
        ("[llm]\nexclude = 3", "not a list of patterns"),
    ],
)
def test_a_bad_setting_is_named_and_never_repeated(config_file, text, cause):
    config_file.write_text(text, "utf-8")
    with pytest.raises(InvalidArgumentError, match=cause) as raised:
        load_config({})
    assert KEY not in str(raised.value)


def test_a_broken_configuration_stops_nothing_else(notes, llm, config_file):
    notes.write({"Log.md": MINDS})
    notes.infer()
    config_file.write_text("[")
    notes.write({"Atlas.md": "status:: live"})
    assert (notes.values("Atlas"), notes.health().llm.claims) == (["Ana Ruiz", "live"], 1)


def test_a_dry_run_needs_no_llm(notes, config_file):
    notes.write({"Log.md": MINDS})
    report = notes.infer(dry_run=True)
    assert (report.chunks, report.cost) == (1, None)
    with pytest.raises(InvalidArgumentError, match="No LLM is set up"):
        notes.infer()
