"""Names that look the same are numbered, and the log's own rule stays as it was."""

import pytest

from protocol.text import distinct, outline

ALIKE = [
    *(
        ("مینا", "مينا"),
        ("کیان", "كيان"),
        ("علی", "على"),
        ("ژاله", "ژالہ"),
        ("مینا", "میـــنا"),
        ("محمد", "مُحَمَّد"),
    ),
    *(
        ("رئیس", "ری\u0654یس"),
        ("Ali 7", "Ali ۷"),
        ("Đức", "Ðức"),
        ("Anna", "Аnnа"),
        ("TOM", "ΤΟΜ"),
        ("D'Arcy", "D’Arcy"),
    ),
]


@pytest.mark.parametrize(("name", "other"), ALIKE)
def test_a_lookalike_is_numbered_though_the_log_would_let_it_pass(name, other):
    assert distinct(other, [name]) == f"{other} 2"
    assert outline(name) != outline(other)


@pytest.mark.parametrize(("name", "other"), [("Lan", "Ian"), ("Hà", "Hạ"), ("Đan", "Dan"), ("مینا", "مونا")])
def test_names_that_can_be_told_apart_are_left_alone(name, other):
    assert distinct(other, [name]) == other
