from itertools import combinations

from erstwhile import Vault


def test_no_part_of_the_vault_hides_a_method_of_another():
    unrelated = [(one, other) for one, other in combinations(Vault.__mro__, 2) if not issubclass(one, other)]
    shared = {name for one, other in unrelated for name in vars(one).keys() & vars(other).keys()}
    assert unrelated
    assert {name for name in shared if not name.startswith("__")} == set()
