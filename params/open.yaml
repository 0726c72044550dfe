# Real, public data, and the papers' architectures at sizes that two CPU cores can train.
format: 1
note: >-
  Real, public data stands in for the papers' licensed corpora, and the models are smaller and
  trained on far less. They learn from part of QALB's dev set, or from synthetic errors; each row
  of a table says which.

normalization:
  text:
    - source: hindawi
    - source: wikipedia
  vector_text:
    - source: saudinews
  training:
    synthetic:
      data: {synthetic: 56000}
      schedule: &adam
        epochs: 1
        batch_size: 64
        learning_rate: 0.0025
        beta2: 0.98
        clip_norm: 1
        warmup_steps: 50
        decay_share: 0.6
    zaebuc-train:
      # ZAEBUC writes Latin commas where QALB and the books write Arabic ones.
      data: {m2: "zaebuc:data/m2edits/zaebuc/zaebuc_train.m2", arabic_punctuation: true}
      replay: 1200
      schedule: {<<: *adam, epochs: 3, learning_rate: 0.0005, warmup_steps: 10, decay_share: 1}
  dev:
    qalb14-dev:
      m2: qalb:data/gec/QALB-0.9.1-Dec03-2021-SharedTasks/data/2014/dev/QALB-2014-L1-Dev.m2
      optional: true
      outputs:
        MADAMIRA: madamira:ai/datasets/data/qalb/QALB.dev.mada
    zaebuc-dev:
      m2: zaebuc:data/m2edits/zaebuc/zaebuc_dev.m2
      arabic_punctuation: true
  test:
    qalb14-test:
      m2: qalb:data/gec/QALB-0.9.1-Dec03-2021-SharedTasks/data/2014/test/QALB-2014-L1-Test.m2
      optional: true
    qalb15-test:
      m2: qalb:data/gec/QALB-0.9.1-Dec03-2021-SharedTasks/data/2015/test/QALB-2015-L1-Test.m2
      optional: true
    zaebuc-test:
      m2: zaebuc:data/m2edits/zaebuc/zaebuc_test.m2
      arabic_punctuation: true
  real_errors:
    dev: qalb14-dev
    readings: 8
    schedule: {<<: *adam, epochs: 10}
  seeds: 3
  embeddings: {dimensions: 300, epochs: 1, buckets: 400000}
  model: {character_width: 64, hidden_width: 128, window: 56, guidance: 0.2}
  tagger:
    text:
      - source: aquifer
      - source: opus
    model: {hidden_width: 160, dropout: 0.1}
    schedule: {<<: *adam, learning_rate: 0.003, decay_share: 0.7}

translation:
  note: >-
    Real, public text stands in for the paper's licensed corpora. Its training set is 2% of the
    paper's data, so this is the low end of the paper's curves. The networks are smaller, and are
    regularized for so little text.
  training:
    - source: open-train
  datasets:
    - {name: un-dev, role: dev, source: un-dev}
    - {name: un-test, role: in-domain, source: un-test}
    - {name: ntrex, role: out-of-domain, source: ntrex}
  english:
    - source: ungdc
  arabic:
    - {source: wikipedia, words: 1000000}
  subsets:
    - {share: 0.0625, epochs: 16}
    - {share: 0.25, epochs: 8}
  # The paper's 20,000, scaled as a vocabulary grows: by the square root of the amount of text.
  bpe_size: 3000
  smt: {silent_pieces: 0.1}
  nmt:
    embedding_width: 256
    hidden_width: 256
    source_minimum_count: 2
    target_minimum_count: 2
    dropout: 0.2
    length_penalty: 1.3
    bidirectional: true
    tied_output: true
    lexical_shortcut: true
    embedding_scale: 12
    embedding_dropout: 0.1
    word_dropout: 0.05
    label_smoothing: 0.1
    sampled_words: 400
    guidance: 0.4
  schedule:
    epochs: 5
    batch_size: 64
    learning_rate: 0.0028
    beta2: 0.99
    clip_norm: 1
    warmup_steps: 50
    decay_share: 0.7
  english_vectors: {method: word2vec, dimensions: 128, window: 8, epochs: 2, minimum_count: 5}
  arabic_vectors:
    {dimensions: 128, window: 3, epochs: 2, minimum_count: 3, shortest_ngram: 3, buckets: 200000}
  vectors_read_training: true
