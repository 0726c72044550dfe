"""A paper's claims, each with a verdict that follows from the evidence of this very run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd
from markupsafe import Markup

from arabiclab.errors import InputError
from arabiclab.report.display import Display, isolate
from arabiclab.report.scores import difference_cell, figures_of
from arabiclab.report.tables import Cell, grid_table
from arabiclab.scoring.bootstrap import Difference

Verdict = Literal["reproduced", "contradicted", "inconclusive"]
Facts = dict[str, Any]

_SIGNS = {"reproduced": "✓", "contradicted": "✗", "inconclusive": "?"}
_LEGEND = (
    "Reproduced: every 95% interval lies where the claim puts it. "
    "Contradicted: one lies wholly on the wrong side."
)


@dataclass(frozen=True)
class Level:
    """Evidence that two systems are level, which is to say within `margin` points of each other."""

    difference: Difference
    margin: float


@dataclass(frozen=True)
class Claim:
    """`evidence` names differences that the claim says are positive, or else `Level`.

    `untestable` gives the reason why this data cannot decide the claim, if it cannot.
    """

    id: str
    statement: str
    evidence: Mapping[str, Difference | Level] = field(default_factory=dict)
    untestable: str = ""

    def __post_init__(self) -> None:
        if not self.evidence and not self.untestable:
            raise InputError(f"claim {self.id} needs evidence, or a reason why it is untestable")

    @property
    def verdict(self) -> Verdict:
        verdicts = set() if self.untestable else set(map(_judge, self.evidence.values()))
        if "contradicted" in verdicts:
            return "contradicted"
        return "reproduced" if verdicts == {"reproduced"} else "inconclusive"


def claims_table(claims: Iterable[Claim], caption: str = "") -> Display:
    facts = [_facts(claim) for claim in claims]
    rows = [
        {"id": claim["id"], "claim": claim["statement"], "verdict": claim["verdict"]} | evidence
        for claim in facts
        for evidence in claim["evidence"] or [{}]
    ]
    head = [Cell("Id"), Cell("Claim"), Cell("Verdict"), Cell("Evidence")]
    body = [
        [
            Cell(claim["id"], bold=True),
            Cell(claim["statement"], claim["untestable"]),
            Cell(claim["verdict"], html=verdict_badge(claim["verdict"])),
            _evidence_cell(claim["evidence"]),
        ]
        for claim in facts
    ]
    shown = grid_table([head], body, pd.DataFrame(rows), caption, _LEGEND, {"claims": facts})
    return Display(
        Markup('<div class="claims">{}</div>').format(shown.html), shown.text, shown.facts
    )


def verdict_badge(verdict: Verdict) -> Markup:
    return Markup('<span class="verdict {0}">{1} {0}</span>').format(verdict, _SIGNS[verdict])


def evidence_list(evidence: Iterable[Facts]) -> Markup:
    """From a claim's JSON, so that the index can show it too."""
    item = Markup('<li><span>{}</span><span class="number">{}<small>{}</small></span></li>')
    items = (item.format(isolate(label), cell.text, cell.note) for label, cell in _shown(evidence))
    return Markup('<ul class="evidence">{}</ul>').format(Markup().join(items))


def _evidence_cell(evidence: list[Facts]) -> Cell:
    text = "; ".join(f"{label}: {cell.text} ({cell.note})" for label, cell in _shown(evidence))
    return Cell(text, html=evidence_list(evidence))


def _shown(evidence: Iterable[Facts]) -> list[tuple[str, Cell]]:
    return [
        (
            item["label"] + (f" (level if within ±{item['margin']:g})" if "margin" in item else ""),
            difference_cell(Difference(item["value"], item["low"], item["high"], item["p"])),
        )
        for item in evidence
    ]


def _judge(evidence: Difference | Level) -> Verdict:
    if isinstance(evidence, Level):
        # A difference that is merely not significant does not show that two systems are level.
        gap, margin = evidence.difference, evidence.margin
        holds = -margin <= gap.low and gap.high <= margin
        fails = gap.low > margin or gap.high < -margin
    else:
        holds, fails = evidence.low > 0, evidence.high < 0
    return "reproduced" if holds else "contradicted" if fails else "inconclusive"


def _facts(claim: Claim) -> Facts:
    evidence = [
        {"label": label, **figures_of(item.difference), "margin": item.margin}
        if isinstance(item, Level)
        else {"label": label, **figures_of(item)}
        for label, item in claim.evidence.items()
    ]
    return {
        "id": claim.id,
        "statement": claim.statement,
        "verdict": claim.verdict,
        "untestable": claim.untestable,
        "evidence": evidence,
    }
