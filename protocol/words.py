"""Plain words that stand for bytes, to read aloud. The list is part of the format: it never changes."""

_LIST = """
acorn actor almond amber anchor ankle apple apron arrow atlas attic bacon badge bagel balloon
bamboo banana banjo barn basket beach bell bench berry bird biscuit blanket boat bonnet book bottle
bridge broom bubble bucket butter cabin cactus camel candle canoe canyon carpet carrot castle cave cedar chalk
cheese cherry chimney circus cliff clock cloud clover coconut coffee comet copper coral cotton cradle crayon
crystal curtain daisy denim doctor dolphin donkey dragon dream drum duck eagle echo elbow engine falcon
farm feather fence ferry fiddle field finger flag flute forest fossil fountain fox frog galaxy garden
garlic giant ginger giraffe glass globe glove goat gold goose grape guitar hammer harp hazel hedge
helmet hill honey hotel igloo island ivory jacket jelly jigsaw jungle kayak kettle kitten kiwi koala
ladder lagoon lake lamp lantern lemon lentil library lily lion lizard lobster magnet mango maple marble
meadow melon milk mirror monkey moon motor mouse muffin music napkin needle nest noodle nutmeg oasis
ocean olive onion orange orbit ostrich otter oven owl oyster paddle palace panda paper parrot peanut
pebble pencil penguin pepper piano picnic pigeon pillow pilot pirate pizza planet plum pond pony potato
pumpkin puzzle quilt rabbit radio raft rainbow raven ribbon river robot rocket roof rope ruby saddle
salad salmon sandal scarf school shadow sheep shovel silk silver sketch snail snow sofa spoon squirrel
stamp star stone storm sugar summer swan teapot tennis thunder ticket tiger toast tomato torch tower
tractor trumpet tulip tunnel turtle valley velvet violin wagon walnut whistle window winter wolf yacht zebra
"""

WORDS: tuple[str, ...] = tuple(_LIST.split())


def spell(data: bytes) -> str:
    """One word for each byte."""
    return " ".join(WORDS[byte] for byte in data)
