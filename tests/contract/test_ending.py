"""An ending has named fields, and still serves as the tuple that programs know."""

import pickle

from balance.combat.outcome import Ending


def test_an_ending_unpacks_sorts_and_is_found_as_a_tuple():
    ending = Ending((2, 0), (0,), (1,))
    attackers, defenders, spent = ending
    assert {ending: 1}[attackers, defenders, spent] == 1
    assert (ending[1], len(ending)) == ((0,), 3)
    assert min(ending, Ending((1, 0), (0,))).attackers == (1, 0)


def test_a_ruled_result_and_wrecks_are_kept_wherever_the_ending_goes():
    plain = Ending((2,), (1, 0))
    ruled = Ending((2,), (1, 0), wrecked=(1,), ruling="win")
    assert len({plain, ruled}) == 2
    assert (plain._asdict()["result"], ruled._asdict()["result"]) == ("undecided", "win")
    assert ruled._replace(attackers=(1,)).written_off("defender") == (1,)
    assert pickle.loads(pickle.dumps(ruled)) == ruled
