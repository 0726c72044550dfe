# conda env create -f environment.yml && conda activate arabiclab
# pip adds torch and the rest at the versions in constraints.txt, and builds fasttext, which takes
# a C++ compiler.
name: arabiclab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - gensim=4.4.0
  - jupyter=1.1.1
  - matplotlib-base=3.11.2
  - numpy=2.5.5
  - papermill=2.7.0
  - sacrebleu=2.6.0
  - seaborn=0.13.2
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[dev]
