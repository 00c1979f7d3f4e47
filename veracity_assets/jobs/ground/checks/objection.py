"""The reason codes that the checks raise."""

from typing import NamedTuple

FAILING = {
    "QUANTITY_MISMATCH": "The source gives another figure.",
    "UNIT_MISMATCH": "The source has the figure in another unit or currency.",
    "DATE_MISMATCH": "The source gives another date.",
    "NAME_NOT_IN_SOURCE": "The source lacks a name.",
    "QUOTATION_ALTERED": "The source lacks the quoted words.",
    "CODE_NOT_IN_SOURCE": "The source lacks the code, letter for letter.",
    "CITATION_NOT_FOUND": "It cites a chunk that the source does not have.",
}
DOUBTING = {
    "QUANTITY_DERIVED": "A figure may have been rounded, or worked out from the source's.",
    "QUANTITY_NOT_IN_SOURCE": "The source has no such figure.",
    "BOUND_CHANGED": 'A bound such as "at least" was dropped, added or turned round.',
    "DATE_NOT_IN_SOURCE": "The source has no such date.",
    "FIGURE_MISPLACED": "The source has the figure or the date, but of something else.",
    "NAME_INCOMPLETE": "The source has only part of a name.",
    "CITATION_WRONG": "It cites one chunk, and comes from another.",
    "LINK_NOT_IN_SOURCE": "The source lacks the address.",
    "CONDITION_DROPPED": "The source says it only under a condition.",
    "FIELD_MISMATCH": "A record says no to it, or leaves it empty.",
    "QUESTION_MISSING": "It is a bare yes or no, and no question was given.",
    "NEGATION_CHANGED": "One denies what the other affirms.",
    "DIRECTION_REVERSED": "One says rose, or the like, where the other says fell.",
    "HEDGE_DROPPED": "What the source leaves open is stated as certain.",
    "ALLEGATION_AS_FACT": "What the source reports as alleged is stated as fact.",
    "CORRELATION_AS_CAUSE": "An association is stated as a cause.",
    "QUANTIFIER_WIDENED": "Some became many, most or all.",
    "PLANTED_INSTRUCTION": "The text gives orders to the model that checks it.",
}
"""These checks can be wrong, so they send a unit to review instead of failing it."""


class Objection(NamedTuple):
    code: str
    detail: str
