# The normalization paper's model and training set, for those who have QALB but not Gigaword.
extends: paper
note: >-
  The paper's training set and published settings, with word vectors from the Hindawi books and
  Wikipedia in place of Gigaword.

normalization:
  text:
    - source: hindawi
    - source: wikipedia
