import random

from tests import referee
from tests.helpers import played, saved
from tilegame.modes.solo import Solo
from tilegame.storage.games import SavedGames


def test_stats_lists_and_exports_and_replay_opens_the_last_game(cli):
    assert "No games yet" in cli("stats").out
    games, game = SavedGames(), played("greedy", 1)
    games.save(Solo(played("random", 2))), games.save(Solo(game)), games.close()
    assert str(game.position.score) in cli("stats").out.replace(",", "")
    assert cli("stats", "--json").json["bests"][0]["best"] == game.position.score
    last = cli("replay", "--json").json
    assert referee.replay(cli("stats", "--export", 2).json) == (last["score"], last["board"], True)


def test_the_seed_of_a_live_game_is_not_exported(cli):
    saved(Solo(played("greedy", 1, 4)), Solo(played("greedy", 2)))
    assert [cli("stats", "--export", n).json["seed"] for n in (1, 2)] == [None, 2]


def test_no_flipped_bit_gives_a_traceback(cli, home):
    saved(*(Solo(played("random", seed)) for seed in range(4)))
    sound, rng, statuses = (home / "games.db").read_bytes(), random.Random(1), set()
    for at in rng.sample([n for n, byte in enumerate(sound) if byte], 150):
        flipped = bytes([sound[at] ^ 1 << rng.randrange(8)])
        (home / "games.db").write_bytes(sound[:at] + flipped + sound[at + 1 :])
        statuses |= {
            cli(*command).status
            for command in (["stats"], ["stats", "--json"], ["replay", "--json"])
        }
    assert statuses == {0, 1}
