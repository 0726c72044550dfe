"""Tables, figures, claims and HTML. A notebook imports what it shows from here."""

from arabiclab.report.claims import Claim, Level, claims_table
from arabiclab.report.diffs import diff, diff_table
from arabiclab.report.figures import (
    attention_figure,
    curves_figure,
    figure_style,
    score_figure,
    show,
)
from arabiclab.report.origin import banner, provenance
from arabiclab.report.parameters import check_parameters
from arabiclab.report.scores import Quoted, comparison_table, difference, score_table
from arabiclab.report.tables import table

__all__ = [
    "Claim",
    "Level",
    "Quoted",
    "attention_figure",
    "banner",
    "check_parameters",
    "claims_table",
    "comparison_table",
    "curves_figure",
    "diff",
    "diff_table",
    "difference",
    "figure_style",
    "provenance",
    "score_figure",
    "score_table",
    "show",
    "table",
]
