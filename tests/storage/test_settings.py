import pytest

from tilegame.errors import TilegameError
from tilegame.storage.settings import Settings, load_settings, save_settings, settings_path


def test_each_change_is_kept_beside_the_others():
    assert load_settings() == Settings()
    save_settings(theme="light")
    save_settings(keys={"hint": "x"})
    assert load_settings() == Settings(theme="light", keys={"hint": "x"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ('{"format": 1, "the', "cut short"),
        ("[]", "not a JSON object"),
        ('{"format": 2}', "newer release"),
        ('{"format": 1, "theme": "pink"}', '"theme" .* must be "dark" or "light"'),
        ('{"format": 1, "keys": {"hint": 3}}', '"keys"'),
    ],
)
def test_a_file_that_we_cannot_read_is_named_and_left_alone(home, content, cause):
    home.mkdir()
    settings_path().write_text(content)
    with pytest.raises(TilegameError, match=cause):
        save_settings(ascii=True)
    assert settings_path().read_text() == content
