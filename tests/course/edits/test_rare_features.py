import random

from study.course.edits.rare_features import RareFeatures


def test_it_finds_what_a_search_of_every_card_finds():
    chance = random.Random(0)
    features = [chance.getrandbits(64) - 2**63 for _ in range(3000)] + [-(2**63), 2**63 - 1]
    # Some are common within the first cards, some only over all of them, and some are absent.
    weights = [1 / rank for rank in range(1, len(features) - 1)] + [0.002, 0.002]
    cards = [list({*chance.choices(features, weights, k=6)}) for _ in range(2500)]
    holders = {feature: [] for feature in features}
    for position, card in enumerate(cards):
        for feature in card:
            holders[feature].append(position)
    assert {0, 1, 8, 9} <= set(map(len, holders.values()))
    rare = [group for group in holders.values() if 0 < len(group) <= 8]
    assert list(RareFeatures(cards, 8).holders(features)) == rare
