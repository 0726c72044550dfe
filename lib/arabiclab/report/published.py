"""MaxMatch scores that others have published, each with its source."""

from arabiclab.report.scores import Quoted

_2014, _2015 = "Mohit et al. 2014", "Rozovskaya et al. 2015"
_ARABART = "Alhafni et al. 2023 (CAMeL-Lab/arabic-gec)"
_SWEET = "Alhafni and Habash 2025 (CAMeL-Lab/text-editing)"
_ON_QALB = ", trained on QALB"

# System, dataset, precision, recall, F1, source.
_SCORES = [
    ("MADAMIRA", "qalb15-test", 80.32, 39.98, 53.39, _2015),
    ("Morphological correction", "zaebuc-dev", 78.03, 36.93, 50.13, _ARABART),
    (f"MLE{_ON_QALB}", "qalb14-dev", 89.21, 41.33, 56.49, _ARABART),
    ("MLE, trained on other data", "zaebuc-dev", 90.09, 55.58, 68.75, _ARABART),
    (f"CLMB{_ON_QALB}", "qalb14-dev", 72.22, 62.79, 67.18, _2014),
    (f"CLMB{_ON_QALB}", "qalb14-test", 73.34, 63.23, 67.91, _2014),
    (f"CUFE{_ON_QALB}", "qalb14-dev", 94.11, 53.74, 68.42, _2014),
    (f"CUFE{_ON_QALB}", "qalb14-test", 87.49, 52.63, 65.73, _2014),
    (f"CUFE{_ON_QALB}", "qalb15-test", 88.85, 61.76, 72.87, _2015),
    (f"AraBART{_ON_QALB}", "qalb14-dev", 83.20, 64.85, 72.89, _ARABART),
    (f"AraBART{_ON_QALB}", "qalb14-test", 83.99, 64.73, 73.11, _ARABART),
    (f"AraBART{_ON_QALB}", "qalb15-test", 81.95, 71.68, 76.47, _ARABART),
    ("Best AraBART, trained on other data", "zaebuc-dev", 87.59, 73.93, 80.18, _ARABART),
    (f"SWEET{_ON_QALB}", "qalb14-dev", 81.87, 70.35, 75.67, _SWEET),
    (f"SWEET{_ON_QALB}", "qalb14-test", 82.63, 69.54, 75.53, _SWEET),
    (f"SWEET{_ON_QALB}", "qalb15-test", 80.01, 74.26, 77.03, _SWEET),
]

NORMALIZATION = [
    Quoted(system, dataset, {"precision": precision, "recall": recall, "f1": f1}, source)
    for system, dataset, precision, recall, f1, source in _SCORES
]
SHARED_TASK_WINNERS = {
    entry.dataset: entry
    for entry in NORMALIZATION
    if (entry.system[:4], entry.dataset) in {("CLMB", "qalb14-test"), ("CUFE", "qalb15-test")}
}
